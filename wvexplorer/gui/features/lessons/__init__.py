"""Lessons and presentation mode."""

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QBoxLayout, QMenu, QTabWidget

from wvexplorer.gui.features.lessons.controller import LessonController
from wvexplorer.gui.features.lessons.controls import Controls as Controls
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.opener import Opener
from wvexplorer.gui.widgets.full_screen import FullScreen

if TYPE_CHECKING:  # it would slow the start
    from wvexplorer.gui.features.lessons.editor import LessonEditor
    from wvexplorer.workspace.lessons.lesson import Lesson


def install(
    main_map: MapView,
    opener: Opener,
    settings: QSettings,
    may_close: list[Callable[[], bool]],
    around_views: QBoxLayout,
    left: QTabWidget,
    full_screen: FullScreen,
    controls: Controls,
) -> Callable[[], "Lesson | None"]:
    """What is returned gives the lesson that is playing."""
    context = main_map.context
    lessons = LessonController(main_map, opener, settings, around_views, full_screen, controls)
    editors: list[LessonEditor] = []
    opener.takers.append(lessons.takes_over)
    quit_again = partial(context.menus.trigger, "quit")
    may_close.append(lambda: all(each.may_discard(quit_again) for each in editors))
    may_close.append(lessons.may_close)

    def editor() -> "LessonEditor":
        from wvexplorer.gui.features.lessons.editor import LessonEditor

        if not editors:
            editors.append(LessonEditor(context, opener, lessons, left))
        return editors[0]

    opener.lesson_restored.connect(lambda kept: editor().restore(kept))

    course = context.menus.menu("Learn/Lessons")
    course.aboutToShow.connect(partial(_list_lessons, lessons, course))
    menu = context.menus.section("Learn")
    tip = "Go back to the step where you left it"
    menu.add(
        "last-lesson",
        "&Carry on with the last lesson",
        tip,
        lessons.carry_on,
        when=lambda: not lessons.player and settings.contains("lesson"),
    )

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
    tip = "Start a lesson of your own, with this view as its first step"
    menu.add("new-lesson", "Ne&w lesson", tip, lambda: editor().start_new())
    tip = "Start or go on with a lesson of your own"
    menu.add(
        "add-step", "&Add this view as a step", tip, lambda: editor().add_step(), "Ctrl+Shift+A"
    )
    tip = "Change its steps, and save it as your own"
    menu.add(
        "edit-lesson",
        "&Edit this lesson",
        tip,
        lambda: editor().edit_playing(),
        when=lambda: lessons.player,
    )
    menu = context.menus.section("Learn", 30)
    tip = "Full screen and large type, with steps or bookmarks on the arrow keys"
    key = "FullScreen" if sys.platform == "darwin" else "F11"  # macOS takes F11 for itself
    menu.add("present", "&Present", tip, lessons.present, key, checked=lambda: full_screen.is_on)
    return lambda: lessons.player.lesson if lessons.player else None


def _list_lessons(lessons: LessonController, menu: QMenu) -> None:
    """When the menu first opens, which keeps their files out of the start-up."""
    from wvexplorer.workspace.lessons.shipped import shipped_lessons

    if not menu.isEmpty():
        return
    for number, lesson in enumerate(shipped_lessons(), 1):
        key = f"&{number}" if number < 10 else number
        title = f"{key}  {lesson.title}\t{lesson.minutes} min"
        action = menu.addAction(title, partial(lessons.open, lesson.path))
        action.setToolTip(lesson.summary)
