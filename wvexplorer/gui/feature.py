"""How a part of the app adds its pages and actions to the window: as tables of records."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

    from wvexplorer.gui.shell.window import Window
    from wvexplorer.workspace.state.source import Source


def always(_: "Window") -> bool:
    return True


def has_scene(window: "Window") -> bool:
    return window.store.scene is not None


@dataclass(frozen=True)
class Action:
    name: str
    menu: str
    """Such as "File" or "View/Axes"."""
    title: str
    tip: str
    run: Callable[["Window"], object]
    shortcut: str = ""
    """A key sequence such as "Ctrl+L", or the name of a standard key such as "Undo"."""
    section: int = 0
    """A menu is ordered by section, with a line between the tens."""
    enabled: Callable[["Window"], object] = has_scene
    checked: Callable[["Window"], bool] | None = None


@dataclass(frozen=True)
class Page:
    """A tab. It is made when first shown, so `create` is the place for slow imports."""

    name: str
    title: str
    tip: str
    create: Callable[["Window"], "QWidget"]


@dataclass(frozen=True)
class Feature:
    actions: tuple[Action, ...] = ()
    views: tuple[Page, ...] = ()
    """Tabs in the middle, chosen by `State.view`."""
    panels: tuple[Page, ...] = ()
    """Tabs on the right, chosen by `State.panel`."""
    word_sections: tuple[Callable[["Window"], "QWidget"], ...] = ()
    """Widgets for the Words panel, above the neighbours."""
    install: Callable[["Window"], object] = lambda _: None
    """Called once the window is complete."""
    takes_over: Callable[["Window", "Source"], bool] = lambda _window, _source: False
    """Asked before a source is opened; True if the feature opens it in its own way."""
    may_close: Callable[["Window"], bool] = lambda _: True
