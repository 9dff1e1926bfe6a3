"""A step's question, and whether a reply agrees with the figures of the moment."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Generic, Literal, TypeVar, get_args

from msgspec import Meta

from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.workspace.lessons.fields import about, only, typed
from wvexplorer.workspace.lessons.text import FigureValue, Filled, Text, as_plain, fill, text_field
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.storage.state_json import Json

Kind = Literal["choice", "number", "word", "hidden"]
MOST_CHOICES = 6
Words = TypeVar("Words", Text, Filled)


@dataclass(frozen=True)
class StepQuestion(Generic[Words]):
    """Of `Text` as it was read, and of `Filled` once it has been posed."""

    kind: Kind
    ask: Words
    answer: Words
    choices: tuple[Words, ...]
    within: float
    hint: Words
    why: Words
    """Shown with the answer."""


def parse_question(table: Json) -> StepQuestion[Text]:
    only(table, ("kind", "ask", "answer", "choices", "within", "hint", "why"))
    with about("kind"):
        only([kind := typed(table.get("kind", ""), str)], get_args(Kind), "kind of question")
    for name, owner in (("choices", "choice"), ("within", "number")):
        if name in table and kind != owner:
            raise InputError(f"Only a question of the kind '{owner}' has {name}.")
    with about("within"):
        within = typed(table.get("within", 0), Annotated[float, Meta(ge=0, le=1e30)], "0 or more")
    with about("choices"):
        listed = typed(table.get("choices", []), list[str | int | float], "a list of texts")
        if kind == "choice" and not 2 <= len(listed) <= MOST_CHOICES:
            raise InputError(f"There must be 2 to {MOST_CHOICES}.")
    choices = tuple(text_field({"choices": str(each)}, "choices", needed=True) for each in listed)
    if type(table.get("answer")) in (int, float):
        table = table | {"answer": str(table["answer"])}
    ask, answer = (text_field(table, name, needed=True) for name in ("ask", "answer"))
    hint, why = (text_field(table, name) for name in ("hint", "why"))
    question = StepQuestion(kind, ask, answer, choices, within, hint, why)
    if all(isinstance(piece, str) for text in (answer, *choices) for piece in text):
        with about("answer"):
            _require_answerable(pose(question, None))
    return question


def _require_answerable(posed: StepQuestion[Filled]) -> None:
    if posed.kind == "number" and right_number(posed) is None:
        raise InputError("It must be a number, or a figure such as {cosine cat dog}.")
    if posed.kind == "choice" and not any(is_right(posed, as_plain(c)) for c in posed.choices):
        raise InputError("It must be one of the choices.")


def pose(
    question: StepQuestion[Text], scene: Scene | None, progress: Progress = silent
) -> StepQuestion[Filled]:
    filled: Callable[[Text], Filled] = partial(fill, scene=scene, progress=progress)
    ask, answer, hint, why = map(
        filled, (question.ask, question.answer, question.hint, question.why)
    )
    choices = tuple(map(filled, question.choices))
    return StepQuestion(question.kind, ask, answer, choices, question.within, hint, why)


def why_unanswerable(posed: StepQuestion[Filled]) -> str:
    """The reason that the answer has no value here, if it has none."""
    return next((p.problem for p in posed.answer if isinstance(p, FigureValue) and p.problem), "")


def right_words(posed: StepQuestion[Filled]) -> set[str]:
    """Folded. For a word, any between the answer's commas will do."""
    answer = as_plain(posed.answer)
    return set(map(_folded, [answer, *(answer.split(",") if posed.kind == "word" else ())])) - {""}


def right_number(posed: StepQuestion[Filled]) -> float | None:
    return next(iter(_numbers(as_plain(posed.answer))), None)


def is_right(posed: StepQuestion[Filled], reply: str) -> bool:
    """A choice is replied to with its plain text. Raises InputError if a number is none."""
    if posed.kind != "number":
        return _folded(reply) in right_words(posed)
    if not (readings := _numbers(reply)):
        raise InputError("Type a number, such as 0.5.")
    right = right_number(posed)
    # 0.91 - 0.81 comes to a little over 0.1.
    return right is not None and any(abs(each - right) <= posed.within + 1e-9 for each in readings)


def _folded(text: str) -> str:
    folded = unicodedata.normalize("NFC", text).replace("’", "'").casefold()
    return folded.strip(' "“”.,!?;:') or folded.strip()


def _numbers(text: str) -> list[float]:
    """What it may mean: a comma may part thousands, or be the decimal point."""
    text = "".join(text.replace("−", "-").split()).rstrip("%°")
    readings = [text.replace(",", ".")]
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text):
        readings.insert(0, text.replace(",", ""))
    return [float(each) for each in readings if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)", each)]
