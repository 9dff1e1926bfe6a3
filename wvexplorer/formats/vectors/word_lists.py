"""Naming the rows of a bare matrix from a file beside it: Projector metadata, a list or a table."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

import msgspec

from wvexplorer.formats.files.columns import (
    IGNORED,
    LABEL,
    METADATA,
    WORD_TITLES,
    FileColumn,
    column_names,
    first_cells,
)
from wvexplorer.formats.files.delimited import ONE_COLUMN, TableLayout, likely_delimiter, split_rows
from wvexplorer.formats.files.packing import FileError, Member, unpack, unpacked_name
from wvexplorer.formats.files.tables import is_parquet, read_table
from wvexplorer.formats.files.text import TextFile
from wvexplorer.formats.vectors import npy
from wvexplorer.formats.vectors.roles import with_roles
from wvexplorer.formats.vectors.rows import Options, RawVectors
from wvexplorer.model.progress import Progress
from wvexplorer.model.wording import counted, listed

_LIST_ROLE = (
    r"metadata|meta|wordlist|words|vocabulary|vocab|labels|tokens|keys"
    r"|word2i(?:d|dx|ndex)|i(?:d|dx|ndex)2word|itos|stoi"
)
_MATRIX_ROLE = r"tensors?|vectors?|vecs?|embeddings?|embs?|matrix|weights"
_LIST_SUFFIXES = ("", ".tsv", ".txt", ".csv", ".json", ".npy", ".vocab", ".words", ".meta")
_TABLE_SUFFIXES = (".txt", ".csv", ".tsv", ".json", ".jsonl", ".parquet", ".xlsx")
_MOST_TABLES = 8
_ROW_TITLE = re.compile(
    r"(?:row|index|idx)(?:[_ ]?(?:id|number))?|(?:word|token)[_ ]?(?:index|idx)"
)
_ID_TITLE = re.compile(r"(?:(?:word|token)[_ ]?)?id|(?:list )?column \d+")
_Columns = dict[str, list[str]]


def _parts(name: str) -> list[str]:
    path = PurePosixPath(unpacked_name(name).lower())
    stem = path.name if re.fullmatch(_LIST_ROLE, path.suffix[1:]) else path.stem
    return re.findall(r"[^\W_]+", re.sub(r"(?<=word)_(to_)?(?=i)", "2", stem))


def _without(role: str, parts: list[str]) -> list[str]:
    return [part for part in parts if not re.fullmatch(role, part)]


def is_named_as_word_list(name: str) -> bool:
    return _without(_LIST_ROLE, _parts(name)) != _parts(name)


def word_list_names(matrix: str, names: Iterable[str]) -> list[str]:
    """Those of `names` that could hold the words of `matrix`, the likeliest first."""
    own, folder = _parts(matrix), PurePosixPath(matrix).parent
    topic = _without(f"{_MATRIX_ROLE}|word", own)
    ranked = []
    for name in names:
        path = PurePosixPath(unpacked_name(name).lower())
        if name == matrix or path.suffix not in _LIST_SUFFIXES:
            continue
        if PurePosixPath(name).parent != folder:
            continue
        parts = _parts(name)
        rest = _without(_LIST_ROLE, parts)
        if rest != parts:
            fits = [parts[:-1] == own, _without("word", rest) == topic, not rest]
        else:
            fits = [False] * 3 + [parts == own and matrix.lower().endswith(".npy")]
        if any(fits):
            ranked.append((fits.index(True), name))
    return [name for _, name in sorted(ranked)]


def tables_beside(matrix: str, names: Iterable[str]) -> list[str]:
    """For an array without a list that is named as one: those which only their length can pick."""
    paths = {name: PurePosixPath(unpacked_name(name).lower()) for name in names}
    tables = [
        name
        for name, path in paths.items()
        if path.suffix in _TABLE_SUFFIXES and not path.name.startswith(("readme", "licen"))
    ]
    return tables if matrix.lower().endswith(".npy") and len(tables) <= _MOST_TABLES else []


def add_words(
    rows: RawVectors, matrix: str, lists: Sequence[Member], options: Options, progress: Progress
) -> RawVectors:
    """From the first list that fits, or if none is named as a list, from the only one."""
    named = word_list_names(matrix, [member.name for member in lists])
    fitting, errors = {}, []
    for member in lists:
        try:
            table, notes = read_list(member, rows.total, options.encoding, progress)
            fitting[member.name] = _joined(rows, matrix, member.name, table, notes, options)
        except FileError as error:
            errors.append(error)
        if fitting and named:
            break
    if len(fitting) == 1:
        return fitting.popitem()[1]
    if errors and (named or len(lists) == 1):
        raise errors[0]
    advice = "put them beside it, one on each line, in"
    if fitting:
        advice = f"{listed([*fitting])} would each fit, so rename the right one as"
    stem = PurePosixPath(unpacked_name(matrix)).stem
    raise FileError(matrix, f"has numbers but no words: {advice} {stem}_metadata.tsv or words.txt")


def add_arrays(
    rows: RawVectors, matrix: str, arrays: Sequence[Member], options: Options, progress: Progress
) -> RawVectors:
    """In an .npz, every array of the matrix's length is a column, under whatever name."""
    table, errors = {}, []
    for member in arrays:
        try:
            table[member.name.removesuffix(".npy")] = npy.read_words(member, progress)
        except FileError as error:
            errors.append(error)
    fitting = {title: cells for title, cells in table.items() if len(cells) == rows.total}
    table = fitting or dict([*table.items()][:1])
    if errors and all("".join(cells[:99]).isdecimal() for cells in table.values()):
        raise errors[0]
    return _joined(rows, matrix, "the other array", table, [], options)


def read_list(
    member: Member, count: int | None, encoding: str | None, progress: Progress
) -> tuple[_Columns, list[str]]:
    """Its columns, and notes. `count` is the number of rows that it should have."""
    if member.head.startswith(npy.MAGIC):
        return {"word": npy.read_words(member, progress)}, []
    with unpack(member) as sheets:
        member = next(iter(sheets), member)
        file = TextFile(member, None, partial(progress, "Reading words"), encoding)
        file.note(f"The words are from {member.name}.")
        if not (is_parquet(member) or member.suffix in (".json", ".jsonl")):
            return _lines(file, count), file.notes
        if member.suffix == ".json" and (words := _vocabulary(file)):
            return words, file.notes
        columns: _Columns = {}
        for table in read_table(file):
            before = len(next(iter(columns.values()), ()))
            for place, name in enumerate(table.names):
                columns.setdefault(name, [""] * before).extend(table.texts(place))
        return columns or {"word": []}, file.notes


def _joined(
    rows: RawVectors, matrix: str, name: str, table: _Columns, notes: list[str], options: Options
) -> RawVectors:
    taken = {column.name for column in rows.columns}
    table = {f"list {title}" if title in taken else title: cells for title, cells in table.items()}
    label = _word_title(table)
    columns = [
        FileColumn(title, LABEL if title == label else METADATA, first_cells(cells))
        for title, cells in table.items()
    ]
    columns = with_roles(columns, options.columns, by_number=False)
    table = {c.name: table[c.name] for c in columns if c.role in (LABEL, METADATA)}
    label = next((column.name for column in columns if column.role == LABEL), "")
    if not label or any(column.role not in (LABEL, METADATA, IGNORED) for column in columns):
        raise FileError(name, "must give the labels, and cannot give dimensions")
    if numbers := _by_row_number(name, table, label, rows.total, notes):
        columns = [replace(c, reason="row numbers") if c.name == numbers else c for c in columns]
    found = len(table[label])
    if found < len(rows.vectors) or rows.total not in (None, found):
        raise FileError(
            matrix,
            f"has {counted(rows.total or len(rows.vectors), 'vector')} but {name} has "
            f"{counted(found, 'word')}: check that they belong together and are whole "
            "(a list has a header only if it has several columns)",
        )
    table = {title: cells[: len(rows.vectors)] for title, cells in table.items()}
    words = table.pop(label)
    metadata = rows.metadata | ({} if list(table) == ["row"] and name.endswith(".json") else table)
    if table and not notes:
        notes.append(f"The labels are from '{label}'.")
    rows = replace(rows, notes=rows.notes + notes, columns=rows.columns + columns)
    return replace(rows, words=words, metadata=metadata)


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
        padding = [""] if first == 1 and count == size + 1 else []
        if numbers == sorted(numbers) and not padding:
            return None
        # Counts fall to 1. The Projector's metadata and tables of texts are in the matrix's order.
        is_count = first == 1 and size > 2 and numbers == sorted(numbers, reverse=True)
        is_projectors = "meta" in PurePosixPath(name).name.lower() and "column " not in label
        is_any_table = not (is_named_as_word_list(name) or name.endswith(".txt"))
        if not is_row and (is_projectors or is_count or is_any_table):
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
    known = [
        title for word in WORD_TITLES for title in names if title.lower() in (word, word + "s")
    ]
    known.sort(key=lambda title: title.lower().startswith("label"))
    if known and not known[0].lower().startswith("label"):
        return known[0]
    # Of two that tell the rows apart, an id says less.
    names.sort(key=lambda title: title.lower().rstrip("s").endswith("id"))
    return max(known + names or columns, key=lambda title: len(set(columns[title][:1000])))


def _lines(file: TextFile, count: int | None) -> _Columns:
    """The Projector's rules hold: no quoting, and a header exactly if there are several columns."""
    member, notes, text = file.member, file.notes, "".join(file.decoded())
    lines = re.split(r"\r*\n" if "\n" in text else "\r", text.removesuffix("\n").removesuffix("\r"))
    while lines and not lines[-1].strip("\t") and len(lines) != count:
        lines.pop()
    first = lines[0] if lines else ""
    if member.suffix == ".csv" or ("\t" not in first and _all(r".+[,;]\d+|\d+[,;].+", lines)):
        layout = TableLayout(likely_delimiter(lines or [""]))
        table = [row for _, row in split_rows(enumerate(lines, 1), layout, file)]
        if layout.delimiter != ONE_COLUMN:  # A title above the table has fewer cells.
            table = table[next((i for i, row in enumerate(table[:9]) if len(row) > 1), 0) :]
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
        if not is_data:
            notes.append(f"{member.name} has several columns but no header.")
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


def _vocabulary(file: TextFile) -> _Columns | None:
    """From a JSON map between words and the rows 0, 1, 2..., whichever are its keys."""
    try:
        found = msgspec.json.decode(file.text(), type=dict[str, int | str])
        keys, values = list(found), list(map(str, found.values()))
        is_by_row = any(isinstance(value, str) for value in found.values())
        words, numbers = (values, keys) if is_by_row else (keys, values)
        first = min(map(int, numbers))
    except ValueError:
        return None
    if first > 1 or sorted(map(int, numbers)) != list(range(first, first + len(words))):
        raise FileError(file.name, "maps words to numbers that are not the rows 0, 1, 2...")
    return {"word": words, "row": numbers}
