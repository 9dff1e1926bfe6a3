"""Lists of word pairs: two columns, the Google analogy format, and BATS files."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from wvexplorer.formats.files.folders import RESOURCES
from wvexplorer.formats.files.spreadsheet import write_table
from wvexplorer.formats.lists.question_columns import (
    SECTION_TITLE,
    QuestionTable,
    cell,
    question_table,
)
from wvexplorer.formats.lists.rows import (
    SPACE,
    ListLine,
    bad_row,
    files_in,
    read_text,
    split_rows,
    usual_width,
)
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_PAIRS
from wvexplorer.model.vectors.relation import Pair

_COLUMN_NAME = re.compile(
    r"(?:word|column|col|term|w)? ?[1-4ab]|(?:source|target|first|second|base)(?: word| form)?"
    r"|word|from|to|left|right|input|output|countr(?:y|ies)|capitals?(?: city)?|city|state"
    r"|currency|language|nationality|demonym|singular|plural|masculine|feminine|noun|verb"
    r"|adjective|adverb|infinitive|lemma|(?:present|past)(?: tense| participle)?|participle"
    r"|comparative|superlative|opposite|antonym|synonym|animal"
)
# Both words can name columns, but together they are far likelier to be data.
_PAIRS_NOT_HEADERS = {("a", "b"), ("b", "a"), ("left", "right"), ("right", "left"), ("1", "2")}
_MOST_TITLE_ROWS = 5


@dataclass(frozen=True)
class PairList:
    name: str
    pairs: tuple[Pair, ...]
    alternatives: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Further right targets for a source, which BATS writes as `a/b`."""


@dataclass(frozen=True)
class PairFile:
    lists: tuple[PairList, ...]
    first_row: Pair | None = None
    """The row that may be a header; None if the format has no headers."""
    header: bool = False
    """Whether `first_row` was taken as a header. Read again with the opposite to flip it."""
    notes: tuple[str, ...] = ()
    """Sentences on whatever else was left out."""

    @property
    def pairs(self) -> tuple[Pair, ...]:
        """Those of all the lists."""
        return tuple(pair for found in self.lists for pair in found.pairs)

    @property
    def assumption(self) -> str:
        """One sentence on how the first row was read; empty if there was no choice."""
        if self.first_row is None:
            return ""
        role = "a header" if self.header else "a pair"
        return f"The first row ({', '.join(self.first_row)}) was read as {role}."


def read_pairs(
    path: str | os.PathLike[str], header: bool | None = None, most: int = MAX_PAIRS
) -> PairFile:
    """A file, or a folder with one list in each file."""
    path = Path(path)
    if not path.is_dir():
        return pairs_in(split_rows(read_text(path)), path.stem, path.name, header, most)
    files = {file.name: read_pairs(file, header, most) for file in files_in(path)}
    return PairFile(
        tuple(found for file in files.values() for found in file.lists),
        notes=tuple(
            f"{name}: {note}"
            for name, file in files.items()
            for note in (*file.notes, *([file.assumption] if file.header else []))
        ),
    )


def parse_pairs(text: str, name: str, header: bool | None = None) -> PairFile:
    """With `header` None, a first row of typical column names is taken as a header."""
    return pairs_in(split_rows(text), name, name, header)


def write_pairs(path: str | os.PathLike[str], pairs: Iterable[Pair]) -> None:
    # The header keeps a first pair such as (country, capital) from being taken for one.
    write_table(path, [("source", "target"), *pairs])


@cache
def shipped_relations() -> Mapping[str, tuple[Pair, ...]]:
    files = sorted((RESOURCES / "relations").glob("*.csv"))
    return {
        file.stem: parse_pairs(file.read_text("utf-8"), file.stem, header=False).pairs
        for file in files
    }


def holds_questions(rows: Sequence[ListLine]) -> bool:
    """Whether these are analogies of four words each, rather than pairs."""
    if rows and rows[0].section is None and SECTION_TITLE.fullmatch(cell(rows[0], 0).lower()):
        return False
    return usual_width(rows) == 4 and (
        rows[-1].section is not None
        or rows[-1].separator == SPACE
        or not (_named_columns(rows[0]) or any(_is_numbered(word) for word in rows[-1].cells))
    )


def question_rows(
    rows: Sequence[ListLine], origin: str, table: QuestionTable | None
) -> tuple[list[ListLine], list[str]]:
    """The rows of four words, and notes on the other columns or on the titles above them."""
    if table:
        narrowed = []
        for row in table.rows:
            if not all(words := [cell(row, place) for place in table.places]):
                raise bad_row(origin, row, "four words")
            section = row.section if table.section is None else cell(row, table.section)
            narrowed.append(row._replace(cells=words, section=section))
        return narrowed, [table.note] if table.note else []
    if rows[-1].section is None:
        start = _first_of_width(rows, 4)
    else:
        start = next(i for i, row in enumerate(rows) if row.section is not None)
        if start > 1 and usual_width(rows[:start]) == 4:
            start = _first_of_width(rows, 4)
    for row in rows[start:]:
        if len(row.cells) != 4 or not all(row.cells):
            raise bad_row(origin, row, "four words")
    if rows[start].section is None and all(map(_is_column_name, rows[start].cells)):
        start += 1
    return list(rows[start:]), _title_notes(rows[:start])


def pairs_in(
    rows: Sequence[ListLine], name: str, origin: str, header: bool | None, most: int = MAX_PAIRS
) -> PairFile:
    """`name` is for a list without a name of its own, and `origin` is for messages."""
    if not rows:
        raise InputError(f"There are no pairs in {origin}: write two words on each line.")
    table = None if _named_columns(rows[0]) else question_table(rows, origin)
    table = table if table and len(table.places) == 4 else None
    if table or holds_questions(rows):
        questions, notes = question_rows(rows, origin, table)
        halves = [(row, row.cells[i], row.cells[i + 1]) for row in questions for i in (0, 2)]
        return PairFile(_lists(halves, name, origin, False, most), notes=tuple(notes))

    width = max(2, usual_width(rows))
    start = _first_of_width(rows, width)
    rows, notes = rows[start:], _title_notes(rows[:start])
    columns = _named_columns(rows[0]) or _word_columns(rows, width)
    found = []
    for row in rows:
        words = [row.cells[i] if i < len(row.cells) else "" for i in columns]
        if not all(words) or len(row.cells) > (2 if row.separator == SPACE else width):
            expected = "two words (or four, for an analogy)" if width > 3 else "two words"
            raise bad_row(origin, row, expected)
        found.append((row, words[0], words[1]))
    if width > 2:
        notes.append(f"Only columns {columns[0] + 1} and {columns[1] + 1} were read.")
    first_row = found[0][1], found[0][2]
    if header is None:
        header = all(map(_is_column_name, first_row)) and first_row not in _PAIRS_NOT_HEADERS
        header = header and (len(rows) > 1 or first_row == ("source", "target"))
    if header and len(rows) == 1:
        raise InputError(f"There are no pairs in {origin}, only a header.")
    # Our own exports name their columns, and a slash in them is part of the word.
    lists = _lists(found[header:], name, origin, not _named_columns(rows[0]), most)
    return PairFile(lists, first_row, header, tuple(notes))


def _is_column_name(cell: str) -> bool:
    return bool(_COLUMN_NAME.fullmatch(cell.lower().replace("_", " ")))


def _is_numbered(cell: str) -> bool:
    return bool(re.fullmatch(r"-?[0-9]+(?:[.,][0-9]*)?", cell))


def _named_columns(row: ListLine) -> tuple[int, int] | None:
    names = [title.lower() for title in row.cells]
    if {"source", "target"} <= set(names):
        return names.index("source"), names.index("target")
    if len(names) > 2 and {"word1", "word2"} <= set(names) and "word3" not in names:
        return names.index("word1"), names.index("word2")
    return None


def _word_columns(rows: Sequence[ListLine], width: int) -> tuple[int, int]:
    """The first two that are not numbers or a class, such as the name of a relation."""

    def is_other(place: int) -> tuple[bool, bool]:
        title, *cells = (cell(row, place) for row in rows)
        is_class = SECTION_TITLE.fullmatch(title.lower()) or 2 * len(set(cells)) <= len(cells)
        is_numbers = bool(cells) and all(map(_is_numbered, cells))
        return is_numbers, bool(is_class) and not _is_column_name(title)

    first, second = sorted(sorted(range(width), key=is_other)[:2])
    return first, second


def _first_of_width(rows: Sequence[ListLine], width: int) -> int:
    """Where the table starts. Lines above it that are shaped otherwise are titles."""
    for start, row in enumerate(rows[: _MOST_TITLE_ROWS + 1]):
        is_phrase = row.separator == SPACE != rows[-1].separator and not row.text.islower()
        if len(row.cells) == width and not is_phrase:
            return start
    return 0


def _title_notes(rows: Sequence[ListLine]) -> list[str]:
    return [f"Line {row.number} ({row.text[:60]}) was skipped as a title." for row in rows]


def _lists(
    found: Sequence[tuple[ListLine, str, str]], name: str, origin: str, may_be_bats: bool, most: int
) -> tuple[PairList, ...]:
    pairs: dict[str, dict[Pair, None]] = {}
    alternatives: dict[str, dict[str, tuple[str, ...]]] = {}
    for row, source, target in found:
        section = row.section or name
        if may_be_bats and row.separator in ("\t", SPACE) and target.strip("/"):
            target, *others = (word for word in re.split(r"/|(?<=[^\W\d]),(?=\S)", target) if word)
            if others:
                alternatives.setdefault(section, {})[source] = tuple(others)
        pairs.setdefault(section, {})[source, target] = None
        if len(pairs[section]) > most:
            raise InputError(f"A list can have {most:,} pairs, and {origin} has more.")
    return tuple(PairList(key, tuple(pairs[key]), alternatives.get(key, {})) for key in pairs)
