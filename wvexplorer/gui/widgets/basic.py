"""Labels, buttons and layouts. They show what they are given as text, not as markup."""

import html
from collections.abc import Callable, Iterable
from typing import Any, Literal

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from wvexplorer.gui.theme import GAP

LabelKind = Literal["", "heading", "title", "figure", "hint", "aside", "warning"]
"""An aside is a hint that is left out of a presentation."""
Item = QWidget | QLayout | None
OPTIONAL = "optional"


def number(value: float | None, decimals: int = 3) -> str:
    """A figure as it is shown. What has no value is never shown as NaN."""
    if value is None or value != value:
        return "undefined"
    return f"{value:.3e}" if abs(value) >= 1e7 else f"{value:z,.{decimals}f}".replace("-", "−")


def plain_tip(text: str) -> str:
    """A tooltip that wraps, and shows `text` literally even if it looks like markup."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>" if text else ""


def label(text: str = "", kind: LabelKind = "", wrap: bool = True, tip: str = "") -> QLabel:
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("kind", kind)
    made.setWordWrap(wrap)
    made.setToolTip(plain_tip(tip))
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if wrap:  # one very long word must not widen its panel
        made.setMinimumWidth(40)
    return made


def rich_label(tip: str = "") -> QLabel:
    """For HTML of our own, in which the user's text must be escaped."""
    made = label(tip=tip)
    made.setTextFormat(Qt.TextFormat.RichText)
    return made


def link_label(run: Callable[[str], object], tip: str = "") -> QLabel:
    """A `rich_label` that calls `run` with the address of a link that is clicked."""
    made = rich_label(tip)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
    made.linkActivated.connect(run)
    return made


def say(target: QLabel, text: str) -> None:
    """Set a label's text, and hide it if there is none."""
    target.setText(text)
    target.setVisible(bool(text))


def button(text: str, tip: str, run: Callable[[], object]) -> QPushButton:
    made = QPushButton(text.replace("&", "&&"))
    made.setToolTip(plain_tip(tip))
    made.setAutoDefault(False)
    made.clicked.connect(lambda: run())
    return made


def tool_button(text: str, tip: str, run: Callable[[], object] | None = None) -> QToolButton:
    """A button without a frame."""
    made = QToolButton()
    made.setToolTip(plain_tip(tip))
    made.setText(text)
    if run:
        made.clicked.connect(lambda: run())
    return made


def menu_button(text: str, tip: str, menu: QMenu) -> QToolButton:
    made = tool_button(f"{text} ▾", tip)
    made.setMenu(menu)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    # If the menu opens a dialog, Qt never tells the button that the pointer has left it.
    menu.aboutToHide.connect(lambda: made.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))
    return made


def check_box(text: str, tip: str, run: Callable[[bool], object]) -> QCheckBox:
    made = QCheckBox(text.replace("&", "&&"))
    made.setToolTip(plain_tip(tip))
    made.clicked.connect(lambda: run(made.isChecked()))
    return made


def line_edit(name: str, tip: str, empty: str = "") -> QLineEdit:
    """`name` is for screen readers, and `empty` stands in it while it is."""
    made = QLineEdit(placeholderText=empty)
    made.setAccessibleName(name)
    made.setToolTip(plain_tip(tip))
    return made


def slider(name: str, tip: str, run: Callable[[int], object]) -> QSlider:
    """Calls `run` with each place that the user moves it to. `name` is for screen readers."""
    made = QSlider(Qt.Orientation.Horizontal)
    made.setAccessibleName(name)
    made.setToolTip(plain_tip(tip))
    made.actionTriggered.connect(lambda _: run(made.sliderPosition()))
    return made


def form(*rows: tuple[str, QWidget] | QWidget) -> QFormLayout:
    """Controls beside their titles, in which & marks a key. One without a title spans the row."""
    layout = QFormLayout()
    layout.setSpacing(GAP)
    for each in rows:
        layout.addRow(*each if isinstance(each, tuple) else [each])
    return layout


def row(*items: Item, margin: int = 0) -> QHBoxLayout:
    """Side by side; None is a stretch."""
    layout = QHBoxLayout()
    _fill(layout, items, margin)
    return layout


def column(*items: Item, margin: int = 0) -> QVBoxLayout:
    """One above the other; None is a stretch."""
    layout = QVBoxLayout()
    _fill(layout, items, margin)
    return layout


def stretched(layout: QBoxLayout, *shares: int) -> QBoxLayout:
    """The same layout, whose first items take these shares of the spare room."""
    for place, share in enumerate(shares):
        layout.setStretch(place, share)
    return layout


def _fill(layout: QBoxLayout, items: Iterable[Item], margin: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(GAP)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)


def boxed(layout: QLayout) -> QWidget:
    """A layout as a widget, which can be hidden as one."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def optional(*items: Item) -> QWidget:
    """A row of controls that a page can be read without, so a lesson's step may hide it."""
    widget = boxed(row(*items))
    widget.setObjectName(OPTIONAL)
    return widget


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


class _Shrinking(QWidget):
    def heightForWidth(self, width: int) -> int:
        """A scroll area takes this for the least height, and Qt would give the preferred one."""
        return self.minimumSizeHint().height()


def squeezed(layout: QLayout) -> QScrollArea:
    """Shrinks its contents to fit, and scrolls only once they can get no smaller."""
    content = _Shrinking()
    content.setLayout(layout)
    return scrolling(content)


def keep_room(widget: QWidget) -> None:
    """While it is hidden its place stays empty, so that its neighbours do not move."""
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    widget.setSizePolicy(policy)


def outline_focus(area: QAbstractScrollArea) -> None:
    """For what is only read: Qt does not show that it has the keyboard."""
    area.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    area.setStyleSheet(
        "QAbstractScrollArea { border: 1px solid palette(mid); }"
        "QAbstractScrollArea:focus { border-color: palette(highlight); }"
    )


class Choice(QComboBox):
    """A drop-down of (title, value) options that calls `run` with the value the user picks."""

    def __init__(
        self, tip: str, run: Callable[[Any], object], options: Iterable[tuple[str, object]] = ()
    ) -> None:
        super().__init__()
        self._options: list[tuple[str, object]] = []
        self.setToolTip(plain_tip(tip))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(7)
        self.setMinimumWidth(60)  # it gives way in a narrow panel
        self.set_options(options)
        self.activated.connect(lambda index: run(self._options[index][1]))

    def set_options(self, options: Iterable[tuple[str, object]]) -> None:
        if (wanted := list(options)) != self._options:
            self._options = wanted
            self.clear()
            self.addItems([title for title, _ in wanted])

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][1]

    def show_value(self, value: object) -> None:
        values = [option for _, option in self._options]
        self.setCurrentIndex(values.index(value) if value in values else -1)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 40)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past it must not start a build


class Fold(QWidget):
    """A heading that opens and closes what is under it."""

    def __init__(self, title: str, tip: str, content: QWidget, is_open: bool = False) -> None:
        super().__init__()
        self._title, self.content = title, content
        self.toggle = tool_button("", tip, lambda: self.set_open(self.toggle.isChecked()))
        self.toggle.setCheckable(True)
        self.toggle.setProperty("kind", "fold")
        self.setLayout(column(row(self.toggle, None), content))
        self.set_open(is_open)

    def set_open(self, is_open: bool) -> None:
        self.toggle.setChecked(is_open)
        self.toggle.setText(f"{'▾' if is_open else '▸'} {self._title}")
        self.content.setVisible(is_open)


class Finding(QWidget):
    """One plain sentence and one figure. The statistics behind them are folded away."""

    def __init__(self, details: QWidget, title: str = "Statistics") -> None:
        super().__init__()
        self.sentence, self.name = label(), label(kind="hint")
        self.figure = label(kind="title", wrap=False)
        self.fold = Fold(title, "Show the figures behind this, and what each means.", details)
        self._line = boxed(stretched(row(self.figure, self.name), 0, 1))
        self.setLayout(column(self.sentence, self._line, self.fold))

    def show_finding(self, sentence: str, figure: str = "", name: str = "", tip: str = "") -> None:
        """`name` stands beside the figure and says what it is; `tip` may say more."""
        say(self.sentence, sentence)
        self.figure.setText(figure)
        self.name.setText(name)
        self._line.setVisible(bool(figure))
        for part in (self.figure, self.name):
            part.setToolTip(plain_tip(tip))


class ElidedLabel(QLabel):
    """One line that ends in an ellipsis rather than being cut off; its tooltip has it all."""

    def __init__(self, kind: LabelKind = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("kind", kind)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(plain_tip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)
