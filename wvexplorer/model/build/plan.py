"""A recipe with every gap filled in to suit the corpus."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TypeVar

import numpy as np

from wvexplorer.model.build.counts import Counts, CountSettings, Decay, counting_bytes, most_cells
from wvexplorer.model.build.weighting import USUAL_SMOOTHING, Weigher, Weighting
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.svd import solver_bytes, uses_compiler
from wvexplorer.model.recipe import CODES, Recipe
from wvexplorer.model.text.chunks import sample_of, tokenizing_bytes
from wvexplorer.model.text.document import Document
from wvexplorer.model.text.stopwords import stop_words
from wvexplorer.model.text.tokenize import tokenize
from wvexplorer.model.text.tokens import TokenOptions, Tokens, distinct_bytes
from wvexplorer.model.text.units import natural_unit
from wvexplorer.model.train.settings import TrainSettings, default_settings, training_bytes
from wvexplorer.model.work.work import COMPILER_BYTES, PROGRAM_BYTES

Value = TypeVar("Value")

_LONG_TEXT, _LARGE_CORPUS = 2_000_000, 5_000_000
_SUBSAMPLE_FROM_TOKENS = {50_000_000: 3e-5, _LARGE_CORPUS: 1e-4, _LONG_TEXT: 1e-3, 0: 0.0}
_TINY_TEXT, _SHORT_TEXT, _FEW_WORDS = 5_000, 20_000, 100
_USUAL_RANK = 100
BYTES_PER_TOKEN = 600
"""About the most that building from a short text takes, with everything in memory."""


@dataclass(frozen=True)
class FactorSettings:
    weighting: Weighting
    smoothing: float
    by_the_book: bool
    rank: int
    seed: int

    def weigher(self, counts: Counts) -> Weigher:
        return Weigher(counts, self.weighting, self.smoothing, self.by_the_book)


@dataclass(frozen=True)
class Plan:
    """The settings of each stage. A stage is redone only if its own or earlier ones change."""

    counting: CountSettings
    factoring: FactorSettings
    training: TrainSettings | None
    dim: int
    power: float

    def values(self) -> dict[str, object]:
        """By recipe name, what was used."""
        values = asdict(self.counting) | asdict(self.factoring)
        values |= {"dim": self.dim, "power": self.power}
        return values | (asdict(self.training) if self.training else {})


def token_options(recipe: Recipe) -> TokenOptions:
    return TokenOptions(recipe.tokenizer, recipe.keep_case, recipe.phrases, recipe.language)


def make_plan(recipe: Recipe, tokens: Tokens) -> Plan:
    recipe = recipe.as_resolved(len(tokens))
    textbook = recipe.preset == "textbook"
    by_words = recipe.context == "word"
    training = _training(recipe, len(tokens))
    decay: Decay = "flat" if textbook else "harmonic" if recipe.method == "glove" else "linear"
    size = len(tokens) if by_words and not textbook else 0
    subsample = next(rate for least, rate in _SUBSAMPLE_FROM_TOKENS.items() if size >= least)
    subsample = training.subsample if training else _given(recipe.subsample, subsample)
    # word2vec draws for itself, and its counts only show what one such draw is like.
    is_drawn = recipe.as_in or recipe.method in ("skipgram", "cbow")
    counting = CountSettings(
        context=recipe.context,
        document=natural_unit(tokens) if recipe.document == "auto" else recipe.document,
        window=training.window if training else _given(recipe.window, 5),
        direction=recipe.direction,
        decay=recipe.decay or decay,
        boundary=tokens.natural_boundary if recipe.boundary == "auto" else recipe.boundary,
        min_count=_given(recipe.min_count, 1 if textbook else _min_count(recipe, tokens)),
        max_words=recipe.max_words,
        max_contexts=recipe.max_contexts,
        stopwords=_stop_words(recipe, tokens),
        subsample=subsample,
        draw=recipe.seed if is_drawn and subsample else None,
    )
    words = int(np.count_nonzero(tokens.frequencies >= counting.min_count))
    # Textbook vectors of a small text keep every dimension, so their cosines are the count rows'.
    usual_dim = min(words, _USUAL_RANK) if textbook else int(np.clip(words // 4, 10, _USUAL_RANK))
    dim = _given(recipe.dim, 240 if size >= _LARGE_CORPUS else usual_dim)
    by_the_book = textbook and not recipe.as_in
    factoring = FactorSettings(
        weighting=recipe.weighting or ("count" if textbook else "ppmi" if by_words else "tfidf"),
        smoothing=_given(recipe.smoothing, 1.0 if by_the_book else USUAL_SMOOTHING),
        by_the_book=by_the_book,
        rank=max(dim, _given(recipe.rank, _USUAL_RANK)),
        seed=recipe.seed,
    )
    power = _given(recipe.power, 1.0 if textbook else 0.25 if size >= _LONG_TEXT else 0.5)
    return Plan(counting, factoring, training, training.dim if training else dim, power)


def least_memory(plan: Plan, tokens: Tokens) -> tuple[float, float]:
    """With all on disk that can be: the bytes of the largest stage, and those held throughout."""
    counting = plan.counting
    frequencies = tokens.frequencies[tokens.frequencies >= counting.min_count][: counting.max_words]
    words = columns = len(frequencies)
    if counting.context == "document":
        is_line = counting.document in ("line", "paragraph")
        columns = len(tokens.starts("line")) if is_line else len(tokens.document_starts)
    columns = min(columns, counting.max_contexts or columns)
    cells = most_cells(tokens, frequencies, columns, counting)
    if plan.training:
        vectors, is_compiled = training_bytes(plan.training, words, len(tokens), cells), True
    else:
        shape, rank = (words, columns), min(plan.factoring.rank, words, columns)
        # Raw counts' singular values fall so steeply that they take double precision.
        solver = solver_bytes(shape, rank, 8 if plan.factoring.weighting == "count" else 4)
        vectors = max(solver, 4 * words * (rank + plan.dim))
        is_compiled = uses_compiler(shape, rank, cells)
    is_compiled |= bool(counting.subsample) or len(tokens) >= _LONG_TEXT
    shards = counting_bytes(len(tokens), columns, counting)
    held = tokens.held_bytes + 100 * words + (COMPILER_BYTES if is_compiled else 0)
    return max(shards, vectors), held


def likely_memory(documents: Sequence[Document], recipe: Recipe) -> float:
    """What a build will need in all, foretold from a sample of a text that is too long to tokenise.

    By Heaps' law, each doubling of a text multiplies its distinct words by about the same factor.
    """
    length = sum(len(each.text) for each in documents)
    pieces = sample_of(documents)
    half, sample = (tokenize(each, token_options(recipe)) for each in (pieces[::2], pieces))
    if not len(half):
        return 0
    times = max(1, length / sum(len(each.text) for each in pieces))

    def grown(size: Callable[[Tokens], int]) -> float:
        return float(min(2, size(sample) / size(half)) ** np.log2(times) * size(sample))

    types, chunks = (
        grown(lambda t: len(t.frequencies)),
        grown(lambda t: len(t.written.token_counts)),
    )
    # The whole text's words have the sample's frequencies, each several times over.
    frequencies = sample.frequencies[
        np.linspace(0, len(sample.frequencies), int(types), False, dtype=int)
    ]
    ids = np.broadcast_to(0, int(times * len(sample)))
    whole = replace(sample, frequencies=frequencies, ids=ids)
    stage, held = least_memory(make_plan(recipe, whole), whole)
    held += distinct_bytes(types, chunks) - whole.held_bytes
    characters = chunks * len(sample.written.chunks.data) / len(sample.written.token_counts)
    needed = PROGRAM_BYTES + max(tokenizing_bytes(chunks, characters, length), stage + held)
    return needed if times == 1 else 1.08 * needed  # rather too much than a second refusal


def _stop_words(recipe: Recipe, tokens: Tokens) -> tuple[str, ...]:
    if not isinstance(recipe.stopwords, str):
        return recipe.stopwords
    language = tokens.rules.language if recipe.stopwords == "auto" else recipe.stopwords
    if language not in CODES:
        raise InputError(
            "The text's language is not known, so neither are its stop words: set the language."
        )
    return tuple(sorted(stop_words(language)))


def _given(value: Value | None, default: Value) -> Value:
    return default if value is None else value


def _min_count(recipe: Recipe, tokens: Tokens) -> int:
    """Five, and less only for a short text: in a long one of ids, every id would get a vector."""
    wanted = 1 if len(tokens) < _TINY_TEXT else 2 if len(tokens) < _SHORT_TEXT else 5
    if len(tokens) < _SHORT_TEXT or recipe.as_in:
        return min(wanted, int(tokens.frequencies[:_FEW_WORDS].min(initial=wanted)))
    return wanted


def _training(recipe: Recipe, token_count: int) -> TrainSettings | None:
    if recipe.method == "svd":
        return None
    settings = default_settings(recipe.method, token_count)
    if recipe.preset == "textbook":
        settings = replace(settings, subsample=0.0)
    asked = {name: getattr(recipe, name, None) for name in asdict(settings)}
    return replace(settings, **{name: value for name, value in asked.items() if value is not None})
