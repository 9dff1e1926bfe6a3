"""The main window. It puts the parts together, and holds no state beyond its store."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QTabWidget, QWidget

from wvexplorer.formats.files.folders import RESOURCES
from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.features import (
    bookmarks,
    compare,
    counts,
    dimensions,
    documents,
    exports,
    help,
    items,
    lessons,
    map_controls,
    opening,
    relations,
    scores,
    senses,
    settings,
    steps,
    training,
    words,
    workspace_files,
)
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.opener import Opener
from wvexplorer.gui.panels.pages import Pages
from wvexplorer.gui.panels.search import SearchBox
from wvexplorer.gui.shell import actions
from wvexplorer.gui.shell.bars import Status, ToolBar
from wvexplorer.gui.widgets.banner import Banner
from wvexplorer.gui.widgets.basic import boxed, column, scrolling, stretched
from wvexplorer.gui.widgets.dialogs import room_on_screen, window_settings
from wvexplorer.gui.widgets.full_screen import FullScreen
from wvexplorer.gui.widgets.menus import Menus, always
from wvexplorer.model.errors import InputError
from wvexplorer.spaces.key import Source
from wvexplorer.workspace.store import Store

if TYPE_CHECKING:
    from wvexplorer.gui.features.exports.page.document import Page

_USUAL_SIZE = QSize(1400, 900)
_LEAST_SIZE = QSize(640, 400)
_SIDES = "left", "right"
_SIDE_WIDTHS = 220, 304
"""Of the left and the right panel, at the normal text size."""
_MOST_SIDE_SHARES = 0.25, 0.36


class Window(QMainWindow):
    changed = Signal()
    figure_requested = Signal(object, str)
    _has_mail = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.settings = window_settings()
        self.store = Store(wake=self._has_mail.emit)
        self._has_mail.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self.store.changed.connect(self.changed.emit)
        self.store.problem.connect(self.report)
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
        self.setAcceptDrops(True)

        self.banner, centre = Banner(self), QWidget()
        self.menus = Menus(self.menuBar(), self.banner, lambda: self.store.scene)
        self.context = context = Context(self.store, self.changed, self.banner, self.menus, centre)
        self.opener, self.map = Opener(context), MapView(context)
        self.views, self.panels = Pages(context, "view"), Pages(context, "panel")
        self.search, self.status = SearchBox(context), Status(context)
        self.toolbar = ToolBar()
        # Only once every page has been redrawn is it known whether one of them shows a map.
        self._after_redraws = QTimer(self, singleShot=True, interval=0)
        self._after_redraws.timeout.connect(self._follow_maps)
        self._may_close: list[Callable[[], bool]] = []
        self._file: Path | None = None
        self._side_widths: list[float] = [*_SIDE_WIDTHS]
        self._sized_for = theme.current().scale
        self._lay_out()
        self._install_features()
        self._add_own_actions()
        self._attach_parts(centre)
        self._followed = self.store.state
        self.changed.connect(self._follow_state)
        self._is_busy = False
        self.store.activity.connect(self._follow_jobs)
        # Last, or the style sheet would be matched again each time a widget gets a new parent.
        theme.apply(actions.preferred_theme(self.settings))
        self._restore_layout()
        self._follow_state()
        self.map.setFocus()

    def _install_features(self) -> None:
        """In the order of their tabs. A later one is asked first about opening and closing."""
        context, opener, views, panels = self.context, self.opener, self.views, self.panels
        under_word = column()
        around = self.menuBar(), self.toolbar, self.views.tabBar(), self.left
        full_screen = FullScreen(self, around, self.right, context.use_theme)
        opening.install(context, opener, self.settings)
        workspace_files.install(context, opener, self._may_close, self._show_file)
        settings.install(context, self._left_column)
        steps.install(self.map, self._left_column, under_word)
        map_controls.install(self.map, opener, self._left_column, self._map_column)
        bookmarks.install(context)
        help.install(context, views, panels)
        words.install(context, panels, under_word)
        relations.install(context, panels, under_word)
        counts.install(context, opener, views, panels, under_word)
        senses.install(context, under_word)
        items.install(self.map, self._map_column, under_word)
        dimensions.install(context, views)
        documents.install(context, views, under_word)
        scores.install(context, views)
        compare.install(context, views)
        training.install(context, self._map_column)
        playing = lessons.install(
            self.map,
            opener,
            self.settings,
            self._may_close,
            self._around_views,
            self._left_tabs,
            full_screen,
            lessons.Controls(full_screen, self.toolbar, self.left, views),
        )
        tabs, requested = (views, panels), self.figure_requested
        exports.install(context, opener, self.map, tabs, requested, playing, _take_stills)

    def _add_own_actions(self) -> None:
        actions.add_editing(self.context, self.search)
        actions.add_side_panel(self.context, self.left, "left", "Ctrl+[")
        actions.add_side_panel(self.context, self.right, "right", "Ctrl+]")
        actions.add_tabs(self.context, self.views, self.panels, self.right)
        actions.add_theme(self.context, self.settings)
        actions.add_help(self.context)
        menu = self.menus.section("File", 90, always)
        menu.add("quit", "&Quit", "Close the window", self.close, "Quit")
        self.menus.arrange()

    def report(self, error: BaseException) -> None:
        """Put an error in the banner: the user's own as its sentence, ours with a report."""
        if isinstance(error, InputError):
            self.banner.problem(str(error))
            return
        text = actions.error_report(error)
        print(text, file=sys.stderr)
        message = (
            f"Something unexpected went wrong ({type(error).__name__}). Your work is still here."
        )
        self.banner.problem(
            message, [("Show report", partial(actions.show_report, self, text))], "crash"
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._size_panels()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        dropped = event.mimeData()
        if paths := [url.toLocalFile() for url in dropped.urls() if url.isLocalFile()]:
            self.opener.open_locations(paths)
        elif dropped.hasUrls():
            self.banner.problem("That is a link: download the file first, then drop it here.")
        else:
            self.opener.open(Source(text=dropped.text()))
        event.acceptProposedAction()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not all(may() for may in reversed(self._may_close)):
            event.ignore()
            return
        self.settings.setValue("geometry", self.saveGeometry())
        for side, panel, width in zip(_SIDES, self._sides, self._side_widths, strict=True):
            self.settings.setValue(f"{side} panel/width", round(width))
            self.settings.setValue(f"{side} panel/hidden", panel.isHidden())
        self.settings.sync()
        self.store.close()
        event.accept()

    def _lay_out(self) -> None:
        self._map_column = stretched(column(self.map), 1)
        self.views.add("map", "Map", "The words on a plane", lambda: boxed(self._map_column))
        self._left_column = column()
        self._left_stack = boxed(column(self._left_column, None, margin=theme.MARGIN))
        self._left_tabs = QTabWidget(documentMode=True, tabBarAutoHide=True)
        self._left_tabs.addTab(scrolling(self._left_stack), "Source")
        self._sides = self.left, self.right = boxed(column(self._left_tabs)), self.panels
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        self._splitter.splitterMoved.connect(self._note_widths)
        self._left_tabs.currentChanged.connect(
            lambda _: QTimer.singleShot(0, self, self._size_panels)
        )
        self._around_views = stretched(column(self._splitter), 1)
        for layout in (self._map_column, self._around_views):
            layout.setSpacing(0)

    def _attach_parts(self, centre: QWidget) -> None:
        """Once they are filled, and in the order in which Tab visits them."""
        for pages in (self.views, self.panels):
            pages.current_page()
        self._splitter.addWidget(self.views)
        self._splitter.insertWidget(0, self.left)
        self._splitter.addWidget(self.right)
        self._splitter.setStretchFactor(1, 1)
        self.toolbar.fill(self.menus, self.search)
        layout = stretched(column(self.toolbar, self._around_views), 0, 1)
        layout.setSpacing(0)
        centre.setLayout(layout)
        self.setCentralWidget(centre)
        self.statusBar().addWidget(self.status, 1)
        self.statusBar().setSizeGripEnabled(False)
        self.setMinimumSize(_LEAST_SIZE)  # or Qt would enlarge the window to suit its contents

    def _restore_layout(self) -> None:
        self.resize(room_on_screen(self).boundedTo(_USUAL_SIZE))
        if self.size() != _USUAL_SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        if isinstance(geometry := self.settings.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        for place, (side, panel) in enumerate(zip(_SIDES, self._sides, strict=True)):
            if width := self.settings.value(f"{side} panel/width", 0, int):
                self._side_widths[place] = float(str(width))
            if self.settings.value(f"{side} panel/hidden", False, bool):
                panel.hide()

    def _note_widths(self) -> None:
        for place, panel in enumerate(self._sides):
            if panel.isVisible():
                self._side_widths[place] = panel.width() / theme.current().scale

    def _size_panels(self) -> None:
        """They grow with the text, but leave the view its room on a small screen."""
        self._sized_for = scale = theme.current().scale
        left, right = (
            round(min(width * scale, share * self.width()))
            for width, share in zip(self._side_widths, _MOST_SIDE_SHARES, strict=True)
        )
        self._splitter.setSizes([left, self.width() - left - right, right])

    def _show_file(self, path: Path | None, is_modified: bool) -> None:
        self._file = path
        self._show_title()
        self.setWindowModified(is_modified)

    def _show_title(self) -> None:
        name = self._file.name if self._file else self.store.state.source.title
        self.setWindowTitle(f"{name}[*] – wvexplorer" if self.store.scene else "wvexplorer[*]")

    def _deliver(self) -> None:
        self.store.jobs.deliver()

    def _follow_jobs(self) -> None:
        if (is_busy := bool(self.store.jobs.shown())) != self._is_busy:
            self._is_busy = is_busy
            self.menus.refresh()

    def _follow_maps(self) -> None:
        shows_map = any(each.isVisibleTo(self) for each in self.views.findChildren(MapView))
        self.toolbar.show_tools(shows_map, self.store.state.camera is not None)
        self.status.shows_map = shows_map
        self.status.refresh()

    def _follow_state(self) -> None:
        scene, before, self._followed = self.store.scene, self._followed, self.store.state
        is_moved = before.camera and self._followed.camera not in (None, before.camera)
        if is_moved and replace(self._followed, camera=before.camera) == before:
            return  # a frame of a pan or a zoom
        self._show_title()
        self._left_stack.setVisible(scene is not None)
        self.views.tabBar().setEnabled(scene is not None)
        self.panels.setEnabled(scene is not None)
        self.panels.current_page().setVisible(scene is not None)
        self.menus.refresh()
        self._after_redraws.start()
        if theme.current().scale != self._sized_for:
            self._size_panels()
        self.map.paint_again()


def _take_stills(page: "Page", goes_on: Callable[[], bool]) -> None:
    from wvexplorer.gui.shell import stills  # it would slow the start

    stills.take_stills(page, goes_on)
