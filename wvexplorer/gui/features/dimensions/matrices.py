"""The SVD of a small matrix, in numbers that can be checked by hand."""

from wvexplorer.formats.files.spreadsheet import write_table
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.dimensions.spectrum import Cut
from wvexplorer.gui.panels.notices import ExplainingPage
from wvexplorer.gui.plotting.matrices import Matrices, Matrix
from wvexplorer.gui.theme import MARGIN
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.basic import (
    button,
    column,
    label,
    number,
    outline_focus,
    row,
    stretched,
)
from wvexplorer.model.explain.formulas import CELL_NAMES
from wvexplorer.model.explain.worked_steps import WorkedSvd, work_svd
from wvexplorer.workspace.scene.scene import Scene

_LARGEST = 60


class MatricesPage(ExplainingPage):
    needs = "build"

    def __init__(self, context: Context) -> None:
        super().__init__(context, "matrices to show")
        self.cut, self.grids = Cut(context), Matrices("svd")
        self.errors = label(
            tip="Each error is the square root of the sum of the squared differences between the "
            "cells. X Xᵀ holds the dot products of all pairs of rows."
        )
        export = button(
            "Export…", "Save all five matrices as CSV, at full precision.", self._export
        )
        area = self.grids.in_scroll_area()
        outline_focus(area)
        layout = column(stretched(row(self.cut, export), 1), self.errors, area, margin=MARGIN)
        self.set_content(stretched(layout, 0, 0, 1))

    def depends_on(self, scene: Scene) -> object:
        return scene.space

    def redraw(self, scene: Scene) -> None:
        built = scene.space.build
        assert built
        if built.factors is None:
            self.show_reason("These vectors come from no SVD. Under Settings, choose that method.")
            return
        counts, plan = built.counts, built.plan
        if max(counts.matrix.shape) > _LARGEST:
            self.show_reason(
                f"This matrix of {len(counts.rows):,} × {len(counts.columns):,} is too large to "
                f"write out. Open a shorter text, or set Max. words to {_LARGEST} or fewer under "
                "Settings > More.",
                "pets",
            )
            return
        self.show_content()
        svd = work_svd(plan.factoring.weigher(counts).matrix())
        rank, words, contexts = plan.dim, counts.rows, counts.columns
        numbers = [str(place + 1) for place in range(len(svd.values))]
        self.cut.show_value(rank, min(counts.matrix.shape))
        self.errors.setText(f"{_errors(svd, rank, plan.power)} {scene.space.before_steps}".strip())
        whole = Matrix(f"X ({CELL_NAMES[plan.factoring.weighting]})", svd.matrix, words, contexts)
        rebuilt = Matrix(f"U S Vᵀ at rank {rank}", svd.rebuilt(rank), words, contexts)
        left = Matrix("U", svd.left, words, numbers, (None, rank))
        values = Matrix("S", svd.values[:, None], numbers, ["σ"], (rank, None))
        right = Matrix("Vᵀ", svd.right, numbers, contexts, (rank, None), names_rows=False)
        self.grids.show_matrices((whole, rebuilt), (left, values, right))

    def _export(self) -> None:
        if path := dialogs.save_path(self, "Export matrices", "svd.csv", "CSV (*.csv)"):
            with self.context.banner.reporting():
                write_table(path, self.grids.table())
                self.context.banner.saved(path)


def _errors(svd: WorkedSvd, rank: int, power: float) -> str:
    text = (
        f"A word's vector is its row of Y = U S{'' if power == 1 else f'^{power:g}'}, without the "
        f"grey columns. Error in X: {number(svd.error(rank))}. Error of Y Yᵀ against X Xᵀ: "
        f"{number(svd.product_error(rank, power))}"
    )
    text += "." if power == 1 else f" (at power 1 it would be {number(svd.product_error(rank))})."
    if len(svd.values) < min(svd.matrix.shape):
        text += f" X has rank {len(svd.values)}: its other singular values are 0, and left out."
    return text
