"""Figures, on their way to a file or the clipboard."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtWidgets import QApplication, QCheckBox, QFormLayout, QSpinBox, QWidget

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.exports.printout import SCREEN_DPI, SIDES, Printout
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.basic import Choice, label
from wvexplorer.gui.widgets.figure import Figure
from wvexplorer.model.errors import InputError
from wvexplorer.workspace.reports.provenance import figure_caption
from wvexplorer.workspace.scene.scene import Scene

_FORMATS = {"png": "PNG, for slides", "svg": "SVG, to edit", "pdf": "PDF, for papers"}
_COPY_SCALE = 2
_RECOLOURING_SECONDS = 2


class ExportForm(QWidget):
    def __init__(self, context: Context, figures: list[Figure]) -> None:
        super().__init__()
        self._context, self._figures = context, figures
        names = [(each.figure_name, each) for each in figures]
        self.figure = Choice("Which of the figures in view", lambda _: self._take_size(), names)
        self.format = Choice(
            "SVG and PDF keep text as text, and are sharp at any size",
            lambda _: self._describe(),
            [(title, suffix) for suffix, title in _FORMATS.items()],
        )
        self.across = _whole("The width, in pixels as on screen", SIDES, " px")
        self.down = _whole("The height, in pixels as on screen", SIDES, " px")
        self.dpi = _whole(
            "Dots per inch: 96 is the screen's, and 300 suits print", (24, 2400), " dpi"
        )
        self.dpi.setValue(3 * SCREEN_DPI)
        self.light = QCheckBox("&Light print style")
        self.light.setToolTip("Dark on white, whatever the window's theme")
        self.light.setChecked(True)
        self.caption = QCheckBox("&Caption")
        self.caption.setToolTip("Say what the source and recipe are, and what the axes hide")
        self.outcome = label(kind="hint", wrap=False)
        form = QFormLayout(self)
        form.addRow("Fi&gure", self.figure)
        form.setRowVisible(0, len(figures) > 1)
        form.addRow("&Format", self.format)
        form.addRow("&Width", self.across)
        form.addRow("&Height", self.down)
        form.addRow("&Resolution", self.dpi)
        for widget in (self.light, self.caption, self.outcome):
            form.addRow("", widget)
        for box in (self.across, self.down, self.dpi):
            box.valueChanged.connect(self._describe)
        self._take_size()

    def ask(self) -> None:
        dialog = dialogs.FormDialog(
            self._context.parent, "Export figure", self, self._export, "Export…"
        )
        dialog.setMinimumWidth(380)
        dialog.open()

    def _take_size(self) -> None:
        size = self._figures[self.figure.currentIndex()].size()
        self.across.setValue(size.width())
        self.down.setValue(size.height())

    def _describe(self) -> None:
        is_png, scale = self.format.currentIndex() == 0, self.dpi.value() / SCREEN_DPI
        self.dpi.setEnabled(is_png)
        sides = self.across.value(), self.down.value()
        size = " × ".join(f"{2.54 * side / SCREEN_DPI:.1f}" for side in sides) + " cm"
        pixels = " × ".join(f"{side * scale:,.0f}" for side in sides)
        self.outcome.setText(f"{size}, {pixels} pixels" if is_png else size)

    def _export(self) -> None:
        context, figure = self._context, self._figures[self.figure.currentIndex()]
        suffix, name = list(_FORMATS)[self.format.currentIndex()], figure.figure_name
        kind = f"{suffix.upper()} (*.{suffix})"
        path = dialogs.save_path(self, "Export figure", f"{name}.{suffix}", kind)
        if not (path and (scene := context.store.scene)):
            return
        text = _caption(figure, scene) if self.caption.isChecked() else ""
        with _styled(context, theme.LIGHT if self.light.isChecked() else theme.current()) as look:
            size = self.across.value(), self.down.value()
            drawing = Printout(figure.paint_figure, *size, look, text, name)
            drawing.save(path, self.dpi.value() / SCREEN_DPI)
        context.banner.saved(path)


def _whole(tip: str, bounds: tuple[int, int], unit: str) -> QSpinBox:
    box = QSpinBox(minimum=bounds[0], maximum=bounds[1], suffix=unit, singleStep=12)
    box.setToolTip(tip)
    return box


@contextmanager
def _styled(context: Context, look: theme.Theme) -> Iterator[theme.Theme]:
    """Charts hold their colours, so the window takes on the look while one is painted."""
    before = theme.current()
    if look.name == before.name:
        yield before
        return
    context.use_theme(look)
    try:
        jobs, deadline = context.store.jobs, time.monotonic() + _RECOLOURING_SECONDS
        while jobs.is_running() and time.monotonic() < deadline:  # some recolour in a job
            time.sleep(0.01)
            jobs.deliver()
        yield look
    finally:
        context.use_theme(before)


def figures_in(tabs: Sequence[QWidget], view: str) -> list[Figure]:
    """Those of the middle view, largest first, and then the side panel's."""
    figures: list[Figure] = []
    for part in tabs:
        shown = [each for each in part.findChildren(QWidget) if each.isVisible()]
        shown.sort(key=lambda each: -each.width() * each.height())
        figures += [each for each in shown if isinstance(each, Figure)]
    if view != "map":  # a map beside a chart only accompanies it
        figures.sort(key=lambda each: isinstance(each, MapView))
    if not figures:
        raise InputError("There is no map or chart in view. Right-click a table to export that.")
    return figures


def copy_figure(context: Context, figure: Figure) -> None:
    width, height = (
        max(SIDES[0], side) for side in (figure.size().width(), figure.size().height())
    )
    drawing = Printout(figure.paint_figure, width, height, theme.current())
    QApplication.clipboard().setImage(drawing.image(_COPY_SCALE))
    context.banner.note("Copied the figure.", topic="saved")


def _caption(figure: Figure, scene: Scene) -> str:
    """A map may show the embedding that is compared with, and a figure may hold two maps."""
    if isinstance(figure, MapView):
        return figure_caption(figure.scene_to_draw(scene))
    maps = figure.findChildren(MapView) if isinstance(figure, QWidget) else []
    scenes = [each.scene_to_draw(scene) for each in maps] or [scene]
    return " ".join(figure_caption(each, of_map=False) for each in scenes)
