"""How parallel the arrows of word pairs are. In Python, this is a method of `Embedding`."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

from wvexplorer.analyses import SOURCE, Argument, LiveNumber, Run, abridged, command, pick, shown
from wvexplorer.formats.files.inputs import Location, local_path
from wvexplorer.model.errors import InputError

if TYPE_CHECKING:
    from wvexplorer.model.vectors.embedding import Embedding
    from wvexplorer.model.vectors.relation import Pair, RelationReport

Pairs: TypeAlias = Iterable[tuple[str, str]] | Location
"""A list of (source, target), a file of them, or the name of a shipped relation."""

PAIRS_HELP = "a file of word pairs, or the name of a shipped relation"
_FEWEST_ARROWS = 6
"""With fewer, no p-value can reach the level."""
_WEAK, _STRONG = 0.2, 0.5


@command(
    "measure how parallel the arrows of word pairs are",
    SOURCE,
    Argument("PAIRS", PAIRS_HELP),
    output=lambda found: pick(
        found,
        "consistency interval p_value pairing accuracy missing replaced",
        pairs="source target length cosine rank predicted",
    ),
    numbers={
        "pairing": LiveNumber("Pairing", lambda found: shown(found.pairing)),
        "accuracy": LiveNumber(
            "Share of partners found", lambda found: shown(found.accuracy, ".0%")
        ),
    },
)
def relation(run: Run, /, vectors: Any, pairs: Pairs, **settings: Any) -> RelationReport:
    from wvexplorer.model.vectors.relation import analyse

    name, listed = read_relation(run, pairs)
    embedding = run.open(vectors, settings).embedding
    usable_pairs(run, embedding, name, listed)
    return analyse(embedding, listed, run.progress)


def read_relation(run: Run, given: Pairs) -> tuple[str, tuple[Pair, ...]]:
    """Its name and its pairs."""
    from wvexplorer.formats.lists.pairs import read_pairs, shipped_relations

    if not isinstance(given, str | os.PathLike):
        return "pairs", tuple(given)
    path = local_path(given)
    if path.exists():
        file = read_pairs(path)
        run.note(*file.notes)
        if file.header:
            run.note(file.assumption)
        return path.stem, file.pairs
    shipped = shipped_relations()
    name = shipped_name(str(given), shipped, "a shipped relation")
    return name, shipped[name]


def shipped_name(typed: str, names: Iterable[str], kind: str) -> str:
    """The one that was meant, whatever the case and the punctuation."""

    def letters(name: str) -> str:
        return "".join(filter(str.isalnum, name.lower()))

    for name in names:
        if letters(name) == letters(typed):
            return name
    raise InputError(f"'{typed}' is neither a file nor {kind} ({', '.join(names)}).")


def usable_pairs(run: Run, embedding: Embedding, name: str, pairs: Iterable[Pair]) -> list[Pair]:
    """Those with two vectors, of which there must be one."""
    from wvexplorer.model.vectors.relation import locate

    located = locate(embedding, pairs)
    if not located.given:
        missing = abridged(located.missing)
        raise InputError(
            f"No pair in {name} has vectors for both of its words; missing: {missing}."
        )
    run.note_missing(located.missing)
    run.note_replaced(embedding, located.replaced)
    return list(located.given)


def verdict(report: RelationReport) -> str:
    """Whether the arrows share a direction, by the p-value, and how closely, by the interval."""
    from wvexplorer.model.vectors.chance import LEVEL

    if report.p_value is None:
        return ""
    if sum(pair.length > 0 for pair in report.pairs) < _FEWEST_ARROWS:
        return f"Too few arrows to tell them from chance. It takes {_FEWEST_ARROWS} or more."
    chance = f"Chance alone makes arrows this parallel {share_text(report.p_value)}."
    if report.p_value > LEVEL or report.interval is None:
        return f"These arrows could be unrelated. {chance}"
    low, high = report.interval
    how = " closely" if low >= _STRONG else ", but only faintly" if high < _WEAK else ""
    return f"These arrows share a direction{how}. {chance}"


def p_text(p_value: float | None) -> str:
    if p_value is None:
        return "undefined"
    return "< 0.001" if p_value < 0.001 else f"{p_value:.{3 if p_value < 0.1 else 2}f}"


def share_text(p_value: float) -> str:
    """A p-value in plain words."""
    if p_value < 0.001:
        return "less than once in 1,000 tries"
    tries = 1000 if p_value < 0.01 else 100
    return f"in {p_value * tries:.0f} of {tries:,} tries"
