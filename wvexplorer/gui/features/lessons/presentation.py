"""What a presentation adds to the status line, and the keys that step."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.panels.search import SearchBox
from wvexplorer.gui.widgets.basic import button, label, row
from wvexplorer.workspace.scene.scene import Scene

# A clicker sends the Page keys. A box that is being typed in keeps its own cursor keys.
_STEP_KEYS = {"Right": 1, "Down": 1, "PgDown": 1, "Left": -1, "Up": -1, "PgUp": -1}
_SEARCH_WIDTH = 180


class PresentationStrip(Panel):
    def __init__(
        self,
        context: Context,
        step: Callable[[int], None],
        place: Callable[[], str],
        in_lesson: Callable[[], bool],
    ) -> None:
        super().__init__(context)
        self._place, self._in_lesson, menus = place, in_lesson, self.context.menus
        self._escape_keys = menus.actions["escape"].shortcuts()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.search, self.caption = SearchBox(context), label(kind="hint", wrap=False)
        self.search.setPlaceholderText("Find a word")
        self.search.returnPressed.connect(self._after_search)
        self.search.suggester.activated.connect(self._after_search)
        menus.actions["find"].triggered.connect(self.search.take_keyboard)
        tip = "Show or hide the panel (Ctrl+])"
        panel = button("Panel", tip, lambda: menus.trigger("right-panel"))
        end = button("Exit", "Leave the full screen", lambda: menus.trigger("present"))
        self.setLayout(row(self.caption, self.search, panel, end))
        # A shortcut works only while its widget is visible.
        for key, by in _STEP_KEYS.items():
            QShortcut(QKeySequence(key), self).activated.connect(partial(step, by))
        QShortcut(QKeySequence("Esc"), self).activated.connect(self._escape)

    def set_on(self, is_on: bool) -> None:
        # Of two shortcuts on one key, neither would work.
        self.context.menus.actions["escape"].setShortcuts([] if is_on else self._escape_keys)
        self.setVisible(is_on)

    def depends_on(self, scene: Scene) -> object:
        return self._place()

    def redraw(self, scene: Scene) -> None:
        self.caption.setText(self._place())
        self.search.setFixedWidth(round(_SEARCH_WIDTH * theme.current().scale))

    def _after_search(self) -> None:
        """A search that succeeds empties the box, and the arrow keys then step again."""
        if not self.search.text():
            self.setFocus()

    def _escape(self) -> None:
        state = self.store.state
        has_way_back = state.view == "map" and (state.trail or state.isolated)
        if self.search.hasFocus():
            self.search.clear()
            self.setFocus()
        elif has_way_back and not self._in_lesson():
            self.context.menus.trigger("escape")
        else:
            self.context.menus.trigger("present")
