"""Words along a direction of meaning. In Python, these are methods of `Embedding`."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from wvexplorer.analyses import SOURCE, Argument, Run, command, pick
from wvexplorer.analyses.relation import share_text, shipped_name
from wvexplorer.formats.files.inputs import local_path
from wvexplorer.model.errors import InputError

if TYPE_CHECKING:
    from wvexplorer.formats.lists.words import WordList
    from wvexplorer.model.vectors.directions import Projection, Weat
    from wvexplorer.model.vectors.embedding import Embedding

LISTS_HELP = "a file of four lists, a ready-made test's name, or X Y A B as files or a,b,c"
_AN_END = "a word, several as a,b,c, or a file of them"


@command(
    "test four word lists for a biased association",
    SOURCE,
    Argument("LISTS...", LISTS_HELP),
    output=lambda found: pick(
        found, "effect_size p_value missing replaced", words="word group association"
    ),
)
def weat(run: Run, /, vectors: Any, lists: Sequence[str], **settings: Any) -> Weat:
    embedding = run.open(vectors, settings).embedding
    found = embedding.weat(*four_lists(run, embedding, lists))
    run.note_missing(found.missing)
    run.note_replaced(embedding, found.replaced)
    return found


def four_lists(run: Run, embedding: Embedding, lists: Sequence[Iterable[str]]) -> list[list[str]]:
    if len(lists) == 1:
        return [list(each.words) for each in _read_test(run, str(lists[0]))]
    if len(lists) != 4:
        raise InputError(f"Give four lists, or one file or test that has them, not {len(lists)}.")
    return [words_named(embedding, each) if isinstance(each, str) else list(each) for each in lists]


def _read_test(run: Run, name: str) -> list[WordList]:
    from wvexplorer.formats.lists.rows import read_text
    from wvexplorer.formats.lists.words import parse_lists, shipped_tests

    path = local_path(name)
    if os.path.isfile(path):  # noqa: PTH113
        return parse_lists(read_text(path), path.name)
    title = shipped_name(name, shipped_tests(), "a ready-made test")
    run.note(f"The lists of {title} are model-written, and not those of a published study.")
    return shipped_tests()[title]


def bias_verdict(found: Weat, lists: list[WordList]) -> str:
    from wvexplorer.model.vectors.chance import LEVEL

    x, y, a, b = (f"“{each.name}”" for each in lists)
    if found.effect_size is None or found.p_value is None:
        return f"All these words lean equally between {a} and {b}, so there is nothing to test."
    chance = f"Chance alone gives a gap this large {share_text(found.p_value)}."
    if found.p_value <= LEVEL:
        return f"The words of {x} lean more to {a} than those of {y} do. {chance}"
    first = sum(each.group == "x" for each in found.words)
    if math.comb(len(found.words), first) * LEVEL < 1:
        return "These are too few words to tell a bias from chance: give X and Y four or more each."
    if found.effect_size < 0:
        return f"No sign that {x} leans more to {a} than {y} does. To test the reverse, swap them."
    return f"The lean of {x} to {a} could be chance. {chance}"


def _both_ends(found: Projection, k: int | None = None) -> object:
    rows = list(found)
    if k and len(rows) > 2 * k:
        del rows[k:-k]
    return pick(found, "missing replaced") | {"words": pick(rows, "word position cosine")}


@command(
    "rank words along the axis from one meaning to another",
    SOURCE,
    Argument("NEGATIVE", _AN_END, dest="low"),  # `negative` is a setting
    Argument("POSITIVE", _AN_END, dest="high"),
    Argument("--words WORD...", "rank just these, or those in a file"),
    Argument("-k N", "list only this many at each end"),
    output=_both_ends,
)
def project(
    run: Run, /, vectors: Any, low: str, high: str, words: Sequence[str] = (), **settings: Any
) -> Projection:
    embedding = run.open(vectors, settings).embedding
    ends = words_named(embedding, low), words_named(embedding, high)
    found = embedding.project(*ends, words_named(embedding, *words) if words else None)
    run.note_missing(found.missing)
    run.note_replaced(embedding, found.replaced)
    return found


def words_named(embedding: Embedding, *given: str) -> list[str]:
    """Each is a word, several with commas between, or a file of them."""
    from wvexplorer.formats.lists.rows import read_text
    from wvexplorer.formats.lists.words import parse_list

    words: list[str] = []
    for each in given:
        if embedding.lexicon.exact(each) is not None:
            words.append(each)
        elif os.path.isfile(each):  # noqa: PTH113 (Path's raises on a long list)
            words += parse_list(read_text(each)).words
        else:
            words += parse_list(each).words
    return words
