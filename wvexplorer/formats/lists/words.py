"""Words in named groups, such as the four lists of a bias test."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import zip_longest
from typing import NamedTuple

from wvexplorer.formats.files import delimited
from wvexplorer.formats.files.folders import RESOURCES
from wvexplorer.formats.lists.rows import ListLine, bad_row, split_rows, usual_width
from wvexplorer.model.errors import InputError
from wvexplorer.model.text.lexicon import loose_form

_WORD_TITLES = ("word", "words", "token", "term")
LETTERS = "XYAB"


class WordList(NamedTuple):
    name: str
    words: tuple[str, ...]


def parse_words(text: str) -> tuple[str, ...]:
    """Words parted by white space, commas or semicolons; lines that start with # are comments."""
    lines = (line for line in text.splitlines() if not line.lstrip().startswith("#"))
    words = (word.strip('"') for line in lines for word in re.split(r"[\s,;]+", line))
    return tuple(dict.fromkeys(word for word in words if word))


def parse_groups(text: str, origin: str) -> dict[str, tuple[str, ...]]:
    """From `word,group` rows, or from `group: word word ...` lines. A name may vary in case."""
    lines = [line.partition(":") for line in text.splitlines() if line.strip()]
    if lines and all(
        name.strip() and "," not in name and words.strip() for name, _, words in lines
    ):
        found = [(name.strip(), parse_words(words)) for name, _, words in lines]
    else:
        found = [(name, (word,)) for word, name in _word_and_group_rows(text, origin)]
    if not found:
        raise InputError(f"There are no groups in {origin}.")
    spellings: dict[str, str] = {}
    groups: dict[str, list[str]] = {}
    for name, members in found:
        groups.setdefault(spellings.setdefault(loose_form(name), name), []).extend(members)
    return {name: tuple(dict.fromkeys(words)) for name, words in groups.items()}


def _word_and_group_rows(text: str, origin: str) -> list[tuple[str, str]]:
    rows = split_rows(text)
    width = max(2, usual_width(rows))
    layout = width, rows[-1].separator if rows else ""
    # Anything above the first row that is laid out like the rest is a title.
    first = next((n for n, row in enumerate(rows) if (len(row.cells), row.separator) == layout), 0)
    rows, word_place, group_place = rows[first:], 0, 1
    titles = [cell.lower() for cell in rows[0].cells] if rows else []
    if found := [place for place, title in enumerate(titles) if title in _WORD_TITLES]:
        rows, word_place, group_place = rows[1:], found[0], 0 if found[0] else 1
    for row in rows:
        last = max(word_place, group_place)
        if not (last < len(row.cells) <= width and row.cells[word_place]):
            raise bad_row(origin, row, "a word and its group")
    return [(row.cells[word_place], row.cells[group_place]) for row in rows]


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


def _named_lines(rows: Sequence[ListLine]) -> list[WordList]:
    """A list goes on until the next name. Whatever stands above the first is a title."""
    texts = [""]
    for row in rows:
        if ":" in row.text:
            texts.append("")
        texts[-1] += row.text.replace('"', "") + "\n"
    return list(map(parse_list, texts[1:]))


def _columns(lines: Sequence[str], separator: str) -> list[WordList]:
    # A line's own cells will not do: those of a short column must keep their places.
    layout = delimited.TableLayout(separator)
    rows = (row for _, row in delimited.split_rows(enumerate(lines), layout))
    columns = zip_longest(*rows, fillvalue="")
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
