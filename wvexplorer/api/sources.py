"""From a caller's arguments to material, and from material to a file. The commands use it too."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from wvexplorer.formats.wordlists import parse_words
from wvexplorer.formats.wordrows import read_text
from wvexplorer.model.counts import count_tokens
from wvexplorer.model.errors import InputError
from wvexplorer.model.plan import make_plan
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.recipe import Recipe, chosen_settings
from wvexplorer.model.weighting import Weigher
from wvexplorer.workspace import loading
from wvexplorer.workspace.material import Material
from wvexplorer.workspace.source import Source, source_at
from wvexplorer.workspace.state import State

Location: TypeAlias = str | os.PathLike[str]
Given: TypeAlias = Location | Iterable[Location] | Iterable[Iterable[str]]

READING_OPTIONS = (
    "kind",
    "limit",
    "member",
    "all_tokens",
    "text_column",
    "label_column",
    "encoding",
)


@dataclass(frozen=True, eq=False)
class CountMatrix:
    rows: list[str]
    columns: list[str]
    matrix: Any
    """A scipy sparse matrix."""


def interpret(given: Given, keywords: Mapping[str, Any]) -> tuple[Source, Recipe]:
    settings = {name: value for name, value in keywords.items() if value is not None}
    options = {name: settings.pop(name) for name in READING_OPTIONS if name in settings}
    if options.get("kind", "auto") not in ("auto", "corpus", "vectors"):
        raise InputError("kind must be one of auto, corpus, vectors.")
    if "limit" in options:
        options["limit"] = positive("limit", options["limit"])
    if "stopwords" in settings:
        settings["stopwords"] = _stopwords(settings["stopwords"])
    items: list[Any] = (
        list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    )
    if items and all(isinstance(item, str | os.PathLike) for item in items):
        source = source_at(items, **options)
    else:
        source = Source(text="\n\n".join(map(_line, items)))
        settings = {"tokenizer": "spaces", "boundary": "line", "document": "line", **settings}
    return source, source.usual_recipe(**settings)


def positive(name: str, value: Any) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__") or value < 1:
        raise InputError(f"{name} must be a whole number of at least 1, not {value!r}.")
    return int(value)


def is_workspace_name(path: Path) -> bool:
    return path.suffix.lower() == ".wvx"


def open_source(
    source: Source, recipe: Recipe, progress: Progress = silent
) -> tuple[State, Material]:
    if any(map(is_workspace_name, source.paths)):
        from wvexplorer.workspace.archive import open_workspace

        if (
            len(source.locations) > 1
            or chosen_settings(recipe)
            or source != Source(source.locations)
        ):
            raise InputError("A .wvx file opens as it was saved: give it alone, without settings.")
        return open_workspace(source.paths[0])
    return State(source, recipe), loading.load(loading.Request(source, recipe), progress)


def require_corpus(source: Source) -> None:
    if any(map(is_workspace_name, source.paths)) or not loading.is_corpus(source):
        raise InputError(
            f"{source.title} holds vectors, not text; if it is text, set kind to corpus."
        )


def count_source(
    given: Given, keywords: Mapping[str, Any], progress: Progress = silent
) -> tuple[CountMatrix, tuple[str, ...]]:
    """The matrix, and the notes made while reading."""
    source, recipe = interpret(given, {**keywords, "preset": keywords.get("preset") or "textbook"})
    require_corpus(source)
    stages, reading = loading.read_tokens(source, recipe, progress)
    counts = count_tokens(stages.tokens, make_plan(recipe, stages.tokens).counting, progress)
    matrix = (
        Weigher(counts, recipe.weighting).matrix(progress) if recipe.weighting else counts.matrix
    )
    return CountMatrix(list(counts.rows), list(counts.columns), matrix), reading.notes


def write(
    path: Path, state: State, material: Material, progress: Progress = silent
) -> tuple[str, ...]:
    """Save in the format that the suffix names. Returns notes."""
    if is_workspace_name(path):
        from wvexplorer.workspace.archive import save_workspace

        save_workspace(path, state, material)
        return ()
    from wvexplorer.formats.vectors import write_vectors

    return write_vectors(material.embedding, path, progress=progress)


def _stopwords(given: Any) -> str | tuple[str, ...]:
    if isinstance(given, str) and given.lower() == "english":
        return "english"
    if isinstance(given, str | os.PathLike):
        return parse_words(read_text(Path(given).expanduser()))
    return tuple(sorted(map(str, given)))


def _line(tokens: object) -> str:
    if isinstance(tokens, Iterable) and not isinstance(tokens, str):
        words = list(tokens)
        if all(isinstance(word, str) for word in words):
            return " ".join("_".join(word.split()) for word in words)
    raise InputError("A corpus is a path, a list of paths, or a list of lists of strings.")
