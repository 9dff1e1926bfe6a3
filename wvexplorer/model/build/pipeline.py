"""From tokens to vectors, doing only the stages that are not at hand."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from wvexplorer.model.arrays import Floats
from wvexplorer.model.build.bands import matrix_bytes
from wvexplorer.model.build.counts import Counts, count_tokens
from wvexplorer.model.build.factoring import factor
from wvexplorer.model.build.plan import Plan, least_memory, likely_memory, make_plan, token_options
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.svd import Factors
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text.document import Document
from wvexplorer.model.text.tokenize import require_running_text, token_notes, tokenize
from wvexplorer.model.text.tokens import Tokens
from wvexplorer.model.train.settings import Epoch, Trained, TrainSettings
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.work.stored import ArrayWriter, folder_of, scan
from wvexplorer.model.work.work import IN_MEMORY, OverBudgetError, Work

EpochWatcher = Callable[[Counts, Epoch], None]


@dataclass(frozen=True, eq=False)
class Stages:
    """What is at hand when a build starts."""

    tokens: Tokens
    counts: Counts | None = None
    factors: Factors | None = None
    seconds: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Build:
    plan: Plan
    tokens: Tokens
    counts: Counts
    factors: Factors | None
    training: Trained | None
    embedding: Embedding
    seconds: dict[str, float]
    """By stage, how long it took when it was last done."""
    notes: tuple[str, ...] = ()

    @property
    def held_bytes(self) -> float:
        """What it takes of the memory beside its tokens."""
        factors = self.factors.left.nbytes if self.factors else 0
        return matrix_bytes(self.counts.matrix) + factors + self.embedding.vectors.nbytes

    def stages_for(self, recipe: Recipe) -> Stages | None:
        """The stages that `recipe` would not change, or None if even the tokens would."""
        if token_options(recipe) != self.tokens.options:
            return None
        plan = make_plan(recipe, self.tokens)
        counts = self.counts if plan.counting == self.plan.counting else None
        same_factors = counts and not plan.training and plan.factoring == self.plan.factoring
        return Stages(self.tokens, counts, self.factors if same_factors else None, self.seconds)

    def rank_to_keep(self, recipe: Recipe) -> int | None:
        """The `rank` that makes a recipe with fewer dimensions a cut of these same factors."""
        usual = make_plan(replace(recipe, rank=None), self.tokens).factoring.rank
        return self.plan.factoring.rank if self.plan.factoring.rank > usual else None


def tokenize_for(
    documents: Sequence[Document],
    recipe: Recipe,
    progress: Progress,
    work: Work = IN_MEMORY,
) -> Stages:
    started = time.perf_counter()
    try:
        tokens = tokenize(documents, token_options(recipe), progress, work=work)
    except OverBudgetError as error:  # name what the whole build needs, not just its start
        needed = max(error.needed, likely_memory(documents, recipe))
        raise OverBudgetError(error.budget, needed, error.remedy) from None
    return Stages(tokens, seconds={"tokens": time.perf_counter() - started})


def build_from_documents(
    documents: Sequence[Document], recipe: Recipe, progress: Progress = silent
) -> Build:
    return build(tokenize_for(documents, recipe, progress), recipe, progress)


def build(
    stages: Stages,
    recipe: Recipe,
    progress: Progress = silent,
    watch: EpochWatcher | None = None,
    work: Work = IN_MEMORY,
) -> Build:
    if stages.tokens.budget != work.budget:
        stages = replace(stages, tokens=replace(stages.tokens, budget=work.budget))
    built = follow_plan(stages, make_plan(recipe, stages.tokens), progress, watch, work)
    return replace(built, notes=_notes(recipe, built.tokens, built.counts, built.embedding))


def follow_plan(
    stages: Stages,
    plan: Plan,
    progress: Progress = silent,
    watch: EpochWatcher | None = None,
    work: Work = IN_MEMORY,
) -> Build:
    tokens, counts, factors = stages.tokens, stages.counts, stages.factors
    seconds = dict(stages.seconds)
    work.reserve(*least_memory(plan, tokens))
    if counts:
        work.take(matrix_bytes(counts.matrix))
    else:
        started = time.perf_counter()
        counts = count_tokens(tokens, plan.counting, progress, work)
        seconds["counts"] = time.perf_counter() - started
    _require_contexts(tokens, counts)

    started, training = time.perf_counter(), None
    if plan.training:
        training = _train(tokens, counts, plan.training, progress, watch)
        vectors = training.vectors
    else:
        factors = factors or factor(counts, plan.factoring, work, progress)
        plan = replace(plan, dim=min(plan.dim, factors.rank))
        vectors = _cut(factors, plan)
    if stages.factors is None:
        seconds["vectors"] = time.perf_counter() - started
    embedding = Embedding(counts.vocabulary.lexicon, vectors)
    return Build(plan, tokens, counts, factors, training, embedding, seconds)


def _require_contexts(tokens: Tokens, counts: Counts) -> None:
    if counts.settings.context == "word":
        require_running_text(tokens, counts.settings.boundary)
    if len(counts.rows) < 2:
        raise InputError(
            f"Only one word, '{counts.rows[0]}', is left to count, and a map needs at least two."
        )
    if not counts.matrix.nnz:
        raise InputError(
            "No two words stand within a window of each other: use longer sentences, a wider "
            "window, or the document as the boundary."
        )


def _cut(factors: Factors, plan: Plan) -> Floats:
    if factors.singular_values[0] ** plan.power > np.finfo(np.float32).max ** 0.5:
        raise InputError("These vectors would be too long to measure: lower the power.")
    return factors.vectors(plan.dim, plan.power)


def _train(
    tokens: Tokens,
    counts: Counts,
    settings: TrainSettings,
    progress: Progress,
    watch: EpochWatcher | None,
) -> Trained:
    progress("Preparing to train", 0)
    on_epoch = (lambda epoch: watch(counts, epoch)) if watch else None
    if settings.method == "glove":
        from wvexplorer.model.train.glove import train_glove

        return train_glove(counts.matrix, settings, progress, on_epoch)
    from wvexplorer.model.train.word2vec import train_word2vec

    vocabulary = counts.vocabulary
    rows, starts = (ArrayWriter(kind, folder_of(tokens.ids)) for kind in (np.int32, np.int64))
    for part in scan(tokens.ids, tokens.breaks):
        progress("Preparing to train", part.start / len(tokens))
        rows.add(vocabulary.row_of_type[tokens.ids[part]])
        starts.add(part.start + np.flatnonzero(tokens.begins(counts.settings.boundary, part)))
    text = rows.done(), starts.done()
    return train_word2vec(*text, vocabulary.frequencies, settings, progress, on_epoch)


def _notes(recipe: Recipe, tokens: Tokens, counts: Counts, embedding: Embedding) -> tuple[str, ...]:
    notes = []
    if recipe.dim and recipe.dim > embedding.dim:
        rows, columns = counts.matrix.shape
        notes.append(
            f"A matrix of {rows:,} words by {columns:,} contexts has only {embedding.dim:,} "
            f"dimensions, so that many are used instead of {recipe.dim:,}."
        )
    return (*notes, *token_notes(recipe, tokens))
