"""A lesson as a TOML file: a title, and steps that each say something and set up the window."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_LESSON_BYTES, MAX_LESSON_STEPS, MAX_STEP_CHARACTERS
from wvexplorer.workspace.lessons.fields import about, only, typed
from wvexplorer.workspace.lessons.settings import SETTINGS, set_up
from wvexplorer.workspace.lessons.text import Text, parse_text
from wvexplorer.workspace.state.state import State
from wvexplorer.workspace.storage.state_json import Json, state_from_json

VERSION = 1


@dataclass(frozen=True)
class Step:
    title: str
    text: Text
    state: State
    needs_panel: bool
    """The right panel is part of what this step shows."""
    frames_selection: bool


@dataclass(frozen=True)
class Lesson:
    title: str
    summary: str
    steps: tuple[Step, ...]


def read_lesson(path: Path) -> Lesson:
    with about(path.name):
        try:
            if path.stat().st_size > MAX_LESSON_BYTES:
                raise InputError(f"A lesson can be at most {MAX_LESSON_BYTES:,} bytes long.")
            content = path.read_text("utf-8-sig")
        except OSError as error:
            raise InputError(f"It cannot be read ({error.strerror}).") from error
        except UnicodeDecodeError as error:
            raise InputError("Save it with the encoding UTF-8, as TOML requires.") from error
        return parse_lesson(content, path.parent)


def parse_lesson(content: str, folder: Path) -> Lesson:
    """Paths in the lesson are relative to `folder`."""
    try:
        data = tomllib.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not valid TOML: {error}.") from error
    if "version" not in data:
        raise InputError(f"A lesson starts with the line: version = {VERSION}")
    with about("version"):
        if (version := typed(data["version"], int)) != VERSION:
            raise InputError(f"This wvexplorer reads lessons of version {VERSION}, not {version}.")
    only(data, ("version", "title", "summary", "step"))
    title = _line(data, "title", needed=True)
    with about("step"):
        tables = typed(data.get("step", []), list[Json], "tables under [[step]]")
    if not 0 < len(tables) <= MAX_LESSON_STEPS:
        raise InputError(f"A lesson has 1 to {MAX_LESSON_STEPS} steps, each under [[step]].")
    steps: list[Step] = []
    state: Json = {}
    for number, table in enumerate(tables, 1):
        with about(f"step {number}"):
            step, state = _step(table, steps[-1] if steps else None, state, folder)
        steps.append(step)
    return Lesson(title, _line(data, "summary"), tuple(steps))


def _step(table: Json, before: Step | None, saved: Json, folder: Path) -> tuple[Step, Json]:
    only(table, ("title", "text", *SETTINGS))
    has_source = "source" in table or "corpus" in table
    if before is None and not has_source:
        raise InputError('The first step needs a corpus or a source, such as "example:pets".')
    written = _line(table, "text", needed=True)
    with about("text"):
        text = parse_text(written)
    state = state_from_json(saved := set_up(saved, table, folder), VERSION)
    had_panel = before is not None and before.needs_panel and not has_source
    needs_panel = table["panel"] != "none" if "panel" in table else had_panel
    frames = table.get("camera") == "selection"
    return Step(_line(table, "title"), text, state, needs_panel, frames), saved


def _line(table: Json, name: str, needed: bool = False) -> str:
    """Text as one paragraph, however it is wrapped in the file."""
    with about(name):
        line = " ".join(typed(table.get(name, ""), str).split())
        if needed and not line:
            raise InputError("It is missing.")
        if len(line) > MAX_STEP_CHARACTERS:
            raise InputError(f"It can be at most {MAX_STEP_CHARACTERS:,} characters long.")
    return line
