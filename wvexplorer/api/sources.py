"""From a caller's arguments to space, and from space to a file. The commands use it too."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from wvexplorer.formats.files.columns import ROLES
from wvexplorer.formats.files.inputs import is_workspace_name
from wvexplorer.formats.lists.rows import read_text
from wvexplorer.formats.lists.stop_words import parse_stop_words
from wvexplorer.model.arguments import positive
from wvexplorer.model.build.counts import count_tokens
from wvexplorer.model.build.plan import make_plan
from wvexplorer.model.build.weighting import Weigher
from wvexplorer.model.errors import InputError
from wvexplorer.model.languages import CODES, language_named
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.recipe import Recipe, chosen_settings
from wvexplorer.model.text.stopwords import stop_words
from wvexplorer.model.text.tokenize import token_notes
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces import gate
from wvexplorer.spaces import load as loading
from wvexplorer.spaces.key import EXAMPLE, HUB, Source, source_at
from wvexplorer.spaces.space import Reading, Space
from wvexplorer.workspace.state.state import State

Location: TypeAlias = str | os.PathLike[str]
Given: TypeAlias = Location | Iterable[Location] | Iterable[Iterable[str]]

_VECTOR_OPTIONS = ("limit", "member", "all_tokens", "columns")
_NAMES = ("text_column", "label_column", "encoding")
_TEXT_OPTIONS = (*_NAMES, "keep_markup", "old_readers")
READING_OPTIONS = ("kind", *_VECTOR_OPTIONS, *_TEXT_OPTIONS)
_SHOWN = 20
_LONGEST_NAME = 255


@dataclass(frozen=True, eq=False)
class CountMatrix:
    rows: list[str]
    columns: list[str]
    matrix: Any
    """A scipy sparse matrix."""


def interpret(given: Given, keywords: Mapping[str, Any]) -> tuple[Source, Recipe]:
    settings = {name: value for name, value in keywords.items() if value is not None}
    is_trusted = settings.pop("trust", False)
    options = {name: settings.pop(name) for name in READING_OPTIONS if name in settings}
    if options.get("kind", "auto") not in ("auto", "corpus", "vectors"):
        raise InputError("kind must be one of auto, corpus, vectors.")
    if "limit" in options:
        options["limit"] = positive("limit", options["limit"])
    options |= {name: str(options[name]) for name in ("member", *_NAMES) if name in options}
    if "columns" in options:
        options["columns"] = _roles(options["columns"])
    if "stopwords" in settings:
        settings["stopwords"] = _stopwords(settings["stopwords"])
    if isinstance(given, Mapping) or hasattr(given, "columns"):  # would give only their keys
        raise InputError(
            f"A {type(given).__name__} is not a corpus: give lists of tokens, as in "
            "[text.split() for text in texts], or save it as JSON or CSV and give the path."
        )
    if isinstance(given, Embedding):
        raise InputError("This needs the text, which vectors do not hold: give the corpus.")
    items: list[Any] = (
        list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    )
    if items and all(isinstance(item, str | os.PathLike) for item in items):
        source = source_at(_locations(items), **options)
        if is_trusted and source.paths:
            gate.trust(source.paths[0])
    else:
        source = Source(text="\n\n".join(map(_line, items)))
        settings = {"tokenizer": "spaces", "boundary": "line", "document": "line", **settings}
    return source, source.usual_recipe(**settings)


def local_path(location: Location) -> Path:
    name = os.fspath(location) if isinstance(location, os.PathLike) else location
    if not isinstance(name, str) or not name or "\0" in name:
        raise InputError(f"{location!r} is not the name of a file.")
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path's raises on "~draft.txt")


def abridged(items: Sequence[str], separator: str = ", ") -> str:
    more = len(items) - _SHOWN
    return separator.join(items[:_SHOWN]) + (f" and {more:,} more" if more > 0 else "")


def open_source(
    source: Source, recipe: Recipe, progress: Progress = silent
) -> tuple[State, Space, tuple[str, ...]]:
    """The state, its space, and all that the user should be told."""
    if _holds_workspace(source):
        from wvexplorer.workspace.storage.wvx import open_workspace

        if len(source.locations) > 1:
            raise InputError("A .wvx file opens as it was saved: give it alone.")
        state, space = open_workspace(source.paths[0], progress)
        unused = _unused(source, recipe, "opens as it was saved", READING_OPTIONS)
        return state, space, space.notes + unused
    space = loading.load(loading.Request(source, recipe), progress)
    if space.reading.is_corpus:
        notes = text_notes(source, space.reading)
    else:
        others = ["all_tokens", "text_column", "keep_markup", "old_readers"]
        if space.reading.is_token_table:
            others = ["member", "columns", *_TEXT_OPTIONS]
        notes = _unused(source, recipe, "holds finished vectors", others)
    return State(source, recipe), space, space.notes + notes


def ready_to_draw(state: State, space: Space) -> tuple[State, Space, tuple[str, ...]]:
    """A workspace's text is read again only if its map shows documents or uses of a word."""
    of_text = any(asked.kind in ("documents", "uses") for asked in state.trail)
    if space.build or not (of_text or any(point.kind == "document" for point in state.points)):
        return state, space, ()
    from wvexplorer.spaces.changed_text import with_text
    from wvexplorer.workspace.storage.contents import as_reread

    if withheld := gate.wanted(state.source.locations):
        raise gate.WithheldError(withheld)
    with suppress(InputError):
        if space.reading.is_corpus and (whole := with_text(space, silent)):
            return as_reread(space, whole, state), whole, ()
    return (
        state,
        space,
        (f"{state.source.title} is missing or has changed, so its texts are not drawn.",),
    )


def holds_text(source: Source) -> bool:
    return not _holds_workspace(source) and loading.is_corpus(source)


def require_corpus(source: Source) -> None:
    if _holds_workspace(source):
        raise InputError(f"{source.title} is a saved workspace, not text.")
    if not loading.is_corpus(source):
        raise InputError(
            f"{source.title} is taken for vectors, not text; if it is text, set kind to corpus."
        )


def count_source(
    given: Given, keywords: Mapping[str, Any], progress: Progress = silent
) -> tuple[CountMatrix, tuple[str, ...]]:
    """The matrix, and the notes made while reading."""
    source, recipe = interpret(given, {**keywords, "preset": keywords.get("preset") or "textbook"})
    require_corpus(source)
    with loading.work_for(recipe) as work:
        stages, reading = loading.read_tokens(source, recipe, progress, work=work)
        counting = make_plan(recipe, stages.tokens).counting
        counts = count_tokens(stages.tokens, counting, progress, work)
    matrix = (
        Weigher(counts, recipe.weighting).matrix(progress) if recipe.weighting else counts.matrix
    )
    notes = reading.notes + token_notes(recipe, stages.tokens) + text_notes(source, reading)
    return CountMatrix(list(counts.rows), list(counts.columns), matrix), notes


def other_spaces(given: Given, progress: Progress = silent) -> list[Space]:
    """Those of a workspace's comparisons and bookmarks; none for any other source."""
    from wvexplorer.workspace.storage.wvx import read_workspace

    if not _holds_workspace(source := interpret(given, {})[0]):
        return []
    contents = read_workspace(source.paths[0], progress)
    return [each for each in contents.spaces if each is not contents.active]


def write(
    path: Path,
    state: State,
    space: Space,
    progress: Progress = silent,
    others: Sequence[Space] = (),
) -> tuple[str, ...]:
    """Save in the format that the suffix names. Returns notes."""
    if is_workspace_name(path):
        from wvexplorer.workspace.storage.wvx import save_workspace

        save_workspace(path, state, space, progress=progress, others=others)
        return ()
    from wvexplorer.formats.vectors.writer import write_vectors

    return write_vectors(space.embedding, path, None, progress, space.metadata)


def _locations(given: list[Location]) -> list[Location]:
    named = [item for item in given if isinstance(item, str) and item.startswith((EXAMPLE, HUB))]
    if named and len(given) > 1:
        raise InputError(f"{named[0]} cannot be combined with other sources: give it alone.")
    for text in (item for item in given if isinstance(item, str) and _is_prose(item)):
        raise InputError(
            f"{text[:40]!r}… is not the name of a file. To use the text itself, give lists of "
            "words: [line.split() for line in text.splitlines()]."
        )
    return [*named] or [local_path(item).absolute() for item in given]


def _is_prose(name: str) -> bool:
    is_odd = (
        "\n" in name
        or any(len(os.fsencode(part)) > _LONGEST_NAME for part in Path(name).parts)
        or len(name) > 4_000
    )
    return is_odd and not os.path.lexists(name)


def _holds_workspace(source: Source) -> bool:
    from wvexplorer.workspace.storage.wvx import is_workspace

    return any(map(is_workspace, source.paths))


def text_notes(source: Source, reading: Reading) -> tuple[str, ...]:
    skipped = (f"Skipped {abridged(reading.skipped, '; ')}.",) if reading.skipped else ()
    if source.paths:
        return skipped + _unused(source, Recipe(), "was read as text", _VECTOR_OPTIONS)
    return _unused(source, Recipe(), "is not a file", (*_VECTOR_OPTIONS, *_TEXT_OPTIONS))


def _unused(source: Source, recipe: Recipe, reason: str, options: Iterable[str]) -> tuple[str, ...]:
    """A note if any of `options`, or any setting of `recipe`, was given."""
    names = [name for name in options if getattr(source, name) != getattr(Source, name)]
    names += chosen_settings(recipe)
    return (f"{source.title} {reason}, so {', '.join(names)} had no effect.",) if names else ()


def _roles(given: Any) -> tuple[tuple[str, str], ...]:
    try:
        roles = tuple((str(name), str(role).lower()) for name, role in dict(given).items())
    except (TypeError, ValueError):
        raise InputError(
            f"columns must map a column's name to its role, unlike {given!r}."
        ) from None
    for name, role in roles:
        if role not in ROLES:
            raise InputError(
                f"The role of '{name}' must be one of {', '.join(ROLES)}, not '{role}'."
            )
    return roles


def _stopwords(given: Any) -> str | tuple[str, ...]:
    if isinstance(given, str) and given.lower() == "english":
        return "english"
    if isinstance(given, str) and not os.path.isfile(given):  # noqa: PTH113 (never raises)
        if given.lower() == "auto":
            return "auto"
        if given.lower() in (*CODES, *CODES.values()):
            return tuple(sorted(stop_words(language_named(given))))
    if isinstance(given, str | os.PathLike):
        if words := parse_stop_words(read_text(local_path(given)), os.fspath(given)):
            return words
        raise InputError(f"There are no stop words in {given}.")
    if not isinstance(given, Iterable):
        raise InputError(f"stopwords must be auto, a language, a file or a list, not {given!r}.")
    return tuple(sorted(map(str, given)))


def _line(tokens: object) -> str:
    if isinstance(tokens, Mapping):
        raise InputError(
            "A dict is not a list of tokens: give each record's words, as in "
            "[record['text'].split() for record in records], or save the records as JSON."
        )
    if isinstance(tokens, Iterable) and not isinstance(tokens, str):
        words = list(tokens)
        if all(isinstance(word, str) for word in words):
            return " ".join("_".join(word.split()) for word in words)
    raise InputError("A corpus is a path, a list of paths, or a list of lists of strings.")
