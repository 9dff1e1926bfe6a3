"""A lesson while it is written: its texts as they were typed, mistakes and all."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from wvexplorer.model.errors import InputError
from wvexplorer.spaces.key import MEMORY, is_missing
from wvexplorer.workspace.lessons.fields import about
from wvexplorer.workspace.lessons.lesson import Lesson, Step
from wvexplorer.workspace.lessons.question import parse_question
from wvexplorer.workspace.lessons.sources import Workspace
from wvexplorer.workspace.lessons.text import escaped, text_field, written
from wvexplorer.workspace.state.state import State
from wvexplorer.workspace.storage.state_json import Json, state_from_json, state_to_json
from wvexplorer.workspace.storage.wvx import VERSION, read_state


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

    def preview(self) -> tuple[Step, str]:
        """As much of the step as can be read, and the first mistake in it."""
        step = Step(self.title, (), self.state, self.needs_panel, self.frames_selection)
        step, table = replace(step, workspace=self.workspace), self.said()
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

    def copy(self) -> "Draft":
        return replace(self, steps=list(self.steps))

    def preview(self) -> Lesson:
        return Lesson(self.title, self.summary, tuple(step.preview()[0] for step in self.steps))


def draft_to_json(draft: Draft) -> Json:
    """For recovery after a crash. Unlike a lesson's file, it takes steps with mistakes."""

    def of_step(step: DraftStep) -> Json:
        held = step.workspace.held if step.workspace else ()
        return vars(step) | {
            "state": state_to_json(step.state),
            "workspace": step.workspace and str(step.workspace.path),
            "held": [state_to_json(State(*key)) for key in held],
        }

    return vars(draft) | {"version": VERSION, "steps": list(map(of_step, draft.steps))}


def draft_from_json(data: Any) -> Draft:
    def step_of(state: Json, workspace: str | None, held: list[Json], **said: Any) -> DraftStep:
        keys = tuple(state_from_json(each, data["version"]).key for each in held)
        file = Workspace(Path(workspace), keys) if workspace else None
        return DraftStep(state_from_json(state, data["version"]), file, **said)

    return Draft(data["title"], data["summary"], [step_of(**each) for each in data["steps"]])


def draft_of(lesson: Lesson) -> Draft:
    return Draft(lesson.title, lesson.summary, [_draft_step(step) for step in lesson.steps])


def _draft_step(step: Step) -> DraftStep:
    view = step.state, step.workspace, step.needs_panel, step.frames_selection
    draft = DraftStep(*view, step.title, written(step.text))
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
    return Workspace(file, read_state(file)[1])
