"""One space for all slices: their weighted counts, on the whole corpus's singular vectors."""

from dataclasses import dataclass, replace

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Sparse
from wvexplorer.model.build.counts import Counts, choose_vocabulary, count_tokens, survivors
from wvexplorer.model.build.plan import make_plan
from wvexplorer.model.build.weighting import Weigher, Weighting
from wvexplorer.model.cached import cached_property
from wvexplorer.model.change.slices import MOST_WORDS
from wvexplorer.model.change.slicing import Parts
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.linalg.svd import factorize
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text.tokens import BREAK_BITS, Tokens

_USUAL_DIM = 100
_ALL_BREAKS = sum(BREAK_BITS.values())


@dataclass(frozen=True, eq=False)
class SharedBasis:
    tokens: Tokens
    kept: Ints
    """The positions that subsampling left. It is done once, so that every deal has one text."""
    thinned: Tokens
    counts: Counts
    """Of `thinned`. Its matrix is let go."""
    weighting: Weighting
    basis: Floats
    """V: contexts x dimensions."""
    scales: Floats
    """S**(power - 1). The whole corpus's weights times V times these are U * S**power."""
    whole: Floats
    """Those vectors, at length 1."""
    seed: int

    @cached_property
    def _rows(self) -> Ints:
        rows: Ints = self.counts.vocabulary.row_of_type[self.thinned.ids]
        return rows

    def project(
        self, parts: Parts, number: int, dim: int | None, progress: Progress = silent
    ) -> tuple[Floats, Ints, Floats]:
        """A slice's weights times V, how often each word was counted, and its contexts' totals."""
        starts = np.searchsorted(self.kept, parts.starts.astype(self.kept.dtype))
        inside = np.repeat(parts.owners == number, np.diff(starts, append=len(self.kept)))
        times = np.bincount(self._rows[inside] + 1, minlength=len(self.whole) + 1)[1:]
        basis = np.ascontiguousarray(self.basis[:, :dim])
        if not inside.any():
            return np.zeros_like(self.whole[:, :dim]), times, np.zeros(len(basis))
        breaks = self.thinned.breaks.copy()
        breaks[starts[starts < len(breaks)]] = _ALL_BREAKS
        text = replace(self.thinned, ids=self.thinned.ids[inside], breaks=breaks[inside])
        weigher = Weigher(count_tokens(text, self.counts.settings, progress), self.weighting)
        return _weights(weigher) @ basis, times, weigher.column_totals


def shared_space(tokens: Tokens, recipe: Recipe, progress: Progress = silent) -> SharedBasis:
    """It is always counted and factored, since training a slice 24 times over would take long."""
    plan = make_plan(replace(recipe, method="svd", context="word"), tokens)
    settings = replace(plan.counting, max_words=plan.counting.max_words or MOST_WORDS)
    vocabulary = choose_vocabulary(
        tokens, settings.min_count, settings.max_words, settings.stopwords
    )
    lottery = survivors(tokens, vocabulary, settings)
    kept = np.concatenate([np.flatnonzero(k).astype(np.int32) + part.start for part, k in lottery])
    segments = np.cumsum(tokens.begins(settings.boundary), dtype=np.int32)[kept]
    breaks = (np.diff(segments, prepend=0) > 0).astype(np.uint8) * _ALL_BREAKS
    thinned = replace(tokens, ids=tokens.ids[kept], breaks=breaks)
    counts = count_tokens(thinned, replace(settings, subsample=0), progress)
    # TF-IDF would weigh a context differently in each slice, by how many words that slice has.
    weighting: Weighting = "ppmi" if recipe.weighting == "tfidf" else plan.factoring.weighting
    weights = _weights(Weigher(counts, weighting))
    if not weights.nnz:
        raise InputError("No context sets a word apart in this text, so change cannot be measured.")
    counts = replace(counts, matrix=Sparse(counts.matrix.shape))
    dim = recipe.dim or min(plan.dim, _USUAL_DIM)
    factors = factorize(weights.T.tocsr(), dim, recipe.seed, progress, weights)
    values = factors.singular_values[: factors.rank]
    scales = (np.where(values > 0, values, 1) ** (plan.power - 1)).astype(np.float32)
    basis = np.ascontiguousarray(factors.left, np.float32)
    whole = unit_length(weights @ basis * scales)
    return SharedBasis(tokens, kept, thinned, counts, weighting, basis, scales, whole, recipe.seed)


def _weights(weigher: Weigher) -> Sparse:
    weights = weigher.in_place_of_counts().astype(np.float32)
    weights.eliminate_zeros()
    return weights
