"""Words that a hyphen splits at a line end. The text itself is the dictionary that tells
govern-ment from well-known."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from wvexplorer.model.arrays import Ints
from wvexplorer.model.text.chunks import HYPHENS, SURE_HYPHENS, Numbered
from wvexplorer.model.text.patterns import Rules
from wvexplorer.model.text.stopwords import common_words
from wvexplorer.model.text.tokens import LINE_CHUNK, MARK_CHUNKS
from wvexplorer.model.text.words import PlainTable, Words
from wvexplorer.model.work.stored import Array, Held, read

_LAST_BYTES = [hyphen.encode()[-1] for hyphen in HYPHENS]
# As in "pre- and post-war".
_CONJUNCTIONS = {"and", "or", "to", "und", "oder", "bzw", "og", "och", "eller"}
_LONGEST_CHUNK = 100
# Print splits a word on every tenth line or so. Far fewer are accidents, not worth a second pass.
LINES_PER_SPLIT = 2_000


def split_words(shard: Numbered) -> list[Array]:
    """Each split's halves with a space between, as in `Words`; and how many splits and lines."""
    chunks, stream = Words.in_data(read(shard.data)), read(shard.stream)
    places, halves = _splits(chunks, stream)
    return [Words.of(halves).data, np.array([len(places), np.count_nonzero(stream == LINE_CHUNK)])]


def _splits(chunks: Words, stream: Ints) -> tuple[Ints, list[str]]:
    """The places of letters and a hyphen, with a letter next on the following line."""
    is_open = np.isin(chunks.data[chunks.offsets[1:] - 2], _LAST_BYTES)
    places = np.flatnonzero(stream[1:-1] == LINE_CHUNK)
    found, halves = [], []
    for place in places[is_open[stream[places]]].tolist():
        first, second = chunks[stream[place]], chunks[stream[place + 2]]
        if first[-1] in HYPHENS and first[-2:-1].isalpha() and second[0].isalpha():
            found.append(place)
            halves.append(f"{first} {second}")
    return np.array(found, np.intp), halves


def halves_to_join(
    splits: Sequence[Held], chunks: Words, types: Words, frequencies: Ints, rules: Rules
) -> Words:
    """Those among all shards' `splits` that are of one word."""
    written = [each for data in splits for each in Words.in_data(read(data))]
    halves = [each.partition(" ")[::2] for each in written]
    verdicts = _verdicts(halves, chunks, zip(types, frequencies.tolist(), strict=True), rules)
    # Some programs wrap lines at the hyphens of compounds, and never split a word.
    if 10 * verdicts.count(True) < verdicts.count(False):
        return Words.of([])
    is_typeset = verdicts.count(True) >= verdicts.count(False)
    whole = (True, None) if is_typeset else (True,)
    return Words.of({each: 0 for each, v in zip(written, verdicts, strict=True) if v in whole})


def rejoined(to_join: Words, shard: Numbered) -> list[Array]:
    """As in `Numbered`, with split words whole on their first line; and how many those are."""
    chunks, stream = Words.in_data(read(shard.data)), read(shard.stream).copy()
    table, chosen, gone, joins, last = PlainTable(), set(to_join), [], 0, -3
    table.number(list(chunks))
    for place, halves in zip(*_splits(chunks, stream), strict=True):
        if halves in chosen and place > last + 2:
            first, _, second = halves.partition(" ")
            (stream[place],) = table.number([first[:-1] + second])
            # A line that held nothing else goes too, or it would pass for a paragraph's end.
            gone += [place + 1, place + 2] if stream[place + 3] in MARK_CHUNKS else [place + 2]
            joins, last = joins + 1, place
    stream = np.delete(stream, gone)
    # Equally common words are ranked by their order of appearance. The marks stay first.
    firsts = np.full(len(table), len(stream))
    np.minimum.at(firsts, stream, np.arange(len(stream)))
    firsts[: len(MARK_CHUNKS)] = -1
    order = np.argsort(firsts, kind="stable")
    stream = np.argsort(order).astype(np.int32)[stream]
    used = Words.in_data(table.data()).take(order[: np.count_nonzero(firsts < len(stream))])
    return [used.data, np.bincount(stream, minlength=len(used)), stream, np.array([joins])]


def _verdicts(
    halves: list[tuple[str, str]],
    chunks: Words,
    frequencies: Iterable[tuple[str, int]],
    rules: Rules,
) -> list[bool | None]:
    """For each split, whether it is of one word; None where the text does not tell."""
    rules = replace(rules, tokenizer="words", keep_case=False)
    elsewhere: Counter[str] = Counter()
    for word, times in frequencies:
        elsewhere[word.lower()] += times
    ends = [
        (
            "".join(rules.matches(first[-_LONGEST_CHUNK:])[-1:]),
            "".join(rules.matches(second[:_LONGEST_CHUNK])[:1]),
        )
        for first, second in halves
    ]
    elsewhere.subtract(word for pair in ends for word in pair)
    hyphenated = rules.normalise(" ".join(chunk for chunk in chunks if "-" in chunk))
    compounds = set(re.findall(r"\b(\w+)-(?=(\w+))", hyphenated))
    common = common_words("english") if rules.language == "english" else frozenset()

    def verdict(first: str, second: str, start: str, end: str) -> bool | None:
        if first[-1] in SURE_HYPHENS:
            return True
        if (start, end) in compounds or (second[0].isupper() and not first[-2].isupper()):
            return False
        if elsewhere[start + end] > 0:
            return True
        are_words = all(elsewhere[word] > 0 or word in common for word in (start, end))
        return False if are_words or end in _CONJUNCTIONS else None

    return [verdict(*written, *words) for written, words in zip(halves, ends, strict=True)]
