"""The followed word: its path, its neighbours in each slice, and its cosine to another."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QWidget

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.panels.pages import Pages
from wvexplorer.gui.plotting.chart import Area, Chart, Curve, Dots, Name, Names, Strokes
from wvexplorer.gui.plotting.painting import write
from wvexplorer.gui.plotting.viewport import Viewport
from wvexplorer.gui.widgets.basic import boxed, column, label, line_edit, row, stretched
from wvexplorer.gui.widgets.table import TableColumn, TableRow, TableView
from wvexplorer.model.change.following import (
    Near,
    PairCosine,
    WordPath,
    neighbours_in_slices,
    path_of,
)
from wvexplorer.model.change.ranking import SliceVectors

_REACH, _CAPTION = 12, 18


class WordPages(QWidget):
    def __init__(self, context: Context, quote: Callable[[int, str], None]) -> None:
        """`quote` takes a slice's number and a second word, which may be empty."""
        super().__init__()
        self._context, self._quote = context, quote
        self._word = self._other_word = ""
        self._lists: list[list[Near]] = []
        self.verdict, self.path, self.pair = label(kind="figure"), PathChart(), PairChart()
        self.path.picked.connect(self._pick)
        self.pair.pressed.connect(lambda x, _: self._pick_pair(round(x)))
        self.neighbours = TableView(
            "neighbours by slice",
            "The nearest by cosine within each slice, without function words. Click one for the "
            "sentences.",
        )
        self.neighbours.setSortingEnabled(False)
        self.neighbours.setSelectionBehavior(TableView.SelectionBehavior.SelectItems)
        self.neighbours.clicked.connect(self._pick_cell)
        self.neighbours.chosen_row.connect(
            lambda _: self._pick_cell(self.neighbours.currentIndex())
        )
        self.other = line_edit("Second word", "Type a word and press Enter.")
        self._and = label(wrap=False)
        self.other.returnPressed.connect(self._take_other)
        pair = boxed(column(row(self._and, self.other, margin=2), self.pair))
        self.tabs = Pages(context, "comparing.word_page")
        self.tabs.add("path", "Path", "Where the word stands in each slice", lambda: self.path)
        self.tabs.add("neighbours", "Neighbours", "Those in each slice", lambda: self.neighbours)
        self.tabs.add("pair", "Two words", "Their cosine in each slice", lambda: pair)
        for name, _, _ in self.tabs.headings:
            self.tabs.page(name)
        self.setLayout(stretched(column(self.verdict, self.tabs), 0, 1))

    def draw(self, slices: SliceVectors, word: str, verdict: str, is_ordered: bool) -> None:
        place = slices.lexicon.find(word)
        self._word = word
        self._lists = [] if place is None else neighbours_in_slices(slices, place)
        self.verdict.setText(verdict)
        path = None if place is None else path_of(slices, place, self._lists)
        self.path.show_path(word, slices.names, path, is_ordered)
        fills = [
            theme.translucent(theme.current().category(n), 0.1) for n in range(len(self._lists))
        ]
        is_roomy = len(self._lists) <= 4
        rows = [
            TableRow(
                [_cell(found, rank, is_roomy) for found in self._lists],
                fills=fills if is_roomy else [],
            )
            for rank in range(max(map(len, self._lists), default=0))
        ]
        self.neighbours.show_rows([TableColumn(name) for name in slices.names], rows)

    def second_word(self, selection: Sequence[str]) -> str:
        """The one selected before it, or else its nearest in the last slice."""
        nearest = (found[0].word for found in reversed(self._lists) if found)
        return selection[-2] if len(selection) > 1 else next(nearest, "")

    def draw_pair(self, other: str, found: Sequence[PairCosine], is_ordered: bool) -> None:
        self._other_word = other
        self._and.setText(f"{self._word[:30]} and")
        if not self.other.isModified():
            self.other.setText(other)
        self.pair.show_cosines(self._word, other, found, is_ordered)

    def _take_other(self) -> None:
        scene, typed = self._context.store.scene, self.other.text().strip()
        if scene and typed:
            with self._context.banner.reporting():
                words = [scene.embedding.words[scene.space.row(typed)], self._word]
                self.other.setModified(False)
                self._context.store.select(*words)

    def _pick(self, number: int, near: str) -> None:
        if number < 0:  # the slice in which it is nearest
            cosines = [next((n.cosine for n in f if n.word == near), -1) for f in self._lists]
            number = cosines.index(max(cosines))
        self._quote(number, near)

    def _pick_pair(self, number: int) -> None:
        if 0 <= number < len(self._lists):
            self._quote(number, self._other_word)

    def _pick_cell(self, index: QModelIndex) -> None:
        found = self._lists[index.column()]
        self._quote(index.column(), found[index.row()].word if index.row() < len(found) else "")


def _cell(found: list[Near], rank: int, with_cosine: bool) -> str:
    if rank < len(found):
        near = found[rank]
        return f"{near.word}  {near.cosine:z.2f}" if with_cosine else near.word
    return "" if rank or found else "(too rare)"


class PathChart(Chart):
    picked = Signal(int, str)
    """A slice, or -1 for any; and a neighbour, if it was not the word itself."""

    def __init__(self) -> None:
        super().__init__(
            "path",
            "The word in each slice, among its neighbours there. Grey ones are neighbours in "
            "several. Click a name for the sentences.",
        )
        self._names = Names([], np.zeros((0, 2)))
        self._meanings: dict[str, tuple[int, str]] = {}
        self._caption = ""
        self.pressed.connect(self._pick)

    def show_path(
        self, word: str, names: Sequence[str], path: WordPath | None, is_ordered: bool
    ) -> None:
        look, self._meanings = self.begin(None, None), {}
        self._names, self.figure_name = Names([], np.zeros((0, 2))), f"path of {word}"
        self._caption = f"This plane keeps {path.kept:.0%} of their spread." if path else ""
        if path is None:
            self.paint_again()
            return
        labels, shafts = [], []
        for start, end in pairwise(path.steps.values()) if is_ordered else ():
            shafts.append(np.linspace(start, end, 100))
            self.draw(Strokes(shafts[-1][[3, -4]], look.muted, 2, arrows=True))
        for number, place in path.steps.items():
            self.draw(Dots(place, look.category(number), 13))
            labels.append(Name(f"{word} {names[number]}", place, look.category(number), bold=True))
            self._meanings[labels[-1].text] = number, ""
        for near, place, home in zip(path.words, path.places, path.slices, strict=True):
            colour = look.muted if home is None else look.category(home)
            self.draw(Dots(place, theme.translucent(colour, 0.7), 5))
            labels.append(Name(near, place, colour))
            self._meanings[near] = -1 if home is None else home, near
        places = np.array([label.place for label in labels])
        self._names = Names(labels, np.concatenate([places, *shafts]))
        self.draw(self._names)
        margin = np.ptp(places, axis=0) * (0.1, 0.09) + 1e-3
        self.show_range(places.min(axis=0) - margin, places.max(axis=0) + margin)

    def paint_figure(self, painter: QPainter, area: QRectF) -> None:
        super().paint_figure(painter, area)
        look = theme.current()
        painter.setFont(look.font(11))
        foot = area.adjusted(6, area.height() - _CAPTION * look.scale, -6, 0)
        write(painter, foot, self._caption, look.muted)

    def _lay_out(self, area: QRectF) -> tuple[QRectF, Viewport]:
        return super()._lay_out(area.adjusted(0, 0, 0, -_CAPTION * theme.current().scale))

    def label_boxes(self) -> dict[str, QRectF]:
        plot, viewport = self._lay_out(self.area)
        placed = self._names.place(viewport, theme.current())
        return {label.name: label.box.translated(plot.topLeft()) for label in placed}

    def _pick(self, x: float, y: float) -> None:
        spot = self.pixel(x, y)
        hit = [name for name, box in self.label_boxes().items() if box.contains(spot)]
        for name in self._names.names:
            if (self.pixel(*name.place) - spot).manhattanLength() < _REACH:
                hit.append(name.text)
        if hit:
            self.picked.emit(*self._meanings[hit[0]])


class PairChart(Chart):
    """A press has the slice's number as its x."""

    def __init__(self) -> None:
        super().__init__(
            "cosine",
            "The band is 1.96 standard errors either way, from drawing each slice's documents "
            "with replacement. Click a slice for the sentences.",
        )

    def paint_figure(self, painter: QPainter, area: QRectF) -> None:
        """The slices' names are shortened to the room that this size leaves each."""
        axes, look = self.axes, theme.current()
        names, measure = axes.ticks_across or {}, QFontMetrics(look.font(11))
        room = int(self._lay_out(area)[0].width() / max(len(names), 1)) - 4
        short = {
            at: measure.elidedText(n, Qt.TextElideMode.ElideRight, room) for at, n in names.items()
        }
        self.axes = replace(axes, ticks_across=short)
        super().paint_figure(painter, area)
        self.axes = axes

    def show_cosines(self, a: str, b: str, found: Sequence[PairCosine], is_ordered: bool) -> None:
        ticks = {float(number): each.slice for number, each in enumerate(found)}
        line, band, chance = (
            np.array([(n, *row) for n, row in enumerate(rows) if None not in row], float)
            for rows in (
                [(each.cosine,) for each in found],
                [(each.low, each.high) for each in found],
                [(each.chance,) for each in found],
            )
        )
        key = "Band: 95%. Dashes: with the text shuffled" if len(chance) else ""
        look = self.begin(
            key if len(line) else "They are never both common enough", "Cosine", ticks
        )
        self.figure_name, tint = f"cosine of {a} and {b}", theme.translucent(look.accent, 0.18)
        if is_ordered and len(band) > 1:
            self.draw(Area(np.r_[band[:, [0, 1]], band[::-1, [0, 2]]], tint))
        elif len(band):
            self.draw(Strokes(band[:, [0, 1, 0, 2]], tint, 26))
        if len(chance):
            ends = np.repeat(chance, 2, axis=0) + np.tile([(-0.3, 0), (0.3, 0)], (len(chance), 1))
            self.draw(Strokes(ends, look.muted, 1.5, dashed=True))
        if len(line):
            if is_ordered:
                self.draw(Curve(line, look.accent, 2))
            self.draw(*(Dots(place, look.category(int(place[0])), 11) for place in line))
            self.draw(Names([Name(f"{place[1]:z.2f}", place, look.text) for place in line], line))
        heights = [0.0, 0.1, *(y for part in (line, band, chance) for row in part for y in row[1:])]
        self.show_range((-0.5, min(heights) - 0.03), (len(found) - 0.5, max(heights) + 0.08))
