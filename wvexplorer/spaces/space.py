"""What a key names: labelled vectors, and whatever lies behind them."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from wvexplorer.formats.files.columns import FileColumn
from wvexplorer.formats.hub.catalogue import TOKEN_TABLE
from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.build.pipeline import Build
from wvexplorer.model.build.plan import token_options
from wvexplorer.model.cached import cached_property
from wvexplorer.model.columns import Column
from wvexplorer.model.errors import InputError, UnknownWordError
from wvexplorer.model.items import are_items, are_sentences, label_of
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text.content_words import content_words
from wvexplorer.model.text.document import Document
from wvexplorer.model.text.ranking import Ranking, rank_by_counts
from wvexplorer.model.text.tokenize import rules_for, tokenize
from wvexplorer.model.text.tokens import Tokens
from wvexplorer.model.train.settings import Epoch
from wvexplorer.model.transformer import Encoded
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.wording import how_often
from wvexplorer.model.work.stored import scan
from wvexplorer.spaces.key import MEMORY, Key, Relocation, Source, Step, joined, relocated
from wvexplorer.spaces.memo import Memo

_COUNT_COLUMNS = ("count", "counts", "freq", "frequency")
SAMPLE_NOTE = "Preview from the start of the text"


@dataclass(frozen=True)
class Reading:
    """What was found, and what was assumed, while the source was read."""

    format: str = "Text"
    is_corpus: bool = True
    notes: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()
    encodings: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    text_column: str | None = None
    has_markup: bool = False
    roles: tuple[FileColumn, ...] = ()
    """The columns of a table of vectors."""
    odd_tokens: tuple[str, ...] = ()
    """Those of the commonest tokens that are tags, times or escapes, if they are many."""

    @property
    def is_token_table(self) -> bool:
        return self.format == TOKEN_TABLE


class Held(NamedTuple):
    """Names something that a model has encoded."""

    model: str
    subject: str
    """What it is for, such as the uses of a word. A workspace saves those that its state needs."""
    digest: str
    """Of the texts."""


@dataclass(frozen=True, eq=False)
class Space:
    source: Source
    recipe: Recipe
    embedding: Embedding
    reading: Reading
    build: Build | None = None
    """None for ready-made vectors, and for a saved workspace whose text has not been read."""
    metadata: dict[str, list[str]] = field(default_factory=dict)
    epochs: tuple[Epoch, ...] = ()
    """Snapshots of training, thinned to fit a memory budget; the last is the embedding's."""
    unfinished: str = ""
    """Says so if this is a preview from a sample, or training that has not run to its end."""
    fingerprint: str = ""
    """Of the text behind a saved workspace's vectors, to tell whether it has changed since."""
    losses: tuple[float, ...] = ()
    """Of the training behind a saved workspace's vectors."""
    stamp: str = ""
    """Of the source's files when they were read, to tell whether they have changed."""
    change: str = ""
    """Says so if those files were not what they had been."""
    neighbour_maps: dict[str, Floats] = field(default_factory=dict)
    """The finished ones, by a name for their settings. They are saved with the workspace."""
    encoded: dict[Held, Encoded] = field(default_factory=dict)
    """What models have made of its text, and of what was typed."""
    rows_are: str = ""
    """Such as "use", where the rows are made from a text and are not its words."""
    corpus: Tokens | None = None
    """The text behind saved vectors, where the counts that made them cannot be had again."""
    steps: tuple[Step, ...] = ()
    parent: "Space | None" = None
    """What the last of the steps, or the last run of transforms, derived it from."""
    detail: Any = None
    """What that step found besides the vectors, for its panel."""

    def __post_init__(self) -> None:
        """The words get their ranking here, where it is known whether they have counts."""
        lexicon = self.embedding.lexicon
        if self.has_parents_rows:
            return
        if self.reading.is_corpus:
            lexicon.ranking = Ranking(np.arange(len(lexicon.words)), "counts")
        elif self.frequencies is not None:
            lexicon.ranking = rank_by_counts(self.frequencies)
        elif self.noun != "word":
            lexicon.ranking = Ranking(np.arange(len(lexicon.words)), "nothing")

    @cached_property
    def memo(self) -> Memo:
        return Memo()

    @cached_property
    def content_words(self) -> Mask:
        """Those that the map prefers as labels and names."""
        words = self.embedding.words
        if self.parent and self.has_parents_rows:
            return self.parent.content_words
        if self.noun != "word":
            return np.ones(len(words), bool)
        return content_words(words, self.embedding.ranking.rows)

    @cached_property
    def frequencies(self) -> Ints | None:
        """How often each word occurs, if the text or a column of whole numbers says."""
        if self.build:
            return self.build.counts.vocabulary.frequencies
        for name, values in self.metadata.items():
            if name.lower() in _COUNT_COLUMNS and all(
                v.isdecimal() and len(v) < 19 for v in values
            ):
                return np.array(list(map(int, values)))
        return None

    @cached_property
    def leading(self) -> str:
        """What the first rows of `embedding.ranking` may be called."""
        return "first" if self.embedding.ranking.by == "nothing" else "commonest"

    def the_first(self, count: int) -> str:
        """As in "the 500 commonest words", or "the first 500 words"."""
        return f"first {count:,}" if self.leading == "first" else f"{count:,} commonest"

    @cached_property
    def holds_items(self) -> bool:
        """Whether the labels are long, or many of them repeat."""
        return are_items(self.embedding.words)

    @cached_property
    def noun(self) -> str:
        """What one row is called."""
        return self.rows_are or ("item" if self.holds_items else "word")

    @cached_property
    def label_column(self) -> Column:
        return Column("Word" if self.noun == "word" else "Label", self.embedding.words)

    @cached_property
    def texts(self) -> Sequence[str]:
        """Each row's fullest text: the column of sentences, or else its label."""
        columns: list[Sequence[str]] = [self.embedding.words]
        columns += filter(are_sentences, self.metadata.values())
        return max(columns, key=lambda values: sum(map(len, values[:200])))

    def label(self, row: int) -> str:
        """Unlike its name in `embedding.words`, it may repeat."""
        name = self.embedding.words[row]
        bare = label_of(name)
        return bare if self.rows_are or self.embedding.lexicon.exact(bare) is not None else name

    @property
    def columns(self) -> dict[str, list[str]]:
        """The metadata, less the counts that a workspace keeps of a text's words."""
        is_of_a_text = self.reading.is_corpus and self.noun == "word"
        return {} if is_of_a_text and self.metadata.keys() == {"count"} else self.metadata

    def facts(self, row: int) -> list[tuple[str, str]]:
        """A row's columns with their values, apart from its text and those that are empty."""
        others = ((name, each) for name, each in self.columns.items() if each is not self.texts)
        return [(name, values[row]) for name, values in others if values[row]]

    def column(self, name: str) -> Column:
        if name not in self.metadata:
            known = f", only {', '.join(self.metadata)}" if self.metadata else ", nor any other"
            raise InputError(f"{self.source.title} has no column '{name}'{known}.")
        values = self.metadata[name]
        return self.memo.get(f"column {name}", None, lambda: Column(name, values))

    @property
    def key(self) -> Key:
        return Key(self.source, self.recipe, self.steps)

    @property
    def origin(self) -> "Space":
        """The space before any step, which is the one that is cached and saved."""
        return self.parent.origin if self.parent else self

    @property
    def listed_steps(self) -> tuple[Step, ...]:
        """Those that the user added, unlike an epoch or a word's uses."""
        return tuple(step for step in self.steps if hasattr(step, "kind"))

    @property
    def own_build(self) -> Build | None:
        """The build, unless steps have changed the vectors that it gave."""
        return None if self.listed_steps else self.build

    @property
    def before_steps(self) -> str:
        """For a view that follows the vectors back to counts, which know nothing of steps."""
        steps = ", ".join(map(str, self.listed_steps))
        return f"This explains the vectors before their steps ({steps})." if steps else ""

    @cached_property
    def _in_use(self) -> "WeakValueDictionary[Step, Space]":
        """What was derived from it and is still held, as by the map or by Compare."""
        return WeakValueDictionary()

    def after(self, step: Step, making: "Making") -> "Space":
        """The space that `step` derives from this one. The last of each family is kept."""
        space = self._in_use[step] = self._in_use.get(step) or step.derive(self, making)
        self.memo.put(step.family or type(step).__name__, step, space)
        return space

    def at_hand(self, steps: Sequence[Step]) -> "Space | None":
        """The space after these steps, unless one of them has still to be worked out."""
        space = self
        for step in joined(steps):
            found = space.after(step, Making()) if step.is_instant else space._in_use.get(step)
            if found is None:
                return None
            space = found
        return space

    def with_vectors(self, step: Step, vectors: Floats, detail: object = None) -> "Space":
        """What a step gives that keeps the rows, and the text behind them."""
        embedding = Embedding(self.embedding.lexicon, vectors)
        steps = (*self.steps, *step.parts)
        return replace(self, embedding=embedding, steps=steps, parent=self, detail=detail)

    def with_rows(
        self,
        step: Step,
        embedding: Embedding,
        metadata: dict[str, list[str]],
        rows_are: str,
        detail: object = None,
    ) -> "Space":
        """What a step gives whose rows are something else, such as a "document" each."""
        reading = Reading(f"{rows_are.capitalize()}s", is_corpus=False)
        rows = Space(
            self.source, self.recipe, embedding, reading, None, metadata, rows_are=rows_are
        )
        return replace(rows, steps=(*self.steps, step), parent=self, detail=detail)

    @property
    def has_parents_rows(self) -> bool:
        return self.parent is not None and self.parent.embedding.lexicon is self.embedding.lexicon

    @property
    def tokens(self) -> Tokens | None:
        """The corpus, which may be there without its counts."""
        return self.build.tokens if self.build else self.corpus

    @property
    def text_fingerprint(self) -> str:
        return fingerprint_of(self.build.tokens) if self.build else self.fingerprint

    @property
    def earlier_epoch(self) -> int | None:
        """The epoch that these vectors are from, unless it is the last."""
        if isinstance(self.detail, Epoch):
            return self.detail.number
        return self.parent.earlier_epoch if self.parent else None

    @property
    def epochs_done(self) -> int:
        """Of training that ran in this window."""
        return self.epochs[-1].number if self.epochs else 0

    @property
    def notes(self) -> tuple[str, ...]:
        change = (self.change,) if self.change else ()
        return change + self.reading.notes + (self.build.notes if self.build else ())

    @property
    def nbytes(self) -> int:
        """Roughly, for deciding how many to keep."""
        parts: list[Embedding | Epoch | Encoded] = [self.embedding, *self.epochs]
        size = sum(each.vectors.nbytes for each in (*parts, *list(self.encoded.values())))
        if self.build:
            size += 9 * len(self.build.tokens) + 8 * self.build.counts.matrix.nnz
            size += self.build.factors.left.nbytes if self.build.factors else 0
        return size

    def tokens_of(self, text: str) -> Tokens:
        """A sentence, cut as the corpus was. It is too short to tell its own language."""
        options = token_options(self.recipe)
        if self.tokens:
            rules = self.tokens.rules
        else:
            rules = rules_for(options, [*self.embedding.words[:50], *text.split()])
        rules = replace(rules, segment=rules.segment or rules_for(options, text.split()).segment)
        return tokenize([Document("", text)], options, rules=rules)

    def relocated(self, move: Relocation) -> "Space":
        source = relocated(self.source, move)
        for name, found in list(self.encoded.items()):
            self.encoded[name._replace(model=move((name.model,))[0])] = found
        return self if source == self.source else replace(self, source=source)

    def row(self, word: str) -> int:
        try:
            return self.embedding.index(word)
        except UnknownWordError:
            raise self.unknown(word) from None

    def unknown(self, word: str) -> UnknownWordError:
        """The error for a word without a vector, which says why if the text has it."""
        times = self.build.tokens.frequency(word) if self.build else 0
        if not (self.build and times):
            return UnknownWordError(word, self.embedding.lexicon.near_spellings(word))
        settings = self.build.plan.counting
        if times < settings.min_count:
            why = f"is too rare to keep: the minimum count is {settings.min_count}"
        elif word.lower() in map(str.lower, settings.stopwords):
            why = "is left out as a stop word"
        else:
            why = f"is too rare to keep: only the {settings.max_words:,} commonest words are kept"
        return UnknownWordError(word, reason=f"is in the text {how_often(times)}, but {why}")


Offer = Callable[[Space], None]


def _nothing_else(key: Key) -> Space:
    raise InputError(f"{key.source.title} is not at hand.")


@dataclass(frozen=True)
class Making:
    """What a step is given besides its parent."""

    progress: Progress = silent
    resolve: Callable[[Key], Space] = _nothing_else
    """Gives any other space that it needs."""
    offer: Offer | None = None
    """Takes an early result, if anyone is watching."""


def fingerprint_of(tokens: Tokens) -> str:
    """Of the tokens and their breaks, so that moving or re-encoding the text changes nothing."""
    digest = hashlib.sha256(json.dumps(tokens.types).encode())
    for array, dtype in ((tokens.ids, "<i4"), (tokens.breaks, "u1")):
        for part in scan(array):
            digest.update(np.ascontiguousarray(array[part], dtype).data)
    return digest.hexdigest()


def handed_over(embedding: Embedding, title: str) -> Space:
    """The space of vectors that come from a program."""
    metadata = {str(name): list(map(str, values)) for name, values in embedding.metadata.items()}
    for name, values in metadata.items():
        if len(values) != len(embedding):
            raise InputError(
                f"The metadata column '{name}' has {len(values):,} values for "
                f"{len(embedding):,} words."
            )
    reading = Reading("From Python", is_corpus=False)
    return Space(Source((MEMORY + title,)), Recipe(), embedding, reading, metadata=metadata)
