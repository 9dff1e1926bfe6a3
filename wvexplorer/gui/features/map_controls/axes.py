"""Choosing what the map's plane is fitted to."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from wvexplorer.formats.lists.words import parse_words
from wvexplorer.gui.context import Context
from wvexplorer.gui.widgets.basic import Choice, boxed, column, form, label, row
from wvexplorer.gui.widgets.dialogs import FormDialog
from wvexplorer.gui.widgets.menus import Condition
from wvexplorer.model.errors import InputError
from wvexplorer.model.projection.planes import COMPONENTS
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.state import Axes, AxesKind, Meaning

_KINDS: dict[AxesKind, tuple[str, str]] = {
    "all": ("PCA of the commonest words", "As many as the slider above the map says"),
    "words": ("PCA of the selection", "Fit the axes to two or more selected words"),
    "arrows": ("PCA of the arrows", "Fit the axes to the words that the arrows join"),
    "relation": (
        "The relation's plane",
        "Its mean arrow across, and the first component of the rest up",
    ),
    "meaning": (
        "Axes of meaning…",
        "Let each axis run from one word to another, or along a relation",
    ),
    "pair": (
        "Two words' own plane",
        "Draw the two selected vectors at their true angle and distance",
    ),
}


def add_actions(context: Context) -> None:
    store, menu = context.store, context.menus.section("View/Axes", 10)

    def selected() -> int:
        return len(store.scene.selected) if store.scene else 0

    def use(kind: AxesKind) -> None:
        if kind == "meaning":
            ask_meanings(context)
        else:
            terms = store.state.selection if kind in ("words", "pair") else ()
            use_axes(context, Axes(kind, terms))

    def is_used(kind: AxesKind) -> bool:
        return store.state.axes_in_view == kind

    conditions: dict[AxesKind, Condition] = {
        "words": lambda: selected() > 1,
        "arrows": lambda: store.state.visible_pairs,
        "relation": lambda: store.state.active_pairs,
        "pair": lambda: selected() == 2,
    }
    for key, (kind, (title, tip)) in enumerate(_KINDS.items(), 4):
        when, checked = conditions.get(kind), partial(is_used, kind)
        menu.add(f"axes-{kind}", title, tip, partial(use, kind), f"Ctrl+{key}", when, checked)
    tip = "Show any two of the first ten principal components"
    menu.add("axes-components", "Other components…", tip, lambda: ask_components(context))

    def scale() -> None:
        store.set("scaling", unit=not store.state.unit)

    menu = context.menus.section("View", 19)
    tip = "Draw every vector at length 1, so that the map shows directions and not frequency"
    menu.add("unit", "&Unit-length vectors", tip, scale, checked=lambda: store.state.unit)


def use_axes(context: Context, axes: Axes) -> None:
    view = "compare" if context.store.state.view == "compare" else "map"
    context.store.edit("change axes", lambda s: replace(edits.fit_axes(s, axes), view=view))


def ask_components(context: Context) -> None:
    scene = context.store.scene
    assert scene
    axes = scene.state.axes if scene.state.axes.are_components else Axes()
    options = [(f"PC{n + 1}", n) for n in range(min(COMPONENTS, max(2, scene.embedding.dim)))]
    tip = "PC1 has the most variance, PC2 the next."
    across, up = (Choice(tip, lambda _: None, options) for _ in range(2))
    for choice, number in zip((across, up), axes.components, strict=True):
        choice.show_value(min(max(number, 0), len(options) - 1))

    def take() -> None:
        if across.value == up.value:
            raise InputError("Choose two different components.")
        use_axes(context, replace(axes, components=(across.value, up.value)))

    content = boxed(form(("Across", across), ("Up", up)))
    FormDialog(context.parent, "Other components", content, take, "Show").open()


class _MeaningRow(QWidget):
    def __init__(self, scene: Scene, meaning: Meaning, usual: tuple[str, str]) -> None:
        super().__init__()
        names = ["", *(each.name for each in scene.state.relations if each.pairs)]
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
            [(name or "Words", name) for name in names],
        )
        self._kind.setMinimumContentsLength(10)
        chosen = meaning.relation if meaning.relation in names else ""
        self._kind.show_value(chosen)
        self._follow(chosen)
        self.setLayout(row(self._kind, self._ends[0], label("→", wrap=False), self._ends[1]))

    def _follow(self, relation: str) -> None:
        for box in self._ends:
            box.setEnabled(not relation)

    def meaning(self, scene: Scene) -> Meaning:
        low, high = (box.text().strip() for box in self._ends)
        if relation := scene.state.relation(self._kind.value):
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

    def take() -> None:
        now = context.store.scene or scene
        use_axes(context, Axes("meaning", x=x.meaning(now), y=y.meaning(now)))

    hint = label("Each axis runs from one word to another, or along a relation.", "hint")
    content = boxed(column(hint, form(("Across", x), ("Up", y))))
    FormDialog(context.parent, "Axes of meaning", content, take, "Show").open()
