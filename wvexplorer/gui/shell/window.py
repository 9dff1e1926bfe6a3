"""The main window. It puts the parts together, and holds no state beyond its store."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

from wvexplorer.formats.files.folders import RESOURCES, settings_folder
from wvexplorer.gui import theme
from wvexplorer.gui.actions import ACTIONS
from wvexplorer.gui.feature import Action, Page
from wvexplorer.gui.features import compare, counts, files, relations, scores
from wvexplorer.gui.features import dimensions as geometry
from wvexplorer.gui.features import lessons as learn
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.opener import Opener
from wvexplorer.gui.panels.appearance import AppearancePanel
from wvexplorer.gui.panels.recipe import RecipePanel
from wvexplorer.gui.panels.source import SourcePanel
from wvexplorer.gui.panels.words import WordsPanel
from wvexplorer.gui.search import SearchBox, search
from wvexplorer.gui.shell import crash
from wvexplorer.gui.shell.menus import Menus
from wvexplorer.gui.shell.status import Status
from wvexplorer.gui.shell.toolbar import ToolBar
from wvexplorer.gui.widgets.banner import Banner
from wvexplorer.gui.widgets.basic import boxed, column, scrolling
from wvexplorer.gui.widgets.pages import Pages
from wvexplorer.model.errors import InputError
from wvexplorer.workspace.state.source import Source
from wvexplorer.workspace.store import Store

FEATURES = tuple(
    part.FEATURE for part in (files, relations, counts, geometry, scores, compare, learn)
)
_USUAL_SIZE = QSize(1400, 900)
_LEFT_WIDTH, _RIGHT_WIDTH = 236, 320


class Window(QMainWindow):
    changed = Signal()
    """The scene or the theme has changed."""
    figure_requested = Signal(object, str)
    _has_mail = Signal()

    store: Store
    opener: Opener
    menus: Menus
    banner: Banner
    search: SearchBox
    map: MapView
    views: Pages
    panels: Pages
    left: QDockWidget
    right: QDockWidget

    def __init__(self) -> None:
        super().__init__()
        self.features = FEATURES
        self.settings = QSettings(str(settings_folder() / "window.ini"), QSettings.Format.IniFormat)
        self.store = Store(wake=self._has_mail.emit)
        self._has_mail.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self.store.changed.connect(self.changed.emit)
        self.store.problem.connect(self.report)
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
        self.setAcceptDrops(True)

        self._build_centre()
        self._build_sides()
        self.search, self.status = SearchBox(self), Status(self)
        self.statusBar().addWidget(self.status, 1)
        self.statusBar().setSizeGripEnabled(False)
        offered = (action for feature in FEATURES for action in feature.actions)
        self.menus = Menus(self, (*ACTIONS, *offered, *self._page_actions()))
        file_menu, recent = self.menus.menu("File"), self.menus.menu("File/Open recent", 90)
        file_menu.insertMenu(self.menus.actions["paste"], recent)
        self.opener = Opener(self, recent)
        self.toolbar = ToolBar(self)
        self.addToolBar(self.toolbar)
        self.changed.connect(self._follow_state)
        self.store.activity.connect(self.menus.refresh)
        # Last, or the style sheet would be matched again each time a widget gets a new parent.
        theme.apply(self._preferred_theme())
        self._restore_layout()
        self._follow_state()
        for feature in FEATURES:
            feature.install(self)
        self.map.setFocus()

    def report(self, error: BaseException) -> None:
        """Put an error in the banner: the user's own as its sentence, ours with a report."""
        if isinstance(error, InputError):
            self.banner.problem(str(error))
            return
        text = crash.report_text(error)
        print(text, file=sys.stderr)
        message = (
            f"Something unexpected went wrong ({type(error).__name__}). Your work is still here."
        )
        self.banner.problem(
            message, [("Show report", partial(crash.show_report, self, text))], "crash"
        )

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Within this, an InputError ends the block and appears in the banner."""
        try:
            yield
        except InputError as error:
            self.report(error)

    def search_for(self, text: str) -> None:
        if search(self, text):
            self.search.clear()

    def use_theme(self, look: theme.Theme, remember: bool = True) -> None:
        theme.apply(look)
        if remember:
            self.settings.setValue("theme", look.name)
        self.changed.emit()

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
        if not all(feature.may_close(self) for feature in reversed(FEATURES)):
            event.ignore()
            return
        self.settings.setValue("geometry", self.saveGeometry())
        self.settings.setValue("layout", self.saveState())
        self.settings.sync()
        self.store.jobs.close()
        event.accept()

    def _build_centre(self) -> None:
        self.banner, self.map = Banner(), MapView(self)
        self.map_column = column(self.map)
        """The Map tab's layout, to which a feature may add a strip."""
        self.map_column.setSpacing(0)
        self.map_column.setStretch(0, 1)
        the_map = Page("map", "Map", "The words on a plane", lambda _: boxed(self.map_column))
        self._view_pages = [the_map, *(page for feature in FEATURES for page in feature.views)]
        self.views = Pages(self, self._view_pages, "view")
        self.centre_column = column(self.banner, self.views)
        self.centre_column.setSpacing(0)
        self.centre_column.setStretch(1, 1)
        self.setCentralWidget(boxed(self.centre_column))

    def _build_sides(self) -> None:
        self.source_panel, self.recipe_panel = SourcePanel(self), RecipePanel(self)
        self.appearance_panel = AppearancePanel(self)
        stack = self.source_panel, self.recipe_panel, self.appearance_panel, None
        self._settings_stack = boxed(column(*stack, margin=theme.MARGIN))
        self.left = self._dock("left", scrolling(self._settings_stack), _LEFT_WIDTH)
        sections = [create(self) for feature in FEATURES for create in feature.word_sections]
        self.words_panel = WordsPanel(self, sections)
        words = Page("words", "Words", "The selected words", lambda _: scrolling(self.words_panel))
        self._panel_pages = [words, *(page for feature in FEATURES for page in feature.panels)]
        self.panels = Pages(self, self._panel_pages, "panel")
        self.right = self._dock("right", self.panels, _RIGHT_WIDTH)

    def _dock(self, side: str, content: QWidget, width: int) -> QDockWidget:
        dock = QDockWidget()
        dock.setObjectName(side)
        dock.setTitleBarWidget(QWidget())
        dock.setWidget(content)
        content.setMinimumWidth(width)
        dock.toggleViewAction().setVisible(False)
        area = Qt.DockWidgetArea
        self.addDockWidget(
            area.LeftDockWidgetArea if side == "left" else area.RightDockWidgetArea, dock
        )
        self.resizeDocks([dock], [width], Qt.Orientation.Horizontal)
        return dock

    def _page_actions(self) -> Iterator[Action]:
        tabs = [("view", page) for page in self._view_pages]
        tabs += [("panel", page) for page in self._panel_pages]
        for number, (field, page) in enumerate(tabs, 1):
            go = partial(_go_to_page, field, page.name)
            key = f"Alt+{number}" if number < 10 else ""
            yield Action(f"{field}-{page.name}", "View/Go to", page.title, page.tip, go, key, 70)

    def _preferred_theme(self) -> theme.Theme:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        name = self.settings.value("theme", "dark" if system_is_dark else "light")
        return theme.DARK if name == "dark" else theme.LIGHT

    def _restore_layout(self) -> None:
        self.resize(self.screen().availableSize().boundedTo(_USUAL_SIZE))
        if self.size() != _USUAL_SIZE:  # with its frame, it would hang over the screen's edge
            self.setWindowState(Qt.WindowState.WindowMaximized)
        if isinstance(geometry := self.settings.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        if isinstance(layout := self.settings.value("layout"), QByteArray):
            self.restoreState(layout)

    def _deliver(self) -> None:
        self.store.jobs.deliver()

    def _follow_state(self) -> None:
        scene = self.store.scene
        self.setWindowTitle(
            f"{scene.state.source.title}[*] – wvexplorer" if scene else "wvexplorer[*]"
        )
        self._settings_stack.setVisible(scene is not None)
        self.views.tabBar().setEnabled(scene is not None)
        self.panels.setEnabled(scene is not None)
        self.menus.refresh()
        self.map.paint_again()


def _go_to_page(field: str, name: str, window: Window) -> None:
    window.store.look(**{field: name})
    if field == "panel":
        window.right.show()
