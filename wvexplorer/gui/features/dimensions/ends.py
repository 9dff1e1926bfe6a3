"""The words at both ends of each dimension."""

from functools import partial

from wvexplorer.gui.context import Context
from wvexplorer.gui.panels.notices import ExplainingPage
from wvexplorer.gui.panels.search import go_to_word
from wvexplorer.gui.theme import MARGIN
from wvexplorer.gui.widgets.basic import column, label, row, stretched
from wvexplorer.gui.widgets.table import TableColumn, TableRow, TableView
from wvexplorer.model.arrays import Ints
from wvexplorer.model.explain.worked_steps import Ends, dimension_ends
from wvexplorer.workspace.background_results import or_reason
from wvexplorer.workspace.scene.scene import Scene

_WORDS, _IN_OVERVIEW = 20, 6
_COMMONEST, _MOST_DIMENSIONS = 30_000, 1_024
_COLUMNS = (
    TableColumn("Dimension", decimals=0),
    TableColumn("Lowest words"),
    TableColumn("Highest words"),
)


class EndsPage(ExplainingPage):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._listed: Ends | None = None
        self.note = label(kind="hint")
        self.overview = TableView(
            "dimensions", "Click a dimension to list its ends with their values."
        )
        self.overview.on_pick(self._choose)
        tip = "Double-click a word to select it."
        self.lowest, self.highest = TableView("lowest", tip), TableView("highest", tip)
        for table in (self.lowest, self.highest):
            table.chosen_row.connect(lambda word: go_to_word(self.store, word))
        layout = column(self.note, self.overview, row(self.lowest, self.highest), margin=MARGIN)
        self.set_content(stretched(layout, 0, 3, 2))

    def depends_on(self, scene: Scene) -> object:
        return self._find(scene), scene.state.geometry.dimension

    def redraw(self, scene: Scene) -> None:
        ends, embedding = self._find(scene), scene.embedding
        if not isinstance(ends, Ends):
            self.show_reason(ends or "Sorting the words along each dimension…")
            return
        self.show_content()

        def listed(rows: Ints) -> str:
            return ", ".join(embedding.words[row] for row in rows[:_IN_OVERVIEW].tolist())

        if ends is not self._listed:
            self._listed = ends
            both = enumerate(zip(ends.lowest, ends.highest, strict=True))
            lines = [TableRow((n + 1, listed(low), listed(high)), n) for n, (low, high) in both]
            self.overview.show_rows(_COLUMNS, lines)
            self.note.setText(_note(scene))
        chosen = min(max(scene.state.geometry.dimension, 0), len(ends.lowest) - 1)
        self.overview.select_keys([chosen])
        for table, end, rows in (
            (self.lowest, "Lowest", ends.lowest[chosen]),
            (self.highest, "Highest", ends.highest[chosen]),
        ):
            words = [embedding.words[row] for row in rows.tolist()]
            values = zip(words, embedding.vectors[rows, chosen].tolist(), strict=True)
            table.show_rows(
                (TableColumn(f"{end} in dimension {chosen + 1}"), TableColumn("Value", decimals=3)),
                [TableRow(cells, cells[0]) for cells in values],
            )

    def _find(self, scene: Scene) -> Ends | str | None:
        work = partial(dimension_ends, scene.embedding, _WORDS, _COMMONEST, _MOST_DIMENSIONS)
        return self.results.get("ends", scene.embedding, or_reason(work))

    def _choose(self, dimension: int) -> None:
        self.store.look_in("geometry", dimension=dimension)


def _note(scene: Scene) -> str:
    built = scene.space.build
    text = (
        "The SVD puts the strongest dimensions first. The first tends to follow how common a word "
        "is, and later ones set one group against another. Which end is high is a convention."
        if built and built.factors and not scene.space.listed_steps
        else "Unless vectors come straight from an SVD, their dimensions have no order and seldom "
        "a meaning of their own: the space could be turned without changing a distance."
    )
    if len(scene.embedding) > _COMMONEST:
        text += f" Only the {scene.space.the_first(_COMMONEST)} words are listed."
    if scene.embedding.dim > _MOST_DIMENSIONS:
        text += f" These are the first {_MOST_DIMENSIONS:,} dimensions."
    return text
