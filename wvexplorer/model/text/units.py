"""Cutting a corpus into files, chapters, paragraphs or lines, and saying where a position is."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from wvexplorer.model.arrays import Ints
from wvexplorer.model.cached import cached_property
from wvexplorer.model.errors import InputError
from wvexplorer.model.text.metadata import plain_name
from wvexplorer.model.text.tokens import BLANK_LINE_CHUNK, DOCUMENT_CHUNK, Tokens
from wvexplorer.model.work.stored import scan

DocumentUnit: TypeAlias = Literal["file", "chapter", "paragraph", "line", "row", "category"]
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
class Units:
    """Stretches of the corpus, and the named document that each belongs to."""

    names: list[str]
    starts: Ints
    owners: Ints

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    def stretches(self, document: int) -> list[slice]:
        starts, last = self.starts, len(self.starts) - 1
        owned = np.flatnonzero(self.owners == document)
        return [slice(starts[n], starts[n + 1] if n < last else None) for n in owned]


class UnitTexts(Sequence[str]):
    """Each document as it was written, with single spaces. It is put together when asked for."""

    def __init__(self, tokens: Tokens, units: Units) -> None:
        self._written = written = tokens.written
        words = units.starts + np.searchsorted(written.joined, units.starts)
        # A stretch runs from the line end before its first word to the one after its last.
        firsts, before = np.full(len(words), len(written.stream)), 0
        line_ends = [np.array([-1])]
        for part in scan(written.stream):
            chunks = written.stream[part]
            through = before + np.cumsum(written.token_counts[chunks], dtype=np.int64)
            here = slice(*np.searchsorted(words, [before, through[-1]]))
            firsts[here] = part.start + np.searchsorted(through, words[here], "right")
            line_ends.append(part.start + np.flatnonzero(chunks <= BLANK_LINE_CHUNK))
            before = through[-1]
        ends = np.concatenate(line_ends)
        self._edges = np.append(ends[np.searchsorted(ends, firsts) - 1] + 1, len(written.stream))
        self._stretches = np.argsort(units.owners, kind="stable")
        self._bounds = np.searchsorted(units.owners[self._stretches], range(len(units.names) + 1))

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def __getitem__(self, document: Any) -> Any:
        return self.start_of(range(len(self))[document], None)

    def start_of(self, document: int, most_words: int | None) -> str:
        written, words = self._written, list[str]()
        for stretch in self._stretches[self._bounds[document] : self._bounds[document + 1]]:
            chunks = written.stream[self._edges[stretch] : self._edges[stretch + 1]][:most_words]
            if len(ends := np.flatnonzero(chunks == DOCUMENT_CHUNK)):
                chunks = chunks[: ends[0]]  # rows without a word may follow
            words += written.chunks.take(chunks[chunks > BLANK_LINE_CHUNK])
            if most_words and len(words) >= most_words:
                break
        return " ".join(words)


def natural_unit(tokens: Tokens) -> DocumentUnit:
    if len(tokens.document_names) == 1:
        return "line"
    return "row" if tokens.has_rows else "file"


def cut_into(tokens: Tokens, unit: DocumentUnit) -> Units:
    if unit == "line":
        starts = tokens.starts("line")
        names = [f"line {number + 1}" for number in range(len(starts))]
        return Units(names, starts, np.arange(len(starts)))
    if unit in ("chapter", "paragraph"):
        return _sections(tokens, unit)
    if unit == "category" and tokens.document_categories.is_blank:
        raise InputError(
            "This corpus has no categories: put its files into subfolders, or name a label column."
        )
    labels = {
        "file": tokens.document_files,
        "row": tokens.document_names,
        "category": tokens.document_categories,
    }[unit]
    numbers: dict[str, int] = {}
    owners = [numbers.setdefault(label or "no category", len(numbers)) for label in labels]
    return Units(list(numbers), tokens.document_starts, np.array(owners))


def _sections(tokens: Tokens, unit: DocumentUnit) -> Units:
    found = chapters(tokens)
    if unit == "chapter" and not found.headings:
        raise InputError(
            "No chapters were found: each needs a heading on a line of its own, such as Chapter 1."
        )
    headings = dict(zip(found.starts.tolist(), found.headings, strict=True))
    starts = np.union1d(tokens.starts("document"), found.starts)
    starts = starts if unit == "chapter" else paragraph_starts(tokens)
    names, seen = [], Counter[str]()
    documents = tokens.document_names.take(tokens.document_at(starts))
    for start, document in zip(starts.tolist(), documents, strict=True):
        owner = f"{document}, " if len(tokens.document_names) > 1 else ""
        name = owner + (headings.get(start, "Opening") if unit == "chapter" else unit)
        seen[name] += 1
        if unit == "paragraph":
            names.append(f"{name} {seen[name]}")
        else:
            names.append(f"{name} ({seen[name]})" if seen[name] > 1 else name)
    return Units(names, starts, np.arange(len(starts)))


def columns_at(tokens: Tokens, positions: Ints) -> dict[str, list[str]]:
    """The metadata of the documents at these positions, with their chapters counted from 1."""
    documents = tokens.document_at(positions)
    columns = {title: cells.take(documents) for title, cells in tokens.document_columns.items()}
    if len(starts := chapters(tokens).starts) and "chapter" not in columns:
        before = np.searchsorted(starts, tokens.document_starts[documents])
        numbers = np.searchsorted(starts, positions, "right") - before
        columns["chapter"] = [str(number or "") for number in numbers.tolist()]
    return columns


def unit_columns(tokens: Tokens, units: Units) -> dict[str, list[str]]:
    """One value for each of `units.names`. It is empty where a unit's parts differ."""
    holds_text = np.diff(units.starts, append=len(tokens)) > 0
    columns, owners = {}, units.owners[holds_text].tolist()
    for title, values in columns_at(tokens, units.starts[holds_text]).items():
        agreed: dict[int, str] = {}
        for owner, value in zip(owners, values, strict=True):
            agreed[owner] = value if agreed.get(owner, value) == value else ""
        if any(agreed.values()):
            columns[title] = [agreed.get(owner, "") for owner in range(len(units.names))]
    return columns


def origin(tokens: Tokens, position: int) -> str:
    """Where a position is, for a reader: "1861-Lincoln", or "moby-dick, Chapter 36"."""
    document = int(tokens.document_at(np.array([position]))[0])
    metadata = {title: values[document] for title, values in tokens.document_columns.items()}
    parts = [plain_name(tokens.document_names[document], metadata)]
    found = chapters(tokens)
    chapter = int(np.searchsorted(found.starts, position, "right")) - 1
    if chapter >= 0 and found.starts[chapter] >= tokens.document_starts[document]:
        parts.append(found.headings[chapter])
    elif len(tokens.document_names) == 1:
        parts.append(f"line {tokens.written.line_of(position):,}")
    return ", ".join(filter(None, parts))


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
