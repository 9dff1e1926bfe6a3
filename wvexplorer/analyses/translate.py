"""Translating by a rotation of one language's space onto another's."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from wvexplorer.analyses import ANY_SOURCE, Argument, Run, command, pick
from wvexplorer.analyses.relation import Pairs
from wvexplorer.formats.files.inputs import local_path
from wvexplorer.model.errors import InputError

if TYPE_CHECKING:
    from wvexplorer.model.results import Rows
    from wvexplorer.model.vectors.relation import Pair
    from wvexplorer.model.vectors.translation import Aligned, Translation

_LANGUAGES = Argument("SOURCE", ANY_SOURCE), Argument("TARGET", "the same, in another language")
_PAIRS = Argument("--pairs FILE", "a dictionary in two columns; without it, identical spellings")


@command(
    "rotate one language's vectors onto another's, and test that",
    *_LANGUAGES,
    _PAIRS,
    Argument("--test FILE", "pairs to test on, in place of a fifth of the dictionary"),
    output=lambda found: pick(found, "precision_at_1 precision_at_5 chance tested"),
)
def align(
    run: Run,
    /,
    source: Any,
    target: Any,
    pairs: Pairs | None = None,
    test: Pairs | None = None,
    **settings: Any,
) -> Aligned:
    """`pairs` and `test` are lists of (source word, target word), or files of them."""
    from wvexplorer.model.vectors.translation import Aligned

    dictionary, tested = (None if p is None else read_dictionary(run, p) for p in (pairs, test))
    spaces = [run.open(each, settings) for each in (source, target)]
    names = spaces[0].source.title, spaces[1].source.title
    first, second = (space.embedding for space in spaces)
    found = Aligned(first, second, dictionary, tested, names, run.progress)
    if not len(found.dictionary):
        raise InputError(found.warning)
    if found.warning:
        run.note(found.warning)
    return found


@command(
    "translate a word by rotating one language's vectors onto another's",
    *_LANGUAGES,
    Argument("WORD"),
    _PAIRS,
    Argument("-k N", "how many words to list"),
    output=lambda found: pick(found, "word score"),
)
def translate(
    run: Run,
    /,
    source: Any,
    target: Any,
    word: str,
    pairs: Pairs | None = None,
    k: int = 10,
    **settings: Any,
) -> Rows[Translation]:
    """For one word. To translate several, keep the result of `align`."""
    return align(run, source, target, pairs, **settings).translate(word, k)


def read_dictionary(run: Run, given: Pairs) -> tuple[Pair, ...]:
    from wvexplorer.formats.lists.pairs import read_pairs
    from wvexplorer.model.limits import MAX_DICTIONARY_PAIRS

    if not isinstance(given, str | os.PathLike):
        return tuple(given.items() if isinstance(given, dict) else given)
    file = read_pairs(local_path(given), most=MAX_DICTIONARY_PAIRS)
    run.note(*file.notes)
    others = (each.alternatives.items() for each in file.lists)
    return file.pairs + tuple((a, b) for each in others for a, more in each for b in more)
