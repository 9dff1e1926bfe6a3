"""Choosing the planes that need more than one click."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from wvexplorer.gui.dialogs import FormDialog
from wvexplorer.gui.widgets.basic import Choice, boxed, column, label, row
from wvexplorer.model.errors import InputError
from wvexplorer.model.projection.planes import COMPONENTS
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import Axes, Meaning

if TYPE_CHECKING:
    from wvexplorer.gui.shell.window import Window


def use_axes(window: "Window", axes: Axes) -> None:
    window.store.set("change axes", axes=axes, camera=None, view="map")


def ask_components(window: "Window") -> None:
    scene = window.store.scene
    assert scene
    axes = scene.state.axes if scene.state.axes.kind in ("all", "words", "arrows") else Axes()
    options = [(f"PC{n + 1}", n) for n in range(min(COMPONENTS, max(2, scene.embedding.dim)))]
    form, choices = QFormLayout(), []
    for title, number in zip(("Across", "Up"), axes.components, strict=True):
        choices.append(Choice("PC1 has the most variance, PC2 the next.", lambda _: None, options))
        choices[-1].setCurrentIndex(min(max(number, 0), len(options) - 1))
        form.addRow(title, choices[-1])

    def take() -> None:
        x, y = (choice.currentIndex() for choice in choices)
        if x == y:
            raise InputError("Choose two different components.")
        use_axes(window, replace(axes, components=(x, y)))

    FormDialog(window, "Other components", boxed(form), take, "Show").open()


class _MeaningRow(QWidget):
    def __init__(self, scene: Scene, meaning: Meaning, usual: tuple[str, str]) -> None:
        super().__init__()
        self._names = ["", *(each.name for each in scene.state.relations if each.pairs)]
        words = (meaning.negative, meaning.positive) if meaning.positive else usual
        self._ends = [QLineEdit(word if word in scene.embedding else "") for word in words]
        for box, end in zip(self._ends, ("low", "high"), strict=True):
            box.setToolTip(f"The word at the {end} end of this axis")
            box.setPlaceholderText(f"{end} end")
        self._kind = Choice(
            "The difference of two words, or a relation's mean offset.",
            self._follow,
            [(name or "Two words", name) for name in self._names],
        )
        self._kind.setMinimumContentsLength(10)
        chosen = meaning.relation if meaning.relation in self._names else ""
        self._kind.show_value(chosen)
        self._follow(chosen)
        self.setLayout(row(self._kind, self._ends[0], label("→", wrap=False), self._ends[1]))

    def _follow(self, relation: str) -> None:
        for box in self._ends:
            box.setEnabled(not relation)

    def meaning(self, scene: Scene) -> Meaning:
        low, high = (box.text().strip() for box in self._ends)
        if relation := scene.state.relation(self._names[self._kind.currentIndex()]):
            meaning, pairs = Meaning(relation=relation.name), relation.pairs
        elif not (low and high):
            raise InputError("Each axis needs a word at both ends.")
        elif unknown := [word for word in (low, high) if word not in scene.embedding]:
            raise scene.dataset.unknown(unknown[0])
        else:
            meaning, pairs = Meaning(low, high), ((low, high),)
        if not scene.offsets(scene.drawable(pairs)).sum(axis=0).any():
            raise InputError(f"{meaning.relation or f'{low} → {high}'} has no direction here.")
        return meaning


def ask_meanings(window: "Window") -> None:
    scene = window.store.scene
    assert scene
    x = _MeaningRow(scene, scene.state.axes.x, ("he", "she"))
    y = _MeaningRow(scene, scene.state.axes.y, ("poor", "rich"))
    form = QFormLayout()
    form.addRow("Across", x)
    form.addRow("Up", y)

    def take() -> None:
        now = window.store.scene or scene
        use_axes(window, Axes("meaning", x=x.meaning(now), y=y.meaning(now)))

    hint = label("Each axis runs from one word to another, or along a relation.", "hint")
    FormDialog(window, "Axes of meaning", boxed(column(hint, form)), take, "Show").open()
