"""Text with each whole vector in one cell, as pandas saves a column of lists and print writes."""

import re
from functools import partial

from wvexplorer.formats.files import tables
from wvexplorer.formats.files.packing import CHUNK, HEAD, FileError, Member
from wvexplorer.formats.files.text import TextFile
from wvexplorer.formats.vectors.batches import batches_of, read_batches, roles_of
from wvexplorer.formats.vectors.cells import is_vector
from wvexplorer.formats.vectors.roles import SAMPLE_ROWS
from wvexplorer.formats.vectors.rows import STAGE, Match, Options, Rows
from wvexplorer.model.progress import Progress

_NUMBER = r"-?\d++\.\d*+(?:e[-+]?\d++)?"
# A list, or two numbers parted by other than what parts them from the word.
_HINT = re.compile(
    rf"[\[({{]\s?\s?\s?(?:{_NUMBER}[,\s)]|-?\d++[, ]++-?\d)|[\t ]{_NUMBER},|[,\t]{_NUMBER};"
    rf'|[,;]{_NUMBER} ++-?\d|"{_NUMBER}[, ]++-?\d'.encode()
)
_LISTED = re.compile(
    r"""\s*+(?:[({\[]*+(?:'([^'\n]{0,200})'|"([^"\n]{0,200})")|([^\n\t,;\[]{1,200}?|[,;\[]))"""
    r"(?:[ \t]*+(?:[:=,]|->)[ \t]*+|[ \t]++)"
    r"((?:[\w.]{1,20}\()?\[[^\]]*+\])(?:,\s*+\w++=[\w.]++)?[)},\]]*+"
)
_WITH_COMMAS = re.compile(rf"\s*+(\S*[^\s,;]|[,;]) ++({_NUMBER},[^\n]*+)")
_Table = tuple[list[str], list[list[str]], list[str]]
"""Titles, rows and notes."""


def match(member: Member, has_word_list: bool) -> Match | None:
    if not _HINT.search(member.head.replace(b"\0", b"")):
        return None
    try:
        table = titles, rows, _ = _table(TextFile(member, 4 * CHUNK if _is_wide(member) else HEAD))
    except FileError:
        return None
    sample = rows[:SAMPLE_ROWS]
    if not any(2 * sum(map(is_vector, cells)) > len(cells) for cells in zip(*sample, strict=True)):
        return None
    roles = roles_of(titles, (list(zip(*sample, strict=True)), 0), has_word_list)
    whole = table if len(member.head) < HEAD else None
    bare = roles.convincing and roles.label is None
    return Match(partial(_read, whole, has_word_list), roles.convincing, bare)


def _is_wide(member: Member) -> bool:
    """Whether the head holds too few vectors to judge by."""
    head = member.head
    is_numbers = 10 * len(head.translate(None, b"0123456789")) < 9 * len(head)
    return is_numbers and (head.count(b"\n") < 20 or 0 < head.count(b"[") < 20)


def _read(
    table: _Table | None, has_word_list: bool, member: Member, options: Options, progress: Progress
) -> Rows:
    if table is None or options.encoding:
        table = _table(TextFile(member, None, partial(progress, STAGE), options.encoding))
    titles, rows, notes = table
    batches = batches_of((row, count / len(rows)) for count, row in enumerate(rows, 1))
    found = read_batches(
        member.name, "Table of vectors", titles, batches, has_word_list, options, progress
    )
    found.notes += notes
    return found


def _table(file: TextFile) -> _Table:
    text = file.text()
    text, notes = text if "\n" in text else text.replace("\r", "\n"), list(file.notes)
    for pattern in (_LISTED, _WITH_COMMAS):
        first = pattern.match(text[: 4 * CHUNK])
        is_whole_row = first and re.match(r"""[ \r]*(\n|\Z)| [("']""", text[first.end() :][:9])
        if first and is_whole_row and is_vector(first.groups()[-1]):
            return [], _printed_rows(file, text, pattern), notes
    table = tables.read_delimited(file, ",")
    if any(map(is_vector, table.columns)):  # A short first row passed for a header.
        return [], [table.columns, *table.rows], notes
    titles = [name * (name != f"column {i}") for i, name in enumerate(table.columns, 1)]
    return titles * any(titles), table.rows, notes


def _printed_rows(file: TextFile, text: str, pattern: re.Pattern[str]) -> list[list[str]]:
    """`word [0.1 0.2]`, where NumPy may have wrapped the list over several lines."""
    rows, position = [], 0
    while found := pattern.match(text, position):
        *word, numbers = found.groups("")
        rows.append(["".join(word), numbers])
        position = found.end()
        if len(rows) % 1000 == 0:
            file.parsing(position / len(text))
    if (rest := text[position:].lstrip()) and not file.cut:
        line = text.count("\n", 0, len(text) - len(rest)) + 1
        raise FileError(
            file.member.name, f"has no word and list of numbers on line {line}: mend or remove it"
        )
    return rows
