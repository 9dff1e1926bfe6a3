"""The words that changed most."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from wvexplorer.gui import theme
from wvexplorer.gui.widgets.basic import column, label, stretched
from wvexplorer.gui.widgets.table import Cell, TableColumn, TableRow, TableView
from wvexplorer.model.change.slices import Ranking, WordChange

_DISTANCE = TableColumn("Distance", "Cosine distance: the mean over the pairs of slices.", 2)
_CHANGE = TableColumn(
    "Change",
    "Its cosine distance between the slices, over the mean of that distance when the documents "
    "are dealt to them at random. 1 is no change.",
    2,
)


class _PValue(TableColumn):
    def show(self, cell: Cell) -> str:
        if not isinstance(cell, float):
            return "…"
        return "<0.001" if cell < 0.001 else f"{cell:.3f}"


_P = _PValue("p", "Corrected for the number of words. Those over 0.05 are grey.", 3)


class _Words(TableView):
    """It shows the total of a word's uses, and copies and exports them slice by slice."""

    ranking: Ranking | None = None

    def cells(self, selected_only: bool = False) -> list[Sequence[Cell]]:
        header, *rows = super().cells(selected_only)
        if not (self.ranking and self.ranking.deals):
            return [header, *rows]
        found = (self.ranking.by_word[str(line[0])] for line in rows)
        more = [
            (*line, each.distance, *each.counts) for line, each in zip(rows, found, strict=True)
        ]
        return [(*header, _DISTANCE.title, *self.ranking.slices.names), *more]


class RankedWords(QWidget):
    def __init__(self, pick: Callable[[str], None]) -> None:
        super().__init__()
        self._drawn: object = None
        self.verdict, self.table = label(), _Words("changed words", "Click a word to follow it.")
        self.table.on_pick(pick)
        self.setLayout(stretched(column(self.verdict, self.table), 0, 1))

    def draw(self, ranking: Ranking, word: str) -> None:
        look = theme.current()
        if self._drawn != (ranking, look):
            self._drawn, self.table.ranking = (ranking, look), ranking
            self.verdict.setText(ranking.verdict)
            figures = [_CHANGE, _P, TableColumn("Uses", "In all the slices.", 0)]
            self.table.show_rows(
                [TableColumn("Word"), *(figures if ranking.deals else [_DISTANCE])],
                [_row(each, ranking.slices.names, look) for each in ranking.findings_first],
            )
        self.table.select_keys([word])


def _row(found: WordChange, names: Sequence[str], look: theme.Theme) -> TableRow:
    if found.score is None:
        return TableRow((found.word, found.distance), found.word)
    tip = "\n".join(f"{name}: {n:,}" for name, n in zip(names, found.counts, strict=True))
    cells = found.word, found.score, found.p_value, sum(found.counts)
    return TableRow(
        cells, found.word, None if found.is_finding else look.muted, f"{found.word}\n{tip}"
    )
