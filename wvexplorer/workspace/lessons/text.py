"""A step's text: words, and between braces the figures that are computed from the scene."""

import inspect
import re
from dataclasses import dataclass
from typing import TypeAlias

from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.workspace.lessons.fields import only
from wvexplorer.workspace.lessons.figures import FIGURES
from wvexplorer.workspace.scene.scene import Scene

_PIECE = re.compile(r"\{\{|\}\}|\{[^{}]*\}|[{}]|[^{}]+")
_ARGUMENT = re.compile(r'"([^"]*)"|(\S+)')


@dataclass(frozen=True)
class Placeholder:
    name: str
    arguments: tuple[str, ...]


@dataclass(frozen=True)
class Figure:
    shown: str
    problem: str = ""
    """Why there is no value."""


Text: TypeAlias = tuple[str | Placeholder, ...]
Filled: TypeAlias = tuple[str | Figure, ...]


def parse_text(written: str) -> Text:
    pieces: list[str | Placeholder] = []
    for piece in _PIECE.findall(written):
        if piece in ("{", "}"):
            raise InputError(f"A {piece} has no partner; write {piece * 2} for the brace itself.")
        if piece in ("{{", "}}"):
            pieces.append(piece[0])
        else:
            pieces.append(_placeholder(piece) if piece.startswith("{") else piece)
    return tuple(pieces)


def _placeholder(written: str) -> Placeholder:
    name, *arguments = [a or b for a, b in _ARGUMENT.findall(written[1:-1])] or [""]
    only([name], FIGURES, "figure")
    signature = inspect.signature(FIGURES[name])
    try:
        signature.bind(None, *arguments)
    except TypeError as error:
        wanted = list(signature.parameters.values())[1:]
        names = (p.name.upper() if p.default is p.empty else f"[{p.name.upper()}]" for p in wanted)
        raise InputError(f"{written} must be written {{{' '.join([name, *names])}}}.") from error
    return Placeholder(name, tuple(arguments))


def fill(text: Text, scene: Scene | None, progress: Progress = silent) -> Filled:
    """Without a scene, each figure is an ellipsis."""
    filled: list[str | Figure] = []
    for place, piece in enumerate(text):
        progress("Working out figures", place / len(text))
        filled.append(piece if isinstance(piece, str) else _figure(piece, scene))
    return tuple(filled)


def _figure(placeholder: Placeholder, scene: Scene | None) -> Figure:
    if scene is None:
        return Figure("…")
    try:
        return Figure(FIGURES[placeholder.name](scene, *placeholder.arguments))
    except InputError as error:
        return Figure("?", str(error))
