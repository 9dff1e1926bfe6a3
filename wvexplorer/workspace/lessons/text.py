"""A step's text: Markdown, and between braces the figures that are computed from the scene."""

import html
import re
import textwrap
from dataclasses import dataclass
from typing import Any, TypeAlias

from markdown_it import MarkdownIt

from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.workspace.lessons.fields import about, only, text_in
from wvexplorer.workspace.lessons.figures import FIGURES
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import State

_PIECE = re.compile(r"\{\{|\}\}|\{[^{}]*\}|[{}]|[^{}]+")
_ARGUMENT = re.compile(r'"([^"]*)"|(\S+)')
# No HTML, links or pictures: a lesson may come from anyone.
_MARKDOWN = MarkdownIt("zero").enable(["emphasis", "list", "escape"])
_MARKUP = re.compile(r"[\\*_]|^[-+](?= |$)|^\d+[.)](?= |$)")
_FIGURE = "\ue000"  # keeps a figure's place while the Markdown is read


@dataclass(frozen=True)
class Placeholder:
    name: str
    arguments: tuple[str, ...]


@dataclass(frozen=True)
class FigureValue:
    shown: str
    problem: str = ""
    """Why there is no value."""


Text: TypeAlias = tuple[str | Placeholder, ...]
Filled: TypeAlias = tuple[str | FigureValue, ...]


def text_field(table: dict[str, Any], name: str, needed: bool = False) -> Text:
    written = textwrap.dedent(text_in(table, name, needed)).strip()
    with about(name):
        return parse_text(written)


def escaped(line: str) -> str:
    """Markdown that shows this line as it is."""
    return _MARKUP.sub(lambda found: found[0][:-1] + "\\" + found[0][-1], line)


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
    wanted = FIGURES[name].arguments
    needed = [each for each in wanted if not each.startswith("[")]
    if not len(needed) <= len(arguments) <= len(wanted):
        raise InputError(f"{written} must be written {{{' '.join([name, *wanted])}}}.")
    return Placeholder(name, tuple(arguments))


def fill(text: Text, scene: Scene | None, progress: Progress = silent) -> Filled:
    """Without a scene, each figure is an ellipsis."""
    filled: list[str | FigureValue] = []
    for place, piece in enumerate(text):
        progress("Working out figures", place / len(text))
        filled.append(piece if isinstance(piece, str) else _figure(piece, scene))
    return tuple(filled)


def _figure(placeholder: Placeholder, scene: Scene | None) -> FigureValue:
    if scene is None:
        return FigureValue("…")
    try:
        return FigureValue(FIGURES[placeholder.name].show(scene, *placeholder.arguments))
    except InputError as error:
        return FigureValue("?", str(error))


def as_html(filled: Filled) -> str:
    """Only p, ul, ol, li, em and strong come from the text; b is a figure."""
    marked = "".join(p.replace(_FIGURE, "") if isinstance(p, str) else _FIGURE for p in filled)
    figures = (f"<b>{html.escape(p.shown)}</b>" for p in filled if isinstance(p, FigureValue))
    return re.sub(_FIGURE, lambda _: next(figures), _MARKDOWN.render(marked).strip())


def as_plain(filled: Filled) -> str:
    """On one line, without markup."""
    return " ".join(html.unescape(re.sub("<[^>]*>", "", as_html(filled))).split())


def written(text: Text) -> str:
    """What `parse_text` reads as this text."""

    def one(piece: str | Placeholder) -> str:
        if isinstance(piece, str):
            return piece.replace("{", "{{").replace("}", "}}")
        quoted = (a if a.split() == [a] else f'"{a}"' for a in piece.arguments)
        return "{" + " ".join((piece.name, *quoted)) + "}"

    return "".join(map(one, text))


def suggested(figure: str, state: State) -> Placeholder:
    """About what is selected. An argument that nothing suggests stands there by its name."""
    names = [name for name in FIGURES[figure].arguments if not name.startswith("[")]
    known = {"NAME": ["window"], "NUMBER": ["1"], "DOCUMENT": list(state.geometry.compared)}
    words = list(state.selection)
    if figure in ("count", "weight") and state.counts.cell:
        words = list(state.counts.cell)
    elif figure.startswith("document-") and "DOCUMENT" not in names:
        words = known["DOCUMENT"]
    pools = [known.get(name, words) for name in names]
    given = (pool.pop(0) if pool else name for name, pool in zip(names, pools, strict=True))
    return Placeholder(figure, tuple(given))
