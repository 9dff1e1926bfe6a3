"""CSV, TSV and their kin: what parts the cells, which row is the header, and the rows."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice, tee
from statistics import median_high, multimode

from wvexplorer.formats.files.columns import (
    MISSING,
    TEXT_TITLES,
    WORD_TITLES,
    Table,
    is_number,
    is_vector,
)
from wvexplorer.formats.files.packing import HEAD, FileError
from wvexplorer.formats.files.text import TextFile

SPACES, ONE_COLUMN = " ", "\0"
SAMPLE_ROWS = 200
BATCH_CHARACTERS = 2**22
_MOST_TITLE_ROWS = 20
_DECLARED = re.compile(r'"?sep=(.)"?[,;]*')
_FRACTION = re.compile(r"\d[.,e]")
NumberedRow = tuple[int, list[str]]
"""The number of its first line, and its cells up to the last that holds anything."""


@dataclass
class TableLayout:
    delimiter: str
    has_quotes: bool = True
    usual_cells: int = 0
    """In a line, with the empty ones at its end."""
    width: int = 0
    header: list[str] = field(default_factory=list)
    """Empty if there is none."""
    first_line: int = 1
    """The number of the line on which the rows start."""
    sample: list[list[str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def titles(self) -> list[str]:
        return [cell.strip() for cell in self.header] + [""] * (self.width - len(self.header))


def read_delimited(file: TextFile) -> Iterator[Table]:
    likeliest = "," if file.member.suffix == ".csv" else "\t"
    layout = find_layout(first_lines(file), likeliest, file.wanted)
    file.notes += (f"{file.name}: {note}" for note in layout.notes)
    if layout.sample and not layout.header:
        file.note(f"{file.name} seems to have no header, so its first row was read as data.")
    lines = islice(enumerate(file.lines(), 1), layout.first_line - 1, None)
    batch, size = [], 0
    for number, row in split_rows(lines, layout, file, is_cut=bool(file.at_most)):
        if len(row) > layout.width and not file.member.is_sheet:
            raise FileError(
                file.name,
                f"has {len(row)} cells on line {number} but {layout.width} columns: "
                f"put quotes round text that holds {layout.delimiter!r}",
            )
        batch.append(row)
        size += sum(map(len, row)) + 20 * len(row)
        if size > BATCH_CHARACTERS and len(batch) > SAMPLE_ROWS:
            yield _table(layout, batch)
            batch, size = [], 0
    if batch:
        yield _table(layout, batch)


def _table(layout: TableLayout, rows: list[list[str]]) -> Table:
    layout.width = max(layout.width, *map(len, rows))  # A sheet may have a cell beside its table.
    return Table.of_rows(layout.titles, [row + [""] * (layout.width - len(row)) for row in rows])


def first_lines(file: TextFile) -> list[str]:
    """Whole lines to judge a file by."""
    lines = file.start.split("\n", 10 * SAMPLE_ROWS)
    return lines[:-1] if len(lines) > 2 and len(file.member.head) == HEAD else lines


def split_rows(
    lines: Iterable[tuple[int, str]],
    layout: TableLayout,
    file: TextFile | None = None,
    is_cut: bool = False,
) -> Iterator[NumberedRow]:
    """Without empty rows and repeated headers. With no `file` to blame, nothing is refused."""
    csv.field_size_limit(2**31 - 1)
    delimiter, rest = layout.delimiter, iter(lines)
    again: list[tuple[int, str]] = []  # Lines that were looked at ahead of time, the last first.

    def following(taken: list[tuple[int, str]]) -> Iterator[str]:
        while found := again.pop() if again else next(rest, None):
            taken.append(found)
            yield found[1] + "\n"

    while found := again.pop() if again else next(rest, None):
        number, line = found
        row = None
        if layout.has_quotes and '"' in line:
            taken: list[tuple[int, str]] = []
            try:
                row = _quoted_row(line, following(taken), layout)
            except csv.Error as error:
                if is_cut and "end of data" in str(error) and delimiter not in "\t\0 ":
                    return
                if file and delimiter not in ("\t", ONE_COLUMN):
                    raise FileError(
                        file.name,
                        "has a stray or unclosed quotation mark in the row that starts on line "
                        f'{number}: write a quotation mark inside quoted text as ""',
                    ) from error
            if row is None:
                again += reversed(taken)
        if row is None:
            row = split_cells(line, delimiter)
        while row and not row[-1].strip():
            row.pop()
        if row and row != layout.header:
            yield number, row


def split_cells(line: str, delimiter: str) -> list[str]:
    if delimiter == SPACES:  # But not at a no-break space, which may be a word.
        return list(filter(None, line.replace("\t", " ").split(" ")))
    return line.split(delimiter)


def _quoted_row(line: str, following: Iterator[str], layout: TableLayout) -> list[str] | None:
    """None if its quotation marks are only text, as in most TSV files."""

    delimiter, usual = layout.delimiter, layout.usual_cells
    reader = partial(csv.reader, delimiter=delimiter, skipinitialspace=True, strict=True)

    def is_whole_row(text: str) -> bool:
        cells = split_cells(text.rstrip("\n"), delimiter)
        return len(cells) == usual > 1 and (delimiter == "\t" or is_number(cells[-1]))

    try:
        return next(reader([line]))
    except csv.Error as error:
        if "end of data" not in str(error) and len(line.split(delimiter)) == usual:
            return None
    # A cell goes on in the next line only if the two are not rows by themselves.
    ahead, following = tee(following)
    if is_whole_row(line) and is_whole_row(next(filter(str.strip, ahead), line)):
        return None
    return next(reader(chain([line + "\n"], following)))


def likely_delimiter(lines: Sequence[str], likeliest: str = ",") -> str:
    if declared := _DECLARED.fullmatch(lines[0]):
        return declared[1]
    scores = {each: _regularity(lines, each) for each in likeliest + "\t;,|"}
    best = max(scores, key=scores.__getitem__)
    return best if any(scores[best]) else ONE_COLUMN


def _regularity(lines: Sequence[str], delimiter: str) -> tuple[float, float]:
    """How much the first rows look like a table with this delimiter; zeros if not at all."""
    filled = [line for line in lines[:SAMPLE_ROWS] if line.strip()]
    if not any(delimiter in line for line in filled):
        return 0, 0
    rows = [row for _, row in _sample(lines, TableLayout(delimiter))]
    # An empty last cell counts, if every line has the room for it.
    least = min(0 if '"' in line else line.count(delimiter) + 1 for line in filled)
    widths = [max(len(row), least) for row in rows]
    width = max(multimode(widths), default=0)
    if width < 2:
        return 0, 0
    share = widths.count(width) / len(widths)
    # Commas in a single column of prose: uneven rows under a header that has none.
    if delimiter not in filled[0] and (rows[0][0].strip().casefold() in TEXT_TITLES or share < 0.5):
        return 0, 0
    # Prose has a space after its commas, and a table seldom has.
    is_tight = any(line.count(delimiter) > line.count(delimiter + " ") for line in filled[:20])
    if not is_tight and (share <= 0.5 or (share < 1 and len(rows[0][0].split()) > 1)):
        return 0, 0
    return share, is_tight + (delimiter != ",") / 2


def _sample(lines: Sequence[str], layout: TableLayout) -> list[NumberedRow]:
    widths = (len(split_cells(line, layout.delimiter)) for line in lines[:SAMPLE_ROWS] if line)
    layout.usual_cells = max(multimode(widths), default=0)
    numbered = islice(enumerate(lines, 1), bool(_DECLARED.fullmatch(lines[0])), None)
    return list(islice(split_rows(numbered, layout, is_cut=True), SAMPLE_ROWS))


def find_layout(lines: Sequence[str], likeliest: str, wanted: Sequence[str] = ()) -> TableLayout:
    """`wanted` are titles that the header is known to have."""
    return with_header(TableLayout(likely_delimiter(lines, likeliest)), lines, wanted)


def with_header(
    layout: TableLayout, lines: Sequence[str], wanted: Sequence[str] = ()
) -> TableLayout:
    """Fill in a layout that has only its delimiter."""
    numbered = _sample(lines, layout)
    if not (rows := [row for _, row in numbered]):
        return layout
    width = max(multimode(map(len, rows)))
    numbers = median_high(sum(map(is_number, row)) for row in rows[-9:])
    is_prose = any(cell.count(" ") > 2 for row in rows[-9:] for cell in row)
    is_prose |= not any(map(is_number, rows[0])) and not {*TEXT_TITLES}.isdisjoint(rows[0])
    if 2 * numbers >= width and (numbers >= 16 or not is_prose):
        first, header = _above_numbers(rows, numbers, layout.delimiter)
    else:
        first, header = _above_texts(rows, width, wanted)
    if first > bool(header) and first < len(rows):
        layout.notes.append(f"What stands above line {numbered[first][0]} was taken for a title.")
    # R gives the column of row names no title.
    if header and len(header) == width - 1:
        header = ["", *header]
    layout.header, layout.sample = header, [row for row in rows[first:] if row != header]
    layout.first_line = numbered[first][0] if layout.sample else len(lines) + 1
    fitting = (len(row) for row in layout.sample if len(row) <= layout.usual_cells and not header)
    layout.width = max(width, len(header), *fitting)
    return layout


def _above_texts(rows: list[list[str]], width: int, wanted: Sequence[str]) -> tuple[int, list[str]]:
    """The place of the first row of data, and the header. A title has fewer cells than a row."""
    first = next((i for i, row in enumerate(rows[:_MOST_TITLE_ROWS]) if len(row) >= width), 0)
    names = {name.strip().casefold() for name in (*wanted, *TEXT_TITLES) if not name.isdecimal()}
    is_named = [any(c.strip().casefold() in names for c in row) for row in rows[first : first + 2]]
    top, below = rows[first], [row for row in rows[first + 1 :] if row != rows[first]]
    if is_named == [False, True] and "" in top[1:]:  # Merged cells, as in `Details,,,Scores`.
        return first + 2, rows[first + 1]
    if not any(map(is_vector, top)) and (is_named[0] or (below and _is_header(top, below))):
        return first + 1, top
    return first, []


def _is_header(top: list[str], below: list[list[str]]) -> bool:
    if any(map(is_vector, below[0])) or _numbers_columns(top, below[0], ","):
        return True
    for column, cell in enumerate(top):
        # A survey's columns are headed by its questions.
        longest = 2 if cell.rstrip().endswith((".", "!")) else 4
        is_sentence = len(cell.split()) > longest and not cell.rstrip().endswith(("?", ":"))
        recurs = cell and any(row[column : column + 1] == [cell] for row in below)
        if re.fullmatch(r"\s*-?[\d.,]+\s*", cell) or is_sentence or recurs:
            return False
    return True


def _above_numbers(rows: list[list[str]], usual: int, delimiter: str) -> tuple[int, list[str]]:
    """The same, for a table with this many numbers in a `usual` row."""

    def is_data(row: list[str]) -> bool:
        """Generous, so that a damaged first row is reported instead of skipped as a title."""
        numbers = list(filter(is_number, row))
        names = sum(cell.strip() not in MISSING for cell in row) - len(numbers)
        least = min(names, usual / 4 if any(map(_FRACTION.search, numbers)) else usual)
        return len(numbers) >= max(1, least) or (names == 1 and row[-1].strip() in MISSING)

    first = next((i for i, row in enumerate(rows[:_MOST_TITLE_ROWS]) if is_data(row)), 0)
    if rows[first + 1 :] and _numbers_columns(rows[first], rows[first + 1], delimiter):
        return first + 1, rows[first]
    # A title fills fewer cells than the header, and a row of units stands below it.
    header = max(rows[:first], key=lambda row: sum(map(bool, row)), default=[])
    spare = len(header) - max(multimode(map(len, rows[first:])))
    fits = spare in (0, -1) or (spare > 0 and delimiter != SPACES)
    return first, header if fits and (len(header) > 1 or not spare) else []


def _numbers_columns(row: list[str], below: list[str], delimiter: str) -> bool:
    """Whether this is a header such as `word,0,1,2`, as pandas writes, or `word,1990,2000`."""
    numbers = [cell.strip() for cell in row if is_number(cell)]
    names = [cell.strip().lower() for cell in row if not is_number(cell)]
    if len(numbers) < 2 or any(map(_FRACTION.search, numbers)):
        return False
    counts_up = any(numbers == [str(start + i) for i in range(len(numbers))] for start in (0, 1))
    is_named = not row[0] or any(name in WORD_TITLES for name in names)
    stands_out = sum(is_number(c) and bool(_FRACTION.search(c)) for c in below) >= len(numbers)
    if delimiter == SPACES:
        return stands_out and counts_up and (is_named or not names)
    if counts_up:
        return is_named or len(numbers) > 4 or (stands_out and not names)
    return stands_out and is_named
