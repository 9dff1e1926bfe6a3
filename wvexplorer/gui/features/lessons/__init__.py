"""Lessons and presentation mode."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction

from wvexplorer.gui import dialogs
from wvexplorer.gui.feature import Action, Feature, always
from wvexplorer.workspace.state.source import Source

if TYPE_CHECKING:
    from wvexplorer.gui.features.lessons.teacher import Teacher
    from wvexplorer.gui.shell.window import Window

_NAME = "teacher"


def teacher_of(window: "Window") -> "Teacher":
    """The window's own, made when it is first needed."""
    from wvexplorer.gui.features.lessons.teacher import Teacher

    return _made(window) or Teacher(window, _NAME)


def _in_lesson(window: "Window") -> bool:
    made = _made(window)
    return bool(made and made.player)


def _made(window: "Window") -> "Teacher | None":
    found = window.findChild(QObject, _NAME, Qt.FindChildOption.FindDirectChildrenOnly)
    return cast("Teacher | None", found)


def _is_presenting(window: "Window") -> bool:
    made = _made(window)
    return bool(made and made.presentation.is_on)


def _can_step(by: int, window: "Window") -> bool:
    made = _made(window)
    return bool(made and made.can_step(by))


def _open_lesson(window: "Window", path: Path | None) -> None:
    from wvexplorer.workspace.lessons.lesson import read_lesson

    if path:
        teacher_of(window).start(read_lesson(path))


def _list_lessons(window: "Window") -> None:
    """When the menu first opens, which keeps their files out of the start-up."""
    from wvexplorer.workspace.lessons.shipped import shipped_lessons

    menu, first = window.menus.menu("Learn"), window.menus.actions["open-lesson"]
    if menu.actions()[0] is not first:
        return
    for number, lesson in enumerate(shipped_lessons(), 1):
        action = QAction(f"&{number}  {lesson.title}", menu)
        action.setToolTip(lesson.summary)
        action.triggered.connect(lambda _=False, path=lesson.path: _open_lesson(window, path))
        menu.insertAction(first, action)
    menu.insertSeparator(first)


def _takes_over(window: "Window", source: Source) -> bool:
    """Opening anything but a lesson is the user's own work again."""
    is_lesson = len(source.paths) == 1 and source.paths[0].suffix.lower() == ".toml"
    if is_lesson:
        _open_lesson(window, source.paths[0])
    elif made := _made(window):
        made.leave()
    return is_lesson


def _may_close(window: "Window") -> bool:
    """What is remembered, and offered for saving, is the user's own layout and work."""
    if made := _made(window):
        made.presentation.stop()
        made.leave()
    return True


FEATURE = Feature(
    actions=(
        Action(
            "open-lesson",
            "Learn",
            "&Open a lesson…",
            "Play a lesson from a file",
            lambda w: _open_lesson(w, dialogs.open_path(w, "Open a lesson", "Lessons (*.toml)")),
            enabled=always,
        ),
        Action(
            "next-step",
            "Learn",
            "&Next step",
            "Go on to the next step",
            lambda w: teacher_of(w).step(1),
            "Alt+Right",
            10,
            partial(_can_step, 1),
        ),
        Action(
            "previous-step",
            "Learn",
            "Step &back",
            "Go back to the step before",
            lambda w: teacher_of(w).step(-1),
            "Alt+Left",
            10,
            partial(_can_step, -1),
        ),
        Action(
            "reset-step",
            "Learn",
            "&Reset step",
            "Set the window up again as this step does",
            lambda w: teacher_of(w).step(0),
            "",
            10,
            _in_lesson,
        ),
        Action(
            "leave-lesson",
            "Learn",
            "&Leave the lesson",
            "Go back to your own work",
            lambda w: teacher_of(w).leave(),
            "",
            10,
            _in_lesson,
        ),
        Action(
            "present",
            "Learn",
            "&Present",
            "Full screen and large type, with steps or bookmarks on the arrow keys",
            lambda w: teacher_of(w).presentation.toggle(),
            "F11",
            20,
            checked=_is_presenting,
        ),
    ),
    install=lambda w: w.menus.menu("Learn").aboutToShow.connect(partial(_list_lessons, w)),
    takes_over=_takes_over,
    may_close=_may_close,
)
