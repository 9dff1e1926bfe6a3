"""How the map's words are coloured."""

from functools import partial

from wvexplorer.formats.files.folders import RESOURCES
from wvexplorer.formats.lists.words import parse_groups
from wvexplorer.gui.context import Context
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.basic import Choice, label, row, stretched
from wvexplorer.model.analysis.documents import OPENING, TELLING
from wvexplorer.model.vectors.spelling import look_up
from wvexplorer.model.wording import listed
from wvexplorer.spaces.steps.uses import SENSE, SENTENCE
from wvexplorer.workspace.scene.colours import CATEGORIES
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.state import Colouring, Group

COLOURINGS = {
    "Themes": Colouring("cluster"),
    "Nothing": Colouring("none"),
    "Frequency": Colouring("frequency"),
    "Similarity": Colouring("similarity"),
    "My groups": Colouring("groups"),
}


def add_actions(context: Context) -> None:
    def is_used(colouring: Colouring) -> bool:
        return context.store.state.colouring == colouring

    menu = context.menus.section("View/Colour by", 20)
    for title, colouring in COLOURINGS.items():
        tip, use = f"Colour the words by {title.lower()}", partial(colour_by, context, colouring)
        menu.add(f"colour-{colouring.by}", title, tip, use, checked=partial(is_used, colouring))
    menu, read = context.menus.section("View/Colour by", 30), partial(import_groups, context)
    tip = "Name groups of words to colour; the selection is offered as one"
    menu.add("type-groups", "Edit groups…", tip, lambda: type_groups(context), "Ctrl+G")
    menu.add("import-groups", "Groups from a file…", "Colour by a file of word,group rows", read)
    tip = "Colour some 300 English words by model-labelled parts of speech"
    menu.add("parts-of-speech", "Parts of speech", tip, partial(read, shipped=True))


class ColourChoice(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.colouring = Choice(
            "What the colour of a word stands for.", partial(colour_by, context)
        )
        self.colouring.setAccessibleName("Colour by")
        self.setLayout(stretched(row(label("Colour by", wrap=False), self.colouring), 0, 1))

    def depends_on(self, scene: Scene) -> object:
        return scene.drawn.space, scene.state.colouring

    def redraw(self, scene: Scene) -> None:
        self.colouring.set_options(_colourings(scene.drawn))
        self.colouring.show_value(scene.drawn.colouring)


def _colourings(scene: Scene) -> list[tuple[str, Colouring]]:
    space, titles = scene.space, {colouring: title for title, colouring in COLOURINGS.items()}
    if space.frequencies is None and space.leading == "first":
        titles[Colouring("frequency")] = "Place in the table"
    titles |= {Colouring("column", name): name for name in space.metadata}
    if scene.senses:
        titles[Colouring("cluster")] = "Senses"
        titles[Colouring("frequency")] = "Place in the text"
        del titles[Colouring("groups")], titles[Colouring("column", SENSE)]
        del titles[Colouring("column", SENTENCE)]
    if space.noun == "document":
        del titles[Colouring("groups")]
        for name in (TELLING, OPENING):
            titles.pop(Colouring("column", name), None)
    return [(title, colouring) for colouring, title in titles.items()]


def colour_by(context: Context, colouring: Colouring) -> None:
    context.store.set("colouring", colouring=colouring)
    scene = context.store.scene
    if scene and colouring.by == "column":
        remark = scene.drawn.space.column(colouring.column).remark
        if remark:
            context.banner.note(remark)
    if colouring.by == "groups" and not context.store.state.groups:
        type_groups(context)


def type_groups(context: Context) -> None:
    """Edit all groups as text; the selection is offered as a new one."""
    state = context.store.state
    lines = [f"{group.name}: {' '.join(group.words)}" for group in state.groups]
    if len(state.selection) > 1:
        lines.append(f"group {len(lines) + 1}: {' '.join(state.selection)}")
    hint = "One group a line, such as\nanimals: cat dog horse"
    take = partial(_take_groups, context, "what you typed")
    dialogs.ask_text(context.parent, "Groups of words", hint, take, "Colour them", "\n".join(lines))


def import_groups(context: Context, shipped: bool = False) -> None:
    from wvexplorer.formats.lists.rows import read_text

    path = RESOURCES / "atlas" / "parts-of-speech.csv"
    if chosen := path if shipped else dialogs.open_path(context.parent, "Open a word,group file"):
        _take_groups(context, chosen.name, read_text(chosen))


def _take_groups(context: Context, origin: str, text: str) -> None:
    parsed = parse_groups(text, origin) if text.strip() else {}
    groups = [Group(name, words) for name, words in parsed.items()]
    context.store.edit("groups", lambda state: edits.set_groups(state, groups))
    assert context.store.scene
    known, notes = context.store.scene.embedding, []
    if missing := [word for group in groups for word in look_up(known, group.words).missing]:
        notes.append(f"Without a vector here ({len(missing):,}): {listed(missing)}.")
    if len(groups) > CATEGORIES:
        notes.append(f"Only the first {CATEGORIES} of the {len(groups):,} groups get a colour.")
    if notes:
        context.banner.note(" ".join(notes))
