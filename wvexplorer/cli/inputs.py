"""What the commands read, and the checks made before any long work."""

import os
import tempfile
from argparse import Namespace
from pathlib import Path
from typing import Any

from wvexplorer.api import lists, sources
from wvexplorer.cli.output import note, progress_bar
from wvexplorer.formats.files.atomic import require_replaceable
from wvexplorer.formats.files.inputs import in_use
from wvexplorer.formats.lists.bias import WordList, parse_list, parse_lists, shipped_tests
from wvexplorer.formats.lists.rows import read_text
from wvexplorer.formats.vectors.writer import metadata_path
from wvexplorer.model.errors import InputError
from wvexplorer.model.recipe import SETTINGS
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.vectors.relation import Pair
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.state.state import State


def settings(args: Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in (*SETTINGS, *sources.READING_OPTIONS, "trust")}


def opened(args: Namespace, *words: str, only: int | None = None) -> tuple[State, Space]:
    """Open the source, or the one numbered `only`, and require vectors for `words`."""
    locations = args.source if only is None else args.source[only]
    source, recipe = sources.interpret(locations, settings(args))
    with progress_bar() as progress:
        state, space, notes = sources.open_source(source, recipe, progress)
    for word in words:
        space.row(word)
    note(*notes)
    return state, space


def pairs_named(name: str) -> tuple[str, tuple[Pair, ...]]:
    title, pairs, notes = lists.pairs_named(name)
    note(*notes)
    return title, pairs


def words_named(given: str, embedding: Embedding) -> tuple[str, ...]:
    """A word, several with commas between, or those in a file."""
    if embedding.lexicon.exact(given) is not None:
        return (given,)
    # Unlike Path's, this answers for a list that is too long to be a file's name.
    is_file = os.path.isfile(given)  # noqa: PTH113
    return parse_list(read_text(given) if is_file else given).words


def lists_named(name: str) -> list[WordList]:
    path, shipped = sources.local_path(name), shipped_tests()
    if os.path.isfile(path):  # noqa: PTH113
        return parse_lists(read_text(path), path.name)
    for title, four in shipped.items():
        if lists.letters(title) == lists.letters(name):
            note(f"The lists of {title} are model-written, and not those of a published study.")
            return four
    raise InputError(f"'{name}' is neither a file nor a ready-made test ({', '.join(shipped)}).")


def writable_output(args: Namespace) -> Path:
    path = sources.local_path(args.output)
    if path.is_dir():
        raise InputError(f"{path} is a folder; name the file to write.")
    names = filter(
        None,
        (*args.source, args.stopwords, getattr(args, "pairs", None), getattr(args, "colour", None)),
    )
    in_use[id(args)] = tuple(str(sources.local_path(name)) for name in names)
    for each in [path, metadata_path(path)] if path.suffix.lower() == ".tsv" else [path]:
        require_replaceable(each)
    try:
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    return path
