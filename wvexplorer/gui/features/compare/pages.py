"""The Compare view's neighbours and table. Each draws what the view hands it."""

from collections.abc import Sequence

from PySide6.QtWidgets import QHeaderView, QWidget

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.compare import commands
from wvexplorer.gui.widgets.basic import button, column, label, number, row, stretched
from wvexplorer.gui.widgets.table import Cell, Column, Row, Table
from wvexplorer.model.analysis import comparison
from wvexplorer.workspace.state.edits import select

_HOW_TO_ADD = {
    "distance": "Select two words for their distances.",
    "relation": "Show a relation for its measures.",
}
_CHANGED_WORDS = 50


class NeighboursPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._store, self._changes = context.store, comparison.Changes([], 0)
        self.summary, self.overall = label(kind="figure"), label(kind="hint")
        tip = "Click a word to see its neighbours."
        self.lists = Table("neighbours", tip), Table("other neighbours", tip)
        self.most, self.least = Table("changed most", tip), Table("changed least", tip)
        for table in (*self.lists, self.most, self.least):
            table.on_pick(self._select)
        layout = column(self.summary, row(*self.lists), self.overall, row(self.most, self.least))
        self.setLayout(stretched(layout, 0, 3, 0, 2))

    def draw(
        self,
        names: Sequence[str],
        word: str,
        found: comparison.NeighborLists | None,
        changes: comparison.Changes,
    ) -> None:
        if found:
            self.summary.setText(
                f"{found.word}: {len(found.common)} of {len(found.lists[0])} neighbours are in "
                f"both lists (✓), an overlap of {found.overlap:.0%}."
            )
        else:
            why = f"'{word}' is not among the shared words. " if word else ""
            self.summary.setText(f"{why}Find a word, or click one below.")
        near, common = theme.current().near, found.common if found else []
        for side, table in enumerate(self.lists):
            rows = [
                Row((f"{n.word} ✓", n.cosine), n.word, near)
                if n.word in common
                else Row((n.word, n.cosine), n.word)
                for n in (found.lists[side] if found else ())
            ]
            table.show_rows([Column(names[side]), Column("Cosine", decimals=3)], rows)
        if changes is self._changes:
            return
        self._changes = changes
        self.overall.setText(
            f"The {len(changes.words):,} commonest shared words keep "
            f"{changes.mean_overlap:.0%} of their neighbours on average."
        )
        for table, title, words in (
            (self.most, "Changed most", changes.most(_CHANGED_WORDS)),
            (self.least, "Changed least", changes.least(_CHANGED_WORDS)),
        ):
            columns = [Column(title), Column("Overlap", decimals=0, percent=True)]
            table.show_rows(columns, [Row((c.word, c.overlap), c.word) for c in words])

    def _select(self, word: str) -> None:
        self._store.edit("select", lambda state: select(state, [word]))


class _Figure(Column):
    """A column whose rows are of different kinds: counts, and measures."""

    def show(self, cell: Cell) -> str:
        if cell is None:
            return "–"
        return cell if isinstance(cell, str) else number(cell, 0 if isinstance(cell, int) else 3)


class TablePage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.table = Table("comparison")
        self.table.setWordWrap(True)
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.horizontalHeader().sectionResized.connect(self.table.resizeRowsToContents)
        self.caption = label(kind="hint")
        files = button(
            "Score files…",
            "Add scores on files of analogy questions or similarity ratings.",
            lambda: commands.score_files(context),
        )
        self.setLayout(column(self.table, stretched(row(self.caption, files), 1)))

    def draw(self, names: Sequence[str], shared: int, rows: Sequence[comparison.Row]) -> None:
        self.table.show_rows(
            [Column("Figure"), Column("Measured on"), *(_Figure(n, decimals=3) for n in names)],
            [Row((_title(line), line.note, *line.values)) for line in rows],
        )
        kinds = {line.group for line in rows}
        hints = (hint for kind, hint in _HOW_TO_ADD.items() if kind not in kinds)
        self.caption.setText(" ".join([f"Measured on the {shared:,} shared words.", *hints]))


def _title(line: comparison.Row) -> str:
    if line.measure == "seconds":
        return "Seconds to build"
    measure = line.measure.replace("spearman", "Spearman").replace("euclidean", "Euclidean")
    return f"{line.subject}: {measure}" if line.subject else measure.capitalize()
