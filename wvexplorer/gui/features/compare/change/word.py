"""The followed word: its path, its neighbours in each slice, and its cosine to another."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QWidget

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.compare.change.charts import PairChart, PathChart
from wvexplorer.gui.panels.pages import Pages
from wvexplorer.gui.widgets.basic import boxed, column, label, line_edit, row, stretched
from wvexplorer.gui.widgets.table import TableColumn, TableRow, TableView
from wvexplorer.model.change.following import Near, PairCosine, neighbours_in_slices, path_of
from wvexplorer.model.change.ranking import SliceVectors
from wvexplorer.workspace.state.edits import select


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
                self._context.store.edit("select", lambda state: select(state, words))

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
