"""Excel and OpenDocument workbooks as CSV, so that every reader of tables reads them too."""

import csv
import io
from functools import lru_cache

from wvexplorer.model.errors import InputError

MAX_BYTES = 100 * 2**20
MAX_UNPACKED_BYTES = 2**30
MAX_CELLS = 20_000_000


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
        book = calamine.load_workbook(io.BytesIO(data))
        for about in book.sheets_metadata:
            if about.visible != calamine.SheetVisibleEnum.Visible:
                continue
            sheet = book.get_sheet_by_name(about.name)
            if (cells := cells + sheet.height * sheet.width) > MAX_CELLS:
                raise too_large(name)
            if sheet.height:
                text = io.StringIO()
                csv.writer(text).writerows(map(_shown, row) for row in sheet.to_python())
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


def _shown(cell: object) -> object:
    """A workbook has no whole numbers, and takes the words `true` and `false` for logic."""
    if isinstance(cell, bool):
        return str(cell).lower()
    return int(cell) if isinstance(cell, float) and cell % 1 == 0 and abs(cell) < 1e15 else cell
