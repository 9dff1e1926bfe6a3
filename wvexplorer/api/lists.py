"""The pairs that a caller names, and notes on the words that have no vector."""

from collections.abc import Iterable

from wvexplorer.api.sources import Location, abridged, local_path
from wvexplorer.formats.lists.pairs import read_pairs, shipped_relations
from wvexplorer.model.errors import InputError
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.vectors.relation import Pair, locate


def pairs_named(name: Location) -> tuple[str, tuple[Pair, ...], list[str]]:
    """The title and pairs of a file or a shipped relation, and notes."""
    path = local_path(name)
    if path.exists():
        file = read_pairs(path)
        return path.stem, file.pairs, [*file.notes, *[file.assumption] * bool(file.header)]
    shipped = shipped_relations()
    for title, pairs in shipped.items():
        if letters(title) == letters(str(name)):
            return title, pairs, []
    raise InputError(f"'{name}' is neither a file nor a shipped relation ({', '.join(shipped)}).")


def usable_pairs(
    embedding: Embedding, name: str, pairs: Iterable[Pair]
) -> tuple[list[Pair], list[str]]:
    """Those with two vectors, of which there must be one, and a note on the other words."""
    located = locate(embedding, pairs)
    if not located.given:
        missing = abridged(located.missing)
        raise InputError(
            f"No pair in {name} has vectors for both of its words; missing: {missing}."
        )
    return list(located.given), missing_notes(located.missing)


def missing_notes(words: list[str]) -> list[str]:
    return [f"No vector for {abridged(words)}."] if words else []


def letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
