"""The lines of a text file of vectors as words, numbers and metadata."""

from wvexplorer.formats.files.columns import DIMENSION
from wvexplorer.formats.files.packing import FileError
from wvexplorer.formats.vectors.cells import MISSING
from wvexplorer.formats.vectors.layout import Layout
from wvexplorer.formats.vectors.lines import (
    cells,
    decimals,
    is_number,
    parse_numbers,
    trailing_numbers,
    unquoted,
)
from wvexplorer.formats.vectors.rows import counted
from wvexplorer.model.arrays import Floats

_MISSING = {cell.encode() for cell in MISSING}
_CUT_OFF = "and the file ends there, so it is probably cut off: download it again"


class LineParser:
    def __init__(self, name: str, layout: Layout) -> None:
        roles = layout.roles
        self.name, self.layout = name, layout
        self._label, self._numbers, self._places = (
            roles.label,
            roles.having(DIMENSION),
            roles.metadata,
        )
        self.words: list[bytes] = []
        self.spaced: list[bytes] = []
        self.extras: dict[str, list[bytes]] = {title: [] for title in self._places}
        self._width = len(roles.columns)
        self._is_plain = self._numbers == list(range(self._label is not None, self._width))
        self._delimiter = layout.delimiter or (None if self._is_plain else b" ")
        self._is_end = False

    def parse(self, lines: list[tuple[int, bytes]], is_end: bool) -> Floats:
        """The vectors on these numbered lines. Their words are added to `words`."""
        self._is_end = is_end
        is_quick = self._is_plain and self._delimiter != b" "
        if is_quick and (matrix := self._all_at_once(lines)) is not None:
            return matrix
        split = self._table_row if self._delimiter else self._spaced_row
        rows = [split(number, line) for number, line in lines]
        if self.layout.decimal_comma:
            rows = [[cell.replace(b",", b".") for cell in row] for row in rows]
        matrix = parse_numbers([b"\t".join(row) for row in rows], b"\t", len(self._numbers))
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
        delimiter, dim = self._delimiter, len(self._numbers)
        if self._label is None:
            return parse_numbers([line for _, line in lines], delimiter, dim)
        pairs = [line.split(delimiter, 1) for _, line in lines]
        if any(len(pair) < 2 for pair in pairs):
            return None
        matrix = parse_numbers([numbers for _, numbers in pairs], delimiter, dim)
        if matrix is not None:
            self.words += [unquoted(word) if delimiter else word for word, _ in pairs]
        return matrix

    def _spaced_row(self, number: int, line: bytes) -> list[bytes]:
        dim = len(self._numbers)
        if self._label is None:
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
        row = cells(line, self._delimiter)
        while len(row) > self._width and not row[-1].strip():
            row.pop()
        spare = len(row) - self._width
        may_join = self._label == 0 and (self._is_plain or self._delimiter == b" ")
        if spare > 0 and may_join and not is_number(row[spare]):
            # Written without quoting, so the delimiter is part of the word.
            row[: spare + 1] = [(self._delimiter or b"").join(row[: spare + 1])]
        if not max(self._label or 0, self._numbers[-1]) < len(row) <= self._width:
            raise self._ragged(number, len(self._numbers) + len(row) - self._width)
        row += [b""] * (self._width - len(row))
        if self._label is not None:
            self.words.append(row[self._label])
        for title, column in self._places.items():
            self.extras[title].append(row[column].strip())
        values = [row[column].strip() for column in self._numbers]
        if not all(values) and any(values):
            raise self._ragged(number, sum(map(bool, values)))
        return [b"nan" if value in _MISSING else value for value in values]

    def _ragged(self, number: int, found: int) -> FileError:
        found = max(found, 0)
        return self._error(
            number, f"has {counted(found, 'number')} instead of {len(self._numbers)}"
        )

    def _error(self, line: int, fault: str) -> FileError:
        advice = _CUT_OFF if self._is_end else "so mend or remove that line"
        return FileError(self.name, f"is a text file of vectors, but line {line} {fault}, {advice}")


def _is_coordinate(part: bytes, numbers: list[bytes]) -> bool:
    """Tells one number too many from the end of a word such as `route 66` or `web 2.0`."""
    if not is_number(part):
        return False
    alike = sum(decimals(number) == decimals(part) for number in numbers)
    return decimals(part) > 2 or part.startswith(b"-") or 2 * alike >= len(numbers)
