"""A lesson as a TOML file: a title, and steps that each say something and set up the window."""

import hashlib
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_LESSON_BYTES, MAX_LESSON_STEPS
from wvexplorer.spaces.gate import gate_of, is_trusted
from wvexplorer.workspace.lessons.fields import about, only, text_in, typed, words_in
from wvexplorer.workspace.lessons.question import StepQuestion, parse_question
from wvexplorer.workspace.lessons.settings import set_up, setting_names, starts_afresh
from wvexplorer.workspace.lessons.sources import Files, Setup, Workspace, unpack
from wvexplorer.workspace.lessons.text import Text, escaped, text_field
from wvexplorer.workspace.state.state import State
from wvexplorer.workspace.storage.state_json import Json

VERSION = 3
CONTROLS = ("toolbar", "settings", "tabs", "options")


@dataclass(frozen=True)
class LessonStep:
    title: str
    text: Text
    state: State
    needs_panel: bool
    """The right panel is part of what this step shows."""
    frames_selection: bool
    question: StepQuestion[Text] | None = None
    workspace: Workspace | None = None
    """The file that holds this step's vectors, which are then not built again."""
    controls: tuple[str, ...] | None = None
    """The parts of the window that it shows beside its view. None is all of them."""


@dataclass(frozen=True)
class Lesson:
    title: str
    summary: str
    steps: tuple[LessonStep, ...]
    minutes: int = 0
    learnt: tuple[str, ...] = ()
    """Plain sentences for its ending."""
    digest: str = field(default="", compare=False)
    """By which its gate knows the file."""
    locations: tuple[str, ...] = field(default=(), compare=False)
    """All that it names, in any step. Some may be withheld."""

    @property
    def scored(self) -> list[int]:
        """The numbers of the steps whose question can be got right or wrong."""
        steps = enumerate(self.steps)
        return [n for n, step in steps if step.question and step.question.kind != "hidden"]


def read_lesson(path: Path, allowed: Iterable[str] = ()) -> Lesson:
    """It may also read the locations that are `allowed`."""
    with about(path.name):
        try:
            if path.stat().st_size > MAX_LESSON_BYTES:
                raise InputError(f"A lesson can be at most {MAX_LESSON_BYTES:,} bytes long.")
            content = path.read_text("utf-8-sig")
        except OSError as error:
            raise InputError(f"It cannot be read ({error.strerror}).") from error
        except UnicodeDecodeError as error:
            raise InputError("Save it with the encoding UTF-8, as TOML requires.") from error
        return parse_lesson(content, path.parent, allowed, is_trusted(path))


def parse_lesson(
    content: str, folder: Path, allowed: Iterable[str] = (), trusted: bool = False
) -> Lesson:
    """Paths in the lesson are relative to `folder`."""
    try:
        data = tomllib.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not valid TOML: {error}.") from error
    if "version" not in data:
        raise InputError(f"A lesson starts with the line: version = {VERSION}")
    with about("version"):
        if not 1 <= (version := typed(data["version"], int)) <= VERSION:
            raise InputError(
                f"This wvexplorer reads lessons up to version {VERSION}, not {version}."
            )
    known = "version", "title", "summary", "step"
    only(data, known + {1: (), 2: ("files",)}.get(version, ("files", "minutes", "learnt")))
    with about("minutes"):
        minutes = typed(data.get("minutes", 0), Annotated[int, Meta(ge=0, le=600)], "0 to 600")
    with about("learnt"):
        sentences = typed(data.get("learnt", []), list[str], "a list of sentences")
    learnt = tuple(_line({"learnt": each}, "learnt", needed=True) for each in sentences)
    title = _line(data, "title", needed=True)
    with about("step"):
        tables = typed(data.get("step", []), list[Json], "tables under [[step]]")
    if not 0 < len(tables) <= MAX_LESSON_STEPS:
        raise InputError(f"A lesson has 1 to {MAX_LESSON_STEPS} steps, each under [[step]].")
    with about("files"):
        carried = unpack(data.get("files", {}))
    gate = gate_of(folder, hashlib.sha256(repr(data).encode()).hexdigest(), trusted, carried)
    gate.allowed.update(allowed)
    setup = Setup(Files(folder, gate, carried), version)
    steps: list[LessonStep] = []
    for number, table in enumerate(tables, 1):
        with about(f"step {number}"):
            steps.append(_step(table, steps[-1] if steps else None, setup))
    summary, named = _line(data, "summary"), tuple(setup.files.named)
    return Lesson(title, summary, tuple(steps), minutes, learnt, gate.digest, named)


def _step(table: Json, before: LessonStep | None, setup: Setup) -> LessonStep:
    only(table, _fields_of_a_step(VERSION))
    for name in table.keys() - _fields_of_a_step(setup.lesson_version):
        first = next(v for v in range(2, VERSION + 1) if name in _fields_of_a_step(v))
        raise InputError(f"The field '{name}' needs version = {first} in the first line.")
    if setup.lesson_version == 1:
        line = _line(table, "text", needed=True)
        text = tuple(
            escaped(piece) if isinstance(piece, str) else piece
            for piece in text_field({"text": line}, "text")
        )
    else:
        text = text_field(table, "text", needed="question" not in table)
    with about("question"):
        question = parse_question(typed(table["question"], Json)) if "question" in table else None
    if before is None and not starts_afresh(table):
        raise InputError('The first step needs a corpus or a source, such as "example:pets".')
    state = set_up(setup, table)
    had_panel = before is not None and before.needs_panel and not starts_afresh(table)
    needs_panel = table["panel"] != "none" if "panel" in table else had_panel
    frames = table.get("camera") == "selection"
    controls = before.controls if before else None
    if "controls" in table:
        with about("controls"):
            controls = None if table["controls"] == "all" else tuple(words_in(table["controls"]))
            only(controls or (), CONTROLS, "part of the window")
    title = _line(table, "title")
    return LessonStep(title, text, state, needs_panel, frames, question, setup.workspace, controls)


def _fields_of_a_step(version: int) -> list[str]:
    said = ["title", "text"] if version == 1 else ["title", "text", "question"]
    if version >= 3:
        said.append("controls")
    return said + setting_names(version)


def _line(table: Json, name: str, needed: bool = False) -> str:
    """Text as one paragraph, however it is wrapped in the file."""
    return " ".join(text_in(table, name, needed).split())
