"""What a lesson's steps start from: a source, a typed text, a workspace or a whole saved state.

The files that it names are those it carries under [files], and those beside it.
"""

import hashlib
import os
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath

import msgspec

from wvexplorer.formats.examples.catalogue import EXAMPLES
from wvexplorer.formats.files.folders import cache_folder
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress
from wvexplorer.spaces.gate import Gate, wanted
from wvexplorer.spaces.key import (
    EXAMPLE,
    Key,
    Paths,
    has_scheme,
    is_missing,
    locations_in,
    relocated,
)
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.lessons.fields import NULL, about, only, swapped, typed, words_in
from wvexplorer.workspace.state.state import State
from wvexplorer.workspace.storage import wvx
from wvexplorer.workspace.storage.state_json import Json, state_from_json, state_to_json


class _Binary(msgspec.Struct, forbid_unknown_fields=True):
    base64: bytes


@dataclass(frozen=True)
class Files:
    folder: Path
    gate: Gate
    carried: Path | None = None
    """Where the lesson's own files have been unpacked."""
    named: dict[str, None] = field(default_factory=dict)
    """Every location so far, as the gate left it."""

    def locations(self, names: Paths) -> Paths:
        """Those of one source. Missing ones stay, and loading them will say so."""
        if all(name in self.named for name in names):
            return names
        return self.noted(self.gate(tuple(map(self._place, names))))

    def existing(self, names: Paths) -> Paths:
        found = self.locations(names)
        for name, location in zip(names, found, strict=True):
            if is_missing((location,)) and not wanted((location,)):
                raise InputError(f"There is no file '{name}'; paths start from {self.folder}.")
        return found

    def readable(self, name: str) -> Path | None:
        """None if it is withheld."""
        found = self.existing((name,))
        return None if is_missing(found) else Path(found[0])

    def noted(self, locations: Paths) -> Paths:
        self.named.update(dict.fromkeys(locations))
        return locations

    def _place(self, name: str) -> str:
        if has_scheme(name):
            return name
        if "\0" in name:
            raise InputError(f"{name!r} is not the name of a file.")
        if self.carried and not PureWindowsPath(name).anchor:
            own = os.path.normpath(self.carried / name)
            if Path(own).is_relative_to(self.carried) and not is_missing((own,)):
                self.gate.allowed.add(own)  # though its name be a hidden one
                return own
        return os.path.abspath(self.folder / os.path.expanduser(name))  # noqa: PTH100, PTH111


def unpack(table: object) -> Path | None:
    """Into the cache, in a folder named by their content, so they are read like any others."""
    contents: dict[str, bytes] = {}
    for name, value in typed(table, dict[str, object]).items():
        with about(name):
            # Windows' rules are the stricter, and know both slashes.
            path = PureWindowsPath(name)
            if path.anchor or ":" in name or not path.parts or ".." in path.parts:
                raise InputError("The name must be a path that stays inside the lesson.")
            given = typed(value, str | _Binary, 'text, or { base64 = "..." }')
            contents[path.as_posix()] = given.encode() if isinstance(given, str) else given.base64
    if not contents:
        return None
    digest = hashlib.sha256(msgspec.msgpack.encode(contents)).hexdigest()
    folder = cache_folder().absolute() / "lessons" / digest[:16]
    for name, content in contents.items():
        file = folder / name
        try:
            if not (file.is_file() and file.read_bytes() == content):
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
        except (OSError, ValueError) as error:
            raise InputError(f"'{name}' cannot be unpacked ({error}).") from error
    return folder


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
    given = typed(swapped(value, NULL, None), Json)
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
