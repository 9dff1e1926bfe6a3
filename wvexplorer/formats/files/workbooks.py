"""Excel and OpenDocument workbooks as CSV, so that every reader of tables reads them too."""

import csv
import io
import re
import zipfile
from functools import lru_cache
from itertools import product

from wvexplorer.model.errors import InputError

MAX_BYTES = 100 * 2**20
MAX_UNPACKED_BYTES = 2**30
MAX_CELLS = 20_000_000
_CORNER = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+)(\d+)"')
_PLACE = re.compile(rb'(?<= r=")([A-Z]*)(\d+)(?=")')


def is_workbook(suffix: str, head: bytes, parts: frozenset[str]) -> bool:
    return (
        not parts.isdisjoint(("xl/workbook.xml", "xl/workbook.bin"))
        or (bool(parts) and b"opendocument.spreadsheet" in head[:100])
        or (suffix == ".xls" and head.startswith(b"\xd0\xcf\x11\xe0"))
    )


def too_large(name: str) -> InputError:
    return InputError(
        f"{name} is past a workbook's limits ({MAX_BYTES >> 20} MB, {MAX_UNPACKED_BYTES >> 30} "
        f"GB unpacked, {MAX_CELLS:,} cells): save it as CSV."
    )


@lru_cache(maxsize=1)  # A file is recognised and measured before it is read.
def sheets_as_csv(name: str, data: bytes) -> dict[str, bytes]:
    """The visible sheets that hold anything. A formula gives its saved value."""
    import python_calamine as calamine

    sheets, cells = {}, 0
    try:
        book = calamine.load_workbook(_without_gaps(data))
        for about in book.sheets_metadata:
            if about.visible != calamine.SheetVisibleEnum.Visible:
                continue
            sheet = book.get_sheet_by_name(about.name)
            if (cells := cells + sheet.height * sheet.width) > MAX_CELLS:
                raise too_large(name)
            if sheet.height:
                text = io.StringIO()
                csv.writer(text).writerows(map(_shown, row) for row in sheet.iter_rows())
                sheets[about.name] = text.getvalue().encode("utf-8-sig")
    except calamine.PasswordError as error:
        raise RuntimeError(error) from error  # As zipfile does.
    except BaseException as error:
        if "Cell limit" in str(error):
            raise too_large(name) from error
        # Some damage makes the library panic, which is no `Exception`.
        if isinstance(error, calamine.CalamineError) or type(error).__name__ == "PanicException":
            raise ValueError(error) from error
        raise
    return sheets


def _without_gaps(data: bytes) -> io.BytesIO:
    """The library holds every cell up to the last, so a stray one far away is moved closer."""
    if not data.startswith(b"PK"):
        return io.BytesIO(data)
    book, sparse = zipfile.ZipFile(io.BytesIO(data)), set()
    for entry in book.infolist():
        with book.open(entry) as part:
            corner = _CORNER.search(part.read(4096))
        if corner and int(corner[2]) * 26 ** len(corner[1]) > max(2**20, 2 * entry.file_size):
            sparse.add(entry.filename)
    if not sparse:
        return io.BytesIO(data)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as copy:
        for name in book.namelist():
            copy.writestr(name, _closed_up(book.read(name)) if name in sparse else book.read(name))
    packed.seek(0)
    return packed


def _closed_up(sheet: bytes) -> bytes:
    places = _PLACE.findall(sheet)
    rows, last = {}, 0
    for row in sorted({int(row) for _, row in places}):
        rows[row] = last = min(row, last + 100)
    used = sorted({letters for letters, _ in places}, key=lambda letters: (len(letters), letters))
    names = (bytes(each) for size in range(4) for each in product(range(65, 91), repeat=size))
    columns = dict(zip(dict.fromkeys([b"", *used]), names, strict=False))
    sheet = _CORNER.sub(b"<unused", sheet)
    return _PLACE.sub(lambda place: b"%s%d" % (columns[place[1]], rows[int(place[2])]), sheet)


def _shown(cell: object) -> object:
    """A workbook has no whole numbers, and takes the words `true` and `false` for logic."""
    if isinstance(cell, bool):
        return str(cell).lower()
    return int(cell) if isinstance(cell, float) and cell % 1 == 0 and abs(cell) < 1e15 else cell
