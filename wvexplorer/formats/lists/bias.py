"""The four word lists of a bias test: typed, read from a file, or ready-made."""

import csv
import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import zip_longest
from typing import NamedTuple

from wvexplorer.formats.files.folders import RESOURCES
from wvexplorer.formats.lists.rows import Row, split_rows, usual_width
from wvexplorer.formats.lists.words import parse_groups, parse_words
from wvexplorer.model.errors import InputError

LETTERS = "XYAB"


class WordList(NamedTuple):
    name: str
    words: tuple[str, ...]


def parse_list(text: str, usual_name: str = "") -> WordList:
    """Words, perhaps after a name and a colon."""
    name, _, words = text.partition(":") if ":" in text else ("", "", text)
    return WordList(name.strip() or usual_name, parse_words(words))


def parse_lists(text: str, origin: str) -> list[WordList]:
    """X, Y, A and B, as named lines, as columns under their names, or as `word,group` rows."""
    rows = split_rows(text)
    header = next((row for row in rows if len(row.cells) == 4 and row.separator in "\t,;|"), None)
    if sum(":" in row.text for row in rows) > 1:
        found = _named_lines(rows)
    elif header:
        lines = re.split(r"\r\n|\r|\n", text)
        below = [lines[row.number - 1] for row in rows if row.number >= header.number]
        found = _columns(below, header.separator)
    elif usual_width(rows) == 2:
        found = [WordList(*group) for group in parse_groups(text, origin).items()]
    else:
        found = []
    if len(found) != 4:
        raise InputError(
            f"{origin} must hold four lists, X, Y, A and B: as lines such as 'flowers: rose lily', "
            "as columns under their names, or as word,group rows."
        )
    if sorted(each.name.upper() for each in found) == sorted(LETTERS):
        found.sort(key=lambda each: LETTERS.index(each.name.upper()))
    return found


def _named_lines(rows: Sequence[Row]) -> list[WordList]:
    """A list goes on until the next name. Whatever stands above the first is a title."""
    texts = [""]
    for row in rows:
        texts += [""] * (":" in row.text)
        texts[-1] += row.text.replace('"', "") + "\n"
    return list(map(parse_list, texts[1:]))


def _columns(lines: Sequence[str], separator: str) -> list[WordList]:
    # A row's own cells will not do: those of a short column must keep their places.
    try:
        columns = zip_longest(*csv.reader(lines, delimiter=separator), fillvalue="")
    except csv.Error:
        return []
    lists = (WordList(name.strip(), parse_words(" ".join(cells))) for name, *cells in columns)
    return [each for each in lists if each.name]


def as_typed(lists: Sequence[WordList]) -> tuple[str, str, str, str]:
    x, y, a, b = (f"{each.name.replace(':', ' ')}: {', '.join(each.words)}" for each in lists)
    return x, y, a, b


@cache
def shipped_tests() -> Mapping[str, list[WordList]]:
    """Their lists are model-written, and not those of any published study."""
    files = sorted((RESOURCES / "bias").glob("*.txt"))
    return {file.stem: parse_lists(file.read_text("utf-8"), file.name) for file in files}
