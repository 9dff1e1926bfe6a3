"""The menu bar. Features add their actions to it, and reach each other's only by name."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtGui import QAction, QCursor, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from wvexplorer.gui.widgets.banner import Banner

Condition = Callable[[], object]

_TOP_LEVEL = ("File", "Edit", "View", "Analyse", "Learn", "Help")
# Keys that people expect and that some desktops leave out of the standard ones.
# "Del" is not the standard Delete, which on X11 would take Ctrl+D too.
_ALSO = {"Redo": "Ctrl+Shift+Z", "Quit": "Ctrl+Q", "ZoomIn": "Ctrl+=", "Del": "Backspace"}


def always() -> bool:
    return True


class Menus:
    def __init__(self, bar: QMenuBar, banner: Banner, has_scene: Condition) -> None:
        self._bar, self._banner, self._has_scene = bar, banner, has_scene
        self._menus = {title: bar.addMenu(f"&{title}") for title in _TOP_LEVEL}
        self._items: list[tuple[int, QMenu, QAction]] = []
        self._conditions: list[tuple[Callable[[bool], None], Condition]] = []
        self._submenus: dict[QMenu, list[QAction]] = {}
        self.actions: dict[str, QAction] = {}

    def section(self, path: str, place: int = 0, when: Condition | None = None) -> "Section":
        """Its actions apply `when` this holds, or by default once something is open."""
        return Section(self, self.menu(path, place), place, when or self._has_scene)

    def menu(self, path: str, place: int = 0) -> QMenu:
        """The menu at a path such as "File/Export", made if need be."""
        if path not in self._menus:
            parent, title = path.rsplit("/", 1)
            self._menus[path] = QMenu(title, above := self.menu(parent, place))
            self._items.append((place, above, self._menus[path].menuAction()))
        self._menus[path].setToolTipsVisible(True)
        return self._menus[path]

    def trigger(self, name: str) -> None:
        """Run an action, if it is enabled and its feature is installed."""
        if action := self.actions.get(name):
            action.trigger()

    def pop_up(self, path: str) -> None:
        self.menu(path).popup(QCursor.pos())

    def arrange(self) -> None:
        """Once all is added: each menu goes by place, with a line between the tens."""
        tens: dict[QMenu, int] = {}
        for place, menu, action in sorted(self._items, key=lambda item: item[0]):
            if tens.get(menu, place // 10) != place // 10:
                menu.addSeparator()
            tens[menu] = place // 10
            menu.addAction(action)
        self._bar.window().addActions(list(self.actions.values()))  # keys work with the bar hidden

    def refresh(self) -> None:
        for show, condition in self._conditions:
            show(bool(condition()))
        for menu, actions in self._submenus.items():
            menu.menuAction().setVisible(any(action.isEnabled() for action in actions))

    def _run(self, run: Callable[[], object]) -> None:
        with self._banner.reporting():
            run()
        self.refresh()


@dataclass(frozen=True)
class Section:
    menus: Menus
    menu: QMenu
    place: int
    when: Condition

    def add(
        self,
        name: str,
        title: str,
        tip: str,
        run: Callable[[], object],
        key: str = "",
        when: Condition | None = None,
        checked: Condition | None = None,
        greys: bool = False,
    ) -> None:
        """`key` is a sequence such as "Ctrl+L", or the name of a standard key such as "Undo".

        While an action does not apply it is left out, unless it `greys`. In a submenu all grey,
        and the submenu is left out once none applies.
        """
        menus = self.menus
        action = menus.actions[name] = QAction(title, self.menu, checkable=checked is not None)
        action.setShortcuts(_keys(key))
        shown = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{tip} ({shown})" if shown else tip)
        action.triggered.connect(lambda: menus._run(run))
        menus._items.append((self.place, self.menu, action))
        if isinstance(self.menu.parent(), QMenu):
            menus._submenus.setdefault(self.menu, []).append(action)
        elif not greys:
            menus._conditions.append((action.setVisible, when or self.when))
        menus._conditions.append((action.setEnabled, when or self.when))
        if checked:
            menus._conditions.append((action.setChecked, checked))


def _keys(key: str) -> list[QKeySequence]:
    standard = getattr(QKeySequence.StandardKey, key, None)
    if key not in _ALSO:
        return [QKeySequence(standard or key)] if key else []
    bound = QKeySequence.keyBindings(standard) if standard else [QKeySequence(key)]
    also = QKeySequence(_ALSO[key])
    return bound if also in bound else [*bound, also]
