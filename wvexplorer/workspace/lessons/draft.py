"""A lesson while it is written, mistakes and all, and saving it with its small files in it."""

import base64
import os
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w

from wvexplorer.formats.files.atomic import atomic_write
from wvexplorer.formats.files.inputs import files_among
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_CARRIED_BYTES, MAX_LESSON_BYTES
from wvexplorer.spaces.gate import released, remember
from wvexplorer.spaces.key import (
    MEMORY,
    Paths,
    Source,
    has_scheme,
    is_missing,
    locations_in,
    relocated,
)
from wvexplorer.workspace.lessons.fields import NULL, about, swapped
from wvexplorer.workspace.lessons.lesson import VERSION, Lesson, LessonStep, parse_lesson
from wvexplorer.workspace.lessons.question import parse_question
from wvexplorer.workspace.lessons.sources import Workspace
from wvexplorer.workspace.lessons.text import escaped, text_field, written
from wvexplorer.workspace.state.state import State
from wvexplorer.workspace.storage import wvx
from wvexplorer.workspace.storage.paths import portable
from wvexplorer.workspace.storage.state_json import Json, state_from_json, state_to_json


@dataclass(frozen=True)
class DraftStep:
    state: State
    workspace: Workspace | None = None
    needs_panel: bool = False
    frames_selection: bool = False
    title: str = ""
    text: str = ""
    kind: str = ""
    """Of the question; empty for none."""
    ask: str = ""
    choices: str = ""
    """One a line."""
    answer: str = ""
    within: str = ""
    hint: str = ""
    why: str = ""
    controls: tuple[str, ...] | None = None

    def said(self) -> Json:
        """The fields that say and ask something, as a lesson's file has them."""
        table: Json = {name: text for name in ("title", "text") if (text := getattr(self, name))}
        if self.kind:
            names = "kind", "ask", "answer", "hint", "why"
            question = table["question"] = {n: text for n in names if (text := getattr(self, n))}
            if self.kind == "choice":
                question["choices"] = [line for line in self.choices.splitlines() if line.strip()]
            if self.kind == "number" and self.within.strip():
                try:
                    question["within"] = float(self.within.replace(",", "."))
                except ValueError:
                    question["within"] = self.within  # reading it says what is wrong
        return table

    def preview(self) -> tuple[LessonStep, str]:
        """As much of the step as can be read, and the first mistake in it."""
        step = LessonStep(self.title, (), self.state, self.needs_panel, self.frames_selection)
        step, table = replace(step, workspace=self.workspace, controls=self.controls), self.said()
        try:
            step = replace(step, text=(escaped(" ".join(self.text.split())),))
            step = replace(step, text=text_field(table, "text"))
            if self.kind:
                with about("question"):
                    step = replace(step, question=parse_question(table["question"]))
        except InputError as error:
            return step, str(error)[0].upper() + str(error)[1:]
        return step, ""


@dataclass
class Draft:
    title: str = "My lesson"
    summary: str = ""
    steps: list[DraftStep] = field(default_factory=list)
    minutes: int = 0
    learnt: str = ""
    """One sentence a line."""

    @property
    def sentences_learnt(self) -> tuple[str, ...]:
        return tuple(line for line in self.learnt.splitlines() if line.strip())

    def copy(self) -> "Draft":
        return replace(self, steps=list(self.steps))

    def preview(self) -> Lesson:
        steps = tuple(step.preview()[0] for step in self.steps)
        return Lesson(self.title, self.summary, steps, self.minutes, self.sentences_learnt)


def draft_to_json(draft: Draft) -> Json:
    """For recovery after a crash. Unlike a lesson's file, it takes steps with mistakes."""

    def of_step(step: DraftStep) -> Json:
        held = step.workspace.held if step.workspace else ()
        return vars(step) | {
            "state": state_to_json(step.state),
            "workspace": step.workspace and str(step.workspace.path),
            "held": [state_to_json(State(*key)) for key in held],
        }

    return vars(draft) | {"version": wvx.VERSION, "steps": list(map(of_step, draft.steps))}


def draft_from_json(data: Any) -> Draft:
    def step_of(state: Json, workspace: str | None, held: list[Json], **said: Any) -> DraftStep:
        keys = tuple(state_from_json(each, data["version"]).key for each in held)
        file = Workspace(Path(workspace), keys) if workspace else None
        if said.get("controls") is not None:
            said["controls"] = tuple(said["controls"])
        return DraftStep(state_from_json(state, data["version"]), file, **said)

    steps, learnt = [step_of(**each) for each in data["steps"]], data.get("learnt", "")
    return Draft(data["title"], data["summary"], steps, data.get("minutes", 0), learnt)


def draft_of(lesson: Lesson) -> Draft:
    steps = [_draft_step(step) for step in lesson.steps]
    return Draft(lesson.title, lesson.summary, steps, lesson.minutes, "\n".join(lesson.learnt))


def _draft_step(step: LessonStep) -> DraftStep:
    view = step.state, step.workspace, step.needs_panel, step.frames_selection
    draft = DraftStep(*view, step.title, written(step.text), controls=step.controls)
    if not (question := step.question):
        return draft
    return replace(
        draft,
        kind=question.kind,
        ask=written(question.ask),
        choices="\n".join(" ".join(written(choice).split()) for choice in question.choices),
        answer=written(question.answer),
        within=f"{question.within:g}",
        hint=written(question.hint),
        why=written(question.why),
    )


def workspace_for(state: State, playing: Workspace | None, file: Path | None) -> Workspace | None:
    """The file that a step with this view must name, if its vectors cannot be had otherwise."""
    if playing and state.key.origin in playing.held:
        return playing
    if state.source.named(MEMORY) is None and not is_missing(state.source.locations):
        return None
    if file is None:
        raise InputError("These vectors are in no file that a lesson could name: save a workspace.")
    return Workspace(file, wvx.read_state(file)[1])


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
    carried = _CarriedFiles(path.absolute().parent)
    befores = [None, *draft.steps]
    steps = [_table(*pair, carried) for pair in zip(draft.steps, befores, strict=False)]
    data: Json = {"version": VERSION, "title": draft.title, "summary": draft.summary}
    if draft.minutes:
        data["minutes"] = draft.minutes
    if draft.sentences_learnt:
        data["learnt"] = draft.sentences_learnt
    dumped = partial(tomli_w.dumps, multiline_strings=True)
    # One at a time, or short steps would be squeezed into single lines.
    parts = ["[[step]]\n" + dumped({"step": step}).removeprefix("[step]\n") for step in steps]
    files = [dumped({"files": carried.files})] if carried.files else []
    content = "\n".join([dumped(data), *parts, *files])
    if len(encoded := content.encode(errors="replace")) > MAX_LESSON_BYTES:
        raise InputError(
            f"A lesson can be at most {MAX_LESSON_BYTES:,} bytes long: keep a long text in a file."
        )
    own = [(step.state, step.workspace.held if step.workspace else ()) for step in draft.steps]
    workspaces = [str(step.workspace.path) for step in draft.steps if step.workspace]
    allowed = [*locations_in(tuple(own)), *workspaces]
    # What would not open is not saved.
    lesson = parse_lesson(encoded.decode(), carried.folder, allowed)
    with atomic_write(path) as file:
        file.write(encoded)
        if replaces is not None and path.exists() and path.read_bytes() != replaces:
            raise wvx.ChangedOnDiskError(path)
    remember(lesson.digest, lesson.locations)
    return Saved(encoded, carried.copied, list(dict.fromkeys(carried.left)))


def _table(step: DraftStep, before: DraftStep | None, carried: "_CarriedFiles") -> Json:
    table, state = step.said(), replace(step.state, bookmarks=())
    workspace = step.workspace
    is_in_workspace = workspace is not None and state.source == workspace.held[0][0]
    if workspace and is_in_workspace:
        (table["source"],) = carried.leave((str(workspace.path),))
    is_same = before and not before.workspace and before.state.source == state.source
    if is_in_workspace or is_same:
        state = replace(state, source=Source())  # which is not written
    if step.needs_panel:
        table["panel"] = state.panel
    if step.controls != (before.controls if before else None):
        table["controls"] = "all" if step.controls is None else step.controls
    if step.frames_selection:
        table["camera"] = "selection"
    saved = state_to_json(relocated(state, carried.pack))
    return table | {"state": swapped(saved, None, NULL)}


class _CarriedFiles:
    """The files that the steps name: small ones are copied into the lesson, the rest only named."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files: Json = {}
        self.copied: list[str] = []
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
            self.copied.append(
                f"the folder {path.name} ({inside:,} in all)" if path.is_dir() else path.name
            )
        taken = {name.partition("/")[0].lower() for name in self.files}
        clashes = any(name.partition("/")[0].lower() in taken for name in contents)
        prefix = f"{len(self._names) + 1}/" if clashes else ""
        self.files |= {prefix + name: _as_value(content) for name, content in contents.items()}
        return tuple(prefix + Path(path).relative_to(top).as_posix() for path in paths)


def _as_value(content: bytes) -> object:
    try:
        if "\0" not in (text := content.decode()):
            return text
    except UnicodeDecodeError:
        pass
    return {"base64": base64.b64encode(content).decode()}
