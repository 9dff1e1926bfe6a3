"""Where a step starts from: a source, a typed text, a workspace or a whole saved state."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from wvexplorer.formats.examples.catalogue import EXAMPLES
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress
from wvexplorer.spaces.gate import Gate
from wvexplorer.spaces.key import (
    EXAMPLE,
    Key,
    has_scheme,
    locations_in,
    relocated,
)
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.lessons.fields import only, typed, words_in
from wvexplorer.workspace.lessons.files import Files
from wvexplorer.workspace.state.state import State
from wvexplorer.workspace.storage import wvx
from wvexplorer.workspace.storage.state_json import Json, state_from_json, state_to_json


@dataclass(frozen=True)
class Workspace:
    path: Path
    held: tuple[Key, ...]
    """The spaces in it."""

    def read(self, progress: Progress) -> tuple[Space, ...]:
        gate = Gate(allowed=set(locations_in(self.held)))
        return wvx.read_workspace(self.path, progress, gate=gate).spaces


@dataclass
class Setup:
    """What the steps so far have set up."""

    files: Files
    lesson_version: int
    saved: Json = field(default_factory=dict)
    """The state as it is saved, so that today's names and defaults cannot change a lesson."""
    workspace: Workspace | None = None
    version: int = field(init=False)
    """Of `saved`: the lesson's own, or the newest once a whole state has been read into it."""

    def __post_init__(self) -> None:
        self.version = self.lesson_version

    def start_from(self, state: State) -> None:
        self.saved, self.version = state_to_json(state), wvx.VERSION


def named_source(value: object, files: Files) -> Json:
    names = typed(value, str | list[str], 'a name such as "example:pets", or a list of files')
    if not names:
        raise InputError("It is empty.")
    recipe: Json = {}
    if isinstance(names, str) and names.startswith(EXAMPLE):
        only([example := names.removeprefix(EXAMPLE)], EXAMPLES, "example")
        recipe |= EXAMPLES[example].recipe
    return {"source": {"locations": list(files.existing(tuple(words_in(names))))}, "recipe": recipe}


def start_from_source(setup: Setup, value: object) -> Json:
    named = named_source(value, setup.files)
    first = named["source"]["locations"][0]
    if has_scheme(first) or not wvx.is_workspace(first):
        return _afresh(setup, named)
    state, held = wvx.read_state(first, setup.files.gate)
    setup.files.noted(tuple(locations_in(replace(state, bookmarks=()))))
    setup.workspace = Workspace(Path(first), held) if held else None
    setup.start_from(replace(state, bookmarks=()))
    return {}


def start_from_corpus(setup: Setup, value: object) -> Json:
    if not (text := typed(value, str).strip()):
        raise InputError("It is empty.")
    by_hand = {"preset": "textbook"} if setup.lesson_version > 1 else {}
    return _afresh(setup, {"source": {"text": text}, "recipe": by_hand})


def start_from_state(setup: Setup, value: object) -> Json:
    """Without a source of its own, it keeps the one in use."""

    given = typed(value, Json)
    if "source" in given:
        setup.workspace = None
    elif "source" not in setup.saved:
        raise InputError("It needs a source.")
    state = relocated(state_from_json(given, setup.lesson_version), setup.files.locations)
    if "source" not in given:
        state = replace(state, source=state_from_json(setup.saved, setup.version).source)
    setup.start_from(state)
    return {}


def _afresh(setup: Setup, saved: Json) -> Json:
    setup.workspace, setup.version = None, setup.lesson_version
    setup.saved = {"colouring": {"by": "cluster"}} if setup.lesson_version > 1 else {}
    return saved
