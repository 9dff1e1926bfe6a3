"""The toolbar, and the status bar with the map's caption and the progress of any work."""

from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QProgressBar, QToolButton, QWidget

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.shell.stages import StageCard
from wvexplorer.gui.theme import GAP, MARGIN
from wvexplorer.gui.widgets.basic import (
    ElidedLabel,
    boxed,
    button,
    keep_room,
    label,
    menu_button,
    row,
    stretched,
)
from wvexplorer.gui.widgets.menus import Menus
from wvexplorer.model.progress import Stage
from wvexplorer.workspace.scene.caption import describe_plane
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import LayoutName


class ToolBar(QFrame):
    """Open and the search box; and while a map is showing, its tools, layouts and axes."""

    def fill(self, menus: Menus, search: QWidget) -> None:
        """Once the features have added their actions."""
        self._menus = menus
        self.setProperty("kind", "toolbar")
        tip = "Open a text, vectors, a saved workspace or an example"
        opening = menu_button("Open", tip, menus.menu("File/Open"))
        axes = menu_button("Axes", "What the plane is fitted to", menus.menu("View/Axes"))
        tools = self._group({tool: tool.capitalize() for tool in ("select", "arrow", "lasso")})
        layouts = self._group({f"layout-{name}": "" for name in get_args(LayoutName)})
        self._fit = boxed(row(*self._buttons({"fit": "Fit"})))
        self._map_tools = boxed(row(tools, layouts, axes, self._fit))
        keep_room(self._fit)
        keep_room(self._map_tools)
        self.setLayout(stretched(row(opening, search, self._map_tools, margin=GAP - 1), 0, 1))
        for each in self.findChildren(QToolButton):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the menus have them all
        self._fit.hide()

    def show_tools(self, shows_map: bool, is_zoomed: bool) -> None:
        self._map_tools.setVisible(shows_map)
        self._fit.setVisible(is_zoomed)

    def _buttons(self, titles: dict[str, str]) -> list[QToolButton]:
        """One for each of these actions that is installed. With no title it takes the action's."""
        buttons = []
        for name, title in titles.items():
            if action := self._menus.actions.get(name):
                action.setIconText(title)
                buttons.append(QToolButton())
                buttons[-1].setDefaultAction(action)
        return buttons

    def _group(self, titles: dict[str, str]) -> QFrame:
        group, layout = QFrame(), row(*self._buttons(titles))
        group.setProperty("kind", "group")
        layout.setSpacing(0)
        group.setLayout(layout)
        return group


class Status(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.shows_map = True
        self.caption, self.stage = ElidedLabel(), label(wrap=False)
        self.bar = QProgressBar(textVisible=False, maximum=1000)
        self.bar.setFixedWidth(90)
        self.cancel = button(
            "Cancel", "Stop this work and keep the map as it was.", self.store.cancel
        )
        self.work = boxed(row(self.stage, self.bar, self.cancel))
        layout = row(self.caption, self.work)
        layout.setContentsMargins(MARGIN, 0, 0, 0)
        layout.setStretch(0, 1)
        layout.setAlignment(self.work, Qt.AlignmentFlag.AlignRight)  # also without the caption
        self.setLayout(layout)
        self.work.hide()
        self.card = StageCard(context.parent, self.store.jobs)
        context.banner.float_over(self)
        context.banner.toggled.connect(self.caption.setHidden)
        self.store.activity.connect(self._show_progress)

    def depends_on(self, scene: Scene) -> object:
        state = scene.state
        return scene.drawn.layout, state.visible_pairs, state.active_relation, self.shows_map

    def redraw(self, scene: Scene) -> None:
        is_silent = theme.current().is_presenting or not self.shows_map
        self.caption.setText("" if is_silent else describe_plane(scene.drawn))
        self.setMinimumHeight(self.cancel.sizeHint().height() + 4)  # or work would shift the map

    def _show_progress(self) -> None:
        tasks = list(self.store.jobs.shown().values())
        if tasks:
            self.stage.setText(Stage.of(tasks[-1].stage).name or "Starting")
            self.bar.setValue(round(1000 * tasks[-1].done))
            if not self.card.timer.isActive():
                self.card.timer.start()
        self.work.setVisible(bool(tasks))
