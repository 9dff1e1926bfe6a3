"""A recipe with every gap filled in to suit the corpus."""

from dataclasses import asdict, dataclass, replace
from typing import TypeVar

import numpy as np

from wvexplorer.model.build.counts import CountSettings, Decay
from wvexplorer.model.build.weighting import Weighting
from wvexplorer.model.errors import InputError
from wvexplorer.model.languages import CODES
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text.stopwords import stop_words
from wvexplorer.model.text.tokens import TokenOptions, Tokens
from wvexplorer.model.text.units import natural_unit
from wvexplorer.model.train.settings import TrainSettings, default_settings

Value = TypeVar("Value")

_LONG_TEXT, _LARGE_CORPUS = 2_000_000, 5_000_000
_SUBSAMPLE_FROM_TOKENS = {50_000_000: 3e-5, _LARGE_CORPUS: 1e-4, _LONG_TEXT: 1e-3, 0: 0.0}
_FEW_WORDS = 100
_USUAL_RANK = 100


@dataclass(frozen=True)
class FactorSettings:
    weighting: Weighting
    rank: int
    seed: int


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
    textbook = recipe.preset == "textbook"
    by_words = recipe.context == "word"
    training = _training(recipe, len(tokens))
    decay: Decay = "flat" if textbook else "harmonic" if recipe.method == "glove" else "linear"
    size = len(tokens) if by_words and not textbook else 0
    subsample = next(rate for least, rate in _SUBSAMPLE_FROM_TOKENS.items() if size >= least)
    counting = CountSettings(
        context=recipe.context,
        document=natural_unit(tokens) if recipe.document == "auto" else recipe.document,
        window=training.window if training else _given(recipe.window, 5),
        direction=recipe.direction,
        decay=recipe.decay or decay,
        boundary=tokens.natural_boundary if recipe.boundary == "auto" else recipe.boundary,
        min_count=_given(recipe.min_count, 1 if textbook else _min_count(tokens)),
        max_words=recipe.max_words,
        max_contexts=recipe.max_contexts,
        stopwords=_stop_words(recipe, tokens),
        subsample=training.subsample if training else _given(recipe.subsample, subsample),
        seed=recipe.seed,
    )
    words = int(np.count_nonzero(tokens.frequencies >= counting.min_count))
    # Textbook vectors of a small text keep every dimension, so their cosines are the count rows'.
    usual_dim = min(words, _USUAL_RANK) if textbook else int(np.clip(words // 4, 10, _USUAL_RANK))
    dim = _given(recipe.dim, 240 if size >= _LARGE_CORPUS else usual_dim)
    factoring = FactorSettings(
        weighting=recipe.weighting or ("count" if textbook else "ppmi" if by_words else "tfidf"),
        rank=max(dim, _given(recipe.rank, _USUAL_RANK)),
        seed=recipe.seed,
    )
    power = _given(recipe.power, 1.0 if textbook else 0.25 if size >= _LONG_TEXT else 0.5)
    return Plan(counting, factoring, training, training.dim if training else dim, power)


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


def _min_count(tokens: Tokens) -> int:
    """Five for a long text, less for a short one, and never so many that few words are left."""
    wanted = 1 if len(tokens) < 5_000 else 2 if len(tokens) < 20_000 else 5
    return min(wanted, int(tokens.frequencies[:_FEW_WORDS].min(initial=wanted)))


def _training(recipe: Recipe, token_count: int) -> TrainSettings | None:
    if recipe.method == "svd":
        return None
    settings = default_settings(recipe.method, token_count)
    if recipe.preset == "textbook":
        settings = replace(settings, subsample=0.0)
    asked = {name: getattr(recipe, name, None) for name in asdict(settings)}
    return replace(settings, **{name: value for name, value in asked.items() if value is not None})
