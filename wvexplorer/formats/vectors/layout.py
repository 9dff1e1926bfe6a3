"""Working out from its first lines how a text file of vectors is laid out."""

import re
from collections import Counter
from dataclasses import dataclass, field
from statistics import median_high

from wvexplorer.formats.files.packing import HEAD, Member
from wvexplorer.formats.vectors.lines import (
    INTEGER,
    cells,
    is_blank,
    is_number,
    line_blocks,
    trailing_numbers,
)

HEADER = re.compile(rb"[ \t]*(\d{1,15})[ \t]+(\d{1,15})[ \t\r]*")
WORD_TITLES = ("word", "words", "token", "tokens", "term", "lemma", "key", "name", "label", "text")
_NOT_DIMENSIONS = re.compile(
    r"|id|index|row|rank|counts?|freq|frequency|cluster|group|class|label|category|unnamed: 0"
)
MISSING = (b"", b"NA", b"N/A", b"#N/A")
PROSE_DIMENSIONS = 16
"""With fewer numbers than this beside each sentence, a table is a corpus."""
_SAMPLE_LINES = 60


@dataclass
class Layout:
    delimiter: bytes | None
    """None stands for any run of spaces and tabs."""
    skip: int = 0
    """The number of lines above the first vector."""
    word: int | None = 0
    """None for a bare matrix, whose words are in another file."""
    numbers: list[int] = field(default_factory=list)
    extras: dict[str, int] = field(default_factory=dict)
    promised: int | None = None
    promised_dim: int | None = None
    decimal_comma: bool = False
    convincing: bool = False
    """False for what could as well be a corpus, such as sentences that each end in a rating."""
    notes: list[str] = field(default_factory=list)

    @property
    def dim(self) -> int:
        return len(self.numbers)


def find_layout(member: Member, has_word_list: bool) -> Layout | None:
    """None if the lines hold no numbers to speak of."""
    sample: list[bytes] = []
    with member.open() as stream:
        for block in line_blocks(stream, HEAD):
            sample += block
            if len(sample) >= _SAMPLE_LINES or (stream.position > 2 * HEAD and len(sample) > 5):
                break
    filled = [(i, line) for i, line in enumerate(sample) if not is_blank(line)]
    header = HEADER.fullmatch(filled[0][1]) if len(filled) > 1 else None
    if header and has_word_list and list(map(is_number, filled[1][1].split())) == [True, True]:
        header = None  # The first row of a bare matrix with two columns.
    lines = filled[bool(header) : _SAMPLE_LINES]
    if not lines:
        return None
    scores = {
        delimiter: median_high([_count_numbers(line, delimiter) for _, line in lines[-9:]])
        for delimiter in (b"\t", b";", b",", b"|", None)
    }
    layout = Layout(max(scores, key=lambda delimiter: scores[delimiter]))
    if not scores[layout.delimiter]:
        return None
    rows = [cells(line, layout.delimiter) for _, line in lines]
    first = next((i for i, row in enumerate(rows) if _is_data(row, layout.delimiter)), len(rows))
    if first > 10 or first == len(rows):
        return None
    if layout.delimiter and not header and _numbers_columns(rows[first]) and rows[first + 1 :]:
        layout.notes.append(f"Line {lines[first][0] + 1} was taken for a header, not a word.")
        first += 1
    # A title fills fewer cells than the header, and a row of units stands below it.
    titles = max(rows[:first], key=lambda row: sum(map(bool, row)), default=[])
    data = rows[first:]
    layout.skip = lines[first][0]

    bare = not header and _is_bare(data, has_word_list)
    if layout.delimiter is None:
        _space_columns(layout, data, bare, int(header[2]) if header else None)
    else:
        _table_columns(layout, titles, data, bare)
    if not layout.dim:
        return None
    if first > (len(titles) >= layout.dim):
        layout.notes.append(f"What stands above line {layout.skip + 1} was taken for a title.")
    values = b" ".join(b" ".join(row[-layout.dim :]) for row in data if layout.delimiter)
    layout.decimal_comma = bool(re.search(rb"\d,\d", values)) and not re.search(rb"\d\.\d", values)
    if layout.decimal_comma:
        layout.notes.append("Commas in numbers were read as decimal points.")
    if header:
        count, dim = int(header[1]), int(header[2])
        is_whole = stream.position < HEAD
        if layout.dim == 1 and (dim != 1 or (is_whole and count != len(filled) - 1)):
            layout.skip = filled[0][0]
            layout.convincing |= all(len(row) == 2 and is_number(row[1]) for row in rows)
            layout.notes.append("The first line looks like a header, but was read as a word.")
        else:
            layout.promised, layout.promised_dim = count, dim
            layout.convincing = True
    return layout


def _count_numbers(line: bytes, delimiter: bytes | None) -> int:
    if delimiter is None:
        return trailing_numbers(line.split())
    row = cells(line, delimiter) if delimiter in line else []
    return sum(map(is_number, row))


def _is_data(row: list[bytes], delimiter: bytes | None) -> bool:
    """Generous, so that a damaged first row is reported instead of skipped as a title."""
    filled = [cell for cell in row if cell.strip()]
    numbers = [cell for cell in filled if is_number(cell)]
    if delimiter and row[0].startswith(b'"'):  # The first half of a cell with a line break.
        return True
    if delimiter and len(row) > 1:
        return bool(numbers)
    has_fraction = any(not INTEGER.fullmatch(number) for number in numbers)
    return has_fraction or len(numbers) >= max(1, len(filled) - 1) or trailing_numbers(filled) > 1


def _numbers_columns(row: list[bytes]) -> bool:
    """Whether this is a header such as `word,0,1,2`, as pandas writes."""
    numbers = [cell.strip() for cell in row if is_number(cell)]
    names = [_title(cell).lower() for cell in row if not is_number(cell)]
    counts_up = any(
        numbers == [b"%d" % (start + i) for i in range(len(numbers))] for start in (0, 1)
    )
    is_named = row[0] == b"" or any(name in WORD_TITLES for name in names)
    return counts_up and len(numbers) > 1 and (is_named or len(numbers) > 4)


def _is_bare(data: list[list[bytes]], has_word_list: bool) -> bool:
    """All numbers. Without a word list, whole numbers in front are names, as of graph nodes."""
    if sum(all(is_number(cell) for cell in row if cell.strip()) for row in data) < 0.9 * len(data):
        return False
    if has_word_list:
        return True
    return any(len(row) < 2 or re.search(rb"\d[.,e]", row[0]) for row in data)


def _space_columns(
    layout: Layout, data: list[list[bytes]], bare: bool, promised_dim: int | None
) -> None:
    counts = [trailing_numbers(row if bare else row[1:]) for row in data]
    usual = [count for count, _ in Counter(counts).most_common(2)]
    is_close = counts.count(usual[0]) <= counts.count(usual[-1]) + 1
    dim = promised_dim if promised_dim and promised_dim in usual and is_close else usual[0]
    layout.word = None if bare else 0
    layout.numbers = list(range(not bare, dim + (not bare)))
    fitting = sum(
        count > 0 and len(row) - count <= 3 for row, count in zip(data, counts, strict=True)
    )
    layout.convincing = fitting > 0.6 * len(data) and _are_coordinates(
        dim, [row[-1] for row in data]
    )


def _table_columns(
    layout: Layout, titles: list[bytes], data: list[list[bytes]], bare: bool
) -> None:
    width = Counter(map(len, data)).most_common(1)[0][0]
    if len(titles) == width - 1:  # R gives the column of row names no title.
        titles = [b"", *titles]
    has_titles = len(titles) == width and sum(map(bool, titles)) > 1
    names = [_title(title) for title in titles] if has_titles else []
    columns = list(zip(*(row for row in data if len(row) == width), strict=True))
    numeric: list[int] = []
    textual: list[int] = []
    for i, column in enumerate(columns):
        if values := [cell for cell in column if cell.strip() not in MISSING]:
            is_numeric = sum(map(is_number, values)) >= (0.5 if i else 1) * len(values)
            (numeric if is_numeric else textual).append(i)
    folded = [name.lower() for name in names]
    titled = [folded.index(title) for title in WORD_TITLES if title in folded]
    titled = [i for i in titled if i in textual or not textual]
    layout.word = None if bare and not titled else (titled or textual or [0])[0]
    layout.numbers = [
        i
        for i in numeric
        if i != layout.word
        and not (names and _NOT_DIMENSIONS.fullmatch(folded[i]))
        and not (i < (layout.word or 0) and _counts_rows(columns[i]))
    ]
    for i in sorted({*numeric, *textual} - {layout.word, *layout.numbers}):
        if (names and names[i]) or i in textual:
            layout.extras[(names and names[i]) or f"column {i + 1}"] = i
    has_prose = any(median_high(len(cell.split()) for cell in columns[i]) > 3 for i in textual)
    layout.convincing = (
        len(columns[0]) >= 0.5 * len(data)
        and (not has_prose or layout.dim >= PROSE_DIMENSIONS)
        and layout.dim >= len(textual) + (layout.dim == 1 and bool(layout.extras))
        and _are_coordinates(layout.dim, [c for i in layout.numbers[-1:] for c in columns[i]])
    )


def _counts_rows(column: tuple[bytes, ...]) -> bool:
    return len(column) > 1 and any(
        column == tuple(b"%d" % (start + i) for i in range(len(column))) for start in (0, 1)
    )


def _are_coordinates(dim: int, last_column: list[bytes]) -> bool:
    """One whole number on each line is more likely a label, a count or a year."""
    fractions = sum(bool(re.search(rb"\d[.,]\d", cell)) for cell in last_column)
    return dim > 1 or fractions > len(last_column) / 2


def _title(cell: bytes) -> str:
    return cell.decode(errors="replace").strip()
