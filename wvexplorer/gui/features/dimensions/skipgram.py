"""One step of word2vec's skip-gram: a window, a true pair, its negatives, and the move."""

import html

import numpy as np

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.panels.notices import ExplainingPage
from wvexplorer.gui.plotting.chart import Chart, Dots, Name, Names, Strokes, arrow
from wvexplorer.gui.theme import MARGIN, translucent
from wvexplorer.gui.widgets.basic import (
    button,
    column,
    label,
    number,
    optional,
    rich_label,
    row,
    stretched,
)
from wvexplorer.gui.widgets.table import TableColumn, TableRow, TableView
from wvexplorer.model.arrays import Floats
from wvexplorer.model.explain.skipgram_step import MOST_PAIRS, NEGATIVES, RATE, WorkedStep
from wvexplorer.workspace.background_results import or_reason
from wvexplorer.workspace.reports.pca_steps import skipgram_step_of
from wvexplorer.workspace.scene.scene import Scene

_COLUMNS = (
    TableColumn("Context"),
    TableColumn("c₁", "The first number of its context vector.", 2),
    TableColumn("c₂", "The second.", 2),
    TableColumn("w · c", "The dot product with the target's vector.", 2),
    TableColumn("σ", "The sigmoid of that: 1 / (1 + exp(−w · c)).", 2),
    TableColumn("Aim", "1 for the true context, and 0 for a negative sample.", 0),
    TableColumn("Loss", "−ln σ for the true context, and −ln(1 − σ) for a negative sample.", 2),
)
_RULE = f"Each c moves by {RATE} × (aim − σ) × w, and w by the sum of {RATE} × (aim − σ) × c."


class SkipgramPage(ExplainingPage):
    needs = "build"

    def __init__(self, context: Context) -> None:
        super().__init__(context, "sentences to learn from")
        self._step: WorkedStep | None = None
        self.sentence = rich_label("The window is shaded, and the target is in bold.")
        self.onward = button("", "Go on by one step.", lambda: self._go(1))
        self.whole = button("Read it all once", "Train on every pair once more.", self._read_all)
        self.again = button("Start again", "Go back to the random start.", self._start_again)
        self.chart = Chart("word2vec step", "Arrows are this step's vectors.", "around")
        self.titles = [label(kind="heading") for _ in range(2)]
        self.tables = [
            TableView(f"{when} the move", fit_rows=NEGATIVES + 1) for when in ("before", "after")
        ]
        self.rule = label(_RULE, "hint")
        before, after = zip(self.titles, self.tables, strict=True)
        sums = column(*before, self.rule, *after, None)
        top = stretched(row(self.sentence, self.onward, optional(self.whole, self.again)), 1)
        body = stretched(row(self.chart, sums), 4, 5)
        self.set_content(stretched(column(top, body, margin=MARGIN), 0, 1))

    def depends_on(self, scene: Scene) -> object:
        return scene.space, scene.state.geometry.skipgram_presses

    def redraw(self, scene: Scene) -> None:
        pair, is_moved = divmod(scene.state.geometry.skipgram_presses, 2)
        work = or_reason(lambda _: skipgram_step_of(scene))
        found = self.results.get("skip-gram", (scene.space, pair), work)
        if not isinstance(found, WorkedStep):
            if found or self._step is None:  # else the last step stays until the next is ready
                self.show_reason(found or "Preparing the trainer…", "pets" if found else "")
            return
        self._step = found
        self.show_content()
        self.sentence.setText(_sentence(found, pair))
        self.onward.setText("Slide the window" if is_moved else "Move the points")
        self._show_sums(found, bool(is_moved))
        self._draw(found, bool(is_moved))

    def _show_sums(self, step: WorkedStep, is_moved: bool) -> None:
        stages = ("Before", step.before), ("After", step.after)
        for title, table, (when, tables) in zip(self.titles, self.tables, stages, strict=True):
            dots, sigmoids, losses = step.dots(tables), step.sigmoids(tables), step.losses(tables)
            target = f"{step.words[step.target]} has w = {_written(tables.targets[step.target])}"
            title.setText(f"{when}: {target}, and the loss is {number(losses.sum(), 2)}")
            rows = []
            for n, word in enumerate(step.contexts):
                named = step.words[word], *tables.contexts[word].tolist()
                cells = *named, dots[n], sigmoids[n], int(n == 0), losses[n]
                rows.append(TableRow(cells, colour=_colour(n)))
            table.show_rows(_COLUMNS, rows)
        for widget in (self.rule, self.titles[1], self.tables[1]):
            widget.setVisible(is_moved)

    def _draw(self, step: WorkedStep, is_moved: bool) -> None:
        look, now = self.chart.begin("", ""), step.after if is_moved else step.before
        old, new = (
            np.vstack([each.targets[step.target], each.contexts[step.contexts]])
            for each in (step.before, now)
        )
        colours = [look.accent, *map(_colour, range(len(step.contexts)))]
        titles = [f"w: {step.words[step.target]}", *(f"c: {step.words[n]}" for n in step.contexts)]
        self.chart.draw(Dots(now.targets, look.crowd, 7))
        for start, end, colour in zip(old, new, colours, strict=True):
            if is_moved:
                self.chart.draw(arrow(start, translucent(colour, 0.25), 2))
                self.chart.draw(Strokes(np.array([start, end]), colour, dashed=True))
            self.chart.draw(arrow(end, colour, 2))
        names = [Name(*each, bold=True) for each in zip(titles, new, colours, strict=True)]
        others = (n for n in range(len(step.words)) if n != step.target)
        names += [Name(step.words[n], now.targets[n], look.muted) for n in others]
        held = np.vstack([now.targets, new])
        self.chart.draw(Names(names, held))
        reach = 1.2 * max(1, np.abs(held).max())
        self.chart.show_range((-reach, -reach), (reach, reach))

    def _go(self, by: int) -> None:
        presses = self.store.state.geometry.skipgram_presses + by
        self.store.look_in("geometry", skipgram_presses=min(presses, 2 * MOST_PAIRS + 1))

    def _read_all(self) -> None:
        if self._step:
            self._go(2 * self._step.pairs_in_text)

    def _start_again(self) -> None:
        self.store.look_in("geometry", skipgram_presses=0)


def _colour(place: int) -> str:
    """Of the true context, which is first, or of a negative."""
    return theme.current().warning if place else theme.current().near


def _written(vector: Floats) -> str:
    return f"({number(vector[0], 2)}, {number(vector[1], 2)})"


def _sentence(step: WorkedStep, pair: int) -> str:
    look, parts = theme.current(), []
    for place, word in enumerate(step.sentence):
        style = f"font-size: {round(20 * look.scale)}px;"
        if abs(place - step.target_place) <= step.window:
            style += "background: rgba(128, 128, 128, 0.2);"
        if place == step.target_place:
            style += f"color: {look.accent}; font-weight: bold"
        elif place == step.context_place:
            style += f"color: {look.near}; text-decoration: underline"
        parts.append(f'<span style="{style}">&nbsp;{html.escape(step.words[word])} </span>')
    reading, within = divmod(pair, step.pairs_in_text)
    where = f"Pair {within + 1} of {step.pairs_in_text}, epoch {reading + 1}"
    return f'{"".join(parts)}&nbsp; <span style="color: {look.muted}">{where}</span>'
