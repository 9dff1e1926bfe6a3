"""The Counts tab: the matrix, the chosen cell's story and, for a short text, its editor."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from wvexplorer.formats.spreadsheet import write_table
from wvexplorer.gui import dialogs
from wvexplorer.gui.counts.common import Passages, compute, set_view
from wvexplorer.gui.counts.editor import LiveText
from wvexplorer.gui.counts.heat_map import HeatMap
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.theme import GAP, current
from wvexplorer.gui.widgets.basic import Choice, ElidedLabel, boxed, button, check_box, column, row
from wvexplorer.gui.widgets.no_text import NoText
from wvexplorer.model.explanation import cell_steps, figure
from wvexplorer.model.heat import Grid, Tile, grid_of
from wvexplorer.model.progress import Progress
from wvexplorer.model.weighting import Weigher
from wvexplorer.workspace import edits
from wvexplorer.workspace.evidence import Evidence, editable_text, evidence_of
from wvexplorer.workspace.scene import Scene

if TYPE_CHECKING:
    from wvexplorer.gui.window import Window

_OVERVIEW_SIDE = 600


class CountsPage(Panel):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        store = self.store
        self._grid_for: object = None
        self._cell_for: object = None
        self._revealed: tuple[object, object] = None, None
        self.values = Choice(
            "Show the counts as they are, or weighted.", lambda on: set_view(store, weighted=on)
        )
        self.words = Choice(
            "Every word, commonest first, or the selected words against their strongest contexts.",
            lambda words: set_view(store, words=words),
            [("All words", "all"), ("Selected words", "selected")],
        )
        self.values.setMinimumContentsLength(9)
        self.words.setMinimumContentsLength(11)
        self.with_text = check_box(
            "Text", "Show the text, to be edited.", lambda on: set_view(store, editor=on)
        )
        self.heat, self.caption = HeatMap(store), ElidedLabel("hint")
        self.story = Passages("The chosen cell's arithmetic, and the sentences that made it.")
        self.story.setPlaceholderText("Click a cell to see its arithmetic and its sentences.")
        self.editor, self.map = LiveText(window), MapView(window)
        self.editor.cells_lit.connect(self._light)
        self.heat.cell_chosen.connect(lambda word, context: set_view(store, cell=(word, context)))
        self.heat.word_chosen.connect(self._toggle)
        controls = row(
            self.values,
            self.words,
            self.with_text,
            None,
            button("−", "Zoom out (− or Ctrl+wheel).", lambda: self.heat.zoom(0.5)),
            button("+", "Zoom in (+ or Ctrl+wheel).", lambda: self.heat.zoom(2)),
            button("Fit", "Show the whole matrix, or go back to numbers.", self.heat.toggle_whole),
            button("Export…", "Save this matrix as CSV.", partial(export_counts, window)),
        )
        self._beside, matrix = (QSplitter(Qt.Orientation.Vertical) for _ in range(2))
        both = QSplitter()
        for splitter, first, second, sizes in (
            (self._beside, self.editor, self.map, [2200, 3000]),
            (matrix, self.heat, self.story, [3500, 1700]),
            (both, self._beside, matrix, [2700, 4400]),
        ):
            splitter.addWidget(first)
            splitter.addWidget(second)
            splitter.setChildrenCollapsible(False)
            splitter.setHandleWidth(GAP)
            splitter.setSizes(sizes)
        layout = column(controls, both, self.caption, margin=GAP)
        layout.setStretch(1, 1)
        self._content, self.no_text = boxed(layout), NoText(window, "counts to show")
        self.setLayout(column(self._content, self.no_text))

    def depends_on(self, scene: Scene) -> object:
        return scene.material, scene.state.counts, scene.state.selection

    def redraw(self, scene: Scene) -> None:
        evidence, view = evidence_of(scene.material), scene.state.counts
        self.no_text.setVisible(evidence is None)
        self._content.setVisible(evidence is not None)
        if evidence is None:
            return
        editable = editable_text(scene.material) is not None
        self.with_text.setVisible(editable)
        self.with_text.setChecked(view.editor)
        self._beside.setVisible(editable and view.editor)
        if not (editable and view.editor):
            self.heat.lit = set()
        self.values.set_options([("Raw counts", False), (evidence.weight_name, True)])
        self.values.show_value(view.weighted)
        self.words.show_value(view.words)
        weigher, rows = _wanted(scene, evidence)
        inputs = evidence.counts, weigher.weighting, rows, current()
        if inputs != self._grid_for:
            self._grid_for = inputs
            self.caption.setText("Drawing the counts…")
            work = partial(_prepare, weigher, rows)
            compute(self.store, "counts-grid", evidence.is_light, work, self._show_grid)
        else:
            self._mark()
        self._tell(evidence, evidence.cell(view.cell))

    def _show_grid(self, made: tuple[Grid, Tile]) -> None:
        self.heat.show_grid(*made, logarithmic=not self.store.state.counts.weighted)
        self._revealed = None, None
        self._mark()

    def _mark(self) -> None:
        scene, heat, grid = self.store.scene, self.heat, self.heat.grid
        evidence = evidence_of(scene.material) if scene else None
        if not (scene and evidence and grid):
            return
        heat.selected, heat.cell = {term.name for term in scene.selected}, None
        focus, cell = scene.focus and scene.focus.name, evidence.cell(scene.state.counts.cell)
        if focus != self._revealed[0] and focus in grid.rows:
            heat.reveal(grid.rows.index(focus))
        if cell:
            word, context = evidence.counts.rows[cell[0]], evidence.counts.columns[cell[1]]
            if word in grid.rows and context in grid.columns:
                heat.cell = grid.rows.index(word), grid.columns.index(context)
                if cell != self._revealed[1]:
                    heat.reveal(*heat.cell)
        self._revealed = focus, cell
        heat.viewport().update()
        kind = "contexts" if evidence.counts.settings.context == "word" else "documents"
        unselected = scene.state.counts.words == "selected" and grid.weigher
        self.caption.setText(
            ("No word is selected, so all are shown. " if unselected else "")
            + f"{len(grid.rows):,} words by {len(grid.columns):,} {kind}. "
            + f"The strongest colour is {figure(heat.largest)}."
        )

    def _tell(self, evidence: Evidence, cell: tuple[int, int] | None) -> None:
        inputs = evidence.counts, evidence.weight_name, cell, current()
        if inputs == self._cell_for:
            return
        self._cell_for = inputs
        self.store.jobs.cancel("counts-cell")
        self.story.clear()
        if cell:
            compute(
                self.store,
                "counts-cell",
                evidence.is_light,
                lambda _: ([evidence.cell_listing(*cell)], cell_steps(evidence.weighted, *cell)),
                lambda told: self.story.show_listings(*told),
            )

    def _light(self, cells: set[tuple[str, str]]) -> None:
        self.heat.lit, grid = cells, self.heat.grid
        if cells and grid and self.editor.box.hasFocus() and (word := min(cells)[0]) in grid.rows:
            self.heat.reveal(grid.rows.index(word))
        self.heat.viewport().update()

    def _toggle(self, word: str) -> None:
        if self.store.scene and self.store.scene.term(word):
            self.store.edit(f"select {word}", lambda state: edits.toggle(state, word))


def export_counts(window: "Window") -> None:
    scene = window.store.scene
    evidence = evidence_of(scene.material) if scene else None
    if not (scene and evidence):
        return
    weigher, rows = _wanted(scene, evidence)
    if path := dialogs.save_path(window, "Export counts", "counts.csv", "CSV (*.csv)"):

        def write(progress: Progress) -> bool:
            grid = grid_of(weigher, rows)
            write_table(path, grid.table(progress))
            return grid.fits_a_table

        def tell(as_table: bool) -> None:
            how = "" if as_table else " It is too large for a table, so each line is one cell."
            window.banner.note(f"Saved the matrix as {path.name}.{how}")

        window.store.run("export-counts", write, tell)


def _wanted(scene: Scene, evidence: Evidence) -> tuple[Weigher, list[int]]:
    view = scene.state.counts
    selected = scene.selected if view.words == "selected" else []
    rows = [term.row for term in selected if term.row is not None]
    return evidence.weighted if view.weighted else evidence.raw, rows


def _prepare(weigher: Weigher, rows: list[int], progress: Progress) -> tuple[Grid, Tile]:
    grid = grid_of(weigher, rows)
    return grid, grid.overview(_OVERVIEW_SIDE, progress)
