"""Naming the rows of a bare matrix from the word list beside it."""

import csv
import re
from dataclasses import replace
from pathlib import PurePosixPath

import msgspec

from wvexplorer.formats.files.columns import IGNORED, LABEL, METADATA, Column, first_cells
from wvexplorer.formats.files.packing import FileError, Member, unpacked_name
from wvexplorer.formats.files.tables import column_names
from wvexplorer.formats.files.text import TextFile
from wvexplorer.formats.vectors import npy
from wvexplorer.formats.vectors.roles import WORD_TITLES, with_roles
from wvexplorer.formats.vectors.rows import Options, Rows, counted
from wvexplorer.model.progress import Progress

_ROW_TITLE = re.compile(
    r"(?:row|index|idx)(?:[_ ]?(?:id|number))?|(?:word|token)[_ ]?(?:index|idx)"
)
_ID_TITLE = re.compile(r"(?:(?:word|token)[_ ]?)?id|(?:list )?column \d+")
_Columns = dict[str, list[str]]


def add_words(
    rows: Rows, matrix: str, lists: list[Member], options: Options, progress: Progress
) -> None:
    """From the first list that fits."""
    if not lists:
        stem = PurePosixPath(unpacked_name(matrix)).stem
        raise FileError(
            matrix,
            f"has numbers but no words: put them beside it, one on each line, "
            f"in {stem}_metadata.tsv or words.txt",
        )
    errors = []
    for member in lists:
        try:
            return _join(rows, matrix, member, options, progress)
        except FileError as error:
            errors.append(error)
    raise errors[0]


def _join(rows: Rows, matrix: str, member: Member, options: Options, progress: Progress) -> None:
    notes: list[str] = []
    if member.head.startswith(npy.MAGIC):
        table = {"word": npy.read_words(member, progress)}
    else:
        file = TextFile(
            member, None, lambda done: progress("Reading words", done), options.encoding
        )
        text = file.text()
        notes += [f"The words are from {member.name}.", *file.notes]
        is_json = member.suffix == ".json"
        table = _json(member.name, text) if is_json else _table(member, text, rows.total, notes)
    taken = {column.name for column in rows.columns}
    table = {f"list {title}" if title in taken else title: cells for title, cells in table.items()}
    label = _word_title(table)
    columns = [
        Column(title, LABEL if title == label else METADATA, first_cells(cells))
        for title, cells in table.items()
    ]
    columns = with_roles(columns, options.columns, by_number=False)
    table = {c.name: table[c.name] for c in columns if c.role in (LABEL, METADATA)}
    label = next((column.name for column in columns if column.role == LABEL), "")
    if not label or any(column.role not in (LABEL, METADATA, IGNORED) for column in columns):
        raise FileError(member.name, "must give the labels, and cannot give dimensions")
    if numbers := _by_row_number(member.name, table, label, rows.total, notes):
        columns = [replace(c, reason="row numbers") if c.name == numbers else c for c in columns]
    found = len(table[label])
    if found < len(rows.vectors) or rows.total not in (None, found):
        raise FileError(
            matrix,
            f"has {counted(rows.total or len(rows.vectors), 'vector')} but {member.name} has "
            f"{counted(found, 'word')}: check that they belong together and are whole "
            "(a list has a header only if it has several columns)",
        )
    table = {title: cells[: len(rows.vectors)] for title, cells in table.items()}
    rows.words = table.pop(label)
    rows.metadata |= {} if member.suffix == ".json" else table
    rows.notes += notes
    rows.columns += columns


def _by_row_number(
    name: str, table: _Columns, label: str, count: int | None, notes: list[str]
) -> str | None:
    """Put `table` in the order of its column of row numbers, if it has one, and name that."""
    for title, cells in table.items():
        is_row, is_id = (kind.fullmatch(title.lower()) for kind in (_ROW_TITLE, _ID_TITLE))
        if title == label or not (is_row or is_id) or not cells:
            continue
        if not all(re.fullmatch(r"\s*[0-9]{1,9}\s*", cell) for cell in cells):
            continue
        numbers = list(map(int, cells))
        first, size = min(numbers), len(numbers)
        if first > 1 or sorted(numbers) != list(range(first, first + size)):
            continue
        if first and count is None:
            raise FileError(name, "counts rows from 1, so its matrix must be read without a limit")
        # Keras counts from 1 and keeps row 0 for padding.
        padding = [""] * (first == 1 and count == size + 1)
        if numbers == sorted(numbers) and not padding:
            return None
        # The Projector's metadata is in the matrix's order, and counts fall to 1.
        is_count = first == 1 and size > 2 and numbers == sorted(numbers, reverse=True)
        is_projectors = "meta" in PurePosixPath(name).name.lower() and "column " not in label
        if not is_row and (is_projectors or is_count):
            notes.append(
                f"The words were taken in the order of their lines, not of '{title}': "
                "if that column holds row numbers, give it the title 'row'."
            )
            return None
        order = sorted(range(size), key=numbers.__getitem__)
        table.update({key: padding + [cells[i] for i in order] for key, cells in table.items()})
        notes.append(f"The words were joined to the vectors by the row numbers in '{title}'.")
        return title
    return None


def _word_title(columns: _Columns) -> str:
    """Among equally good names a label column is often a class, so distinct values come first."""
    names = [title for title, values in columns.items() if not "".join(values[:99]).isdecimal()]
    known = [title for word in WORD_TITLES for title in names if title.lower() == word]
    if known and known[0].lower() != "label":
        return known[0]
    return max(known + names or columns, key=lambda title: len(set(columns[title][:1000])))


def _table(member: Member, text: str, count: int | None, notes: list[str]) -> _Columns:
    lines = re.split(r"\r*\n" if "\n" in text else "\r", text.removesuffix("\n").removesuffix("\r"))
    while lines and not lines[-1].strip("\t") and len(lines) != count:
        lines.pop()
    first = lines[0] if lines else ""
    if member.suffix == ".csv" or ("\t" not in first and _all(r".+[,;]\d+|\d+[,;].+", lines)):
        try:
            gap = ";" if first.count(";") > first.count(",") else ","
            table = [row or [""] for row in csv.reader(lines, delimiter=gap)]
        except csv.Error as error:
            raise FileError(member.name, f"is not valid CSV ({error})") from error
    elif _all(r"[^ \t]+ \d+|\d+ [^ \t]+", lines) and (
        "vocab" in member.name or {"0", "1"} & {part for line in lines for part in line.split(" ")}
    ):
        table = [line.split(" ") for line in lines]
        if len({row[0] for row in table}) < len(table) or len({row[1] for row in table}) < 2:
            table = [[line] for line in lines]  # Labels such as "item 1".
    elif "\t" in first.rstrip("\t"):
        table = [line.split("\t") for line in lines]
    else:
        table = [[line.rstrip("\t")] for line in lines]
    width = len(table[0]) if table else 1
    # A blank line can be a vector's empty word, so it is dropped only if the counts say so.
    if count is not None and len(table) != count + (width > 1):
        table = [row for row in table if any(row)]
    is_titled = bool(table) and any(cell.strip().lower() in WORD_TITLES for cell in table[0])
    has_header = width > 1
    # A column of numbers has a title that is none, but for pandas' 0.
    is_data = any(
        all(row[i : i + 1] and row[i].isdecimal() for row in table[:9]) for i in range(width)
    )
    if (
        has_header
        and len(table) - 1 != count
        and (is_data or (len(table) == count and not is_titled))
    ):
        has_header = False
        notes += [f"{member.name} has several columns but no header."] * (not is_data)
    elif width == 1 and len(table) - 1 == count and (is_titled or table[0] in (["0"], ["x"])):
        has_header = True
        notes.append(f"The first line of {member.name} was taken for a header.")
    titles = [title.strip() for title in table.pop(0)] if has_header and table else [""] * width
    columns = {
        title: [row[i] if i < len(row) else "" for row in table]
        for i, title in enumerate(column_names(titles))
    }
    counts = columns.get("column 2", [])
    is_vocabulary = (
        width == 2 and " " in first and "\t" not in first and "".join(counts).isdecimal()
    )
    if is_vocabulary and not (len(set(counts)) == len(counts) and {"0", "1"} & set(counts)):
        return {"word": columns["column 1"], "count": counts}  # As GloVe and word2vec save it.
    return columns


def _all(pattern: str, lines: list[str]) -> bool:
    return len(lines) > 1 and all(map(re.compile(pattern).fullmatch, lines))


def _json(name: str, text: str) -> _Columns:
    try:
        found = msgspec.json.decode(text, type=list[str] | dict[str, int | str])
        if isinstance(found, list):
            return {"word": found}
        keys, values = list(found), list(map(str, found.values()))
        is_by_row = any(isinstance(value, str) for value in found.values())
        words, numbers = (values, keys) if is_by_row else (keys, values)
        first = min(map(int, numbers))
        if first in (0, 1) and sorted(map(int, numbers)) == list(range(first, first + len(words))):
            return {"word": words, "row": numbers}
    except ValueError:
        pass
    raise FileError(name, "is neither a JSON list of words nor a map from words to rows 0, 1, 2...")
