"""Relations, and the analogy that the selection asks."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from wvexplorer.formats.files.folders import RESOURCES
from wvexplorer.gui.feature import Action, Feature, Page
from wvexplorer.gui.features.relations import axes, commands, reading
from wvexplorer.gui.features.relations.sections import Answers, Components
from wvexplorer.gui.widgets.basic import scrolling
from wvexplorer.workspace.state.state import Axes

if TYPE_CHECKING:
    from wvexplorer.gui.shell.window import Window

_COLOURS = "Orange", "Blue", "Green", "Pink", "Yellow", "Sky blue", "Violet", "Brown"
_EDIT = "Analyse/Relation"


def _create_panel(window: "Window") -> QWidget:
    from wvexplorer.gui.features.relations.panel import RelationsPanel

    return scrolling(RelationsPanel(window))


def _find_more(window: "Window") -> None:
    from wvexplorer.gui.features.relations.report import Report

    window.store.look(panel="relations")
    window.right.show()
    if report := window.panels.page("relations").findChild(Report):
        report.find_button.clicked.emit()


def _active(window: "Window") -> object:
    return window.store.state.relation(window.store.state.active_relation)


def _has_pairs(window: "Window") -> object:
    return window.store.state.active_pairs


def _uses(kind: str, window: "Window") -> bool:
    return window.store.state.axes.kind == kind


_RELATION_ACTIONS = (
    *(
        Action(
            f"relation-{name}",
            "Analyse/Ready-made relations",
            name.replace("-", " ").capitalize(),
            "Show these arrows, with the axes fitted to them",
            partial(commands.show_ready_made, name),
        )
        for name in sorted(file.stem for file in (RESOURCES / "relations").glob("*.csv"))
    ),
    Action(
        "type-pairs",
        "Analyse",
        "&Type pairs…",
        "Type or paste pairs of words",
        reading.type_pairs,
        "Ctrl+T",
    ),
    Action(
        "new-relation",
        _EDIT,
        "&New…",
        "Start an empty relation to draw arrows in",
        commands.new_relation,
    ),
    Action(
        "import-pairs",
        _EDIT,
        "&Import pairs…",
        "Read two columns, a Google analogy file or a BATS file",
        reading.import_pairs,
    ),
    Action(
        "import-pair-folder",
        _EDIT,
        "Import a &folder…",
        "Read one relation from each file",
        partial(reading.import_pairs, folder=True),
    ),
    Action(
        "find-pairs",
        "Analyse",
        "Find &more pairs",
        "Search the vocabulary for other pairs with this offset",
        _find_more,
        enabled=_has_pairs,
    ),
    Action(
        "export-pairs",
        _EDIT,
        "&Export pairs…",
        "Save the current relation as CSV",
        commands.export_pairs,
        enabled=_has_pairs,
    ),
    Action(
        "rename-relation",
        _EDIT,
        "&Rename…",
        "Rename the current relation",
        commands.rename_relation,
        enabled=_active,
    ),
    *(
        Action(
            f"relation-colour-{number}",
            f"{_EDIT}/Colour",
            title,
            "Colour the current relation's arrows",
            partial(commands.recolour, number),
            enabled=_active,
        )
        for number, title in enumerate(_COLOURS)
    ),
    Action(
        "delete-relation",
        _EDIT,
        "&Delete",
        "Remove the current relation",
        commands.delete_relation,
        enabled=_active,
    ),
)
_AXES_ACTIONS = (
    Action(
        "axes-components",
        "View/Axes",
        "Other components…",
        "Show any two of the first ten principal components",
        axes.ask_components,
        section=20,
    ),
    Action(
        "axes-relation",
        "View/Axes",
        "The relation's plane",
        "Across is the current relation's mean offset, and up the first component of the rest",
        lambda w: axes.use_axes(w, Axes("relation")),
        "Ctrl+7",
        20,
        _has_pairs,
        partial(_uses, "relation"),
    ),
    Action(
        "axes-meaning",
        "View/Axes",
        "Axes of meaning…",
        "Let each axis run from one word to another, or along a relation",
        axes.ask_meanings,
        "Ctrl+8",
        20,
        checked=partial(_uses, "meaning"),
    ),
    Action(
        "axes-pair",
        "View/Axes",
        "Two words' own plane",
        "Draw the two selected vectors from the origin, at their true angle and distance",
        lambda w: axes.use_axes(w, Axes("pair", w.store.state.selection)),
        "Ctrl+9",
        20,
        lambda w: w.store.scene and len(w.store.scene.selected) == 2,
        partial(_uses, "pair"),
    ),
)
FEATURE = Feature(
    actions=_RELATION_ACTIONS + _AXES_ACTIONS,
    panels=(Page("relations", "Relations", "How parallel the arrows really are", _create_panel),),
    word_sections=(Answers, Components),
)
