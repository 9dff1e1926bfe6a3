"""The window starts with little in it, holds still, and fits a small screen."""

import pytest
from PySide6.QtCore import QPoint, QSize
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QScrollArea,
    QSlider,
    QTabBar,
    QWidget,
)

from tests.gui.pages import EVERY_PAGE, go
from wvexplorer.formats.files.folders import RESOURCES
from wvexplorer.gui import theme
from wvexplorer.gui.features.lessons.bar import LessonBar
from wvexplorer.gui.shell.window import Window

SMALL = QSize(1024, 600)
CONTROLS = QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QSlider


def controls(window):
    """Each tab counts as one, and so does what must be scrolled to."""
    found = []
    for each in window.findChildren(QWidget):
        is_part = isinstance(each, QHeaderView) or isinstance(each.parent(), QAbstractSpinBox)
        if each.isVisible() and isinstance(each, QTabBar):
            found += [each.tabText(n) for n in range(each.count()) if each.isTabVisible(n)]
        elif each.isVisible() and isinstance(each, CONTROLS) and not is_part:
            found.append(each.text() if isinstance(each, QAbstractButton) else type(each).__name__)
    return found


def menu_items(window):
    """The lines of the six menus, of which a submenu is one."""
    for title in window.menuBar().actions():
        title.menu().aboutToShow.emit()
    lines = [line for title in window.menuBar().actions() for line in title.menu().actions()]
    return [each.text() for each in lines if each.isVisible() and not each.isSeparator()]


def lesson(name):
    return next((RESOURCES / "lessons").glob(f"*-{name}.toml"))


def places(window):
    parts = window.search, window.views.tabBar(), window.map, window.left, window.right
    return [(each.mapTo(window, QPoint()), each.size()) for each in parts]


def test_the_start_has_few_controls_and_menu_items(first_start, text_file):
    app = first_start
    assert {"Open ▾", "Map", "▸ Settings"} <= set(controls(app.window))
    for _ in ("the atlas", "a text"):
        assert len(controls(app.window)) <= 28, controls(app.window)
        assert len(menu_items(app.window)) <= 55, menu_items(app.window)
        app.open(text_file)


def test_what_cannot_apply_is_left_out_until_it_can(atlas):
    window = atlas.window
    assert "Explain" not in controls(window) and "&Uses of this word" not in menu_items(window)
    atlas.search("paris")
    assert "Explain" in controls(window) and "&Uses of this word" in menu_items(window)
    search = window.search.geometry()
    go(atlas, "dimensions-ends")
    assert "Lasso" not in controls(window) and not window.status.caption.text()
    assert window.search.geometry() == search
    go(atlas, "map")
    assert "Lasso" in controls(window)


def test_a_message_moves_nothing_and_leaves_cancel_free(atlas):
    window, before = atlas.window, places(atlas.window)
    for message in ("Short.", "A long one. " * 50):
        window.banner.problem(message, [("Try again", print)])
        window.status.work.show()
        atlas.settle()
        assert places(window) == before and window.rect().contains(window.banner.geometry())
        assert window.banner.geometry().right() < window.status.cancel.mapTo(window, QPoint()).x()
        label = window.banner.message
        assert label.height() >= label.heightForWidth(label.width())


def test_every_page_fits_a_small_window_without_scrolling_sideways(app):
    app.window.resize(SMALL)
    app.open("example:library")
    app.search("water")
    for page in (
        "counts",
        *EVERY_PAGE,
        "scores-questions",
        "scores-bias",
        "scores-axis",
        "compare",
    ):
        go(app, page)
        bars = [area.horizontalScrollBar() for area in app.window.findChildren(QScrollArea)]
        assert not any(bar.isVisible() for bar in bars), page


def test_larger_text_is_remembered_and_a_lesson_never_enlarges_the_window(app):
    app.window.resize(SMALL)
    app.open(lesson("counting"))
    usual = app.window.search.fontMetrics().height()
    app.act("text-larger")
    for _ in range(2):
        app.act("next-step")
        assert app.window.size() == SMALL
    assert app.window.search.fontMetrics().height() > 1.3 * usual
    app.act("dark")
    again = Window()
    assert (theme.current().name, theme.current().scale) == ("dark", 1.5)
    again.close()
    app.act("dark")
    app.act("text-normal")


@pytest.mark.parametrize("is_presenting", [False, True])
def test_tab_leads_straight_to_a_questions_answers(app, is_presenting):
    app.open(lesson("counting"))
    if is_presenting:
        app.keys("F11")
    app.keys("Right" if is_presenting else "Space")
    visited = []
    for _ in range(3):
        app.keys("Tab")
        visited.append(QApplication.focusWidget().text())
    assert visited == ["drinks", "milk", "dog"]
    app.keys("Space")
    assert "Right:" in app.window.findChild(LessonBar).question.verdict.text()


def test_a_presented_plot_has_most_of_the_height_and_no_caption(atlas):
    atlas.open(lesson("analogies"))
    atlas.keys("F11")
    window = atlas.window
    assert window.map.renderer.plot.height() >= 0.7 * window.height()
    bar = window.findChild(LessonBar)
    assert bar.area.width() > 0.85 * bar.width()
    assert bar.question.isVisible() and not window.status.caption.text()


def test_a_message_without_offers_gets_its_width(app):
    banner = app.window.banner
    for offers in ([], [("Undo", print)], []):
        banner.note("These rows were read as a chat between two people.", offers)
        app.settle()
        assert banner.message.width() >= banner.fontMetrics().horizontalAdvance(app.banner)
        banner.hide()


def test_with_nothing_open_the_right_panel_is_empty(app):
    assert controls(app.window.right) == ["Words", "Arrows"]
    app.open("example:pets")
    assert len(controls(app.window.right)) > 2
