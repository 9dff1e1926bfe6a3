"""The toolbar: open, search, the three tools, and the axes."""

from PySide6.QtWidgets import QMenu, QToolBar, QToolButton, QWidget

from wvexplorer.gui.context import Context
from wvexplorer.gui.widgets.basic import menu_button

_AXES_TITLES = {
    "all": "all words",
    "words": "chosen words",
    "arrows": "the arrows",
    "relation": "the relation",
    "meaning": "meanings",
    "pair": "two words",
}


class ToolBar(QToolBar):
    def __init__(self, context: Context, search: QWidget) -> None:
        super().__init__("Tools")
        self._context = context
        self.setObjectName("tools")
        self.setMovable(False)
        self.toggleViewAction().setVisible(False)
        menus = context.menus
        self._add_action("open", "Open…")
        self._add_menu("Examples", "Texts that come with the app", menus.menu("File/Examples"))
        self._add_menu("Get vectors", "Download real vectors", menus.menu("File/Get vectors"))
        self.addSeparator()
        self.addWidget(search)
        self.addSeparator()
        for tool in ("select", "arrow", "lasso"):
            self._add_action(tool, tool.capitalize())
        self.addSeparator()
        self.axes = self._add_menu("Axes", "What the plane is fitted to", menus.menu("View/Axes"))
        # Wide enough for any title, so that the other buttons never shift under the mouse.
        self.axes.setMinimumWidth(165)
        self._add_action("fit", "Fit")
        context.changed.connect(self._show_axes)

    def _add_action(self, name: str, text: str) -> None:
        if action := self._context.menus.actions.get(name):
            action.setIconText(text)
            self.addAction(action)

    def _add_menu(self, text: str, tip: str, menu: QMenu) -> QToolButton:
        button = menu_button(text, tip, menu)
        self.addWidget(button)
        return button

    def _show_axes(self) -> None:
        scene = self._context.store.scene
        kind = "all" if not scene or scene.layout.fit.is_of_all_words else scene.state.axes.kind
        self.axes.setText(f"Axes: {_AXES_TITLES[kind]} ▾")
