"""CSV, TSV and JSON Lines as named columns of text."""

import csv
import json
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from statistics import multimode

from wvexplorer.formats.files.packing import FileError
from wvexplorer.formats.files.text import PIECE_BYTES, TextFile
from wvexplorer.model.limits import require_memory

_SAMPLE_ROWS = 200
_MAX_COLUMNS = 5_000
_BATCH_CHARACTERS = 2**23
_LONGEST_ATOM = 20
TEXT_NAMES = ("text", "content", "body", "review", "sentence", "tweet", "message", "comment")
LABEL_NAMES = ("label", "category")


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[str]
    rows: list[list[str]]
    """Each as long as `columns`."""

    def find(self, wanted: str) -> int:
        """A column by its name in any letter case, or by its number."""
        if wanted in self.columns:
            return self.columns.index(wanted)
        if (column := self.named([wanted])) is not None:
            return column
        if re.fullmatch("[0-9]{1,6}", wanted) and 1 <= int(wanted) <= len(self.columns):
            return int(wanted) - 1
        raise FileError(self.name, f"has no column '{wanted}', only {', '.join(self.columns)}")

    def named(self, names: Sequence[str]) -> int | None:
        folded = [column.casefold() for column in self.columns]
        keys = (name.strip().casefold() for name in names)
        return next((folded.index(key) for key in keys if key in folded), None)

    def likely_text_column(self) -> int:
        sample = self.rows[:_SAMPLE_ROWS]
        words = [
            sum(len(re.findall(r"[^\W\d]+", row[column])) for row in sample)
            for column in range(len(self.columns))
        ]
        named = self.named(TEXT_NAMES)
        return named if named is not None and words[named] else words.index(max(words))


def lines(text: str) -> Iterator[str]:
    """With their ends. Unlike `str.splitlines`, this neither splits at U+0085 nor copies all."""
    return (line.group() for line in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))


def has_header(text: str, column: str) -> bool:
    """Whether one of the first lines is a row of several cells, of which `column` is one."""
    for line in islice(lines(text[: 2**16]), 10):
        cells = [cell.strip('" \r\n').casefold() for cell in re.split("[\t,;|]", line)]
        if len(cells) > 1 and column.casefold() in cells:
            return True
    return False


def read_delimited(file: TextFile, delimiter: str) -> Table:
    """`delimiter` is the likeliest."""
    first, *others = delimited_batches(file, delimiter)
    return replace(first, rows=[row for table in (first, *others) for row in table.rows])


def delimited_batches(file: TextFile, delimiter: str) -> Iterator[Table]:
    """One table, or for a long file several with the same columns."""
    name, wanted, notes = file.member.name, file.wanted, file.notes
    text, skipped = next(file.pieces()), 0
    csv.field_size_limit(2**31 - 1)
    if declared := re.match(r'"?sep=(.)"?[,;]*[\r\n]', text):
        delimiter, skipped = declared[1], declared.end()
    else:
        delimiter = max(delimiter + "\t;,|", key=lambda d: _regularity(text, d))
    # A single column needs no quotes round its commas, and many TSV files use none at all.
    single = _regularity(text[skipped:], delimiter) == (0, 0)
    parse = partial(_rows, file, skipped, "\0" if single else delimiter)
    try:
        if file.is_long and (single or delimiter == "\t"):  # a row once given cannot be taken back
            deque(parse(True), 0)
        rows = next(batches := parse(True))
    except FileError:
        if not single and delimiter != "\t":
            raise
        rows = next(batches := parse(False))
    if not rows:
        raise FileError(name, "has no rows")

    width = max(multimode(len(row) for _, row in rows[:_SAMPLE_ROWS]))
    if width > _MAX_COLUMNS:
        raise FileError(name, f"has {width:,} columns, too many for a table of texts")
    first = next((i for i, (_, row) in enumerate(rows[:20]) if len(row) >= width), 0)
    if _spans_columns([row for _, row in rows[first : first + 2]], wanted):
        first += 1
    if first:
        notes.append(f"{name}: what stands above line {rows[first][0]} was taken for a title.")
    top, rows = rows[first][1], rows[first:]
    if headed := _is_header(top, [row for _, row in rows[1:_SAMPLE_ROWS] if row != top], wanted):
        names = [cell.strip() for cell in top] + [""] * (width - len(top))
    else:
        names = [""] * max(width, len(top))
        notes.append(f"{name} seems to have no header, so its first row was read as text.")
    for batch in chain([rows], batches):
        kept = [(number, row) for number, row in batch if not (headed and row == top)]
        for number, row in kept:
            if len(row) > len(names):
                raise FileError(
                    name,
                    f"has {len(row)} cells on line {number} but {len(names)} columns: "
                    f"put quotes round text that holds {delimiter!r}",
                )
        padded = [row + [""] * (len(names) - len(row)) for _, row in kept]
        yield Table(name, column_names(names), padded)


def column_names(titles: Sequence[str]) -> list[str]:
    """A column whose title is empty or taken goes by its number."""
    firsts = {title: i for i, title in reversed([*enumerate(titles)])}
    return [
        title if title and firsts[title] == i else f"column {i + 1}"
        for i, title in enumerate(titles)
    ]


def _rows(
    file: TextFile, skipped: int, delimiter: str, quoted: bool
) -> Iterator[list[tuple[int, list[str]]]]:
    """In batches, the rows that hold anything, each with the number of its first line."""
    pieces = file.pieces()
    reader = csv.reader(
        chain.from_iterable(map(lines, chain([next(pieces)[skipped:]], pieces))),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    rows, number, seen = [], 1, 0
    try:
        for count, row in enumerate(reader):
            seen += sum(map(len, row))
            while row and not row[-1].strip():
                row.pop()
            if row:
                rows.append((number, row))
            number = reader.line_num + 1
            if count % 1000 == 0 and not file.is_long:
                file.parsing(seen / len(file.content))
            if seen > _BATCH_CHARACTERS and file.is_long and len(rows) > _SAMPLE_ROWS:
                yield rows
                rows, seen = [], 0
    except csv.Error as error:
        if not (file.cut and "end of data" in str(error)):
            raise FileError(
                file.member.name,
                f"has a stray or unclosed quotation mark in the row that starts on line {number}: "
                'write a quotation mark inside quoted text as ""',
            ) from error
    yield rows


def _regularity(text: str, delimiter: str) -> tuple[float, float]:
    """How much the first rows look like a table with this delimiter; zeros if not at all."""
    reader = csv.reader(lines(text), delimiter=delimiter, skipinitialspace=True)
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(row for row in islice(reader, _SAMPLE_ROWS) if "".join(row).strip())
    widths = [len(row) for row in rows]
    width = max(multimode(widths), default=0)
    if width < 2:
        return 0, 0
    share = widths.count(width) / len(widths)
    # Commas in a single column of prose: uneven rows under a header that has none.
    if widths[0] == 1 and (rows[0][0].strip().casefold() in TEXT_NAMES or share < 0.5):
        return 0, 0
    # Prose has a space after its commas, and a table seldom has.
    tight = sum(
        line.count(delimiter) > line.count(delimiter + " ") for line in islice(lines(text), 20)
    )
    if not tight and (share <= 0.5 or (share < 1 and len(rows[0][0].split()) > 1)):
        return 0, 0
    return share, min(tight, 1) + (delimiter != ",") / 2


def _names_a_column(row: list[str], wanted: Sequence[str]) -> bool:
    names = {name.strip().casefold() for name in (*wanted, *TEXT_NAMES) if not name.isdecimal()}
    return any(cell.strip().casefold() in names for cell in row)


def _spans_columns(top: list[list[str]], wanted: Sequence[str]) -> bool:
    """Whether the first of two rows is merged cells, such as `Details,,,Scores`, over a header."""
    return "" in top[0][1:] and [_names_a_column(row, wanted) for row in top] == [False, True]


def _is_header(top: list[str], below: list[list[str]], wanted: Sequence[str]) -> bool:
    if _names_a_column(top, wanted):
        return True
    for column, cell in enumerate(top):
        is_number = re.fullmatch(r"\s*-?[\d.,]+\s*", cell)
        # A survey's columns are headed by its questions.
        longest = 2 if cell.rstrip().endswith((".", "!")) else 4
        is_sentence = len(cell.split()) > longest and not cell.rstrip().endswith(("?", ":"))
        recurs = cell and any(row[column : column + 1] == [cell] for row in below)
        if is_number or is_sentence or recurs:
            return False
    return bool(below)


def read_json(file: TextFile) -> Table:
    return table_of(file.member.name, json_records(file))


def table_of(name: str, given: Iterable[object], known: Sequence[str] = ()) -> Table:
    """Nested keys are joined with dots. The `known` columns come first."""
    records = [_flat(name, record) for record in given]
    columns = list(dict.fromkeys(chain(known, *records)))
    if not columns:
        raise FileError(name, "has no rows")
    if len(columns) > _MAX_COLUMNS:
        raise FileError(name, "is not a table: it needs one JSON object for each document")
    return Table(name, columns, [[record.get(key, "") for key in columns] for record in records])


def json_records(file: TextFile) -> Iterator[object]:
    """One record after another, or one array of records."""
    name, content = file.member.name, file.content
    pieces = iter([content]) if isinstance(content, str) else content.pieces(PIECE_BYTES)
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
    between, text = re.compile(r"[\s,\]]*"), next(pieces)
    opening = re.match(r"\s*\[(?=\s*\{)", text)
    position, count, lines_before, read_before = opening.end() if opening else 0, 0, 0, 0
    is_all = not file.is_long
    while (gap := between.match(text, position)) and not (is_all and gap.end() == len(text)):
        try:
            record, end = decoder.raw_decode(text, gap.end())
        except (json.JSONDecodeError, RecursionError) as error:
            if file.cut:
                return
            end = len(text)
            is_cut = "Unterminated" in str(error) or getattr(error, "pos", 0) > end - _LONGEST_ATOM
            if is_all or not is_cut:
                line = text.count("\n", 0, gap.end()) + 1
                fault = getattr(error, "lineno", 0)
                where = "on line" if fault > line + 1 else "in the record on line"
                line = lines_before + (fault if fault > line + 1 else line)
                raise FileError(
                    name, f"is not valid JSON {where} {line}: mend or remove it"
                ) from error
        if end > len(text) - _LONGEST_ATOM and not is_all:  # The record may go on.
            require_memory(8 * (len(text) - position), f"Reading {name}", "save it as JSON Lines")
            more = "".join(islice(pieces, 1 + (len(text) - position) // PIECE_BYTES))
            lines_before, read_before = (
                lines_before + text.count("\n", 0, position),
                read_before + position,
            )
            text, position, is_all = text[position:] + more, 0, not more
            continue
        position = end
        yield record
        if (count := count + 1) % 1000 == 0:
            file.parsing((read_before + position) / len(content))


def _flat(name: str, value: object, key: str = "", depth: int = 0) -> dict[str, str]:
    if depth > 50:
        raise FileError(name, "is nested too deeply to be a table")
    if isinstance(value, dict):
        return {
            inner_key: cell
            for part, inner in value.items()
            for inner_key, cell in _flat(
                name, inner, f"{key}.{part}" if key else part, depth + 1
            ).items()
        }
    if isinstance(value, list):
        parts: dict[str, list[str]] = {}
        for item in value:
            for inner_key, cell in _flat(name, item, key, depth + 1).items():
                parts.setdefault(inner_key, []).append(cell)
        return {inner_key: " ".join(cells) for inner_key, cells in parts.items()}
    cell = value if isinstance(value, str) else "" if value is None else json.dumps(value)
    # JSON can spell half a surrogate pair, which no file can hold.
    return {key or "text": cell.encode(errors="replace").decode()}
