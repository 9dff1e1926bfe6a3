"""Lists that users write: stop words, and words in named groups."""

import re

from wvexplorer.formats.lists.rows import bad_row, split_rows, usual_width
from wvexplorer.model.errors import InputError
from wvexplorer.model.text.lexicon import loose_form

_WORD_TITLES = ("word", "words", "token", "term")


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
