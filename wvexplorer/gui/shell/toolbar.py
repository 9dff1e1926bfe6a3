"""The toolbar: open, search, the three tools, the layouts and the axes."""

from typing import get_args

from PySide6.QtWidgets import QMenu, QToolBar, QWidget

from wvexplorer.gui.context import Context
from wvexplorer.gui.widgets.basic import menu_button
from wvexplorer.workspace.state.state import LayoutName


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
        for layout in get_args(LayoutName):
            self._add_action(f"layout-{layout}")
        self.addSeparator()
        self._add_menu("Axes", "What the plane is fitted to", menus.menu("View/Axes"))
        self._add_action("fit", "Fit")

    def _add_action(self, name: str, text: str = "") -> None:
        if action := self._context.menus.actions.get(name):
            action.setIconText(text)
            self.addAction(action)

    def _add_menu(self, text: str, tip: str, menu: QMenu) -> None:
        self.addWidget(menu_button(text, tip, menu))
