"""Vectors written as text: GloVe, word2vec, fastText, CSV, TSV and the Projector's matrix."""

from functools import partial

from wvexplorer.formats.files.packing import FileError, Member
from wvexplorer.formats.vectors.layout import MISSING, Layout, find_layout
from wvexplorer.formats.vectors.lines import (
    cells,
    decimals,
    is_blank,
    is_number,
    line_blocks,
    parse_numbers,
    trailing_numbers,
    unquoted,
)
from wvexplorer.formats.vectors.rows import (
    GrowingMatrix,
    Match,
    Rows,
    check_shape,
    counted,
    decode_words,
    too_few,
    trimmed,
)
from wvexplorer.model.arrays import Floats
from wvexplorer.model.progress import Progress

_CUT_OFF = "and the file ends there, so it is probably cut off: download it again"
SUFFIXES = (".vec", ".glove", ".npy", ".npz")
"""A file with one of these is meant as vectors, whatever it holds."""


def match(member: Member, has_word_list: bool) -> Match | None:
    if (layout := find_layout(member, has_word_list)) is None:
        return None
    convincing = layout.convincing or member.suffix in SUFFIXES
    return Match(partial(_read, layout), convincing, bare=convincing and layout.word is None)


def _read(layout: Layout, member: Member, limit: int | None, progress: Progress) -> Rows:
    name, promised, notes = member.name, layout.promised, list(layout.notes)
    if promised is not None and layout.promised_dim != layout.dim:
        raise FileError(
            name,
            f"promises {layout.promised_dim} dimensions in its header, but line {layout.skip + 1} "
            f"starts rows of {counted(layout.dim, 'number')}: correct the header or remove it",
        )
    check_shape(name, min(promised or 0, limit or promised or 0), layout.dim)
    matrix = GrowingMatrix(name, layout.dim, limit, progress)
    parser = _Parser(name, layout)
    with member.open() as stream:
        seen, last = 0, b""
        for block in line_blocks(stream):
            lines = [
                (number, line)
                for number, line in enumerate(block, seen + 1)
                if number > layout.skip and not is_blank(line)
            ][: matrix.room]
            seen, last = seen + len(block), block[-1]
            is_end = len(block) == 1 and stream.done == 1
            matrix.extend(parser.parse(lines, is_end) if lines else b"", stream.done)
            if not matrix.room:
                break
    if promised is not None and len(matrix) < promised and matrix.room:
        raise too_few(name, promised, len(matrix))
    if promised is not None and len(matrix) > promised:
        notes.append(
            f"The header promises only {counted(promised, 'word')}; the rest were read too."
        )
    if matrix.room and _ends_mid_number(last, layout):
        notes.append("The file may be cut off: its last number is short and has no line end.")
    if parser.spaced:
        example = parser.spaced[0].decode(errors="replace")
        notes.append(
            f"Read {counted(len(parser.spaced), 'word')} with a space, such as '{example}'."
        )

    by_hand = layout.delimiter is not None and promised is None
    words = decode_words(name, parser.words, notes, by_hand)
    words = trimmed(words) if by_hand else words
    metadata = {title: decode_words(name, raw, [], True) for title, raw in parser.extras.items()}
    total = len(matrix) if matrix.room else None
    return Rows(_format(member, layout), matrix.array(), words, notes, metadata, total)


def _format(member: Member, layout: Layout) -> str:
    if layout.word is None:
        return "Projector TSV" if layout.delimiter == b"\t" else "Text matrix"
    if layout.promised is not None:
        return "fastText text" if member.suffix == ".vec" else "word2vec text"
    return {None: "GloVe text", b"\t": "TSV"}.get(layout.delimiter, "CSV")


def _ends_mid_number(last_line: bytes, layout: Layout) -> bool:
    lengths = [decimals(cell) for cell in cells(last_line, layout.delimiter)[-layout.dim :]]
    return len(lengths) > 4 and lengths[-1] < min(lengths[:-1])


class _Parser:
    def __init__(self, name: str, layout: Layout) -> None:
        self.name, self.layout = name, layout
        self.words: list[bytes] = []
        self.spaced: list[bytes] = []
        self.extras: dict[str, list[bytes]] = {title: [] for title in layout.extras}
        first = 0 if layout.word is None else 1
        self._width = 1 + max(layout.word or 0, *layout.numbers, *layout.extras.values())
        self._is_plain = not layout.extras and layout.numbers == list(range(first, self._width))
        self._is_end = False

    def parse(self, lines: list[tuple[int, bytes]], is_end: bool) -> Floats:
        """The vectors on these numbered lines. Their words are added to `words`."""
        self._is_end = is_end
        if self._is_plain and (matrix := self._all_at_once(lines)) is not None:
            return matrix
        split = self._table_row if self.layout.delimiter else self._spaced_row
        rows = [split(number, line) for number, line in lines]
        if self.layout.decimal_comma:
            rows = [[cell.replace(b",", b".") for cell in row] for row in rows]
        matrix = parse_numbers([b"\t".join(row) for row in rows], b"\t", self.layout.dim)
        if matrix is not None:
            return matrix
        number, bad = next(
            (number, cell)
            for (number, _), row in zip(lines, rows, strict=True)
            if parse_numbers([b"\t".join(row)], b"\t", len(row)) is None
            for cell in row
            if parse_numbers([cell], b"\t", 1) is None
        )
        shown = bad[:30].decode(errors="replace")
        raise self._error(number, f"has {shown!r} where a number belongs")

    def _all_at_once(self, lines: list[tuple[int, bytes]]) -> Floats | None:
        """The fast way, for blocks in which every line is one plain word and its numbers."""
        delimiter, dim = self.layout.delimiter, self.layout.dim
        if self.layout.word is None:
            return parse_numbers([line for _, line in lines], delimiter, dim)
        pairs = [line.split(delimiter, 1) for _, line in lines]
        if any(len(pair) < 2 for pair in pairs):
            return None
        matrix = parse_numbers([numbers for _, numbers in pairs], delimiter, dim)
        if matrix is not None:
            self.words += [unquoted(word) if delimiter else word for word, _ in pairs]
        return matrix

    def _spaced_row(self, number: int, line: bytes) -> list[bytes]:
        dim = self.layout.dim
        if self.layout.word is None:
            if len(fields := line.split()) != dim:
                raise self._ragged(number, len(fields))
            return fields
        fields = line.rsplit(None, dim)
        if len(fields) == dim and line[:1].isspace() and is_number(fields[0]):
            fields.insert(0, line[: len(line) - len(line.lstrip()) - 1])  # The word is a space.
        word, parts = fields[0], fields[0].split()
        if len(fields) <= dim or (len(parts) > 1 and _is_coordinate(parts[-1], fields[1:])):
            raise self._ragged(number, trailing_numbers(line.split()[1:]))
        if len(parts) > 1:
            self.spaced.append(word)
        self.words.append(word.lstrip() or word)
        return fields[1:]

    def _table_row(self, number: int, line: bytes) -> list[bytes]:
        layout = self.layout
        row = cells(line, layout.delimiter)
        while len(row) > self._width and not row[-1].strip():
            row.pop()
        spare = len(row) - self._width
        if spare > 0 and self._is_plain and layout.word == 0 and not is_number(row[spare]):
            # Written without quoting, so the delimiter is part of the word.
            row[: spare + 1] = [(layout.delimiter or b"").join(row[: spare + 1])]
        if not max(layout.word or 0, layout.numbers[-1]) < len(row) <= self._width:
            raise self._ragged(number, layout.dim + len(row) - self._width)
        row += [b""] * (self._width - len(row))
        if layout.word is not None:
            self.words.append(row[layout.word])
        for title, column in layout.extras.items():
            self.extras[title].append(row[column].strip())
        values = [row[column].strip() for column in layout.numbers]
        if not all(values) and any(values):
            raise self._ragged(number, sum(map(bool, values)))
        return [b"nan" if value in MISSING else value for value in values]

    def _ragged(self, number: int, found: int) -> FileError:
        found = max(found, 0)
        return self._error(number, f"has {counted(found, 'number')} instead of {self.layout.dim}")

    def _error(self, line: int, fault: str) -> FileError:
        advice = _CUT_OFF if self._is_end else "so mend or remove that line"
        return FileError(self.name, f"is a text file of vectors, but line {line} {fault}, {advice}")


def _is_coordinate(part: bytes, numbers: list[bytes]) -> bool:
    """Tells one number too many from the end of a word such as `route 66` or `web 2.0`."""
    if not is_number(part):
        return False
    alike = sum(decimals(number) == decimals(part) for number in numbers)
    return decimals(part) > 2 or part.startswith(b"-") or 2 * alike >= len(numbers)
