"""Rows that are not words. A row's name is its identity; its label may repeat."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

_NUMBERED = re.compile(r" #\d+\Z")
_SAMPLE = 1_000
_MOST_WORDS_IN_A_TERM = 3


class Marked(NamedTuple):
    """A word in a text, by its characters."""

    text: str
    start: int
    end: int

    @property
    def word(self) -> str:
        return self.text[self.start : self.end]


def excerpt(marked: Marked, beside: int = 12) -> str:
    """The word, with those that fit in so many characters on each side."""
    before, after = marked.text[: marked.start], marked.text[marked.end :].rstrip()
    if len(before) > beside:
        before = before[-beside - 1 :].split(" ", 1)[-1]
    if len(after) > beside:
        after = after[: beside + 1].rsplit(" ", 1)[0]
    return f"{before}{marked.word}{after}"


def opening(text: str, most: int) -> str:
    """At most so many characters, cut between words unless the script has no spaces."""
    if len(text) <= most:
        return text
    cut = text.rfind(" ", most // 2, most - 1)
    return f"{text[: cut if cut > 0 else most - 2]} …"


def distinct_names(labels: Sequence[str]) -> list[str]:
    """The second `bank` is `bank #2`, and a row without a label is `row #7`."""
    taken, times, names = set(labels), Counter[str](), []
    for row, label in enumerate(labels, 1):
        name = label
        times[label] += 1
        if times[label] > 1 or not label:
            number = times[label] if label else row
            while (name := f"{label or 'row'} #{number}") in taken:
                number += 1
            taken.add(name)
        names.append(name)
    return names


def label_of(name: str) -> str:
    return _NUMBERED.sub("", name) if name[-1:].isdigit() else name


def are_sentences(labels: Sequence[str]) -> bool:
    sample = labels[:: max(1, len(labels) // _SAMPLE)]
    return 2 * sum(label.count(" ") >= _MOST_WORDS_IN_A_TERM for label in sample) > len(sample)


def are_items(names: Sequence[str]) -> bool:
    """Whether the labels are long, or many of them repeat."""
    sample = names[:: max(1, len(names) // _SAMPLE)]
    return are_sentences(names) or 10 * sum(label_of(n) != n for n in sample) > len(sample)
