"""Documents as arrows on the counts of two words: angle against distance."""

import html
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.documents.matrix_page import DocumentSource
from wvexplorer.gui.panels.notices import ExplainingPage
from wvexplorer.gui.plotting.chart import Chart, Curve, Dots, Name, Names, Strokes, arrow
from wvexplorer.gui.theme import MARGIN, translucent
from wvexplorer.gui.widgets.basic import (
    OPTIONAL,
    Choice,
    boxed,
    button,
    column,
    label,
    line_edit,
    number,
    optional,
    rich_label,
    row,
    stretched,
)
from wvexplorer.gui.widgets.table import TableColumn, TableRow, TableView
from wvexplorer.model.analysis.documents import DocumentTable
from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.linalg.measures import Distance, measure, top_rows
from wvexplorer.model.text.metadata import plain_names
from wvexplorer.workspace.reports.documents import axis_rows, compared_documents
from wvexplorer.workspace.scene.scene import Scene

_DRAWN, _PICKING_PIXELS = 500, 24
_SIDE_WIDTH, _IN_LEGEND = 270, 8
_COLUMNS = (
    TableColumn(""),
    TableColumn("Two words", "Measured on the two counts that are drawn.", 3),
    TableColumn("All words", "Measured on the counts of every word.", 3),
)
_MOST_ARROWS, _MOST_LABELS = 40, 14


class DocumentPlotPage(ExplainingPage):
    needs = "build"

    def __init__(self, context: Context, source: DocumentSource) -> None:
        super().__init__(context, "documents to plot")
        self._source = source
        self._words: list[str] = []
        self._pair: list[str] = []
        self._drawn: dict[str, Floats] = {}
        tip = "Type the word whose count is drawn along this axis."
        self.words = [line_edit(name, tip) for name in ("Word across", "Word upwards")]
        for axis, box in enumerate(self.words):
            box.editingFinished.connect(partial(self._type_word, axis))
        self.use_selected = button(
            "Use selected words",
            "Plot on the two words that were selected last.",
            self._use_selected,
        )
        self.documents = [
            Choice("A document to measure.", partial(self._choose, place)) for place in range(2)
        ]
        self.chart = Chart(
            "documents on two words", "Click an arrow's tip to measure it.", "beyond"
        )
        self.chart.pressed.connect(self._pick)
        self.measures = TableView("document measures", fit_rows=3)
        self.counts = [label(kind="figure", wrap=False, tip="Its two counts.") for _ in range(2)]
        self.legend = rich_label("The colour of each category.")
        self.note = label(kind="hint")
        across, up = self.words
        top = optional(
            label("Across", wrap=False), across, label("Up", wrap=False), up, self.use_selected
        )
        chosen = (
            stretched(row(*each), 1) for each in zip(self.documents, self.counts, strict=True)
        )
        self._details = row(column(*chosen, self.legend), self.measures)
        self._side = boxed(column(self._details, self.note))
        self._side.setObjectName(OPTIONAL)
        self._both = stretched(column(self.chart, self._side), 1, 0)
        self.set_content(stretched(column(top, self._both, margin=MARGIN), 0, 1))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The figures go beside the plot only where that leaves it most of the width."""
        side = round(_SIDE_WIDTH * theme.current().scale)
        is_beside = self.width() > 2.3 * side
        across, down = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom
        self._both.setDirection(across if is_beside else down)
        self._details.setDirection(down if is_beside else across)
        self._both.setAlignment(self._side, Qt.AlignmentFlag.AlignTop)
        self._side.setMaximumWidth(side if is_beside else self.maximumWidth())
        self.measures.setMinimumWidth(side)

    def depends_on(self, scene: Scene) -> object:
        view = scene.state.geometry
        return self._source.table(scene), view.axis_words, view.compared, _selected_words(scene)

    def redraw(self, scene: Scene) -> None:
        table, view = self._source.table_for(self, scene), scene.state.geometry
        if table is None:
            return
        if len(table.names) < 2:
            self.show_reason("There is only one document: choose lines as documents.", "library")
            return
        rows = axis_rows(view, table, scene.embedding.lexicon)
        counts = table.coordinates(rows).astype(np.float64)
        pair = compared_documents(view, table, counts)
        lengths = np.hypot(*counts.T)
        drawn = np.array([*dict.fromkeys([*pair, *top_rows(lengths, _DRAWN).tolist()])])
        self._words, self._pair = [table.words[n] for n in rows], [table.names[n] for n in pair]
        self._drawn = {table.names[n]: counts[n] for n in drawn.tolist()}
        for box, word in zip(self.words, self._words, strict=True):
            box.setText(word)
        self.use_selected.setVisible(len(_selected_words(scene)) == 2)
        options = [(table.names[n], table.names[n]) for n in np.sort(drawn).tolist()]
        for choice, tip, name in zip(self.documents, self.counts, self._pair, strict=True):
            choice.set_options(options)
            choice.show_value(name)
            tip.setText("({:.0f}, {:.0f})".format(*self._drawn[name]))
        short = dict(zip(self._drawn, plain_names(self._drawn), strict=True))
        here, whole = measure(*counts[pair]), table.distance(*pair)
        measures = ("Angle, °", "angle"), ("Cosine", "cosine"), ("Euclidean", "euclidean")
        lines = [
            TableRow((title, getattr(here, name), getattr(whole, name))) for title, name in measures
        ]
        self.measures.show_rows(_COLUMNS, lines)
        self.note.setText(_note(here, lengths))
        self._show_legend(table, drawn)
        across, up = (f"Count of “{word}”" for word in self._words)
        self.chart.begin(across, up)
        colours = [_colour(table, document) for document in drawn.tolist()]
        _draw_documents(self.chart, counts[drawn], list(short.values()), colours, here)

    def _show_legend(self, table: DocumentTable, drawn: Ints) -> None:
        present = [n for n in np.unique(table.category_numbers[drawn]).tolist() if n >= 0]
        names = {n: table.categories[n] or "no category" for n in present}
        colour = theme.current().category
        shown = [
            f'<font color="{colour(n)}">●&nbsp;{html.escape(name)}</font>'
            for n, name in list(names.items())[:_IN_LEGEND]
        ]
        if len(names) > _IN_LEGEND:
            shown.append("…")
        self.legend.setText(" &nbsp;".join(shown))
        self.legend.setVisible(len(table.categories) > 1 and bool(shown))

    def _type_word(self, axis: int) -> None:
        scene, typed = self.store.scene, self.words[axis].text().strip()
        if scene is None or not self._words or typed == self._words[axis]:
            return
        words, found = list(self._words), scene.embedding.lexicon.find(typed)
        if found is not None:
            words[axis] = scene.embedding.words[found]
            self.context.banner.dismiss("axis word")
            self.store.set_in("geometry", "change the plot's words", axis_words=tuple(words))
        elif typed:
            self.context.banner.problem(str(scene.space.unknown(typed)), topic="axis word")
        self.words[axis].setText(words[axis])

    def _use_selected(self) -> None:
        if scene := self.store.scene:
            self.store.set_in(
                "geometry", "change the plot's words", axis_words=_selected_words(scene)
            )

    def _choose(self, place: int, name: str) -> None:
        pair = self._pair[::-1] if name == self._pair[1 - place] else list(self._pair)
        pair[place] = name
        self.store.set_in("geometry", "compare documents", compared=tuple(pair))

    def _pick(self, x: float, y: float) -> None:
        """The document that is clicked is compared with the one chosen before it."""
        gaps = {name: float(np.hypot(*(tip - (x, y)))) for name, tip in self._drawn.items()}
        name = min(gaps, key=gaps.__getitem__)
        pixels = self.chart.pixel(*self._drawn[name].tolist()) - self.chart.pixel(x, y)
        if pixels.manhattanLength() <= _PICKING_PIXELS and name != self._pair[1]:
            self.store.set_in("geometry", "compare documents", compared=(self._pair[1], name))


def _selected_words(scene: Scene) -> tuple[str, ...]:
    return tuple(term.name for term in scene.selected if term.row is not None)[-2:]


def _colour(table: DocumentTable, document: int) -> str:
    category = int(table.category_numbers[document])
    plain = category < 0 or len(table.categories) < 2
    return theme.current().accent if plain else theme.current().category(category)


def _note(distance: Distance, lengths: Floats) -> str:
    notes = [
        "A document with neither word has no direction, so the angle is undefined."
        if distance.angle is None
        else "The angle depends on the mix of the words, and the distance also on length."
    ]
    if absent := np.count_nonzero(lengths == 0):
        notes.append(f"{absent:,} of the {len(lengths):,} documents have neither word.")
    if len(lengths) - absent > _DRAWN:
        notes.append(f"The {_DRAWN} longest arrows are drawn.")
    return " ".join(notes)


def _draw_documents(
    chart: Chart, tips: Floats, names: list[str], colours: list[str], distance: Distance
) -> None:
    """The first two are the ones measured, and the rest follow longest first."""
    ink, pair, reach = theme.current().text, tips[:2], np.maximum(tips.max(axis=0), 1)
    are_few = len(tips) <= _MOST_ARROWS
    # Counts are whole numbers, so many documents share a tip.
    distinct = {(*tip, c): (tip, c) for tip, c in zip(tips[2:], colours[2:], strict=True)}
    for tip, colour in distinct.values():
        if are_few:
            chart.draw(arrow(tip, translucent(colour, 0.6), 1.2))
        else:
            ray = Strokes(np.array([(0, 0), tip]), translucent(colour, 0.2))
            chart.draw(ray, Dots(tip[None], translucent(colour, 0.7), 6))
    chart.draw(*(arrow(tip, colour, 3) for tip, colour in zip(pair, colours, strict=False)))
    chart.draw(Strokes(pair, ink, 1.5, dashed=True))
    shafts = tips if are_few else pair
    obstacles = [tips, np.linspace(0, shafts, 80).reshape(-1, 2), np.linspace(pair[0], pair[1], 80)]
    names = [name.removesuffix(".txt") for name in names]
    labels = [Name(name, tip, ink) for name, tip in zip(names, pair, strict=False)]
    if distance.angle is not None:
        # Well away from the origin, where all the short arrows crowd.
        first, second = np.arctan2(pair[:, 1], pair[:, 0]).tolist()
        angles = np.linspace(first, second, 61)
        arc = 0.5 * reach.min() * np.column_stack([np.cos(angles), np.sin(angles)])
        sides = np.array([(0, 0), arc[0], (0, 0), arc[-1]])
        chart.draw(Strokes(sides, translucent(ink, 0.45)), Curve(arc, ink, 1.5))
        labels.append(Name(f"{distance.angle:.1f}°", arc[30], ink))
        obstacles.append(arc)
    gap = f"distance {number(distance.euclidean, 1)}"
    is_short = distance.euclidean < 0.25 * reach.max()
    labels.append(Name(gap, pair.mean(axis=0), ink, minor=bool(is_short)))
    others = [*zip(names, tips, colours, strict=True)][2:_MOST_LABELS]
    labels += [Name(name, tip, colour, minor=True) for name, tip, colour in others if tip.any()]
    chart.draw(Names(labels, np.vstack(obstacles)))
    margin = 0.07 * reach.max()
    chart.show_range((-2.4 * margin, -margin), reach + margin)  # room for names beside the axis
