"""The control that chooses how many dimensions are kept."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from wvexplorer.gui.context import Context
from wvexplorer.gui.widgets.basic import label, plain_tip, row
from wvexplorer.spaces.key import Source


class Cut(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._store = context.store
        self._waiting: tuple[Source, int] | None = None
        self._continues = False
        self.kept = label(kind="figure", wrap=False)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Dimensions kept")
        self.slider.setToolTip(plain_tip("How many dimensions the word vectors keep."))
        self.slider.sliderPressed.connect(self.begin)
        self.slider.actionTriggered.connect(lambda _: self.move_to(self.slider.sliderPosition()))
        self.setLayout(row(self.kept, self.slider))
        context.changed.connect(self._send)

    def show_value(self, dim: int, most: int) -> None:
        self.kept.setText(f"Keep {dim:,} of {most:,}")
        widest = self.kept.fontMetrics().horizontalAdvance(f"Keep {most:,} of {most:,}")
        self.kept.setMinimumWidth(widest + 8)
        self.slider.setRange(1, most)
        if not self.slider.isSliderDown() and self._waiting is None and not self._store.is_loading:
            self.slider.setValue(dim)

    def begin(self) -> None:
        """The moves from here on are undone as one."""
        self._continues = False

    def move_to(self, dim: int) -> None:
        self._waiting = self._store.state.source, dim
        self._send()

    def _send(self) -> None:
        """One cut at a time: were each to cancel the last, a drag would show none of them."""
        scene = self._store.scene
        if self._waiting is None or scene is None or self._store.is_loading:
            return
        (source, dim), self._waiting = self._waiting, None
        built = scene.space.build
        if source == scene.state.source and built and built.factors and dim != built.plan.dim:
            merge, self._continues = self._continues, True
            self._store.change_recipe("move the cut", merge=merge, dim=dim)
