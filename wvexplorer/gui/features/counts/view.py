"""The Counts tab: the matrix, the chosen cell's story and, for a short text, its editor."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from wvexplorer.gui.context import Context
from wvexplorer.gui.features.counts.editor import LiveText
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.opener import Opener
from wvexplorer.gui.panels.notices import ExplainingPage
from wvexplorer.gui.plotting.heat_map import HeatMap, export_grid
from wvexplorer.gui.theme import GAP, current
from wvexplorer.gui.widgets.basic import (
    Choice,
    ElidedLabel,
    check_box,
    column,
    optional,
    stretched,
)
from wvexplorer.gui.widgets.passages import Passages
from wvexplorer.model.build.weighting import Weigher
from wvexplorer.model.explain.formulas import figure
from wvexplorer.model.explain.matrix_tiles import grid_of
from wvexplorer.model.wording import counted
from wvexplorer.workspace.reports.counts import Evidence, Quotes, editable_text, evidence_of
from wvexplorer.workspace.scene.scene import Scene


class CountsPage(ExplainingPage):
    needs = "build"

    def __init__(self, context: Context, opener: Opener) -> None:
        super().__init__(context, "counts to show")
        look = partial(self.store.look_in, "counts")
        self._grid_for: object = None
        self._told: object = None
        self._focus: str | None = None
        self.lit: set[tuple[str, str]] = set()
        self.values = Choice(
            "Show the counts as they are, or weighted.", lambda on: look(weighted=on)
        )
        self.words = Choice(
            "Every word, commonest first, or the selected words against their strongest contexts.",
            lambda words: look(words=words),
            [("All words", "all"), ("Selected words", "selected")],
        )
        for choice in (self.values, self.words):
            choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.with_text = check_box(
            "Text", "Show the text, to be edited.", lambda on: look(editor=on)
        )
        tip = "Rows are words, and columns their contexts. Click a cell for its arithmetic."
        self.heat, self.caption = HeatMap(context, "counts", tip), ElidedLabel("aside")
        self.story = Passages("The chosen cell's arithmetic, and the sentences that made it.")
        self.story.setPlaceholderText("Click a cell.")
        self.editor, self.map = LiveText(context, opener), MapView(context)
        self.map.setMinimumSize(160, 140)
        self.editor.cells_lit.connect(self._light)
        self.heat.cell_chosen.connect(lambda word, across: look(cell=(word, across)))
        self.heat.grid_shown.connect(self._mark)
        controls = optional(
            self.values, self.words, self.with_text, None, *self.heat.zoom_buttons()
        )
        self._beside, matrix = (QSplitter(Qt.Orientation.Vertical) for _ in range(2))
        both = QSplitter()
        for splitter, first, second, sizes in (
            (self._beside, self.editor, optional(self.map), [2200, 3000]),
            (matrix, self.heat, self.story, [3800, 1400]),
            (both, self._beside, matrix, [2700, 4400]),
        ):
            splitter.addWidget(first)
            splitter.addWidget(second)
            splitter.setChildrenCollapsible(False)
            splitter.setHandleWidth(GAP // 2)
            splitter.setSizes(sizes)
        self.set_content(stretched(column(controls, both, self.caption, margin=GAP), 0, 1))

    def depends_on(self, scene: Scene) -> object:
        return scene.space, scene.state.counts, scene.state.selection

    def redraw(self, scene: Scene) -> None:
        evidence, view = evidence_of(scene.space), scene.state.counts
        assert evidence
        self.show_content()
        editable = editable_text(scene.space) is not None
        self.with_text.setVisible(editable)
        self.with_text.setChecked(view.editor)
        self._beside.setVisible(editable and view.editor)
        if not (editable and view.editor):
            self._light(set())
        name = "Distance-weighted" if _is_decayed(evidence) else "Raw counts"
        self.values.set_options([(name, False), (evidence.weight_name, True)])
        self.values.show_value(view.weighted)
        self.words.show_value(view.words)
        weigher, rows = _wanted(scene, evidence)
        inputs = evidence.counts, weigher.weighting, rows
        if inputs != self._grid_for:
            self._grid_for, self._focus = inputs, None
            self.caption.setText("Drawing the counts…")
            make = partial(grid_of, weigher, rows)
            self.heat.show_grid(make, evidence.is_light, logarithmic=not view.weighted)
        else:
            self.heat.resize_cells()
            self._mark()
        self._tell(evidence, evidence.cell(view.cell), view.weighted)

    def _mark(self) -> None:
        scene, picture = self.store.scene, self.heat.picture
        evidence = evidence_of(scene.space) if scene else None
        if not (scene and evidence and picture):
            return
        grid, counts, view = picture.grid, evidence.counts, scene.state.counts
        focus, cell = scene.focus.name if scene.focus else None, evidence.cell(view.cell)
        if focus and focus != self._focus and focus in grid.rows:
            self.heat.reveal(grid.rows.index(focus))
        self._focus = focus
        names = (counts.rows[cell[0]], counts.columns[cell[1]]) if cell else None
        self.heat.mark({term.name for term in scene.selected}, names)
        self._light(self.lit)
        kind = "context" if counts.settings.context == "word" else "document"
        sentences = [f"{counted(len(grid.rows), 'word')} by {counted(len(grid.columns), kind)}."]
        if view.words == "selected" and grid.weigher:
            sentences.insert(0, "No word is selected, so all are shown.")
        if _is_decayed(evidence) and not view.weighted:
            sentences.append("Distant words count for less than 1.")
        sentences.append(f"The strongest colour is {figure(picture.largest)}.")
        self.caption.setText(" ".join(sentences))

    def _tell(self, evidence: Evidence, cell: tuple[int, int] | None, weighted: bool) -> None:
        def work(_: object) -> tuple[list[Quotes], Sequence[str]]:
            if cell is None:
                return [], []
            return [evidence.cell_listing(*cell)], evidence.cell_steps(*cell, weighted)

        inputs = evidence.counts, evidence.used.weighting, cell, weighted
        told = self.results.get("counts-cell", inputs, work, at_once=evidence.is_light or not cell)
        self.story.setVisible(cell is not None or not current().is_presenting)
        if (told, current()) != self._told:  # keep the scroll
            self._told = told, current()
            self.story.clear()
            if told and cell:
                self.story.show_listings(*told)

    def _light(self, cells: set[tuple[str, str]]) -> None:
        self.lit, grid = cells, self.heat.grid
        places = [place for cell in cells if grid and (place := grid.place(*cell))]
        self.heat.marks.lit = places
        if places and self.editor.box.hasFocus():
            self.heat.reveal(places[0][0], [across for _, across in places])
        self.heat.paint_again()


def export_counts(context: Context) -> None:
    scene = context.store.scene
    if scene and (evidence := evidence_of(scene.space)):
        export_grid(context, "counts", partial(grid_of, *_wanted(scene, evidence)))


def _wanted(scene: Scene, evidence: Evidence) -> tuple[Weigher, list[int]]:
    view = scene.state.counts
    selected = scene.selected if view.words == "selected" else []
    rows = [term.row for term in selected if term.row is not None]
    return evidence.weighted if view.weighted else evidence.raw, rows


def _is_decayed(evidence: Evidence) -> bool:
    settings = evidence.counts.settings
    return settings.context == "word" and settings.decay != "flat" and settings.window > 1
