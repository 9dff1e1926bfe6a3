"""Choosing the planes that need more than one click."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from wvexplorer.formats.lists.words import parse_words
from wvexplorer.gui.context import Context
from wvexplorer.gui.widgets.basic import Choice, boxed, column, label, row
from wvexplorer.gui.widgets.dialogs import FormDialog
from wvexplorer.gui.widgets.menus import Condition
from wvexplorer.model.errors import InputError
from wvexplorer.model.projection.planes import COMPONENTS
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.state import Axes, Meaning


def add_actions(context: Context) -> None:
    store, menu = context.store, context.menus.section("View/Axes", 20)

    def add(
        kind: str, title: str, tip: str, run: Callable[[], None], key: str, when: Condition
    ) -> None:
        menu.add(
            f"axes-{kind}", title, tip, run, key, when, lambda: store.state.axes_in_view == kind
        )

    def use_pair() -> None:
        use_axes(context, Axes("pair", store.state.selection))

    def has_two() -> object:
        return store.scene and len(store.scene.selected) == 2

    tip = "Show any two of the first ten principal components"
    menu.add("axes-components", "Other components…", tip, lambda: ask_components(context))
    tip = "Across is the current relation's mean offset, and up the first component of the rest"
    use = partial(use_axes, context, Axes("relation"))
    add("relation", "The relation's plane", tip, use, "Ctrl+7", lambda: store.state.active_pairs)
    tip = "Let each axis run from one word to another, or along a relation"
    add("meaning", "Axes of meaning…", tip, lambda: ask_meanings(context), "Ctrl+8", menu.when)
    tip = "Draw the two selected vectors from the origin, at their true angle and distance"
    add("pair", "Two words' own plane", tip, use_pair, "Ctrl+9", has_two)


def use_axes(context: Context, axes: Axes) -> None:
    context.store.edit("change axes", lambda s: replace(edits.fit_axes(s, axes), view="map"))


def ask_components(context: Context) -> None:
    scene = context.store.scene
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
        use_axes(context, replace(axes, components=(x, y)))

    FormDialog(context.parent, "Other components", boxed(form), take, "Show").open()


class _MeaningRow(QWidget):
    def __init__(self, scene: Scene, meaning: Meaning, usual: tuple[str, str]) -> None:
        super().__init__()
        self._names = ["", *(each.name for each in scene.state.relations if each.pairs)]
        words = (meaning.negative, meaning.positive) if meaning.positive else usual
        self._ends = [QLineEdit(", ".join(end)) for end in scene.end_words(Meaning(*words))]
        for box, end in zip(self._ends, ("low", "high"), strict=True):
            box.setToolTip(
                f"The word at the {end} end of this axis, or several with commas between"
            )
            box.setPlaceholderText(f"{end} end")
        self._kind = Choice(
            "The difference of two words, or a relation's mean offset.",
            self._follow,
            [(name or "Words", name) for name in self._names],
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
            meaning = Meaning(relation=relation.name)
        elif not (low and high):
            raise InputError("Each axis needs a word at both ends.")
        else:
            meaning = Meaning(low, high)
            for end in (low, high):
                for word in [end] if end in scene.embedding else parse_words(end):
                    scene.space.row(word)  # says why one has no vector
        if scene.end_means(meaning) is None:
            raise InputError(f"{meaning.relation or f'{low} → {high}'} has no direction here.")
        return meaning


def ask_meanings(context: Context) -> None:
    scene = context.store.scene
    assert scene
    x = _MeaningRow(scene, scene.state.axes.x, ("he", "she"))
    y = _MeaningRow(scene, scene.state.axes.y, ("poor", "rich"))
    form = QFormLayout()
    form.addRow("Across", x)
    form.addRow("Up", y)

    def take() -> None:
        now = context.store.scene or scene
        use_axes(context, Axes("meaning", x=x.meaning(now), y=y.meaning(now)))

    hint = label("Each axis runs from one word to another, or along a relation.", "hint")
    FormDialog(context.parent, "Axes of meaning", boxed(column(hint, form)), take, "Show").open()
