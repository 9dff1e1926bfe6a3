"""Figures, on their way to a file or the clipboard."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QDoubleSpinBox,
    QLabel,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.exports.printout import (
    FONT_SIZES,
    SCREEN_DPI,
    SCREEN_FONT_SIZE,
    SIDES,
    Paint,
    Printout,
    map_painter,
)
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.basic import Choice, column, form, label, row
from wvexplorer.gui.widgets.figure import Figure
from wvexplorer.model.errors import InputError
from wvexplorer.workspace.reports.provenance import figure_caption
from wvexplorer.workspace.scene.exported import exported
from wvexplorer.workspace.scene.scene import Scene

_FORMATS = {"png": "PNG, for slides", "svg": "SVG, to edit", "pdf": "PDF, for papers"}
_COPY_SCALE = 2
_PREVIEW = QSize(640, 420)


@dataclass(frozen=True)
class _Preset:
    width: int
    height: int
    font_size: float
    suffix: str


_PRESETS = {
    "16:9 slide": _Preset(1280, 720, 15, "png"),
    "One column of a paper": _Preset(320, 250, 6.5, "pdf"),
    "Two columns of a paper": _Preset(660, 400, 7.5, "pdf"),
}


class ExportForm(QWidget):
    def __init__(self, context: Context, figures: list[Figure]) -> None:
        super().__init__()
        self._context = context
        self._soon = QTimer(self, singleShot=True, interval=60)
        self._soon.timeout.connect(self._show_preview)
        names = [(each.figure_name, each) for each in figures]
        self.figure = Choice("Which of the figures in view", lambda _: self._take_preset(), names)
        self.preset = Choice(
            "A size, with type and a format to suit it",
            lambda _: self._take_preset(),
            [("As on screen", None), *_PRESETS.items()],
        )
        self.preset.setPlaceholderText("Your own size")
        self.format = Choice(
            "SVG and PDF keep text as text, and are sharp at any size",
            lambda _: None,
            [(title, suffix) for suffix, title in _FORMATS.items()],
        )
        self.across = _whole("The width, in pixels as on screen", SIDES, " px")
        self.down = _whole("The height, in pixels as on screen", SIDES, " px")
        self.dpi = _whole(
            "Dots per inch: 96 is the screen's, and 300 suits print", (24, 2400), " dpi"
        )
        self.dpi.setValue(3 * SCREEN_DPI)
        self.font_size = QDoubleSpinBox(minimum=FONT_SIZES[0], maximum=FONT_SIZES[1], suffix=" pt")
        self.font_size.setToolTip("Of an ordinary label. Dots and lines grow with it")
        self.title = QLineEdit(placeholderText="None")
        self.title.setToolTip("It stands above the picture")
        self.mine = _box("Label only &my words", "Those that you selected, joined, grouped or kept")
        self.light = _box("&Light print style", "Dark on white, whatever the window's theme")
        self.light.setChecked(True)
        self.caption = _box("&Caption", "Name the source and recipe, and what the axes hide")
        self.outcome = label(kind="hint", wrap=False)
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setTextFormat(Qt.TextFormat.PlainText)
        self.preview.setAccessibleName("Preview")
        self.preview.setFixedSize(_PREVIEW)
        self._lay_out()
        for box in (self.across, self.down):
            box.valueChanged.connect(lambda: self.preset.setCurrentIndex(-1))
        for changed in (
            *(box.valueChanged for box in (self.across, self.down, self.dpi, self.font_size)),
            *(box.toggled for box in (self.mine, self.light, self.caption)),
            *(choice.currentIndexChanged for choice in (self.figure, self.format)),
            self.title.textChanged,
        ):
            changed.connect(self._follow)
        context.changed.connect(self._soon.start)
        self._take_preset()

    def _lay_out(self) -> None:
        controls = form(
            ("Fi&gure", self.figure),
            ("&Size", self.preset),
            ("&Width", self.across),
            ("&Height", self.down),
            ("T&ype size", self.font_size),
            ("&Title", self.title),
            *(("", box) for box in (self.mine, self.caption, self.light)),
            ("&Format", self.format),
            ("&Resolution", self.dpi),
        )
        controls.setRowVisible(0, self.figure.count() > 1)
        self.preset.setMinimumContentsLength(18)
        self.outcome.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(row(column(controls, None), column(self.preview, self.outcome)))
        controls.setContentsMargins(0, 0, theme.MARGIN, 0)

    def ask(self) -> None:
        dialog = dialogs.FormDialog(
            self._context.parent, "Export figure", self, self._export, "Export…"
        )
        dialog.finished.connect(self._finish)
        dialog.open()

    def _finish(self) -> None:
        self._context.changed.disconnect(self._soon.start)
        self._soon.stop()

    @property
    def _look(self) -> theme.Theme:
        is_dark = theme.current().name == "dark" and not self.light.isChecked()
        return theme.DARK if is_dark else theme.LIGHT

    def _take_preset(self) -> None:
        number, size = self.preset.currentIndex(), self.figure.value.size()
        if number >= 0:
            on_screen = _Preset(size.width(), size.height(), SCREEN_FONT_SIZE, "png")
            preset = self.preset.value or on_screen
            self.across.setValue(preset.width)
            self.down.setValue(preset.height)
            self.font_size.setValue(preset.font_size)
            self.format.show_value(preset.suffix)
            self.preset.setCurrentIndex(number)
        self._follow()

    def _follow(self) -> None:
        is_png, is_map = self.format.value == "png", isinstance(self.figure.value, MapView)
        self.dpi.setEnabled(is_png)
        self.mine.setEnabled(is_map)
        sides = QSize(self.across.value(), self.down.value())
        size = " × ".join(f"{2.54 * n / SCREEN_DPI:.1f}" for n in (sides.width(), sides.height()))
        dots = sides * (self.dpi.value() / SCREEN_DPI)
        pixels = f", {dots.width():,} × {dots.height():,} pixels" if is_png else ""
        self.outcome.setText(f"{size} cm{pixels}")
        self._soon.start()

    @contextmanager
    def _styled(self) -> Iterator[Printout]:
        """Charts hold their colours, so they are drawn again in the look, and then as they were."""
        printout, changed = self._printout(), self._context.changed
        if isinstance(self.figure.value, MapView) or printout.look == theme.current():
            yield printout
            return
        try:
            with theme.painting_in(printout.look):
                changed.emit()
                yield printout
        finally:
            changed.emit()
            self._soon.stop()

    def _printout(self) -> Printout:
        figure, scene = self.figure.value, self._context.store.scene
        assert scene
        paint: Paint = figure.paint_figure
        if isinstance(figure, MapView):
            drawn, camera = figure.scene_to_draw(scene), figure.renderer.viewport.camera
            paint = map_painter(drawn, camera, self._look, self.mine.isChecked())
        caption = _caption(figure, scene) if self.caption.isChecked() else ""
        size, title = (self.across.value(), self.down.value()), self.title.text().strip()
        return Printout(
            paint, *size, self._look, caption, figure.figure_name, title, self.font_size.value()
        )

    def _show_preview(self) -> None:
        ratio = self.devicePixelRatioF()
        try:
            with self._styled() as printout:
                fit = min(_PREVIEW.width() / printout.width, _PREVIEW.height() / printout.height)
                # Painted larger and then shrunk, since very small type is hinted out of shape.
                image = printout.image(2 * fit * ratio)
        except InputError as error:
            self.preview.setText(str(error))
            return
        image = image.scaled(image.size() / 2, mode=Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        self.preview.setPixmap(QPixmap.fromImage(image))

    def _export(self) -> None:
        context, suffix = self._context, self.format.value
        name, kind = f"{self.figure.value.figure_name}.{suffix}", f"{suffix.upper()} (*.{suffix})"
        if not (path := dialogs.save_path(self, "Export figure", name, kind)):
            return
        with self._styled() as printout:
            write = printout.painted_for(path, self.dpi.value() / SCREEN_DPI)
        context.store.write(lambda _: write(), lambda _: context.banner.saved(path))


def _whole(tip: str, bounds: tuple[int, int], unit: str) -> QSpinBox:
    box = QSpinBox(minimum=bounds[0], maximum=bounds[1], suffix=unit, singleStep=12)
    box.setToolTip(tip)
    return box


def _box(text: str, tip: str) -> QCheckBox:
    box = QCheckBox(text)
    box.setToolTip(tip)
    return box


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
        return figure_caption(exported(figure.scene_to_draw(scene)))
    maps = figure.findChildren(MapView) if isinstance(figure, QWidget) else []
    scenes = [each.scene_to_draw(scene) for each in maps] or [scene]
    return " ".join(figure_caption(each, of_map=False) for each in scenes)
