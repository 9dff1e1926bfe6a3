"""Small files of words in columns, with whichever separator their author used."""

import csv
import os
import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from wvexplorer.formats.files.packing import HEAD, in_memory, unpack
from wvexplorer.formats.files.spreadsheet import FORMULA_START
from wvexplorer.formats.files.text import TextFile, known_binary
from wvexplorer.model.errors import InputError
from wvexplorer.model.wording import clipped

MAX_LIST_BYTES = 50 * 2**20
SPACE = " "
_ARROW = "->"
_SEPARATORS = ("\t", _ARROW, ";", ",", "|")
_ARROWS = re.compile(r"-{1,2}>|=>|[→⟶]")
_LINES = re.compile(r"\r\n|\r|\n")
_SKIPPED = re.compile(r'(?:[\s,;]|""(?!"))*$|```\w*$|"?(?:#+(?: |$)|(?i:sep)=.?"?$)')
_SECTION = re.compile(r'"?:(?: +(?![ ,;\t])|(?=[\w-]+"?[\s,;]*$))([^\t]*?)["\s,;]*$')
_QUOTED_FOR_SPREADSHEETS = re.compile(rf"^'(?={FORMULA_START})")
_EXPORT_HEADER = re.compile(r"source([,\t])target[\r\n]")
_SAMPLE = 200


class ListLine(NamedTuple):
    number: int
    text: str
    cells: list[str]
    separator: str
    section: str | None
    """The name on the last `: name` line above."""


def read_text(path: str | os.PathLike[str]) -> str:
    """Of a workbook's first sheet, a compressed file's contents, or the file itself."""
    try:
        with Path(path).open("rb") as file:  # It may be a pipe.
            # In parts: Windows would set the whole limit aside for each small file.
            data = b"".join(islice(iter(partial(file.read, HEAD), b""), MAX_LIST_BYTES // HEAD + 1))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
    whole = in_memory(Path(path).name, data)
    with unpack(whole) as members:
        member = next(iter(members), whole)
        if member.archived and not member.is_sheet:
            raise InputError(f"{whole.name} is an archive: unpack it first.")
        if kind := known_binary(member):
            kind = re.split("[,:]", kind)[0]
            raise InputError(f"{whole.name} is {kind}: save it as plain text or CSV first.")
        return TextFile(member).text(MAX_LIST_BYTES, "a list")


def files_in(folder: Path) -> list[Path]:
    """The lists in a folder such as that of BATS, by name."""
    files = sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in (".txt", ".csv", ".tsv")
        and not path.name.lower().startswith((".", "readme", "license", "licence"))
        and path.is_file()
    )
    if not files:
        raise InputError(f"{folder} holds no .txt, .csv or .tsv file.")
    return files


def split_rows(text: str) -> list[ListLine]:
    """The rows of `text`, without empty ones and comments. Empty cells at the end are dropped."""
    lines: list[tuple[int, str, str | None]] = []
    section = None
    text = text.replace("\ufeff", "")
    exported = _EXPORT_HEADER.match(text)
    for number, line in enumerate(_LINES.split(text), 1):
        if exported and SPACE not in line and len(_cells(line, exported[1])) == 2:
            # Here the separator is known, so even a pair of punctuation marks is a pair.
            lines.append((number, line, section))
        elif _SKIPPED.match(line.lstrip()):
            continue
        elif len(line) < 200 and (heading := _SECTION.match(line.strip())):
            section = heading[1]
        else:
            lines.append((number, line, section))
    sample = [line for _, line, _ in lines[:_SAMPLE]]
    votes = {s: sum(len(_cells(line, s)) > 1 for line in sample) for s in _SEPARATORS}
    separator = max(votes, key=votes.__getitem__)
    if 2 * votes[separator] < len(sample):
        separator = SPACE
    rows = []
    for number, line, section in lines:
        # Typed lists change separator from line to line.
        for used in (separator, *_SEPARATORS, SPACE):
            cells = _cells(line, used)
            if len(cells) > 1 and not (used == SPACE == separator and _has_separator(cells)):
                break
        rows.append(ListLine(number, line.strip(), cells, used, section))
    filled = (list(map(bool, row.cells)) for row in rows if len(row.cells) > 1)
    margin = min((cells.index(True) for cells in filled), default=0)
    return [row._replace(cells=row.cells[margin:]) for row in rows] if margin else rows


def usual_width(rows: Sequence[ListLine]) -> int:
    """The commonest number of cells; of equally common ones, that nearest the end."""
    return Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0] if rows else 0


def bad_row(name: str, row: ListLine, expected: str) -> InputError:
    shown = clipped(row.text, 60)
    return InputError(f"Line {row.number} of {name} should hold {expected}, but reads '{shown}'.")


def _has_separator(cells: list[str]) -> bool:
    """Whether `a -> b` or `a, b` was split at its spaces."""
    return (len(cells) == 3 and (cells[1] in _SEPARATORS or bool(_ARROWS.fullmatch(cells[1])))) or (
        len(cells) == 2 and len(cells[0]) > 1 and cells[0].endswith((",", ";"))
    )


def _cells(line: str, separator: str) -> list[str]:
    if separator == _ARROW:
        line, separator = _ARROWS.sub("\t", line), "\t"
    elif separator == SPACE:
        line = line.strip().replace("\t", SPACE)
        # Text pasted from a web page; beside real spaces, a no-break space is part of a word.
        line = line if SPACE in line else line.replace("\xa0", SPACE)
    cells = line.split(separator)
    if '"' in line and line.count('"') % 2 == 0:
        try:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error:
            return [line]
    cells = [cell.strip() for cell in cells]
    if "'" in line:
        cells = [_QUOTED_FOR_SPREADSHEETS.sub("", cell) for cell in cells]
    if separator in (SPACE, "\t") and cells:
        # Columns are lined up with several of these.
        cells = [cell for cell in cells if cell]
    while cells and not cells[-1]:
        cells.pop()
    return cells
