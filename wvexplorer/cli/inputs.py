"""What the commands read, and the checks made before any long work."""

import tempfile
from argparse import Namespace
from pathlib import Path
from typing import Any

from wvexplorer.api import sources
from wvexplorer.cli.output import note, progress_bar
from wvexplorer.formats.pairs import read_pairs, shipped_relations
from wvexplorer.model.errors import InputError, UnknownWordError
from wvexplorer.model.recipe import SETTINGS, chosen_settings
from wvexplorer.model.relation import Pair
from wvexplorer.workspace.material import Material
from wvexplorer.workspace.state import State

_MISSING_SHOWN = 20


def settings(args: Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in (*SETTINGS, *sources.READING_OPTIONS)}


def opened(args: Namespace, *words: str, only: int | None = None) -> tuple[State, Material]:
    """Open the source, or the one numbered `only`, and require vectors for `words`."""
    locations = args.source if only is None else args.source[only]
    source, recipe = sources.interpret(locations, settings(args))
    with progress_bar() as progress:
        state, material = sources.open_source(source, recipe, progress)
    for word in words:
        try:
            material.embedding.index(word)
        except UnknownWordError:
            raise material.unknown(word) from None
    note(*material.notes)
    if not material.reading.is_corpus and chosen_settings(recipe):
        note(f"{source.title} holds finished vectors, so the recipe flags do not apply to it.")
    return state, material


def pairs_named(name: str) -> tuple[str, tuple[Pair, ...]]:
    path = Path(name).expanduser()
    if path.exists():
        file = read_pairs(path)
        note(*file.notes, file.assumption if file.header else "")
        return path.stem, file.pairs
    shipped = shipped_relations()
    for title, pairs in shipped.items():
        if _letters(title) == _letters(name):
            return title, pairs
    raise InputError(f"'{name}' is neither a file nor a shipped relation ({', '.join(shipped)}).")


def note_missing(words: list[str]) -> None:
    if words:
        more = len(words) - _MISSING_SHOWN
        rest = f" and {more:,} more" if more > 0 else ""
        note(f"No vector for {', '.join(words[:_MISSING_SHOWN])}{rest}.")


def writable_output(args: Namespace) -> Path:
    path = Path(args.output).expanduser()
    if path.is_dir():
        raise InputError(f"{path} is a folder; name the file to write.")
    for name in filter(None, (*args.source, args.stopwords, getattr(args, "pairs", None))):
        read = Path(name).expanduser()
        if (
            path.exists()
            and read.exists()
            and (path.samefile(read) or read.resolve() in path.resolve().parents)
        ):
            raise InputError(f"{path} is one of the inputs; write to another file.")
    try:
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    return path


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
