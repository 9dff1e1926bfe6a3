"""Working out from its first lines how a text file of vectors is laid out."""

import re
from collections import Counter
from dataclasses import dataclass, field
from statistics import median_high

from wvexplorer.formats.files.columns import DIMENSION, LABEL, Column, first_cells
from wvexplorer.formats.files.packing import HEAD, Member
from wvexplorer.formats.vectors.cells import MISSING
from wvexplorer.formats.vectors.lines import (
    INTEGER,
    cells,
    is_blank,
    is_number,
    row_blocks,
    trailing_numbers,
)
from wvexplorer.formats.vectors.roles import SAMPLE_ROWS, WORD_TITLES, Roles, find_roles

HEADER = re.compile(rb"[ \t]*(\d{1,15})[ \t]+(\d{1,15})[ \t\r]*")


@dataclass
class Layout:
    delimiter: bytes | None
    """None stands for any run of spaces and tabs."""
    skip: int = 0
    """The number of lines above the first vector."""
    roles: Roles = field(default_factory=lambda: Roles([]))
    promised: int | None = None
    promised_dim: int | None = None
    decimal_comma: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def dim(self) -> int:
        return len(self.roles.having(DIMENSION))


def find_layout(member: Member, has_word_list: bool, encoding: str | None = None) -> Layout | None:
    """None if the lines hold no numbers to speak of."""
    sample: list[bytes] = []
    with member.open() as stream:
        for block in row_blocks(stream, HEAD, encoding):
            sample += block
            if len(sample) >= SAMPLE_ROWS or (stream.position > 2 * HEAD and len(sample) > 5):
                break
    filled = [(i, line) for i, line in enumerate(sample) if not is_blank(line)]
    header = HEADER.fullmatch(filled[0][1]) if len(filled) > 1 else None
    if header and has_word_list and list(map(is_number, filled[1][1].split())) == [True, True]:
        header = None  # The first row of a bare matrix with two columns.
    lines = filled[bool(header) : SAMPLE_ROWS]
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
    usual = scores[layout.delimiter]
    first = next((i for i in range(len(rows[:12])) if _is_data(rows, i, layout, usual)), len(rows))
    if first > 10 or first == len(rows):
        return None
    if not header and rows[first + 1 :] and _numbers_columns(rows[first], rows[first + 1], layout):
        layout.notes.append(f"Line {lines[first][0] + 1} was taken for a header, not a word.")
        first += 1
    # A title fills fewer cells than the header, and a row of units stands below it.
    titles = max(rows[:first], key=lambda row: sum(map(bool, row)), default=[])
    data = rows[first:]
    layout.skip = lines[first][0]

    if layout.delimiter is None:
        table = [cells(line, b" ") for _, line in lines[first:]]
        above = cells(lines[first - 1][1], b" ") if first else []
        _space_columns(layout, data, has_word_list, int(header[2]) if header else None)
        if _is_spaced_table(above, table, data, bool(header)):
            convincing, layout.delimiter, data = layout.roles.convincing, b" ", table
            _table_columns(layout, above, data, has_word_list, bool(header))
            layout.roles.convincing &= convincing or bool(above)
    else:
        _table_columns(layout, titles, data, has_word_list, bool(header))
    if not layout.dim:
        return None
    if first > (len(titles) >= layout.dim):
        layout.notes.append(f"What stands above line {layout.skip + 1} was taken for a title.")
    places = layout.roles.having(DIMENSION) if layout.delimiter else range(-layout.dim, 0)
    values = b" ".join(row[i] for row in data for i in places if -len(row) <= i < len(row))
    layout.decimal_comma = bool(re.search(rb"\d,\d", values)) and not re.search(rb"\d\.\d", values)
    if layout.decimal_comma:
        layout.notes.append("Commas in numbers were read as decimal points.")
    if header:
        count, dim = int(header[1]), int(header[2])
        is_whole = stream.position < HEAD
        if layout.dim == 1 and (dim != 1 or (is_whole and count != len(filled) - 1)):
            layout.skip = filled[0][0]
            layout.roles.convincing |= all(len(row) == 2 and is_number(row[1]) for row in rows)
            layout.notes.append("The first line looks like a header, but was read as a word.")
        else:
            layout.promised, layout.promised_dim = count, dim
            layout.roles.convincing = True
    return layout


def _count_numbers(line: bytes, delimiter: bytes | None) -> int:
    if delimiter is None:
        return trailing_numbers(line.split())
    row = cells(line, delimiter) if delimiter in line else []
    return sum(map(is_number, row))


def _is_data(rows: list[list[bytes]], place: int, layout: Layout, usual: int) -> bool:
    """Generous, so that a damaged first row is reported instead of skipped as a title."""
    row, delimiter = rows[place], layout.delimiter
    filled = [cell for cell in row if cell.strip()]
    numbers = [cell for cell in filled if is_number(cell)]
    if delimiter and row[0].startswith(b'"'):  # The first half of a cell with a line break.
        return True
    has_fraction = any(re.search(rb"\d[.,e]", number) for number in numbers)
    names = sum(_title(cell) not in MISSING for cell in filled) - len(numbers)
    # A header, some of whose titles are numbers.
    is_first = not place or sum(map(bool, rows[place - 1])) < len(filled) - 1
    if is_first and len(numbers) < min(names, usual / (4 if has_fraction else 1)):
        return False
    if delimiter and len(row) > 1:
        return bool(numbers)
    return has_fraction or len(numbers) >= max(1, len(filled) - 1) or trailing_numbers(filled) > 1


def _numbers_columns(row: list[bytes], below: list[bytes], layout: Layout) -> bool:
    """Whether this is a header such as `word,0,1,2`, as pandas writes."""
    numbers = [cell.strip() for cell in row if is_number(cell)]
    names = [_title(cell).strip('"').lower() for cell in row if not is_number(cell)]
    counts_up = any(
        numbers == [b"%d" % (start + i) for i in range(len(numbers))] for start in (0, 1)
    )
    is_named = row[0] == b"" or any(name in WORD_TITLES for name in names)
    fractions = sum(is_number(cell) and not INTEGER.fullmatch(cell.strip()) for cell in below)
    stands_out = all(map(INTEGER.fullmatch, numbers)) and fractions >= len(numbers) > 1
    if layout.delimiter and counts_up and len(numbers) > 1:
        return is_named or len(numbers) > 4 or (stands_out and not names)
    return stands_out and (
        (counts_up and not names) or (is_named and bool(counts_up or layout.delimiter))
    )


def _is_spaced_table(
    above: list[bytes], table: list[list[bytes]], data: list[list[bytes]], has_header: bool
) -> bool:
    """Whether spaces part the columns of a table, as in R's `write.table` and pandas' print."""
    width = len(table[0])
    if width < 3 or sum(len(row) == width for row in table) < 0.9 * len(table):
        return False
    if len(data) > 1 and all(row[0].startswith(b'"') and len(row[0]) > 1 for row in data):
        return True
    firsts = [row[0] for row in table]
    is_numbered = any(firsts == [b"%d" % (i + n) for i in range(len(firsts))] for n in (0, 1))
    has_titles = len(above) in (width, width - 1)
    return not has_header and (has_titles or (is_numbered and not is_number(table[0][1])))


def _is_bare(data: list[list[bytes]], has_word_list: bool) -> bool:
    """All numbers. Without a word list, whole numbers in front are names, as of graph nodes."""
    if sum(all(is_number(cell) for cell in row if cell.strip()) for row in data) < 0.9 * len(data):
        return False
    if has_word_list:
        return True
    return any(len(row) < 2 or re.search(rb"\d[.,e]", row[0]) for row in data)


def _space_columns(
    layout: Layout, data: list[list[bytes]], has_word_list: bool, promised_dim: int | None
) -> None:
    bare = promised_dim is None and _is_bare(data, has_word_list)
    counts = [trailing_numbers(row if bare else row[1:]) for row in data]
    usual = [count for count, _ in Counter(counts).most_common(2)]
    is_close = counts.count(usual[0]) <= counts.count(usual[-1]) + 1
    dim = promised_dim if promised_dim and promised_dim in usual and is_close else usual[0]
    if not dim:
        return
    rows = [
        _decoded([b" ".join(row[:-dim])] * (not bare) + row[-dim:])
        for row, count in zip(data, counts, strict=True)
        if count == dim
    ]
    roles = [LABEL] * (not bare) + [DIMENSION] * dim
    columns = enumerate(zip(roles, zip(*rows, strict=True), strict=True), 1)
    layout.roles = Roles(
        [Column(f"column {i}", r, first_cells(cells)) for i, (r, cells) in columns]
    )
    if promised_dim is None:
        found = find_roles([], rows, bare, plain=True)
        if found.label == layout.roles.label and len(found.columns) == len(roles):
            layout.roles = found
    fitting = sum(
        count > 0 and len(row) - count <= 3 for row, count in zip(data, counts, strict=True)
    )
    # One whole number on each line is more likely a label, a count or a year.
    fractions = sum(bool(re.search(rb"\d[.,]\d", row[-1])) for row in data)
    layout.roles.convincing = fitting > 0.6 * len(data) and (dim > 1 or 2 * fractions > len(data))


def _table_columns(
    layout: Layout, titles: list[bytes], data: list[list[bytes]], has_word_list: bool, plain: bool
) -> None:
    width = Counter(map(len, data)).most_common(1)[0][0]
    if len(titles) == width - 1:  # R gives the column of row names no title.
        titles = [b"", *titles]
    has_titles = len(titles) == width and sum(map(bool, titles)) > 1
    names = [_title(title) for title in titles] if has_titles else []
    rows = [_decoded(row) for row in data if len(row) == width]
    bare = not plain and _is_bare(data, has_word_list)
    layout.roles = find_roles(names, rows, bare and has_word_list, plain or (bare and not names))
    layout.roles.convincing &= len(rows) >= 0.5 * len(data)


def _decoded(row: list[bytes]) -> list[str]:
    return [cell.decode(errors="replace") for cell in row]


def _title(cell: bytes) -> str:
    return cell.decode(errors="replace").strip()
