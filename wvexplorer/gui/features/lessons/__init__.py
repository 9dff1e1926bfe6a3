"""Lessons and presentation mode."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QBoxLayout, QMenu

from wvexplorer.gui.features.lessons.controller import LessonController
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.opener import Opener
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.full_screen import FullScreen
from wvexplorer.gui.widgets.menus import always


def install(
    main_map: MapView,
    opener: Opener,
    may_close: list[Callable[[], bool]],
    centre: QBoxLayout,
    full_screen: FullScreen,
) -> None:
    context, lessons = main_map.context, LessonController(main_map, centre, full_screen)
    opener.takers.append(lessons.takes_over)
    may_close.append(lessons.may_close)

    def choose() -> None:
        if path := dialogs.open_path(context.parent, "Open a lesson", "Lessons (*.toml)"):
            lessons.open(path)

    menu = context.menus.section("Learn", when=always)
    menu.add("open-lesson", "&Open a lesson…", "Play a lesson from a file", choose)
    first = context.menus.actions["open-lesson"]
    menu.menu.aboutToShow.connect(partial(_list_lessons, lessons, menu.menu, first))
    menu = context.menus.section("Learn", 10, lambda: lessons.player)
    for name, title, tip, by, key in (
        ("next-step", "&Next step", "Go on to the next step", 1, "Alt+Right"),
        ("previous-step", "Step &back", "Go back to the step before", -1, "Alt+Left"),
    ):
        menu.add(name, title, tip, partial(lessons.step, by), key, partial(lessons.can_step, by))
    tip = "Set the window up again as this step does"
    menu.add("reset-step", "&Reset step", tip, lambda: lessons.step(0))
    menu.add("leave-lesson", "&Leave the lesson", "Go back to your own work", lessons.leave)
    menu = context.menus.section("Learn", 20)
    tip = "Full screen and large type, with steps or bookmarks on the arrow keys"
    menu.add("present", "&Present", tip, lessons.present, "F11", checked=lambda: full_screen.is_on)


def _list_lessons(lessons: LessonController, menu: QMenu, first: QAction) -> None:
    """When the menu first opens, which keeps their files out of the start-up."""
    from wvexplorer.workspace.lessons.shipped import shipped_lessons

    if menu.actions()[0] is not first:
        return
    for number, lesson in enumerate(shipped_lessons(), 1):
        action = QAction(f"{'&' * (number < 10)}{number}  {lesson.title}", menu)
        action.setToolTip(lesson.summary)
        action.triggered.connect(lambda _=False, path=lesson.path: lessons.open(path))
        menu.insertAction(first, action)
    menu.insertSeparator(first)
