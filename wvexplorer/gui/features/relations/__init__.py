"""Relations, how parallel their arrows are, and the analogy that the selection asks."""

from functools import partial

from PySide6.QtWidgets import QBoxLayout, QWidget

from wvexplorer.formats.files.folders import RESOURCES
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.relations import commands
from wvexplorer.gui.features.relations.sections import Answers, VectorColours
from wvexplorer.gui.panels.pages import Pages
from wvexplorer.gui.widgets.basic import scrolling

_COLOURS = "Orange", "Blue", "Green", "Pink", "Yellow", "Sky blue", "Violet", "Brown"


def install(context: Context, panels: Pages, under_word: QBoxLayout) -> None:
    store, menus = context.store, context.menus

    def create() -> QWidget:
        from wvexplorer.gui.features.relations.panel import RelationsPanel

        return scrolling(RelationsPanel(context))

    def find_more() -> None:
        from wvexplorer.gui.features.relations.report import Report

        menus.trigger("panel-relations")
        if report := panels.page("relations").findChild(Report):
            report.finding.fold.set_open(True)
            report.find_button.clicked.emit()

    panels.add("relations", "Arrows", "How parallel the arrows really are", create)
    under_word.addWidget(Answers(context))
    under_word.addWidget(VectorColours(context))
    _add_adding(context)
    _add_editing(context)
    menu = menus.section(commands.EDITING, when=lambda: store.state.active_pairs)
    tip = "Search the vocabulary for other pairs with this offset"
    menu.add("find-pairs", "Find &more pairs", tip, find_more)


def _add_adding(context: Context) -> None:
    menu, tip = context.menus.section(commands.ADDING), "Type or paste pairs of words"
    menu.add("type-pairs", "&Type pairs…", tip, lambda: commands.type_pairs(context), "Ctrl+T")
    tip = "Start an empty relation, and draw its arrows on the map"
    menu.add("new-relation", "&Draw a new relation…", tip, lambda: commands.new_relation(context))
    read = partial(commands.import_pairs, context)
    tip = "Read two columns, a Google analogy file or a BATS file"
    menu.add("import-pairs", "&Import pairs…", tip, read)
    tip = "Read one relation from each file"
    menu.add("import-pair-folder", "Import a &folder…", tip, partial(read, folder=True))
    menu = context.menus.section(commands.ADDING, 10)
    tip = "Show these ready-made arrows, with the axes fitted to them"
    for name in sorted(file.stem for file in (RESOURCES / "relations").glob("*.csv")):
        show = partial(commands.show_ready_made, context, name)
        menu.add(f"relation-{name}", name.replace("-", " ").capitalize(), tip, show)


def _add_editing(context: Context) -> None:
    store, section = context.store, partial(context.menus.section, commands.EDITING)

    def has_relation() -> object:
        return store.state.relation(store.state.active_relation)

    menu, tip = section(when=lambda: store.state.active_pairs), "Save the current relation as CSV"
    menu.add("export-pairs", "&Export pairs…", tip, lambda: commands.export_pairs(context))
    menu, tip = section(when=has_relation), "Rename the current relation"
    menu.add("rename-relation", "&Rename…", tip, lambda: commands.rename_relation(context))
    colours = context.menus.section(f"{commands.EDITING}/Colour", when=has_relation)
    tip = "Colour the current relation's arrows"
    for number, title in enumerate(_COLOURS):
        recolour = partial(commands.recolour, context, number)
        colours.add(f"relation-colour-{number}", title, tip, recolour)
    tip = "Remove the current relation"
    menu.add("delete-relation", "&Delete", tip, lambda: commands.delete_relation(context))
