"""Choosing a transformer, and one of its layers."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from wvexplorer.gui.context import Context
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.basic import label, plain_tip, row, stretched
from wvexplorer.model.transformer import TABLE
from wvexplorer.spaces.encoding import model_at
from wvexplorer.spaces.gate import released
from wvexplorer.spaces.key import Source

_NAMED, _FOLDER = "another model", "a model's folder"


def model_options(usual: Mapping[str, str], chosen: str) -> list[tuple[str, object]]:
    """Their values go to `choose_model`."""
    titles = dict(usual)
    if chosen:
        titles.setdefault(chosen, Source(released((chosen,))).title)
    others = ("Another model…", _NAMED), ("A model's folder…", _FOLDER)
    return [*((title, location) for location, title in titles.items()), *others]


def choose_model(context: Context, option: str, take: Callable[[str], object]) -> None:
    """`take` gets the location, once the user has agreed to any download."""
    from wvexplorer.formats.hub.networks import download_size

    def ask(size: int) -> None:
        if not size:
            take(option)
            return
        title = Source((option,)).title
        text = f"{title} has to be downloaded from Hugging Face. After that it works offline."
        offer = f"Download {max(size / 1e6, 1):,.0f} MB", partial(take, option)
        context.banner.note(text, [offer], "model")

    if option == _NAMED:
        dialogs.ask_for_model(
            context.parent,
            "Another model",
            lambda source: choose_model(context, source.locations[0], take),
            "It is run on this computer.",
        )
    elif option == _FOLDER:
        if folder := dialogs.open_folder(context.parent, "A model's folder"):
            take(model_at(folder))
    else:
        context.store.run("model's size", partial(download_size, option), ask)


class LayerSlider(QWidget):
    def __init__(self, first: int, run: Callable[[int], object]) -> None:
        super().__init__()
        self.slider, self._name = QSlider(Qt.Orientation.Horizontal), label(wrap=False)
        self.slider.setAccessibleName("Layer")
        self.slider.setToolTip(plain_tip("Each layer mixes more of the sentence into the word."))
        self.slider.setMinimum(first)
        self.slider.setPageStep(1)
        self.slider.actionTriggered.connect(lambda: run(self.slider.sliderPosition()))
        self._name.setMinimumWidth(self.fontMetrics().horizontalAdvance("Layer 12 of 12 "))
        self.setLayout(stretched(row(self._name, self.slider), 0, 1))

    def show_layer(self, layer: int | None, last: int) -> None:
        layer = last if layer is None else layer
        self._name.setText("Input table" if layer == TABLE else f"Layer {layer} of {last}")
        if not self.slider.isSliderDown():
            self.slider.setMaximum(last)
            self.slider.setValue(layer)
