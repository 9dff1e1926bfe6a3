"""Words that a hyphen splits at a line end. The text itself is the dictionary that tells
govern-ment from well-known."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from wvexplorer.model.arrays import Ints
from wvexplorer.model.text.patterns import Rules
from wvexplorer.model.text.stopwords import common_words
from wvexplorer.model.work.scratch import Scratch, array_writer
from wvexplorer.model.work.stored import ArrayWriter, folder_of, scan

# These split nothing but words: the soft hyphen, and what OCR and Fraktur have for it.
_SURE = "\u00ad¬⸗"
_HYPHENS = (*_SURE, "-", "\u2010")
# As in "pre- and post-war".
_CONJUNCTIONS = {"and", "or", "to", "und", "oder", "bzw", "og", "och", "eller"}
_LONGEST_CHUNK = 100
# Print splits a word on every tenth line or so. Far fewer are accidents, not worth a second pass.
_LINES_PER_SPLIT = 2_000


def line_end_splits(chunks: list[str], stream: Ints, line_end: int) -> Ints:
    """The places in `stream` of letters and a hyphen, with a letter next on the following line."""
    is_open, is_seen = np.zeros((2, len(chunks)), bool)
    found, lines = [np.empty(0, np.int64)], 0
    for part in scan(stream[1:-1]):
        places = part.start + np.flatnonzero(stream[1:-1][part] == line_end)
        lines, lasts = lines + len(places), stream[places]
        for number in np.unique(lasts[~is_seen[lasts]]).tolist():
            chunk = chunks[number]
            is_open[number] = chunk.endswith(_HYPHENS) and chunk[-2:-1].isalpha()
        is_seen[lasts] = True
        places = places[is_open[lasts]]
        found.append(places[[chunks[n][:1].isalpha() for n in stream[places + 2].tolist()]])
    places = np.concatenate(found)
    return places if len(places) * _LINES_PER_SPLIT >= lines else places[:0]


def rejoin(
    chunks: list[str],
    stream: Ints,
    splits: Ints,
    frequencies: Mapping[str, int],
    rules: Rules,
    scratch: Scratch | None,
) -> tuple[list[str], Ints, int]:
    """The chunks and the stream with split words whole on their first line, and how many."""
    around = [stream[np.add.outer(_within(splits, part), [0, 2, 3])] for part in scan(stream)]
    firsts, seconds, nexts = np.concatenate(around).T.tolist()
    halves = [(chunks[one], chunks[other]) for one, other in zip(firsts, seconds, strict=True)]
    verdicts = _verdicts(halves, chunks, frequencies, rules)
    # Some programs wrap lines at the hyphens of compounds, and never split a word.
    if 10 * verdicts.count(True) < verdicts.count(False):
        return chunks, stream, 0
    is_typeset = verdicts.count(True) >= verdicts.count(False)
    numbers: dict[str, int] = {}
    places, wholes, gone, last = [], [], [], -3
    for place, (first, second), after, verdict in zip(
        splits.tolist(), halves, nexts, verdicts, strict=True
    ):
        if (is_typeset if verdict is None else verdict) and place > last + 2:
            places.append(last := place)
            wholes.append(len(chunks) + numbers.setdefault(first[:-1] + second, len(numbers)))
            # A line that held nothing else goes too, or it would pass for a paragraph's end.
            gone += [place + 2] if chunks[after] else [place + 1, place + 2]
    if not numbers:
        return chunks, stream, 0
    changed, new, dropped = map(np.array, (places, wholes, gone))
    joined = ArrayWriter(np.int32, folder_of(stream))
    for part in scan(stream):
        block, here = stream[part].copy(), _within(changed, part)
        block[here - part.start] = new[np.searchsorted(changed, here)]
        joined.add(np.delete(block, _within(dropped, part) - part.start))
    return *_in_order_of_appearance([*chunks, *numbers], joined.done(), scratch), len(places)


def _within(places: Ints, part: slice) -> Ints:
    return places[slice(*np.searchsorted(places, [part.start, part.stop]))]


def _verdicts(
    halves: list[tuple[str, str]], chunks: list[str], frequencies: Mapping[str, int], rules: Rules
) -> list[bool | None]:
    """For each split, whether it is of one word; None where the text does not tell."""
    rules = replace(rules, tokenizer="words", keep_case=False)
    elsewhere: Counter[str] = Counter()
    for word, times in frequencies.items():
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
        if first[-1] in _SURE:
            return True
        if (start, end) in compounds or (second[0].isupper() and not first[-2].isupper()):
            return False
        if elsewhere[start + end] > 0:
            return True
        are_words = all(elsewhere[word] > 0 or word in common for word in (start, end))
        return False if are_words or end in _CONJUNCTIONS else None

    return [verdict(*written, *words) for written, words in zip(halves, ends, strict=True)]


def _in_order_of_appearance(
    chunks: list[str], stream: Ints, scratch: Scratch | None
) -> tuple[list[str], Ints]:
    """Equally common words are ranked by it. The empty chunks, which are marks, stay first."""
    firsts = np.full(len(chunks), len(stream))
    for part in scan(stream):
        np.minimum.at(firsts, stream[part], np.arange(part.start, part.stop))
    firsts[[not chunk for chunk in chunks]] = -1
    order = np.argsort(firsts, kind="stable")
    numbers = np.argsort(order).astype(np.int32)
    used = order[: np.count_nonzero(firsts < len(stream))]
    renumbered = array_writer(scratch, "rejoined", np.int32)
    for part in scan(stream):
        renumbered.add(numbers[stream[part]])
    return [chunks[number] for number in used.tolist()], renumbered.done()
