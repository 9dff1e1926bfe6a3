"""Steering the map, and the look of the window."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Literal

from PySide6.QtWidgets import QInputDialog

from wvexplorer.gui import theme
from wvexplorer.gui.feature import Action, always
from wvexplorer.gui.panels import appearance
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.state import Axes, Colouring

if TYPE_CHECKING:
    from wvexplorer.gui.shell.window import Window


def _isolate_selection(window: "Window") -> None:
    words = window.store.state.selection
    window.store.edit("isolate", lambda state: edits.isolate(edits.select(state, ()), words))


def _isolate_neighbours(window: "Window") -> None:
    scene = window.store.scene
    assert scene and scene.focus
    most = max(1, len(scene.embedding) - 1)
    count, accepted = QInputDialog.getInt(
        window, "Isolate", "How many neighbours?", min(100, most), 1, most
    )
    if accepted:
        words = [scene.focus.name, *scene.nearest_words(count)]
        window.store.edit("isolate", lambda state: edits.isolate(state, words))


def _fit(kind: Literal["all", "words", "arrows"], window: "Window") -> None:
    terms = window.store.state.selection if kind == "words" else ()
    window.store.set("fit axes", axes=Axes(kind, terms), camera=None)


def _colouring(title: str, colouring: Colouring) -> Action:
    return Action(
        f"colour-{colouring.by}",
        "View/Colour by",
        title,
        f"Colour the words by {title.lower()}",
        lambda w: appearance.colour_by(w, colouring),
        section=20,
        checked=lambda w: w.store.state.colouring == colouring,
    )


def _selected(window: "Window") -> int:
    return len(window.store.scene.selected) if window.store.scene else 0


def _is_dark() -> bool:
    return theme.current().name == "dark"


VIEW_ACTIONS = (
    Action(
        "fit",
        "View",
        "&Fit to view",
        "Show everything that the axes were fitted to",
        lambda w: w.store.look(camera=None),
        "Ctrl+0",
    ),
    Action("zoom-in", "View", "Zoom &in", "Come closer", lambda w: w.map.zoom(1.4), "ZoomIn"),
    Action("zoom-out", "View", "Zoom &out", "Step back", lambda w: w.map.zoom(1 / 1.4), "ZoomOut"),
    Action(
        "axes-all",
        "View/Axes",
        "PCA of all words",
        "Fit the axes to all the words shown",
        partial(_fit, "all"),
        "Ctrl+4",
        10,
        checked=lambda w: w.store.state.axes.kind == "all",
    ),
    Action(
        "axes-words",
        "View/Axes",
        "PCA of the selection",
        "Fit the axes to the selected words, of which there must be two or more",
        partial(_fit, "words"),
        "Ctrl+5",
        10,
        lambda w: _selected(w) > 1,
        lambda w: w.store.state.axes.kind == "words",
    ),
    Action(
        "axes-arrows",
        "View/Axes",
        "PCA of the arrows",
        "Fit the axes to the words that the arrows join",
        partial(_fit, "arrows"),
        "Ctrl+6",
        10,
        lambda w: w.store.state.visible_pairs,
        lambda w: w.store.state.axes.kind == "arrows",
    ),
    Action(
        "unit",
        "View",
        "&Unit-length vectors",
        appearance.UNIT_TIP,
        lambda w: w.store.set("scaling", unit=not w.store.state.unit),
        "",
        19,
        checked=lambda w: w.store.state.unit,
    ),
    *(_colouring(title, colouring) for title, colouring in appearance.COLOURINGS.items()),
    Action(
        "type-groups",
        "View/Colour by",
        "Edit groups…",
        "Name groups of words to colour; the selection is offered as one",
        appearance.type_groups,
        "Ctrl+G",
        30,
    ),
    Action(
        "import-groups",
        "View/Colour by",
        "Groups from a file…",
        "Colour by a file of word,group rows",
        appearance.import_groups,
        "",
        30,
    ),
    Action(
        "parts-of-speech",
        "View/Colour by",
        "Parts of speech",
        "Colour some 300 English words by model-labelled parts of speech",
        partial(appearance.import_groups, shipped=True),
        "",
        30,
    ),
    Action(
        "isolate",
        "View",
        "Isolate &selection",
        "Show only the selected words, with the axes fitted to them",
        _isolate_selection,
        "Ctrl+I",
        40,
        lambda w: _selected(w) > 1,
    ),
    Action(
        "isolate-neighbours",
        "View",
        "Isolate &neighbours…",
        "Show only the selected word and its neighbours",
        _isolate_neighbours,
        "Ctrl+Shift+I",
        40,
        _selected,
    ),
    Action(
        "step-out",
        "View",
        "Step &back out",
        "Show the words that were there before",
        lambda w: w.store.edit("step out", edits.step_out),
        "Ctrl+U",
        40,
        lambda w: w.store.state.isolated,
    ),
    Action(
        "left-panel",
        "View",
        "Source and recipe",
        "Show or hide the left panel",
        lambda w: w.left.setVisible(w.left.isHidden()),
        "Ctrl+[",
        70,
        always,
        lambda w: not w.left.isHidden(),
    ),
    Action(
        "right-panel",
        "View",
        "Words and relations",
        "Show or hide the right panel",
        lambda w: w.right.setVisible(w.right.isHidden()),
        "Ctrl+]",
        70,
        always,
        lambda w: not w.right.isHidden(),
    ),
    Action(
        "dark",
        "View",
        "&Dark theme",
        "Switch between light and dark",
        lambda w: w.use_theme(
            replace(theme.LIGHT if _is_dark() else theme.DARK, scale=theme.current().scale)
        ),
        "Ctrl+D",
        80,
        always,
        lambda _: _is_dark(),
    ),
)
