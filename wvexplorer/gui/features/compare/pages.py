"""The Compare view's neighbours and table. Each draws what the view hands it."""

from collections.abc import Sequence
from statistics import fmean

from PySide6.QtWidgets import QHeaderView, QWidget

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.compare import commands
from wvexplorer.gui.widgets.basic import button, column, label, number, row, stretched
from wvexplorer.gui.widgets.table import Cell, TableColumn, TableRow, TableView
from wvexplorer.model.analysis import comparison
from wvexplorer.model.analysis.shared import Baseline, NeighborLists, WordShift
from wvexplorer.model.vector_table import Neighbor

_HOW_TO_ADD = {
    "distance": "Select two words for their distances.",
    "relation": "Show a relation for its measures.",
}
_CHANGED_WORDS = 50
_CHANGE_COLUMNS = (
    TableColumn(
        "Score",
        "How much more its cosines to the other words changed than those of words about as common, "
        "times the share of its neighbours that it lost. Content words come first.",
        2,
    ),
    TableColumn("Overlap", "The share of its ten nearest that it has in both.", 0, True),
    TableColumn(
        "Same text", "Its overlap between two builds that differ by chance alone.", 0, True
    ),
)


class NeighboursPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._listed: object = None
        self.summary, self.overall = label(kind="figure"), label(kind="hint")
        tip = "Click a word to see its neighbours."
        self.lists = TableView("neighbours", tip), TableView("other neighbours", tip)
        self.most, self.least = TableView("changed most", tip), TableView("changed least", tip)
        for table in (*self.lists, self.most, self.least):
            table.on_pick(context.store.select)
        layout = column(self.summary, row(*self.lists), self.overall, row(self.most, self.least))
        self.setLayout(stretched(layout, 0, 3, 0, 2))

    def draw_lists(
        self,
        names: Sequence[str],
        mean_cosines: Sequence[float | None],
        word: str,
        found: NeighborLists | None,
    ) -> None:
        if found and found.overlap is not None:
            shared = len(found.lists[0]) - len(found.unshared[0])
            aside = " Words that one side lacks do not count." if any(found.unshared) else ""
            self.summary.setText(
                f"{found.word}: {len(found.common)} of {shared} neighbours are in both lists (✓), "
                f"an overlap of {found.overlap:.0%}.{aside}"
            )
        else:
            why = f"'{word}' is not among the shared words. " if word else ""
            self.summary.setText(f"{why}Find a word, or click one below.")
        for side, table in enumerate(self.lists):
            rows = (
                [_neighbour_row(found, side, near) for near in found.lists[side]] if found else []
            )
            title = f"Cosine (random: {number(mean_cosines[side], 2)})"
            cosine = TableColumn(title, "In brackets: the cosine of two random words.", 3)
            table.show_rows([TableColumn(names[side]), cosine], rows)

    def draw_shifts(self, leading: str, shifts: list[WordShift], baseline: Baseline | str) -> None:
        """`baseline` may be what to say in its place."""
        if self._listed == (leading, shifts, baseline):
            return
        self._listed, by_chance = (leading, shifts, baseline), {}
        if isinstance(baseline, Baseline):
            by_chance = baseline.overlaps
            baseline = f"Builds of the same text keep {baseline.mean:.0%} ({baseline.method})."
        self.overall.setText(
            f"The {leading} shared words keep {fmean(each.overlap for each in shifts):.0%} of "
            f"their neighbours on average. {baseline}"
        )
        steadiest = sorted(shifts, key=lambda each: (-each.overlap, each.distance))
        shown = 4 if by_chance else 3
        for table, title, words in (
            (self.most, "Changed most", shifts[:_CHANGED_WORDS]),
            (self.least, "Changed least", steadiest[:_CHANGED_WORDS]),
        ):
            rows = [
                TableRow((w.word, w.score, w.overlap, by_chance.get(w.word))[:shown], w.word)
                for w in words
            ]
            table.show_rows([TableColumn(title), *_CHANGE_COLUMNS][:shown], rows)


def _neighbour_row(found: NeighborLists, side: int, near: Neighbor) -> TableRow:
    word, look = near.word, theme.current()
    if word in found.unshared[side]:
        return TableRow((f"{word} (only here)", near.cosine), word, look.muted)
    if word in found.common:
        return TableRow((f"{word} ✓", near.cosine), word, look.near)
    return TableRow((word, near.cosine), word)


class _Figure(TableColumn):
    """A column whose rows are of different kinds: counts, and measures."""

    def show(self, cell: Cell) -> str:
        if cell is None:
            return "–"
        if isinstance(cell, float) and 0 < cell < 0.0005:
            return "< 0.001"
        return cell if isinstance(cell, str) else number(cell, 0 if isinstance(cell, int) else 3)


class TablePage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.table = TableView("comparison")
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

    def draw(
        self, names: Sequence[str], shared: int, rows: Sequence[comparison.ComparedFigure]
    ) -> None:
        self.table.show_rows(
            [
                TableColumn("Figure"),
                TableColumn("Measured on"),
                *(_Figure(n, decimals=3) for n in names),
            ],
            [TableRow((_title(line), line.note, *line.values)) for line in rows],
        )
        kinds = {line.group for line in rows}
        hints = (hint for kind, hint in _HOW_TO_ADD.items() if kind not in kinds)
        self.caption.setText(" ".join([f"Measured on the {shared:,} shared words.", *hints]))


def _title(line: comparison.ComparedFigure) -> str:
    if line.measure == "seconds":
        return "Seconds to build"
    measure = line.measure.replace("spearman", "Spearman").replace("euclidean", "Euclidean")
    measure = measure.replace("p_value", "p-value")
    return f"{line.subject}: {measure}" if line.subject else measure.capitalize()
