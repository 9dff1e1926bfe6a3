"""Which rows a list of words means. Every measure and every list goes by this one rule.

A word as written always wins. Case is folded only where the table has one case, or where the
list as a whole is in another case than the table. Otherwise the word is missing, so that the
flower `lily` is never measured as the name `Lily`.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from wvexplorer.model.arrays import Mask
from wvexplorer.model.text.lexicon import plain_form
from wvexplorer.model.vector_table import VectorTable
from wvexplorer.model.wording import listed

_MOST_NAMED = 8


@dataclass(frozen=True)
class Spelling:
    """What became of the words of a list. Those of several lists are joined with `|`."""

    rows: dict[str, int] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    replaced: dict[str, str] = field(default_factory=dict)
    """For each word that the table spells otherwise, the one that stands for it."""

    def __or__(self, other: "Spelling") -> "Spelling":
        missing = list(dict.fromkeys(self.missing + other.missing))
        return Spelling(self.rows | other.rows, missing, self.replaced | other.replaced)


def look_up(
    table: VectorTable,
    words: Iterable[str],
    fold_case: bool | None = None,
    known: Mask | None = None,
) -> Spelling:
    """`fold_case` overrules the judgement of the list. Only rows that are `known` count, by
    default the usable ones."""
    known = table.usable if known is None else known
    words = list(dict.fromkeys(words))
    found = zip(words, map(table.lexicon.find, words), strict=True)
    rows = {word: row for word, row in found if row is not None}
    replaced = {word: table.words[row] for word, row in rows.items() if table.words[row] != word}
    folded = [w for w, used in replaced.items() if plain_form(w.strip()) != plain_form(used)]
    if folded and fold_case is None:
        # Words that the table lacks in any case say nothing, so a few as written are let pass.
        is_other_case = 2 * len(folded) > len(words) or len(folded) > 0.75 * len(rows)
        fold_case = is_other_case or table.lexicon.has_one_case
    if not fold_case:
        for word in folded:
            del rows[word]
    rows = {word: row for word, row in rows.items() if known[row]}
    return Spelling(
        rows,
        [word for word in words if word not in rows],
        {word: used for word, used in replaced.items() if word in rows},
    )


def replaced_note(table: VectorTable, replaced: Mapping[str, str]) -> str:
    """Empty where the table has one case, since a word can then mean only one row."""
    if not replaced or table.lexicon.has_one_case:
        return ""
    readings = [f"{word} as {used}" for word, used in replaced.items()]
    return f"Read {listed(readings, _MOST_NAMED)}."
