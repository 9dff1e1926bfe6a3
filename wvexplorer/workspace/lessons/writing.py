"""Saving a draft as a lesson's file, with its small texts in it."""

import base64
import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import tomli_w

from wvexplorer.formats.files.atomic import atomic_write
from wvexplorer.formats.files.inputs import files_among
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_CARRIED_BYTES, MAX_LESSON_BYTES
from wvexplorer.spaces.gate import released, remember
from wvexplorer.spaces.key import Paths, Source, has_scheme, is_missing, locations_in, relocated
from wvexplorer.workspace.lessons.draft import Draft, DraftStep
from wvexplorer.workspace.lessons.lesson import VERSION, parse_lesson
from wvexplorer.workspace.storage.paths import portable
from wvexplorer.workspace.storage.state_json import Json, state_to_json
from wvexplorer.workspace.storage.wvx import ChangedOnDiskError


class Saved(NamedTuple):
    content: bytes
    carried: list[str]
    """The names of the files and folders that were copied into it."""
    left: list[str]
    """The names of those that it only names."""

    @property
    def notes(self) -> list[str]:
        notes = []
        if self.left:
            left = ", ".join(self.left)
            notes.append(f"It does not hold {left}: hand that out with it, in the same place.")
        if self.carried:
            notes.append(f"It holds a copy of {', '.join(self.carried)}.")
        return notes


def save_lesson(draft: Draft, path: Path, replaces: bytes | None = None) -> Saved:
    """With `replaces`, a file that holds anything else by now is left as it is."""
    luggage = _Luggage(path.absolute().parent)
    befores = [None, *draft.steps]
    steps = [_table(*pair, luggage) for pair in zip(draft.steps, befores, strict=False)]
    data: Json = {"version": VERSION, "title": draft.title, "summary": draft.summary}
    dumped = partial(tomli_w.dumps, multiline_strings=True)
    # One at a time, or short steps would be squeezed into single lines.
    parts = ["[[step]]\n" + dumped({"step": step}).removeprefix("[step]\n") for step in steps]
    files = [dumped({"files": luggage.files})] if luggage.files else []
    content = "\n".join([dumped(data), *parts, *files])
    if len(encoded := content.encode(errors="replace")) > MAX_LESSON_BYTES:
        raise InputError(
            f"A lesson can be at most {MAX_LESSON_BYTES:,} bytes long: keep a long text in a file."
        )
    own = [(step.state, step.workspace.held if step.workspace else ()) for step in draft.steps]
    workspaces = [str(step.workspace.path) for step in draft.steps if step.workspace]
    allowed = [*locations_in(tuple(own)), *workspaces]
    lesson = parse_lesson(
        encoded.decode(), luggage.folder, allowed
    )  # what would not open is not saved
    with atomic_write(path) as file:
        file.write(encoded)
        if replaces is not None and path.exists() and path.read_bytes() != replaces:
            raise ChangedOnDiskError(path)
    remember(lesson.digest, lesson.locations)
    return Saved(encoded, luggage.carried, list(dict.fromkeys(luggage.left)))


def _table(step: DraftStep, before: DraftStep | None, luggage: "_Luggage") -> Json:
    table, state = step.said(), replace(step.state, bookmarks=())
    workspace = step.workspace
    is_in_workspace = workspace is not None and state.source == workspace.held[0][0]
    if workspace and is_in_workspace:
        (table["source"],) = luggage.leave((str(workspace.path),))
    is_same = before and not before.workspace and before.state.source == state.source
    if is_in_workspace or is_same:
        state = replace(state, source=Source())  # which is not written
    if step.needs_panel:
        table["panel"] = state.panel
    if step.frames_selection:
        table["camera"] = "selection"
    return table | {"state": state_to_json(relocated(state, luggage.pack))}


class _Luggage:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files: Json = {}
        self.carried: list[str] = []
        self.left: list[str] = []
        self._names: dict[Paths, Paths] = {}
        self._room = MAX_CARRIED_BYTES

    def pack(self, paths: Paths) -> Paths:
        """The names that the lesson will know these by."""
        if all(map(has_scheme, released(paths))):
            return released(paths)
        if paths not in self._names:
            self._names[paths] = self._carry(paths) or self.leave(paths)
        return self._names[paths]

    def leave(self, paths: Paths) -> Paths:
        self.left += [Path(path).name for path in released(paths)]
        return portable(self.folder, paths)

    def _carry(self, paths: Paths) -> Paths | None:
        if is_missing(paths):
            return None
        try:
            files = list(map(Path, files_among(list(map(Path, paths)))[0].values()))
            if not files or (size := sum(file.stat().st_size for file in files)) > self._room:
                return None
            top = Path(os.path.commonpath([Path(path).parent for path in paths]))
            contents = {file.relative_to(top).as_posix(): file.read_bytes() for file in files}
        except (OSError, ValueError):  # unreadable, or on different drives
            return None
        if any(":" in name or "\\" in name for name in contents):  # Windows could not unpack it
            return None
        self._room -= size
        for path in map(Path, paths):
            inside = sum(file.is_relative_to(path) for file in files)
            self.carried.append(
                f"the folder {path.name} ({inside:,} in all)" if path.is_dir() else path.name
            )
        taken = {name.partition("/")[0].lower() for name in self.files}
        clashes = any(name.partition("/")[0].lower() in taken for name in contents)
        prefix = f"{len(self._names) + 1}/" * clashes
        self.files |= {prefix + name: _as_value(content) for name, content in contents.items()}
        return tuple(prefix + Path(path).relative_to(top).as_posix() for path in paths)


def _as_value(content: bytes) -> object:
    try:
        if "\0" not in (text := content.decode()):
            return text
    except UnicodeDecodeError:
        pass
    return {"base64": base64.b64encode(content).decode()}
