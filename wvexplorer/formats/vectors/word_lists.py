"""The file beside a bare matrix that names its rows: Projector metadata or a word list."""

import csv
import re
from collections.abc import Iterable
from pathlib import PurePosixPath

import msgspec

from wvexplorer.formats.files.decoding import decode
from wvexplorer.formats.files.packing import FileError, Member, unpacked_name
from wvexplorer.formats.files.tables import column_names
from wvexplorer.formats.vectors import npy
from wvexplorer.formats.vectors.layout import WORD_TITLES
from wvexplorer.formats.vectors.rows import Rows, counted
from wvexplorer.model.progress import Progress

_LIST_ROLE = r"metadata|meta|wordlist|words|vocabulary|vocab|labels|tokens|keys"
_MATRIX_ROLE = r"tensors?|vectors?|vecs?|embeddings?|embs?|matrix|weights"
_LIST_SUFFIXES = ("", ".tsv", ".txt", ".csv", ".json", ".npy", ".vocab", ".words", ".meta")


def _parts(name: str) -> list[str]:
    path = PurePosixPath(unpacked_name(name).lower())
    stem = path.name if re.fullmatch(_LIST_ROLE, path.suffix[1:]) else path.stem
    return re.findall(r"[^\W_]+", stem)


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


def add_words(rows: Rows, matrix: str, lists: list[Member], progress: Progress) -> None:
    """Name `rows` from the first list that fits."""
    count = rows.total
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
            columns, notes = _columns(member, count, progress)
            found = len(next(iter(columns.values())))
            if found < len(rows.vectors) or count not in (None, found):
                raise FileError(
                    matrix,
                    f"has {counted(count or len(rows.vectors), 'vector')} but {member.name} has "
                    f"{counted(found, 'word')}: check that they belong together and are whole "
                    "(a list has a header only if it has several columns)",
                )
        except FileError as error:
            errors.append(error)
            continue
        columns = {title: values[: len(rows.vectors)] for title, values in columns.items()}
        rows.words = columns.pop(_word_title(columns))
        rows.metadata = columns
        rows.notes += notes
        return
    raise errors[0]


def _word_title(columns: dict[str, list[str]]) -> str:
    """Among equally good names a label column is often a class, so distinct values come first."""
    names = [title for title, values in columns.items() if not "".join(values[:99]).isdecimal()]
    known = [title for word in WORD_TITLES for title in names if title.lower() == word]
    if known and known[0].lower() != "label":
        return known[0]
    return max(known + names or columns, key=lambda title: len(set(columns[title][:1000])))


def _columns(
    member: Member, count: int | None, progress: Progress
) -> tuple[dict[str, list[str]], list[str]]:
    if member.head.startswith(npy.MAGIC):
        return {"word": npy.read_words(member, progress)}, []
    text, _ = decode(member.name, member.read(progress=progress))
    notes = [f"The words are from {member.name}."]
    if member.suffix == ".json":
        return {"word": _json_words(member.name, text)}, notes
    lines = re.split(r"\r*\n" if "\n" in text else "\r", text.removesuffix("\n").removesuffix("\r"))
    while lines and not lines[-1].strip("\t") and len(lines) != count:
        lines.pop()
    if member.suffix == ".csv":
        try:
            table = [row or [""] for row in csv.reader(lines)]
        except csv.Error as error:
            raise FileError(member.name, f"is not valid CSV ({error})") from error
    elif all(re.fullmatch(r"[^ \t]+ \d+", line) for line in lines) and "vocab" in member.name:
        # What GloVe and word2vec save as the vocabulary.
        table = [["word", "count"], *(line.split(" ") for line in lines)]
    elif lines and "\t" in lines[0].rstrip("\t"):
        table = [line.split("\t") for line in lines]
    else:
        table = [[line.rstrip("\t")] for line in lines]
    width = len(table[0]) if table else 1
    # A blank line can be a vector's empty word, so it is dropped only if the counts say so.
    if count is not None and len(table) != count + (width > 1):
        table = [row for row in table if any(row)]
    has_header = width > 1
    if has_header and len(table) == count and not _is_title_row(table[0]):
        has_header = False
        notes.append(f"{member.name} has several columns but no header.")
    elif width == 1 and len(table) - 1 == count and _is_title_row(table[0]):
        has_header = True
        notes.append(f"The first line of {member.name} was taken for a header.")
    titles = [title.strip() for title in table.pop(0)] if has_header and table else [""] * width
    return {
        title: [row[i] if i < len(row) else "" for row in table]
        for i, title in enumerate(column_names(titles))
    }, notes


def _is_title_row(row: list[str]) -> bool:
    return any(cell.strip().lower() in WORD_TITLES for cell in row)


def _json_words(name: str, text: str) -> list[str]:
    try:
        words: list[str] | dict[str, int] = msgspec.json.decode(
            text, type=list[str] | dict[str, int]
        )
        by_row = {row: word for word, row in words.items()} if isinstance(words, dict) else words
        return [by_row[row] for row in range(len(words))]
    except (ValueError, KeyError) as error:
        raise FileError(
            name, "is neither a JSON list of words nor a map from words to rows 0, 1, 2..."
        ) from error
