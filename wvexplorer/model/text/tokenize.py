"""Tokenising. The pattern runs once per distinct chunk between white space, not over the text."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np
import regex

from wvexplorer.model.arrays import Ints
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text.chunks import LINE_CHUNK, MARK_CHUNKS, STAGE, number_chunks
from wvexplorer.model.text.document import Document, content_hash
from wvexplorer.model.text.hyphens import line_end_splits, rejoin
from wvexplorer.model.text.metadata import describe
from wvexplorer.model.text.patterns import UNSPACED, Rules, closes_sentence
from wvexplorer.model.text.phrases import join_phrases
from wvexplorer.model.text.stopwords import language_of
from wvexplorer.model.text.tokens import (
    Boundary,
    TokenOptions,
    Tokens,
    Written,
    by_falling_frequency,
    count_numbers,
)
from wvexplorer.model.threads import blocks, threaded_map
from wvexplorer.model.work.scratch import Scratch, array_writer
from wvexplorer.model.work.stored import release, scan
from wvexplorer.model.work.work import IN_MEMORY, Work

_CHUNKS_AT_ONCE = 30_000
_STREAM_BLOCK, _BLOCK_BYTES = 250_000, 20_000_000
_SAMPLE_CHUNKS = 2_000

# A chunk spells out as events: a token's number, or minus the break bits of a boundary.
_SENTENCE, _LINE, _BLANK_LINE, _DOCUMENT = -1, -2, -3, -7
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
    options = options or TokenOptions()
    is_long = work.spills_text(sum(len(each.text) for each in documents))
    scratch = work.scratch((content_hash(documents), options, rules)) if is_long else None
    chunks, stream = number_chunks(documents, work, scratch, progress)
    rules = rules or rules_for(options, _sample(chunks, stream))
    types, events, event_counts = _spell_out(chunks, rules, progress)
    owners, uses, frequencies = _tally(stream, events, event_counts, len(types))
    rejoined = 0
    if rules.refined and len(splits := line_end_splits(chunks, stream, LINE_CHUNK)):
        known = dict(zip(types, frequencies.tolist(), strict=True))
        chunks, stream, rejoined = rejoin(chunks, stream, splits, known, rules, scratch)
        del known
    if rejoined:
        types, events, event_counts = _spell_out(chunks, rules, lambda *_: progress(STAGE, 0.9))
        owners, uses, frequencies = _tally(stream, events, event_counts, len(types))
    first_events = np.cumsum(event_counts) - event_counts
    is_token = events >= 0
    token_counts = np.bincount(owners[is_token], minlength=len(chunks)).astype(np.int32)
    order, places = by_falling_frequency(frequencies)
    events[is_token] = places[events[is_token]]
    ids, breaks, document_starts = _expand(
        stream, events, first_events, event_counts, scratch, work.threads(_BLOCK_BYTES), progress
    )
    about = describe(documents, scratch)
    tokens = Tokens(
        options=options,
        types=[types[number] for number in order.tolist()],
        frequencies=frequencies[order],
        ids=ids,
        breaks=breaks,
        closing_marks=int(uses[owners[events == _SENTENCE]].sum()),
        rules=rules,
        rejoined=rejoined,
        document_starts=document_starts,
        document_names=about.names,
        document_files=about.files,
        document_categories=about.categories,
        document_columns=about.columns,
        written=Written(
            text="".join(chunks),
            offsets=np.cumsum([0, *map(len, chunks)]),
            token_counts=token_counts,
            stream=stream,
            joined=np.empty(0, np.int64),
        ),
        budget=work.budget,
    )
    return join_phrases(tokens, scratch, progress) if options.phrases else tokens


def _sample(chunks: list[str], stream: Ints) -> list[str]:
    """Chunks from all over the text. An odd step does not fall in with a word on every line."""
    step = len(stream) // _SAMPLE_CHUNKS | 1
    numbers = (
        n for part in scan(stream) for n in stream[part][-part.start % step :: step].tolist()
    )
    return [chunks[number][:100] for number in numbers if chunks[number]]


def _tally(stream: Ints, events: Ints, event_counts: Ints, types: int) -> tuple[Ints, Ints, Ints]:
    """Each event's chunk, how often each chunk is used, and how often each token is."""
    size, is_token = len(event_counts), events >= 0
    owners = np.repeat(np.arange(size), event_counts)
    uses = count_numbers(stream, size)
    frequencies = np.bincount(events[is_token], uses[owners[is_token]], types)
    return owners, uses, frequencies.astype(np.int64)


def _spell_out(chunks: list[str], rules: Rules, progress: Progress) -> tuple[list[str], Ints, Ints]:
    """The distinct tokens, every chunk's events end to end, and how many each chunk has."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    newline = numbers["\n"]
    parts = []
    for part in blocks(len(chunks), _CHUNKS_AT_ONCE):
        progress(STAGE, 0.4 + 0.5 * part.start / len(chunks))
        found = rules.matches("\n".join(chunks[part]) + "\n")
        parts.append(np.fromiter(map(numbers.__getitem__, found), np.int32, len(found)))
    matches = np.concatenate(parts)
    types = list(numbers)

    closes = np.fromiter(map(closes_sentence, types), bool, len(types))[matches]
    if rules.tokenizer == "spaces":  # where a full stop is a token as well
        matches = np.insert(matches, np.flatnonzero(closes) + 1, _SENTENCE)
    else:
        matches[closes] = _SENTENCE
    ends = np.flatnonzero(matches == newline)
    event_counts = np.diff(ends, prepend=-1) - 1
    event_counts[: len(MARK_CHUNKS)] = 1
    marks = np.array([_LINE, _DOCUMENT, _BLANK_LINE], np.int32)
    return types, np.concatenate([marks, matches[matches != newline]]), event_counts


def _expand(
    stream: Ints,
    events: Ints,
    first_events: Ints,
    event_counts: Ints,
    scratch: Scratch | None,
    threads: int,
    progress: Progress,
) -> tuple[Ints, Ints, Ints]:
    """Replace each chunk by its events: token ids, break bits, and where documents start."""

    def expand(part: slice) -> tuple[Ints, Ints, Ints]:
        sizes = event_counts[stream[part]]
        shifts = first_events[stream[part]] - (np.cumsum(sizes) - sizes)
        spelled = events[np.repeat(shifts, sizes) + np.arange(sizes.sum())]
        marks = np.flatnonzero(spelled < 0)
        release(stream[part])
        return spelled[spelled >= 0], marks - np.arange(len(marks)), -spelled[marks]

    ids, breaks = array_writer(scratch, "ids", np.int32), array_writer(scratch, "breaks", np.uint8)
    document_starts: list[Ints] = [np.zeros(1, np.int64)]
    pending, parts = -_DOCUMENT, blocks(len(stream), _STREAM_BLOCK)
    for done, (part_ids, positions, bits) in enumerate(threaded_map(expand, parts, threads)):
        progress(STAGE, 0.9 + 0.1 * done / len(parts))
        part_breaks = np.zeros(len(part_ids) + 1, np.uint8)
        part_breaks[0] = pending
        np.bitwise_or.at(part_breaks, positions, bits.astype(np.uint8))
        pending = part_breaks[-1]
        document_starts.append(ids.length + positions[bits == -_DOCUMENT])
        ids.add(part_ids)
        breaks.add(part_breaks[:-1])
    return ids.done(), breaks.done(), np.concatenate(document_starts)[:-1]


def token_notes(recipe: Recipe, tokens: Tokens) -> tuple[str, ...]:
    """Each guess that changed the words."""
    rules, notes = tokens.rules, []
    has_elisions = rules.elides and any(word.endswith("'") for word in tokens.types)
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
    stretches = sum(np.count_nonzero(tokens.begins(boundary, part)) for part in scan(tokens.breaks))
    if stretches < _FEW_STRETCHES or len(tokens) > 1.1 * stretches:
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
