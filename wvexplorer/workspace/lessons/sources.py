"""Where a step starts from: a source, a typed text, a workspace or a whole saved state."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from wvexplorer.formats.examples.catalogue import EXAMPLES
from wvexplorer.model.errors import InputError
from wvexplorer.workspace.lessons.fields import only, typed, words_in
from wvexplorer.workspace.lessons.files import Files
from wvexplorer.workspace.state.locations import Paths, relocated
from wvexplorer.workspace.state.source import EXAMPLE, HUB, Key, source_at
from wvexplorer.workspace.storage import wvx
from wvexplorer.workspace.storage.state_json import Json, state_from_json, state_to_json

STATE_VERSION = 2
"""Of the saved states in a lesson of version 2."""


@dataclass(frozen=True)
class Workspace:
    path: Path
    held: tuple[Key, ...]
    """The datasets in it."""


@dataclass
class Setup:
    """What the steps so far have set up."""

    files: Files
    lesson_version: int
    saved: Json = field(default_factory=dict)
    """The state as it is saved, so that today's names and defaults cannot change a lesson."""
    workspace: Workspace | None = None
    starts_from_workspace: bool = False

    @property
    def version(self) -> int:
        """Of `saved`."""
        return STATE_VERSION if self.starts_from_workspace else self.lesson_version


def named_source(value: object, files: Files) -> Json:
    names = typed(value, str | list[str], 'a name such as "example:pets", or a list of files')
    if not names:
        raise InputError("It is empty.")
    recipe: Json = {}
    if not (isinstance(names, str) and names.startswith((EXAMPLE, HUB))):
        names = source_at(map(files.path, words_in(names))).locations
    elif names.startswith(EXAMPLE):
        only([example := names.removeprefix(EXAMPLE)], EXAMPLES, "example")
        recipe |= EXAMPLES[example].recipe
    return {"source": {"locations": words_in(names)}, "recipe": recipe}


def start_from_source(setup: Setup, value: object) -> Json:
    named = named_source(value, setup.files)
    first = named["source"]["locations"][0]
    if first.startswith((EXAMPLE, HUB)) or not wvx.is_workspace(first):
        return _afresh(setup, named)
    state, held = wvx.read_state(first)
    setup.starts_from_workspace = True
    setup.workspace = Workspace(Path(first), held) if held else None
    setup.saved = state_to_json(replace(state, bookmarks=()))
    return {}


def start_from_corpus(setup: Setup, value: object) -> Json:
    if not (text := typed(value, str).strip()):
        raise InputError("It is empty.")
    by_hand = {"preset": "textbook"} if setup.lesson_version > 1 else {}
    return _afresh(setup, {"source": {"text": text}, "recipe": by_hand})


def start_from_state(setup: Setup, value: object) -> Json:
    """Without a source of its own, it keeps the one in use."""

    def found(paths: Paths) -> Paths:
        with suppress(InputError):
            return source_at(map(setup.files.path, paths)).locations
        return tuple(str(setup.files.folder / path) for path in paths)  # loading will say so

    given = typed(value, Json)
    if "source" in given:
        setup.workspace = None
    elif "source" not in setup.saved:
        raise InputError("It needs a source.")
    kept = {} if "source" in given else {"source": setup.saved["source"]}
    setup.saved = state_to_json(relocated(state_from_json(given, STATE_VERSION), found))
    return kept


def _afresh(setup: Setup, saved: Json) -> Json:
    setup.workspace, setup.starts_from_workspace = None, False
    setup.saved = {"colouring": {"by": "cluster"}} if setup.lesson_version > 1 else {}
    return saved
