"""One space for all slices: their weighted counts, on the whole corpus's singular vectors."""

from dataclasses import dataclass, replace

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Sparse
from wvexplorer.model.build.counts import Counts, count_tokens, counting_bytes
from wvexplorer.model.build.factoring import factor
from wvexplorer.model.build.plan import FactorSettings, least_memory, make_plan
from wvexplorer.model.build.weighting import Weighting
from wvexplorer.model.change.split import Parts
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text.tokens import Tokens
from wvexplorer.model.work.work import Work

MOST_WORDS, _USUAL_DIM = 30_000, 100


@dataclass(frozen=True, eq=False)
class SharedBasis:
    tokens: Tokens
    counts: Counts
    """Its matrix is let go."""
    factoring: FactorSettings
    basis: Floats
    """V: contexts x dimensions."""
    scales: Floats
    """S**(power - 1). The whole corpus's weights times V times these are U * S**power."""
    whole: Floats
    """Those vectors, at length 1."""
    work: Work
    """The budget that is left beside all this."""

    @property
    def seed(self) -> int:
        return self.factoring.seed

    def project(
        self, parts: Parts, number: int, dim: int | None, progress: Progress = silent
    ) -> tuple[Floats, Ints, Floats]:
        """A slice's weights times V, how often each word occurs, and its contexts' totals."""
        settings, inside = self.counts.settings, parts.owners == number
        text = self.tokens.excerpt(parts.starts[inside], parts.sizes[inside], settings.boundary)
        times = text.tally()[self.counts.vocabulary.row_of_type >= 0]
        basis = np.ascontiguousarray(self.basis[:, :dim])
        if not len(text):
            return np.zeros_like(self.whole[:, :dim]), times, np.zeros(len(basis))
        work = self.work.beside(text.array_bytes)
        weigher = self.factoring.weigher(count_tokens(text, settings, progress, work))
        return weigher.times(basis), times, weigher.column_totals


def shared_basis(
    tokens: Tokens, recipe: Recipe, progress: Progress = silent, slices: int = 2
) -> SharedBasis:
    """It is always counted and factored, since training a slice 24 times over would take long."""
    words = recipe.max_words or MOST_WORDS
    plan = make_plan(replace(recipe, method="svd", context="word", max_words=words), tokens)
    # TF-IDF would weigh a context differently in each slice, by how many words that slice has.
    weighting: Weighting = "ppmi" if recipe.weighting == "tfidf" else plan.factoring.weighting
    dim = recipe.dim or min(plan.dim, _USUAL_DIM)
    factoring = replace(plan.factoring, weighting=weighting, rank=dim)
    plan = replace(plan, counting=replace(plan.counting, draw=None), factoring=factoring, dim=dim)
    work = tokens.budget.work()
    work.reserve(*least_memory(plan, tokens))
    # Refuse now what ranking these `slices` would refuse later.
    words = min(words, int(np.count_nonzero(tokens.frequencies >= plan.counting.min_count)))
    vectors = (2 + 3 * slices) * 4 * words * dim
    work.check(vectors + tokens.array_bytes + counting_bytes(len(tokens), words, plan.counting))

    counts = count_tokens(tokens, plan.counting, progress, work)
    factors = factor(counts, factoring, work, progress, by_column=True)
    values = factors.singular_values[: factors.rank]
    scales = (np.where(values > 0, values, 1) ** (plan.power - 1)).astype(np.float32)
    basis = np.ascontiguousarray(factors.left, np.float32)
    whole = unit_length(factoring.weigher(counts).times(basis) * scales)
    counts = replace(counts, matrix=Sparse(counts.matrix.shape))
    return SharedBasis(
        tokens, counts, factoring, basis, scales, whole, work.beside(basis.nbytes + whole.nbytes)
    )
