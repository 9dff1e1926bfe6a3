"""Finding the paragraphs and chapters of a text."""

import re
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from wvexplorer.model.arrays import Ints
from wvexplorer.model.text.tokens import BLANK_LINE_CHUNK, Tokens

_HEADS = (
    "chapter chap book part act canto stave letter kapitel chapitre capitolo capítulo capitulo "
    "hoofdstuk rozdział kapitola bölüm luku fejezet глава розділ κεφάλαιο"
)
_NUMBER = re.compile(
    r"\d{1,3}|(?=.)c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})|one|two|three|four|five|six|seven|"
    r"eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty|forty|fifty|first|premier",
    re.IGNORECASE,
)
_LONGEST_HEADING = 20
_SHORTEST_CHAPTER = 30


@dataclass(frozen=True, eq=False)
class Chapters:
    starts: Ints
    headings: list[str]
    """Such as "Chapter 12"."""


_CHAPTERS: WeakKeyDictionary[Tokens, Chapters] = WeakKeyDictionary()


def paragraph_starts(tokens: Tokens) -> Ints:
    """After a blank line; in a document without any, after a line that ends a sentence."""
    written = tokens.written
    blank = written.positions_after(BLANK_LINE_CHUNK)
    blank = np.setdiff1d(blank[blank < len(tokens)], tokens.document_starts)
    lines = np.flatnonzero(tokens.begins("line") & tokens.begins("sentence"))
    is_unspaced = ~np.isin(tokens.document_at(lines), tokens.document_at(blank))
    return np.union1d(blank, lines[is_unspaced | tokens.begins("document")[lines]])


def chapters(tokens: Tokens) -> Chapters:
    """At short lines such as "CHAPTER IV. The Rabbit", but not those of a table of contents."""
    if tokens not in _CHAPTERS:
        _CHAPTERS[tokens] = _find_chapters(tokens)
    return _CHAPTERS[tokens]


def _find_chapters(tokens: Tokens) -> Chapters:
    lines = np.append(tokens.starts("line"), len(tokens))
    forms = (form for head in _HEADS.split() for form in (head, head.title(), head.upper()))
    heads = [number for form in forms if (number := tokens.lexicon.exact(form)) is not None]
    starts, sizes = lines[:-1], np.diff(lines)
    fits = np.isin(tokens.ids_at(starts), heads) & (sizes > 1) & (sizes <= _LONGEST_HEADING)
    styles: dict[int, dict[tuple[str, bool], dict[int, str]]] = {}
    for start, document in np.c_[starts[fits], tokens.document_at(starts[fits])].tolist():
        head, number = (tokens.types[each] for each in tokens.ids[start : start + 2])
        written = tokens.written.chunk(tokens.written.chunks_of(start).start)
        if _NUMBER.fullmatch(number) and not written.islower():
            is_roman = not number.strip("ivxlcIVXLC")
            alike = styles.setdefault(document, {}).setdefault((head.lower(), is_roman), {})
            alike[start] = f"{head.title()} {number.upper() if is_roman else number.title()}"
    # A book may also have parts, or quote another's chapters: its commonest style counts.
    found = dict(item for each in styles.values() for item in max(each.values(), key=len).items())
    places = np.array(list(found), np.int64)
    gaps = np.diff(places, append=len(tokens))
    is_short = gaps < _SHORTEST_CHAPTER
    # The last line of a table of contents is followed by whatever stands before the first chapter.
    ends_contents = np.append([False, False], is_short[:-2] & is_short[1:-1])[: len(places)]
    last = {heading: at for at, heading in found.items()}
    repeats = [last[heading] > at for at, heading in found.items()]
    kept = places[~is_short & ~(ends_contents & np.array(repeats, bool))]
    kept = kept if len(kept) > 1 else kept[:0]
    return Chapters(kept, [found[at] for at in kept.tolist()])
