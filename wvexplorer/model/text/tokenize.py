"""Tokenising, by map and reduce. Each shard numbers its own chunks, a tree pools them, and they are
spelled out. Then each shard writes its tokens into their place among all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import regex

from wvexplorer.model.arrays import Ints
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, Report, silent
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text import hyphens
from wvexplorer.model.text.chunks import (
    Numbered,
    is_compiled,
    number_shard,
    shards_of,
    tokenizing_bytes,
)
from wvexplorer.model.text.document import Document
from wvexplorer.model.text.metadata import describe
from wvexplorer.model.text.patterns import UNSPACED, Rules
from wvexplorer.model.text.phrases import join_phrases
from wvexplorer.model.text.spelling import DOCUMENT, Spelling, spell_out
from wvexplorer.model.text.stopwords import language_of
from wvexplorer.model.text.tokens import (
    DOCUMENT_CHUNK,
    MARK_CHUNKS,
    Boundary,
    TokenOptions,
    Tokens,
    Written,
)
from wvexplorer.model.text.words import Tally, Way, Words, numbers_by, pooled
from wvexplorer.model.threads import blocks
from wvexplorer.model.work.scratch import Scratch
from wvexplorer.model.work.stored import Array, Held, allot, fill, mapped, read, scan, spans
from wvexplorer.model.work.work import IN_MEMORY, Work, path_in

STAGE = "Finding words"
_LESS_TEXT = "use less text"
_SHARDS_IN_MEMORY = 8
_STREAM_BLOCK = 250_000
_SAMPLE_CHUNKS = 2_000
_FEW_STRETCHES = 10
_SEGMENTED = ("chinese", "japanese", "thai")


def tokenize(
    documents: Sequence[Document],
    options: TokenOptions | None = None,
    progress: Progress = silent,
    rules: Rules | None = None,
    work: Work = IN_MEMORY,
) -> Tokens:
    """`rules` are those of other tokens that these must match; else they are guessed.

    The arrays of a text that is long for `work` are mapped from files, and a second try on
    the same content resumes from them.
    """
    options, length = options or TokenOptions(), sum(len(each.text) for each in documents)
    job = _Job(work, length, progress)
    job.check(0)
    shards = job.number(documents, (options, rules))
    rules = rules or work.run(partial(_guessed_rules, options, shards), job.waiting)
    text = job.spell_out(shards, rules, "written", 0.4, 0.7)
    joins = 0
    if rules.refined and (to_join := job.halves_to_join(text, rules)):
        found = job.on_shards(partial(hyphens.rejoined, to_join), shards, "rejoined")
        joins = sum(int(read(each[3])[0]) for each in found)
        text = job.spell_out([Numbered(*each[:3]) for each in found], rules, "whole", 0.7, 0.8)
    ids, breaks, document_starts, stream = job.expand(text)
    about = work.run(partial(describe, documents, job.scratch), job.waiting)
    types, offsets, frequencies, _, _, token_counts, closing_marks = map(job.mapped, text.spelling)
    tokens = Tokens(
        options=options,
        packed_types=Words(types, offsets),
        frequencies=frequencies,
        ids=ids,
        breaks=breaks,
        closing_marks=int(closing_marks[0]),
        rules=rules,
        rejoined=joins,
        document_starts=document_starts,
        document_names=about.names,
        document_files=about.files,
        document_categories=about.categories,
        document_columns=about.columns,
        written=Written(text.chunks, token_counts, stream, joined=np.empty(0, np.int64)),
        budget=work.budget,
    )
    if not options.phrases:
        return tokens
    return work.run(
        partial(join_phrases, tokens, job.scratch, work.within_task(progress)), job.waiting
    )


@dataclass(frozen=True, eq=False)
class _Spelled:
    shards: Sequence[Numbered]
    ways: Sequence[Way]
    chunks: Words
    spelling: Spelling


class _Job:
    def __init__(self, work: Work, length: int, progress: Progress) -> None:
        self._work, self._length, self._progress, self._done = work, length, progress, 0.0
        self.scratch: Scratch | None = None

    def waiting(self, *_: float) -> None:
        self._progress(STAGE, self._done)

    def _between(self, start: float, stop: float) -> Report:
        def report(done: float) -> None:
            self._done = max(self._done, start + done * (stop - start))
            self.waiting()

        return report

    def check(self, chunks: int, characters: int = 0) -> None:
        self._work.check(tokenizing_bytes(chunks, characters, self._length), remedy=_LESS_TEXT)

    def mapped(self, held: Held) -> Array:
        return mapped(held, self.scratch)

    def number(self, documents: Sequence[Document], settings: object) -> list[Numbered]:
        """This also opens the `scratch`, which is named after the text's content."""
        work, report = self._work, self._between(0, 0.4)
        shards = list(shards_of(documents, work.text_bytes // _SHARDS_IN_MEMORY))
        own = work.scratch(self._length) if work.spills_text(self._length) else None
        within = work.within_task(report if len(shards) == 1 else self.waiting)
        number = partial(number_shard, is_compiled(self._length), own, within)
        digests, numbered = zip(*work.map(number, shards, report), strict=True)
        self.scratch = own and work.scratch((digests, settings))
        return list(numbered)

    def on_shards(
        self, function: Callable[[Numbered], Sequence[Array]], shards: Sequence[Numbered], name: str
    ) -> list[Sequence[Held]]:
        items = {f"{name}-{number}": shard for number, shard in enumerate(shards)}
        return self._work.shards(function, items, self.scratch, self.waiting)

    def spell_out(
        self, shards: Sequence[Numbered], rules: Rules, name: str, start: float, stop: float
    ) -> _Spelled:
        setting = is_compiled(self._length), self._work, self.scratch
        tallies = [each.tally for each in shards]
        whole, ways = pooled(tallies, *setting, f"{name}-chunks", self.waiting, self.check)
        self.check(len(whole.counts), len(whole.data))
        # A lone shard's tally lies in a folder that goes when the build ends.
        (packed,) = self._work.shards(
            _packed, {f"{name}-packed": whole}, self.scratch, self.waiting, is_final=True
        )
        chunks, report = Words(*map(self.mapped, packed)), self._between(start, stop)
        spelling = spell_out(chunks, whole.counts, rules, *setting, name, report)
        return _Spelled(shards, ways, chunks, spelling)

    def halves_to_join(self, text: _Spelled, rules: Rules) -> Words | None:
        found = self.on_shards(hyphens.split_words, text.shards, "splits")
        splits, lines = np.sum([read(each[1]) for each in found], axis=0)
        if not splits or splits * hyphens.LINES_PER_SPLIT < lines:
            return None
        types, offsets, frequencies = map(self.mapped, text.spelling[:3])
        known = text.chunks, Words(types, offsets), frequencies, rules
        choose = partial(hyphens.halves_to_join, [each[0] for each in found], *known)
        return self._work.run(choose, self.waiting)

    def expand(self, text: _Spelled) -> tuple[Ints, Ints, Ints, Ints]:
        """The token ids, their break bits, where documents start, and the stream of chunks."""
        shards = list(zip(text.shards, text.ways, strict=True))
        sizes = list(self._work.map(partial(_sizes, text.spelling), shards, self.waiting))
        *starts, (tokens, documents, chunks) = np.cumsum([(0, 0, 0), *sizes], axis=0).tolist()
        wholes = ids, breaks, document_starts, stream = (
            allot(path_in(self.scratch, "ids"), tokens, np.int32),
            allot(path_in(self.scratch, "breaks"), tokens, np.uint8),
            allot(path_in(self.scratch, "documents"), documents + 1, np.int64),
            allot(path_in(self.scratch, "stream"), chunks, np.int32),
        )
        fill(document_starts, 0, np.zeros(1, np.int64))
        tasks = [(*shard, start) for shard, start in zip(shards, starts, strict=True)]
        expand = partial(_expand, text.spelling, wholes)
        lasts = list(self._work.map(expand, tasks, self._between(0.8, 1)))
        # A boundary at the end of a shard belongs to the next token.
        for position, bits in [(0, -DOCUMENT), *lasts]:
            fill(breaks, position, read(breaks[position : position + 1]) | bits)
        arrays = ids, breaks, document_starts[:-1], stream
        return tuple(map(self.mapped, arrays))  # type: ignore[return-value]


def _packed(tally: Tally) -> list[Array]:
    words = Words.in_data(read(tally.data))
    return [words.data, words.offsets]


def _guessed_rules(options: TokenOptions, shards: Sequence[Numbered]) -> Rules:
    """From chunks all over the text. An odd step does not fall in with a word on every line."""
    step, before, sample = sum(len(each.stream) for each in shards) // _SAMPLE_CHUNKS | 1, 0, []
    for shard in shards:
        stream, places = shard.stream, range(-before % step, len(shard.stream), step)
        before += len(stream)
        if places:
            chunks = Words.in_data(read(shard.data))
            numbers = (int(read(stream[place : place + 1])[0]) for place in places)
            sample += [chunks[number][:100] for number in numbers if number not in MARK_CHUNKS]
    return rules_for(options, sample)


def _sizes(spelling: Spelling, task: tuple[Numbered, Way]) -> tuple[int, int, int]:
    """A shard's tokens, documents and chunks."""
    shard, way = task
    uses = read(shard.uses)
    tokens = uses @ mapped(spelling.token_counts)[numbers_by(way, len(uses))]
    return int(tokens), int(uses[DOCUMENT_CHUNK]), len(shard.stream)


def _expand(
    spelling: Spelling, wholes: Sequence[Held], task: tuple[Numbered, Way, list[int]]
) -> tuple[int, int]:
    """Replace each chunk by its events. Returns the next position, and the break bits due there."""
    ids, breaks, document_starts, stream = wholes
    shard, way, (position, document, place) = task
    numbers, all_firsts = numbers_by(way, len(shard.uses)), mapped(spelling.first_events)
    sizes = (all_firsts[numbers + 1] - all_firsts[numbers]).astype(np.int32)
    events, firsts = (
        mapped(spelling.events)[spans(all_firsts[numbers], sizes)],
        sizes.cumsum() - sizes,
    )
    pending = 0
    for part in blocks(len(shard.stream), _STREAM_BLOCK):
        own = read(shard.stream[part])
        spelled = events[spans(firsts[own], sizes[own])]
        tokens, marks = spelled[spelled >= 0], np.flatnonzero(spelled < 0)
        positions, bits = marks - np.arange(len(marks)), -spelled[marks]
        own_breaks = np.zeros(len(tokens) + 1, np.uint8)
        own_breaks[0] = pending
        np.bitwise_or.at(own_breaks, positions, bits.astype(np.uint8))
        document_ends = position + positions[bits == -DOCUMENT]
        fill(stream, place + part.start, numbers[own])
        fill(ids, position, tokens)
        fill(breaks, position, own_breaks[:-1])
        fill(document_starts, document + 1, document_ends)
        position, document = position + len(tokens), document + len(document_ends)
        pending = int(own_breaks[-1])
    return position, pending


def token_notes(recipe: Recipe, tokens: Tokens) -> tuple[str, ...]:
    """Each guess that changed the words."""
    rules, notes = tokens.rules, []
    has_elisions = rules.elides and any(word.endswith("'") for word in tokens.packed_types)
    effects = [
        effect
        for effect, holds in (
            ("an elided word such as l' is a token of its own", has_elisions),
            ("a capital I is ı", rules.language == "turkish" and not rules.keep_case),
            ("its stop words are left out", recipe.stopwords == "auto"),
        )
        if holds
    ]
    if recipe.language == "auto" and effects:
        notes.append(
            f"The text was taken for {rules.language.title()}, so {' and '.join(effects)}; "
            "the language setting overrules that."
        )
    if recipe.language == "auto" and rules.segment:
        notes.append(
            "Text without spaces was cut into words with a dictionary; "
            "the tokenizer can go by characters instead."
        )
    if tokens.rejoined:
        notes.append(
            f"Words hyphenated at a line end were joined ({tokens.rejoined:,}); "
            "set the language to none to leave them split."
        )
    return tuple(notes)


def require_running_text(tokens: Tokens, boundary: Boundary) -> None:
    """A list of words has a few pairs, such as well-known, which would give a map of nothing."""
    stretches = 0
    for part in scan(tokens.breaks):
        stretches += int(np.count_nonzero(tokens.begins(boundary, part)))
        if part.stop > 1.1 * stretches:
            return
    if stretches < _FEW_STRETCHES:
        return
    if lacks_spaces(tokens.types[:1000]):
        raise InputError(
            "This text has no spaces between its words, so each clause is one token: "
            "set the tokenizer to words or characters, and the language to auto."
        )
    if len(tokens) > 1.1 * len(tokens.document_names):
        unit, remedy = str(boundary), "if the words run on, make the document the boundary"
    else:
        unit = "row" if tokens.has_rows else "document"
        remedy = f"give each {unit} a whole sentence or text, or choose another text column"
    raise InputError(f"Each {unit} holds one word, so no word has neighbours to count: {remedy}.")


def rules_for(options: TokenOptions, sample: Sequence[str]) -> Rules:
    """`sample` is runs between white space, as often as the text has them."""
    language, text = options.language, " ".join(sample)
    segment = (
        options.tokenizer == "words"
        and language != "none"
        and (language in _SEGMENTED or (not text.isascii() and lacks_spaces(sample)))
    )
    if language == "auto":
        language = language_of(Rules(language="unknown", segment=segment).matches(text))
        # Without its own letters, a text is not spelt so that I stands for ı. Tokens that the
        # user has made stay as they are.
        if language == "turkish" and (options.tokenizer == "spaces" or "ı" not in text):
            language = "unknown"
    return Rules(options.tokenizer, options.keep_case, language, segment)


def lacks_spaces(sample: Sequence[str]) -> bool:
    """Whether Chinese, Thai and the like come in runs that are longer than their words."""
    letters = regex.compile(f"[{UNSPACED}]")
    runs = [found for chunk in sample if (found := letters.findall(chunk))]
    # A word is about two characters of Chinese or Japanese, and five letters of the others.
    words = sum(0.5 if letter >= "\u2e80" else 0.2 for run in runs for letter in run)
    return words > 1.75 * len(runs)
