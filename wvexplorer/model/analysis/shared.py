"""Cutting embeddings down to the words that they share.

A larger vocabulary offers more wrong answers and other neighbours, so comparisons start here.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from wvexplorer.model.arrays import Ints
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import require_memory
from wvexplorer.model.linalg.procrustes import Alignment, procrustes
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.text.lexicon import loose_form
from wvexplorer.model.threads import blocks, single_threaded_blas
from wvexplorer.model.vectors.embedding import Embedding

LEADING = 2_000
"""How many of the first shared words have their neighbours compared."""
_ALIGNED_WORDS = 10_000


@dataclass(frozen=True, eq=False)
class Shared:
    """Embeddings with the same words in the same rows, ordered and spelled as in the first."""

    embeddings: tuple[Embedding, ...]
    rows: tuple[Ints, ...]
    """For each embedding, where the shared words stand in the original."""
    originals: tuple[Embedding, ...]

    @property
    def words(self) -> Sequence[str]:
        return self.embeddings[0].words


def share(
    embeddings: Sequence[Embedding], progress: Progress = silent, match_case: bool = False
) -> Shared:
    """Cut the embeddings down to the words that have a usable vector in all of them.

    Equal spellings pair up first. Without `match_case`, the words left over pair up regardless
    of case, in order, and no vector is used twice. Against an embedding without capitals, a word
    then stands for its first spelling, as in scoring: its `french` is `French` if that comes first.
    """
    if len(embeddings) < 2:
        raise InputError("A comparison needs at least two embeddings.")
    first, *others = embeddings
    matches: list[Ints] = [np.arange(len(first))]
    matches += [_matches(first, other, match_case, progress) for other in others]
    everywhere = np.min(matches, axis=0) >= 0
    if not everywhere.any():
        raise InputError("These embeddings have no word in common, so there is nothing to compare.")
    rows = tuple(found[everywhere] for found in matches)
    require_memory(
        4 * len(rows[0]) * sum(embedding.dim for embedding in embeddings),
        f"Comparing {len(rows[0]):,} shared words",
        "load fewer words",
    )
    words = [first.words[row] for row in rows[0].tolist()]
    cut: list[Embedding] = []
    for number, (embedding, found) in enumerate(zip(embeddings, rows, strict=True)):
        progress("Keeping the shared words", number / len(embeddings))
        cut.append(Embedding(cut[0].lexicon if cut else words, embedding.vectors[found]))
    return Shared(tuple(cut), rows, tuple(embeddings))


def _matches(first: Embedding, other: Embedding, match_case: bool, progress: Progress) -> Ints:
    """For each word of `first`, its row in `other`, or -1."""
    rows, free = np.full(len(first), -1), other.usable.copy()
    look_ups: tuple[Callable[[str], int | None], ...] = other.lexicon.exact, other.lexicon.find
    if match_case:
        look_ups = look_ups[:1]
    elif keeps_case(first) != keeps_case(other):
        earliest: dict[str, int] = {}
        for row in np.flatnonzero(other.usable).tolist():
            earliest.setdefault(loose_form(other.words[row]), row)
        look_ups = (lambda word: earliest.get(loose_form(word)),)
    for step, look_up in enumerate(look_ups):
        waiting = np.flatnonzero(first.usable & (rows < 0))
        for part in blocks(len(waiting), 20_000):
            progress("Matching words", (step + part.start / len(waiting)) / len(look_ups))
            for row in waiting[part].tolist():
                found = look_up(first.words[row])
                if found is not None and free[found]:
                    rows[row], free[found] = found, False
    return rows


def keeps_case(embedding: Embedding) -> bool:
    """A few tokens such as <UNK> do not make it so."""
    common = embedding.words[:LEADING]
    return sum(word != word.lower() for word in common) > len(common) // 100


def align(shared: Shared) -> Alignment:
    """The rotation of the second embedding into the first's space, by the first shared words.

    It is fitted to unit vectors, so that long ones have no more say than short ones.
    """
    first, second = (each.unit_rows(slice(0, _ALIGNED_WORDS)) for each in shared.embeddings[:2])
    with single_threaded_blas:
        return procrustes(second, first)
