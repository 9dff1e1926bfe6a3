"""The steps that change a space: their list in the left panel, and the menu that adds one."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QBoxLayout, QWidget

from wvexplorer.formats.lists.pairs import parse_pairs
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.steps import translation
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.basic import (
    button,
    column,
    label,
    menu_button,
    row,
    stretched,
    tool_button,
)
from wvexplorer.gui.widgets.boxes import NumberBox
from wvexplorer.model.limits import MAX_DIMENSIONS
from wvexplorer.spaces.key import Step
from wvexplorer.spaces.steps.transforms import Centre, DropTop, RemoveDirection, Whiten
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.store import Store

MENU = "Analyse/Transform"
_PAIRS_HINT = "Two words on each line. The direction in which they differ is taken from every word."


def install(main_map: MapView, left: QBoxLayout, under_word: QBoxLayout) -> None:
    context = main_map.context
    store, menu = context.store, context.menus.section(MENU, 30)
    tip = "Centre, and remove the strongest directions, which often only say how common a word is"
    add = partial(store.add_step, DropTop())
    menu.add("drop-top", "Remove the &top components", tip, add)
    tip = "Centre, and give every direction the same variance"
    menu.add("whiten", "&Whiten", tip, partial(store.add_step, Whiten()))
    tip = "Subtract the mean vector. By itself, this can make similarities worse"
    menu.add("centre", "&Centre only", tip, partial(store.add_step, Centre()))

    def shown_pairs() -> bool:
        return bool(store.scene and store.scene.drawable(store.state.active_pairs))

    def remove_arrows() -> None:
        store.add_step(RemoveDirection(store.state.active_pairs, store.state.active_relation))

    menu = context.menus.section(MENU, 40)
    title, tip = "Remove the &arrows' direction", "Take the relation's direction from every word"
    menu.add("remove-arrows", title, tip, remove_arrows, when=shown_pairs)
    title, tip = "Remove a direction", "Take the direction of pairs that you type from every word"
    take = partial(_remove_typed, store)
    ask = partial(dialogs.ask_text, context.parent, title, _PAIRS_HINT, take, "Remove", "he she\n")
    menu.add("remove-direction", "Remove a &direction…", tip, ask)
    left.addWidget(StepsPanel(context))
    translation.install(main_map, MENU, left, under_word)


def _remove_typed(store: Store, text: str) -> None:
    step = RemoveDirection(parse_pairs(text, "what you typed").pairs)
    assert store.scene
    step.fit(store.scene.embedding)  # so that a refusal leaves the dialog open
    store.add_step(step)


class StepsPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._list = column()
        self.lines: list[_Line] = []
        tip = "Change the vectors, for every view and measure. A step can be taken out again."
        self.add = menu_button("Transform", tip, context.menus.menu(MENU))
        tip = "See the vectors after the last step beside those before it."
        self.compare = button("Before and after", tip, self._compare)
        tip = "Test for the bias before and after, and see what is left of it."
        self.check = button("Is the bias gone?", tip, partial(context.menus.trigger, "score-bias"))
        self.heading = label("Steps", "heading")
        offers = row(self.add, None), self.compare, self.check
        self.setLayout(column(self.heading, self._list, *offers))

    def depends_on(self, scene: Scene) -> object:
        return scene.space, self.store.wanted

    def redraw(self, scene: Scene) -> None:
        steps = self.store.wanted.steps
        while len(self.lines) < len(steps):
            self.lines.append(_Line(self.store, len(self.lines)))
            self._list.addWidget(self.lines[-1])
        for place, line in enumerate(self.lines):
            line.setVisible(place < len(steps))
            if place < len(steps):
                line.show_step(steps[place])
        self.heading.setVisible(bool(steps))
        is_transformed = bool(steps) and scene.space.has_parents_rows
        self.compare.setVisible(is_transformed)
        self.check.setVisible(is_transformed and isinstance(steps[-1], RemoveDirection))

    def _compare(self) -> None:
        state = self.store.state
        before = state.key._replace(steps=state.steps[:-1])
        comparing = replace(state.comparing, others=(before,), all_methods=False, page="table")
        self.store.set("compare", comparing=comparing, view="compare")


class _Line(QWidget):
    def __init__(self, store: Store, place: int) -> None:
        super().__init__()
        self._store, self._place = store, place
        self.title = label()
        self.count = NumberBox("How many components to remove.", self._change, (1, MAX_DIMENSIONS))
        self.count.setFixedWidth(self.fontMetrics().horizontalAdvance("000") + 30)
        self.remove = tool_button("✕", "Take this step out.", lambda: self._put("take out a step"))
        self.remove.setAccessibleName("Take this step out")
        self.setLayout(stretched(row(self.title, self.count, self.remove), 1))

    def show_step(self, step: Step) -> None:
        self.count.setVisible(isinstance(step, DropTop))
        self.title.setText("Remove top" if isinstance(step, DropTop) else str(step))
        if isinstance(step, DropTop):
            self.count.show_value(step.count)

    def _change(self, count: int | None) -> None:
        if count:
            self._put("change a step", DropTop(count))

    def _put(self, action: str, *steps: Step) -> None:
        key, place = self._store.wanted, self._place
        changed = (*key.steps[:place], *steps, *key.steps[place + 1 :])
        self._store.switch(action, key._replace(steps=changed))
