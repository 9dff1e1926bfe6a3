"""What the user asks for. A setting left at None is chosen to suit the corpus."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, TypeAlias

from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_DIMENSIONS, MAX_EPOCHS, MAX_WINDOW, MAX_WORDS, memory_bytes

# The languages that can be named: those with a list of stop words.
_LANGUAGES = """
af afrikaans, ar arabic, hy armenian, eu basque, bn bengali, br breton, bg bulgarian, ca catalan,
zh chinese, hr croatian, cs czech, da danish, nl dutch, en english, eo esperanto, et estonian,
fi finnish, fr french, gl galician, de german, el greek, gu gujarati, ha hausa, he hebrew, hi hindi,
hu hungarian, id indonesian, ga irish, it italian, ja japanese, ko korean, ku kurdish, la latin,
lv latvian, lt lithuanian, ms malay, mr marathi, no norwegian, fa persian, pl polish, pt portuguese,
ro romanian, ru russian, sk slovak, sl slovenian, so somali, st sotho, es spanish, sw swahili,
sv swedish, tl tagalog, th thai, tr turkish, uk ukrainian, ur urdu, vi vietnamese, yo yoruba,
zu zulu
"""
CODES: dict[str, str] = {name: code for code, name in re.findall(r"(\w+) (\w+)", _LANGUAGES)}
_NAMES = {code: name for name, code in CODES.items()}
Method: TypeAlias = Literal["svd", "skipgram", "cbow", "glove"]
METHODS: dict[Method, str] = {
    "svd": "SVD",
    "skipgram": "Skip-gram",
    "cbow": "CBOW",
    "glove": "GloVe",
}


def language_named(given: str) -> str:
    """French, fr and fr-CA all give "french". What is unknown only has its case lowered."""
    name = given.strip().lower()
    return _NAMES.get(re.split("[-_]", name)[0], name)


@dataclass(frozen=True)
class Recipe:
    preset: Literal["default", "textbook"] = "default"
    method: Method = "svd"
    tokenizer: Literal["words", "spaces", "characters"] = "words"
    keep_case: bool = False
    phrases: bool = False
    context: Literal["word", "document"] = "word"
    document: Literal["auto", "file", "chapter", "paragraph", "line", "row", "category"] = "auto"
    window: int | None = None
    direction: Literal["both", "left", "right"] = "both"
    decay: Literal["flat", "linear", "harmonic"] | None = None
    boundary: Literal["auto", "sentence", "line", "document"] = "auto"
    min_count: int | None = None
    max_words: int | None = None
    max_contexts: int | None = None
    stopwords: Literal["english", "auto"] | tuple[str, ...] = ()
    subsample: float | None = None
    weighting: Literal["count", "log", "ppmi", "tfidf"] | None = None
    dim: int | None = None
    rank: int | None = None
    power: float | None = None
    epochs: int | None = None
    negative: int | None = None
    learning_rate: float | None = None
    x_max: float | None = None
    alpha: float | None = None
    threads: int | None = None
    seed: int = 0
    language: str = "auto"
    memory: str | None = None
    scheduler: str | None = None
    smoothing: float | None = None
    as_in: Literal["0.1"] | None = None
    """Not a setting: files of that version get it, so that they rebuild as they did. It draws the
    subsample at random, lowers any text's `min_count`, and gives Textbook the default formulas."""

    resolved: dict[str, Any] | None = field(default=None, init=False, compare=False, repr=False)
    """Not a setting: what those left open came to for a text of so many `tokens`. It is saved, so
    that a default can change and leave saved work alone. Changing any setting drops it."""

    def __post_init__(self) -> None:
        for name, setting in SETTINGS.items():
            setting.check(name, getattr(self, name))
        if self.as_in not in (None, "0.1"):
            raise InputError(f"as_in must be '0.1', not {self.as_in!r}.")
        if self.memory is not None:
            memory_bytes(self.memory)
        if self.scheduler and not re.fullmatch(r"(\w+://)?[^\s/]+:[0-9]{1,5}", self.scheduler):
            raise InputError(
                f"scheduler must be an address such as tls://HOST:8786, not '{self.scheduler}'."
            )
        if self.context == "document" and self.method != "svd":
            raise InputError(f"The {self.method} method needs words as contexts, not documents.")

    def resolved_to(self, used: Mapping[str, object], tokens: int) -> "Recipe":
        """An equal recipe that remembers the values `used`."""
        copy = replace(self)
        object.__setattr__(copy, "resolved", self._left_open(used) | {"tokens": tokens})
        return copy

    def as_resolved(self, tokens: int) -> "Recipe":
        """With the remembered values as if they had been chosen, if they are for this text."""
        if not self.resolved or self.resolved.get("tokens") != tokens:
            return self
        return replace(self, **self._left_open(self.resolved))

    def _left_open(self, values: Mapping[str, object]) -> dict[str, Any]:
        names = (name for name in SETTINGS if getattr(self, name) in (None, "auto"))
        skipped = (*OF_THE_MACHINE, "threads", "stopwords", "language")
        return {n: values[n] for n in names if n not in skipped and values.get(n) is not None}


@dataclass(frozen=True)
class Setting:
    """How one field of a recipe is explained and checked, on the command line and in the window."""

    title: str
    help: str
    choices: tuple[str, ...] = ()
    bounds: tuple[float, float] | None = None
    whole: bool = True

    def check(self, name: str, value: object) -> None:
        if value is None:
            return
        if self.choices and value not in self.choices:
            raise InputError(f"{name} must be one of {', '.join(self.choices)}, not '{value}'.")
        if self.bounds:
            low, high = self.bounds
            number = isinstance(value, int if self.whole else int | float) and value is not True
            if not (number and isinstance(value, int | float) and low <= value <= high):
                kind = "a whole number" if self.whole else "a number"
                raise InputError(f"{name} must be {kind} from {low:,} to {high:,}, not {value!r}.")


SETTINGS: Mapping[str, Setting] = {
    "preset": Setting(
        "Preset",
        "Textbook is what you get by hand: raw counts, a flat window, every word, power 1.",
        ("default", "textbook"),
    ),
    "method": Setting(
        "Method",
        "Count and factor (svd), learn to predict (skipgram, cbow), or fit log counts (glove).",
        ("svd", "skipgram", "cbow", "glove"),
    ),
    "tokenizer": Setting(
        "Tokens",
        "Find words, split at spaces (for text that is already tokenised), or go by characters.",
        ("words", "spaces", "characters"),
    ),
    "language": Setting(
        "Language",
        "Whose rules find the words, and whose stop words are meant: a name such as french, auto "
        "to guess, or none to leave even ligatures and split words as they stand.",
        ("auto", "none", *CODES),
    ),
    "keep_case": Setting("Keep case", "Tell Turkey from turkey."),
    "phrases": Setting("Join phrases", "Make one word of pairs that belong together: new_york."),
    "context": Setting(
        "Context",
        "Describe a word by the words near it, or by the documents it is in.",
        ("word", "document"),
    ),
    "document": Setting(
        "Document",
        "What counts as one document.",
        ("auto", "file", "chapter", "paragraph", "line", "row", "category"),
    ),
    "window": Setting("Window", "How many places away a word still counts.", (), (1, MAX_WINDOW)),
    "direction": Setting(
        "Direction", "Which side of a word its window covers.", ("both", "left", "right")
    ),
    "decay": Setting(
        "Decay",
        "How much less a distant word counts: not at all, evenly less, or 1 / distance.",
        ("flat", "linear", "harmonic"),
    ),
    "boundary": Setting(
        "Boundary", "What a window never crosses.", ("auto", "sentence", "line", "document")
    ),
    "min_count": Setting("Min. count", "Leave out words that occur less often.", (), (1, 10**9)),
    "max_words": Setting("Max. words", "Keep only the commonest words.", (), (1, MAX_WORDS)),
    "max_contexts": Setting(
        "Max. contexts", "Use only the commonest words as columns.", (), (1, MAX_WORDS)
    ),
    "stopwords": Setting(
        "Stop words",
        "Words to leave out: auto for those of the text's language, a language, or a file.",
    ),
    "subsample": Setting(
        "Subsample",
        "Thin out words whose share of the text is above this; 0 keeps all.",
        bounds=(0, 1),
        whole=False,
    ),
    "weighting": Setting(
        "Weighting",
        "Raw counts, their logarithm, how much more than chance (ppmi), or tfidf.",
        ("count", "log", "ppmi", "tfidf"),
    ),
    "smoothing": Setting(
        "Smoothing",
        "The power on context counts in PPMI: below 1, rare contexts weigh less.",
        bounds=(0.01, 1),
        whole=False,
    ),
    "dim": Setting("Dimensions", "How many numbers each word gets.", (), (1, MAX_DIMENSIONS)),
    "rank": Setting(
        "Rank",
        "How many singular vectors to compute; any dim up to it is a cut of the same ones.",
        bounds=(1, MAX_DIMENSIONS),
    ),
    "power": Setting(
        "Power", "The p in U * S**p: lower evens out the dimensions.", (), (0, 2), whole=False
    ),
    "epochs": Setting("Epochs", "How many passes training makes.", (), (1, MAX_EPOCHS)),
    "negative": Setting("Negatives", "Wrong words drawn per prediction.", (), (1, 100)),
    "learning_rate": Setting(
        "Learning rate", "The size of the first training steps.", (), (1e-6, 1000), whole=False
    ),
    "x_max": Setting(
        "x_max", "GloVe gives counts above this full weight.", (), (0.001, 10**9), whole=False
    ),
    "alpha": Setting(
        "Alpha", "The exponent of GloVe's weight for lower counts.", (), (0, 2), whole=False
    ),
    "threads": Setting(
        "Threads", "Cores to train on; only one gives the same result each time.", (), (1, 1024)
    ),
    "seed": Setting("Seed", "The same seed gives the same result.", (), (0, 2**31 - 1)),
    "memory": Setting(
        "Memory",
        "The most that a build may use, such as 2GB. Text and counts beyond it go on disk.",
    ),
    "scheduler": Setting(
        "Cluster",
        "The scheduler of a Dask cluster that you trust, such as tls://HOST:8786. It is used "
        "from the next build on.",
    ),
}
OF_THE_MACHINE = ("memory", "scheduler")
"""These change no result, and are never saved: no file can make the app connect to anything."""


def recipe_from(keywords: Mapping[str, object]) -> Recipe:
    """A recipe from keywords as people pass them: None is the default, a typo is explained."""
    for name in keywords.keys() - {*SETTINGS, "as_in"}:
        import difflib  # --help need not wait for it

        near = difflib.get_close_matches(name, SETTINGS, 1)
        raise InputError(
            f"'{name}' is not a setting." + (f" Did you mean {near[0]}?" if near else "")
        )
    given = {
        name: value.item() if hasattr(value, "item") and getattr(value, "size", 1) == 1 else value
        for name, value in keywords.items()
        if value is not None
    }
    if "language" in given:
        given["language"] = language_named(str(given["language"]))
    given |= {name: str(given[name]) for name in OF_THE_MACHINE if name in given}
    return Recipe(**given)  # type: ignore[arg-type]


def chosen_settings(recipe: Recipe) -> dict[str, object]:
    """The settings that differ from the defaults, as keywords."""
    return {
        each.name: getattr(recipe, each.name)
        for each in fields(recipe)
        if each.init and getattr(recipe, each.name) != each.default
    }
