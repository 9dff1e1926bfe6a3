"""Vectors written as text: GloVe, word2vec, fastText, CSV, TSV and the Projector's matrix."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from statistics import median_high

from wvexplorer.formats.files import delimited
from wvexplorer.formats.files.columns import (
    DIMENSION,
    LABEL,
    MISSING,
    FileColumn,
    Table,
    cell_text,
    first_cells,
    is_number,
    is_vector,
)
from wvexplorer.formats.files.delimited import ONE_COLUMN, SPACES, TableLayout, split_cells
from wvexplorer.formats.files.packing import CHUNK, HEAD, FileError, Member
from wvexplorer.formats.files.text import WIDE_MARKS, TextFile
from wvexplorer.formats.vectors import table
from wvexplorer.formats.vectors.roles import SAMPLE_ROWS, Roles, find_roles
from wvexplorer.formats.vectors.rows import (
    STAGE,
    Match,
    Options,
    RawVectors,
    check_shape,
    decode_words,
    guessed_encoding,
    too_few,
)
from wvexplorer.model.progress import Progress
from wvexplorer.model.wording import counted

SUFFIXES = (".vec", ".glove", ".npy", ".npz")
"""A file with one of these is meant as vectors, whatever it holds."""
_PROMISE = re.compile(r"[ \t]*([1-9][0-9]{0,14})[ \t]+([0-9]{1,15})[ \t]*")
_FRACTION = re.compile(r"\d[.,]\d")
_LISTED = re.compile(
    r"""\s*+(?:[({\[]*+(?:'([^'\n]{0,200})'|"([^"\n]{0,200})")|([^\n\t,;\[]{1,200}?|[,;\[]))"""
    r"(?:[ \t]*+(?:[:=,]|->)[ \t]*+|[ \t]++)"
    r"((?:[\w.]{1,20}\()?\[[^\]]*+\])(?:,\s*+\w++=[\w.]++)?[)},\]]*+"
)
_WITH_COMMAS = re.compile(r"\s*+(\S*[^\s,;]|[,;]) ++(-?\d++\.\d*+(?:e[-+]?\d++)?,[^\n]*+)")
_IN_CELLS = "Table of vectors"
_ROWS_AT_ONCE = 1_000


@dataclass
class _Plan:
    layout: TableLayout
    roles: Roles
    promise: tuple[int, int] | None = None
    """The words and dimensions in word2vec's header."""


def match(member: Member, has_word_list: bool) -> Match | None:
    head = member.head
    digits = len(head) - len(head.translate(None, b"0123456789"))
    is_wide = 10 * digits > len(head) and (head.count(b"\n") < 20 or 0 < head.count(b"[") < 20)
    file = _opened(member, None, CHUNK if is_wide else HEAD)
    try:
        if not digits:
            return None
        if pattern := _printed_pattern(file.start):
            rows = list(islice(_printed(file.start, "", pattern), SAMPLE_ROWS))
            roles = find_roles([], rows, False)
            return Match(partial(_read_printed, pattern), roles.convincing)
        plan = _plan(delimited.first_lines(file), has_word_list)
    except FileError:
        return None
    if plan is None:
        return None
    convincing = plan.roles.convincing or member.suffix in SUFFIXES
    is_bare = convincing and plan.roles.label is None and not plan.roles.words_across
    if plan.roles.has_lists:
        return Match(partial(table.read_any_table, _IN_CELLS, has_word_list), convincing, is_bare)
    return Match(partial(_read, plan, has_word_list), convincing, is_bare)


def _opened(member: Member, encoding: str | None, at_most: int | None = None) -> TextFile:
    """Invalid bytes are kept, since only the words can tell another encoding from a cut word."""
    usual = None if member.head.startswith(WIDE_MARKS) else "utf-8"
    errors = "surrogateescape" if usual and not (encoding or at_most) else "replace"
    return TextFile(member, at_most, encoding=encoding or usual, errors=errors)


def _plan(lines: list[str], has_word_list: bool) -> _Plan | None:
    """None if the lines hold no numbers to speak of."""
    filled = [number for number, line in enumerate(lines) if line.strip(" \t,;")]
    header = _PROMISE.fullmatch(lines[filled[0]]) if len(filled) > 1 else None
    if header and has_word_list and list(map(is_number, lines[filled[1]].split())) == [True, True]:
        header = None  # The first row of a bare matrix with two columns.
    body = [""] * (filled[0] + 1) + lines[filled[0] + 1 :] if header else lines
    body = body[: filled[SAMPLE_ROWS]] if len(filled) > SAMPLE_ROWS and "[" not in body[1] else body
    layout = delimited.find_layout(body, ",")
    rows = layout.sample[-9:] or [[]]
    is_table = layout.delimiter != ONE_COLUMN
    last = [split_cells(line, SPACES) for line in body if line.strip()][-9:] or [[]]
    in_cells = median_high(sum(map(is_number, row)) for row in rows) if is_table else 0
    in_lists = is_table and not header and median_high(any(map(is_vector, row)) for row in rows)
    if in_lists or in_cells >= max(1, median_high(map(_trailing_numbers, last))):
        roles = _table_roles(layout, has_word_list, bool(header))
    elif median_high(map(_trailing_numbers, last)):
        layout = delimited.with_header(TableLayout(SPACES), body)
        if not header and _is_spaced_table(layout, last):
            roles = _table_roles(layout, has_word_list, False)
        else:
            layout = delimited.with_header(TableLayout(SPACES, has_quotes=False), body)
            roles = _spaced_roles(layout, has_word_list, int(header[2]) if header else None)
    else:
        return None
    if not (dim := len(roles.having(DIMENSION))):
        return None
    if not header:
        return _Plan(layout, roles)
    promise = int(header[1]), int(header[2])
    fits = promise == (len(filled) - 1, 1) or (promise[1] == 1 and len(filled) > SAMPLE_ROWS)
    if dim == 1 and not fits:
        layout.first_line = filled[0] + 1
        layout.notes.append("The first line looks like a header, but was read as a word.")
        roles.convincing |= all(len(row) == 2 and is_number(row[1]) for row in last)
        return _Plan(layout, roles)
    roles.convincing = True
    return _Plan(layout, roles, promise)


def _table_roles(layout: TableLayout, has_word_list: bool, is_promised: bool) -> Roles:
    titles = layout.titles if sum(map(bool, layout.titles)) > 1 else []
    rows = [
        row + [""] * (layout.width - len(row))
        for row in layout.sample[:SAMPLE_ROWS]
        if len(row) <= layout.width
    ]
    is_bare = not is_promised and _is_bare(rows, has_word_list)
    roles = find_roles(
        titles, rows, is_bare and has_word_list, is_promised or (is_bare and not titles)
    )
    roles.convincing &= 2 * len(rows) >= len(layout.sample[:SAMPLE_ROWS])
    return roles


def _is_spaced_table(layout: TableLayout, last: list[list[str]]) -> bool:
    """As R's `write.table` and pandas write. In GloVe's text, a word may hold spaces."""
    rows, width = layout.sample, layout.width
    if width < 3 or not rows or sum(len(row) == width for row in rows) < 0.9 * len(rows):
        return False
    is_quoted = len(last) > 1 and all(re.match('".', row[0]) for row in last)
    is_numbered = any(all(row[0] == str(i) for i, row in enumerate(rows, n)) for n in (0, 1))
    return is_quoted or bool(layout.header) or (is_numbered and not is_number(rows[0][1]))


def _spaced_roles(layout: TableLayout, has_word_list: bool, promised_dim: int | None) -> Roles:
    if not (data := layout.sample[:SAMPLE_ROWS]):
        return Roles([])
    is_bare = promised_dim is None and _is_bare(data, has_word_list)
    counts = [_trailing_numbers(row if is_bare else row[1:]) for row in data]
    usual = [count for count, _ in Counter(counts).most_common(2)]
    is_close = counts.count(usual[0]) <= counts.count(usual[-1]) + 1
    dim = promised_dim if promised_dim and promised_dim in usual and is_close else usual[0]
    if not dim:
        return Roles([])
    rows = [
        row[-dim:] if is_bare else [" ".join(row[:-dim]), *row[-dim:]]
        for row, count in zip(data, counts, strict=True)
        if count == dim
    ]
    layout.width, layout.header = len(rows[0]), []
    roles = find_roles([], rows, is_bare, plain=True)
    is_plain = roles.label == (None if is_bare else 0) and len(roles.columns) == layout.width
    if promised_dim or not is_plain:
        roles = Roles([])
        for number, cells in enumerate(zip(*rows, strict=True), 1):
            role = DIMENSION if number > 1 or is_bare else LABEL
            roles.columns.append(FileColumn(f"column {number}", role, first_cells(cells)))
    fitting = sum(0 < count >= len(row) - 3 for row, count in zip(data, counts, strict=True))
    # One whole number on each line is more likely a label, a count or a year.
    fractions = sum(bool(_FRACTION.search(row[-1])) for row in data)
    roles.convincing = fitting > 0.6 * len(data) and (dim > 1 or 2 * fractions > len(data))
    return roles


def _is_bare(rows: list[list[str]], has_word_list: bool) -> bool:
    """All numbers. Without a word list, whole numbers in front are names, as of graph nodes."""
    if sum(all(is_number(cell) for cell in row if cell.strip()) for row in rows) < 0.9 * len(rows):
        return False
    return has_word_list or any(len(row) < 2 or re.search(r"\d[.,e]", row[0]) for row in rows)


def _trailing_numbers(cells: Sequence[str]) -> int:
    return next((i for i, cell in enumerate(reversed(cells)) if not is_number(cell)), len(cells))


def _read(
    plan: _Plan, has_word_list: bool, member: Member, options: Options, progress: Progress
) -> RawVectors:
    file, name = _opened(member, options.encoding), member.name
    if options.encoding:
        plan = _plan(delimited.first_lines(file), has_word_list) or plan
    file.report, file.notes = partial(progress, STAGE), list(plan.layout.notes)
    promised, dim = plan.promise or (0, 0)
    if plan.promise and dim != (found := len(plan.roles.having(DIMENSION))):
        raise FileError(
            name,
            f"promises {dim} dimensions in its header, but line {plan.layout.first_line} "
            f"starts rows of {counted(found, 'number')}: correct the header or remove it",
        )
    check_shape(name, min(promised, options.limit or promised), dim)
    roles = plan.roles.overruled(name, options.columns)
    blocks = _Lines(file, plan.layout, roles).blocks(roles.rows_to_read(name, options.limit))
    dim = len(roles.having(DIMENSION))
    rows = table.gather(file, _format(member, plan, roles), roles, dim, blocks, options.limit)
    if rows.total is not None and rows.total < promised:
        raise too_few(name, promised, rows.total)
    if plan.promise and len(rows.vectors) > promised:
        file.note(f"The header promises only {counted(promised, 'word')}; the rest were read too.")

    written = "".join(chain(roles.words_across, rows.words, *rows.metadata.values()))
    if not options.encoding and re.search("[\udc80-\udcff\ufffd]", written):
        raw = [word.encode(errors="surrogateescape") for word in rows.words]
        cells = (cell.encode(errors="surrogateescape") for cell in chain(*rows.metadata.values()))
        is_header_unread = "\ufffd" in "".join(roles.words_across)
        sample = member.head.split() if is_header_unread else chain(raw, cells)
        notes: list[str] = []
        if encoding := guessed_encoding(name, sample, notes):
            rows = _read(plan, has_word_list, member, replace(options, encoding=encoding), progress)
            return replace(rows, notes=rows.notes + notes)
        rows.words = decode_words(raw, rows.notes)
        rows.metadata = {
            title: list(map(cell_text, cells)) for title, cells in rows.metadata.items()
        }
    mixed = [word for word in rows.words[:9] if re.search(r".[,;|\[]-?\d+\.\d+\Z", word)]
    if len(mixed) > 2:
        raise FileError(name, f"has two separators, as in '{mixed[0][-40:]}': use only one")
    return table.by_word(name, rows, roles, options.limit)


def _format(member: Member, plan: _Plan, roles: Roles) -> str:
    delimiter = plan.layout.delimiter
    if member.is_sheet:
        return "Spreadsheet"
    if roles.label is None and not roles.words_across:
        return "Projector TSV" if delimiter == "\t" else "Text matrix"
    if plan.promise:
        return "fastText text" if member.suffix == ".vec" else "word2vec text"
    if delimiter == SPACES:
        return "Text table" if plan.layout.has_quotes else "GloVe text"
    return "TSV" if delimiter == "\t" else "CSV"


class _Lines:
    """A piece of plain lines is parsed all at once. Any other goes row by row, and is mended."""

    def __init__(self, file: TextFile, layout: TableLayout, roles: Roles) -> None:
        self.file, self.layout, self.roles = file, layout, roles
        self.dimensions, self.texts = roles.having(DIMENSION), roles.texts
        values = " ".join(row[i] for row in layout.sample for i in self.dimensions if i < len(row))
        self.has_decimal_commas = {*re.findall(r"\d([.,])\d", values)} == {","}
        if self.has_decimal_commas:
            file.note("Commas in numbers were read as decimal points.")
        self.spaced: list[str] = []
        self.written: dict[int, str] = {}
        """The lines of this piece, by their numbers."""
        self.is_unfinished = False
        """Whether this is a last line without a line end."""

    def blocks(self, limit: int | None) -> Iterator[table.Block]:
        room, pieces = limit or 2**62, self._pieces()
        for number, lines in pieces:
            if block := self._all_at_once(lines[:room]):
                room -= len(block[1])
                yield block
                continue
            numbered: Iterable[tuple[int, str]] = list(enumerate(lines, number))
            self.written = dict(numbered)
            # After an odd quotation mark, a cell may go on in the next piece.
            if self.layout.has_quotes and "".join(lines).count('"') % 2:
                numbered = chain(
                    numbered, (each for n, rest in pieces for each in enumerate(rest, n))
                )
            rows = self._mended(numbered)
            while batch := list(islice(rows, min(room, _ROWS_AT_ONCE))):
                room -= len(batch)
                yield self._row_by_row(batch)
        if self.spaced:
            count = counted(len(self.spaced), "word")
            self.file.note(f"Read {count} with a space, such as {self.spaced[0]!r}.")

    def _pieces(self) -> Iterator[tuple[int, list[str]]]:
        """Lines, with the number of the first."""
        number, first = 1, self.layout.first_line
        for piece in self.file.pieces():
            piece = piece.replace("\t", " ") if self.layout.delimiter == SPACES else piece
            *lines, last = piece.split("\n")
            if last:
                lines, self.is_unfinished = [last], True
                self._check_last(split_cells(last, self.layout.delimiter))
            yield max(first, number), lines[max(0, first - number) :]
            number += len(lines)

    def _check_last(self, cells: list[str]) -> None:
        decimals = [len(cell.partition(".")[2]) for cell in cells[self.dimensions[0] :]]
        is_short = len(decimals) > 4 and decimals[-1] < min(decimals[:-1])
        if is_short and self.dimensions[-1] == self.layout.width - 1:
            self.file.note("The file may be cut off: its last number is short and has no line end.")

    def _all_at_once(self, lines: list[str]) -> table.Block | None:
        """For lines that end in their dimensions."""
        delimiter, first = self.layout.delimiter, self.dimensions[0]
        if self.dimensions != list(range(first, self.layout.width)) or self.has_decimal_commas:
            return None
        rows = [line.split(delimiter, first) for line in lines if line]
        if min(map(len, rows), default=0) <= first:
            return None
        if delimiter == SPACES and first and not all(row[0] for row in rows):
            return None
        matrix = table.parse_numbers([row[-1] for row in rows], delimiter, len(self.dimensions))
        columns = [[row[place] for row in rows] for place in self.texts]
        if self.layout.has_quotes:
            columns = [list(map(_unquoted, cells)) for cells in columns]
        return None if matrix is None else (columns, matrix)

    def _mended(self, lines: Iterable[tuple[int, str]]) -> Iterator[delimited.NumberedRow]:
        """Each row as wide as the table."""
        delimiter, width, dim = self.layout.delimiter, self.layout.width, len(self.dimensions)
        is_spaced = delimiter == SPACES and self.roles.label == 0
        for number, row in delimited.split_rows(lines, self.layout):
            spare, line = len(row) - width, self.written.get(number, delimiter)
            if len(row) == 1 and line.startswith("```"):  # It was pasted from Markdown.
                continue
            if spare == -1 and is_spaced and line.startswith("  ") and is_number(row[0]):
                row.insert(0, " ")  # The word is a space.
            elif spare > 0 and self.roles.label == 0 and not _is_coordinate(row, spare, delimiter):
                # Written without quoting, so the delimiter is part of the word.
                row[: spare + 1] = [delimiter.join(row[: spare + 1])]
                self.spaced += row[:1] if is_spaced else []
            row += [""] * (width - len(row))
            found = sum(bool(row[place].strip()) for place in self.dimensions) + len(row) - width
            is_blank = not found and delimiter in line and delimiter != SPACES
            if found != dim and not (is_blank and len(row) == width):
                raise self._error(number, f"has {counted(found, 'number')} instead of {dim}")
            yield number, row

    def _row_by_row(self, rows: list[delimited.NumberedRow]) -> table.Block:
        cells = ([row[i].strip().replace("−", "-") for i in self.dimensions] for _, row in rows)
        numbers = [["nan" if cell in MISSING else cell for cell in row] for row in cells]
        if self.has_decimal_commas:
            numbers = [[cell.replace(",", ".") for cell in row] for row in numbers]
        matrix = table.parse_numbers(list(map("\t".join, numbers)), "\t", len(self.dimensions))
        if matrix is None:
            number, cell = next(
                (number, cell)
                for (number, _), row in zip(rows, numbers, strict=True)
                if table.parse_numbers(["\t".join(row)], "\t", len(row)) is None
                for cell in row
                if table.parse_numbers([cell], "\t", 1) is None
            )
            raise self._error(number, f"has {cell[:30]!r} where a number belongs")
        return [[row[place] for _, row in rows] for place in self.texts], matrix

    def _error(self, line: int, fault: str) -> FileError:
        advice = "so mend or remove that line"
        if self.is_unfinished:
            advice = "and the file ends there, so it is probably cut off: download it again"
        return FileError(
            self.file.name, f"is a text file of vectors, but line {line} {fault}, {advice}"
        )


def _unquoted(cell: str) -> str:
    is_quoted = len(cell) > 2 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"') if is_quoted else cell


def _is_coordinate(row: list[str], place: int, delimiter: str) -> bool:
    """Tells one number too many from the end of a word such as `route 66` or `web 2.0`."""
    if delimiter != SPACES or not is_number(row[place]):
        return is_number(row[place])
    own, *others = (len(cell.partition(".")[2]) for cell in row[place:])
    return own > 2 or row[place].startswith("-") or 2 * others.count(own) >= len(others)


def _printed_pattern(start: str) -> re.Pattern[str] | None:
    """For `word [0.1 0.2]`, where NumPy may have wrapped the list over several lines."""
    if re.match(r".*\t\[.*\]\n", start):  # A table.
        return None
    for pattern in (_LISTED, _WITH_COMMAS):
        first = pattern.match(start)
        is_whole_row = first and re.match(r""" *(\n|\Z)| [("']""", start[first.end() :][:9])
        is_followed = first and (
            pattern.match(start, first.end()) or not start[first.end() :].strip()
        )
        if first and is_whole_row and is_followed and is_vector(first.groups()[-1]):
            return pattern
    return None


def _printed(text: str, name: str, pattern: re.Pattern[str]) -> Iterator[list[str]]:
    position = 0
    while found := pattern.match(text, position):
        *word, numbers = found.groups("")
        yield ["".join(word), numbers]
        position = found.end()
    if name and (rest := text[position:].lstrip()):
        line = text.count("\n", 0, len(text) - len(rest)) + 1
        raise FileError(name, f"has no word and list of numbers on line {line}: mend or remove it")


def _read_printed(
    pattern: re.Pattern[str], member: Member, options: Options, progress: Progress
) -> RawVectors:
    file = TextFile(member, None, partial(progress, STAGE), options.encoding)
    rows = _printed(file.text(), file.name, pattern)
    batches = iter(lambda: list(islice(rows, _ROWS_AT_ONCE)), [])
    tables = (Table.of_rows(["", ""], batch) for batch in batches)
    return table.from_tables(file, _IN_CELLS, tables, False, options)
