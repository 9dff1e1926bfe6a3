"""Beside the followed word: the words that changed most, or its sentences."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtWidgets import QWidget

from wvexplorer.gui import theme
from wvexplorer.gui.widgets.basic import column, label, stretched
from wvexplorer.gui.widgets.table import Cell, TableColumn, TableRow, TableView
from wvexplorer.model.change import following
from wvexplorer.model.change.ranking import ChangeRanking, WordChange
from wvexplorer.model.text.passages import passage
from wvexplorer.model.wording import how_often, isolated
from wvexplorer.workspace.reports.counts import Quotes

_MOST_QUOTED = 30
_QUOTED_REACH = 80  # words on each side, so that nearly every sentence can be quoted whole
_SCORE = TableColumn("Score", "How much more it moved than words about as common. 0 is usual.", 2)
_CHANGE = TableColumn(
    "Change",
    "How many times further it moved than it does by chance, with the text shuffled among the "
    "slices. 1 is no change.",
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

    ranking: ChangeRanking | None = None

    def cells(self, selected_only: bool = False) -> list[Sequence[Cell]]:
        header, *rows = super().cells(selected_only)
        if not (self.ranking and self.ranking.shuffles):
            return [header, *rows]
        found = (self.ranking.by_word[str(line[0])] for line in rows)
        more = [
            (*line, each.distance, *each.counts) for line, each in zip(rows, found, strict=True)
        ]
        return [(*header, "Distance", *self.ranking.slices.names), *more]


class RankedWords(QWidget):
    def __init__(self, pick: Callable[[str], None]) -> None:
        super().__init__()
        self._drawn: object = None
        self.verdict, self.table = label(), _Words("changed words", "Click a word to follow it.")
        self.table.on_pick(pick)
        self.setLayout(stretched(column(self.verdict, self.table), 0, 1))

    def draw(self, ranking: ChangeRanking, word: str) -> None:
        look = theme.current()
        if self._drawn != (ranking, look):
            self._drawn, self.table.ranking = (ranking, look), ranking
            self.verdict.setText(ranking.verdict)
            figures = [_CHANGE, _P, TableColumn("Uses", "In all the slices.", 0)]
            self.table.show_rows(
                [TableColumn("Word"), *(figures if ranking.shuffles else [_SCORE])],
                [_row(each, ranking.slices.names, look) for each in ranking.words],
            )
        self.table.select_keys([word])


def _row(found: WordChange, names: Sequence[str], look: theme.Theme) -> TableRow:
    if not found.counts:
        return TableRow((found.word, found.score), found.word)
    tip = "\n".join(f"{name}: {n:,}" for name, n in zip(names, found.counts, strict=True))
    cells = found.word, found.score, found.p_value, sum(found.counts)
    return TableRow(
        cells, found.word, None if found.is_finding else look.muted, f"{found.word}\n{tip}"
    )


def sentences(ranking: ChangeRanking, word: str, name: str, other: str) -> list[Quotes]:
    """Of one word in a slice; or of two where they meet, and then of each."""
    assert ranking.basis and ranking.split
    tokens, split = ranking.basis.tokens, ranking.split
    number, window = split.names.index(name), ranking.basis.counts.settings.window
    places = {
        each: following.in_slice(split, following.positions_of(tokens, each), number)
        for each in filter(None, (word, other))
    }
    found: dict[str, Sequence[tuple[int, ...]]] = {}
    if other:
        met = following.together(tokens, places[word], places[other], window)
        found[f"“{isolated(word)}” near “{isolated(other)}”"] = met
    found |= {f"“{isolated(each)}”": at[:, None].tolist() for each, at in places.items()}
    listings, most = [], _MOST_QUOTED // (3 if other else 1)
    for title, spots in found.items():
        chosen = np.linspace(0, len(spots) - 1, min(most, len(spots))).round().astype(int)
        sample = f" ({most} shown, evenly spread)" if len(spots) > most else ""
        quoted = [passage(tokens, spots[n][0], spots[n][-1], reach=_QUOTED_REACH) for n in chosen]
        listings.append((f"{title} in {name}: {how_often(len(spots))}{sample}", quoted))
    return listings
