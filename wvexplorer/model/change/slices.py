"""The same words with a vector in each slice, and a ranking of how much they changed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from wvexplorer.model.analysis.shared import LEADING, share
from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.cached import cached_property
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.linalg.procrustes import procrustes
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.results import Rows
from wvexplorer.model.text.content_words import content_words
from wvexplorer.model.text.lexicon import Lexicon
from wvexplorer.model.vectors.embedding import Embedding

LEVEL = 0.05
MOST_WORDS = 30_000


@dataclass(frozen=True, eq=False)
class Slices:
    names: list[str]
    lexicon: Lexicon
    vectors: Floats
    """Slices x words x dimensions, at length 1."""
    whole: Floats
    """Each word's unit vector in all of them together."""
    measured: Mask
    """Slices x words."""
    uses: Ints | None = None
    """Slices x words. This and the next are None for vectors without their text."""
    context_totals: Floats | None = None

    @cached_property
    def content_words(self) -> Mask:
        return content_words(self.lexicon.words)


@dataclass(frozen=True)
class WordChange:
    word: str
    score: float | None
    """Its `distance` over the mean of the same when documents are dealt at random."""
    p_value: float | None
    """Corrected for the number of words."""
    distance: float
    """Cosine distance: the mean over the pairs of slices in which it is measured."""
    counts: tuple[int, ...] = ()

    @property
    def is_finding(self) -> bool:
        return self.p_value is not None and self.p_value <= LEVEL


@dataclass(frozen=True, eq=False)
class Ranking:
    slices: Slices
    words: Rows[WordChange] = field(repr=False)
    """Most changed first."""
    deals: int = 0
    dealt: str = ""
    is_final: bool = True
    dealt_totals: Floats | None = None
    """Deals x slices x contexts."""

    @cached_property
    def by_word(self) -> dict[str, WordChange]:
        return {each.word: each for each in self.words}

    @cached_property
    def findings_first(self) -> list[WordChange]:
        """By chance alone, the highest scores go to words that are barely common enough."""
        return sorted(self.words, key=lambda each: not each.is_finding)

    @cached_property
    def findings(self) -> int:
        return sum(each.is_finding for each in self.words)

    @property
    def verdict(self) -> str:
        size, chance = f"{len(self.words):,} words", f"with {self.dealt} dealt at random"
        if not self.is_final:
            return f"Early results, without p-values. Random deals so far: {self.deals}."
        if not self.deals:
            return (
                "There is no control: the files were aligned by Procrustes, and chance alone "
                f"moves rare words most. These are the distances of {size}."
            )
        if not self.findings:
            return f"No findings: none of {size} differs more than {chance}."
        verb = "differs" if self.findings == 1 else "differ"
        return f"{self.findings:,} of {size} {verb} more than {chance} (p ≤ {LEVEL})."


def mean_over_pairs(measured: Mask, of_pair: Callable[[int, int], Floats]) -> Floats:
    """For each word, over the pairs of slices in which it is measured; NaN if there are none."""
    sums, pairs = np.zeros((2, measured.shape[1]))
    for a, b in combinations(range(len(measured)), 2):
        both = measured[a] & measured[b]
        sums, pairs = sums + np.where(both, of_pair(a, b), 0), pairs + both
    means: Floats = sums / np.where(pairs > 0, pairs, np.nan)
    return means


def mean_distances(vectors: Floats, measured: Mask) -> Floats:
    unit = unit_length(vectors)
    # Half the squared gap is 1 - cosine, without the rounding error near 0.
    return mean_over_pairs(measured, lambda a, b: ((unit[a] - unit[b]) ** 2).sum(axis=1) / 2)


def rank_aligned(
    names: Sequence[str],
    embeddings: Sequence[Embedding],
    match_case: bool = False,
    progress: Progress = silent,
) -> Ranking:
    """Finished vectors, each turned onto the last of the widest by their first shared words."""
    shared = share(embeddings, progress, match_case)
    units = [each.unit_rows(slice(MOST_WORDS)) for each in shared.embeddings]
    target = max(reversed(units), key=lambda unit: unit.shape[1])
    turned: list[Floats] = []
    for unit in units:
        progress("Aligning", len(turned) / len(units))
        turned.append(procrustes(unit[:LEADING], target[:LEADING]).apply(unit))
    vectors, lexicon = np.array(turned), Lexicon(list(shared.words[:MOST_WORDS]))
    measured = np.ones(vectors.shape[:2], bool)
    slices = Slices(list(names), lexicon, vectors, unit_length(vectors.mean(axis=0)), measured)
    distances = mean_distances(vectors[:, :LEADING], measured[:, :LEADING])
    order = np.argsort(-distances, kind="stable").tolist()
    words = (WordChange(lexicon.words[row], None, None, float(distances[row])) for row in order)
    return Ranking(slices, Rows(words))
