"""Spaces kept at hand, so that undo and going back to a recipe are immediate.

These have no steps. Each remembers what was last derived from it.
"""

from collections.abc import Callable, Collection
from dataclasses import replace

from wvexplorer.spaces.key import Key
from wvexplorer.spaces.space import Space

BUDGET_BYTES = 600_000_000
MOST_KEPT = 300
SPARE_PINNED_BYTES = 200_000_000
MOST_SPARE_PINNED = 4


class SpaceCache:
    def __init__(self) -> None:
        self.needed: Collection[Key] = ()
        """What the state names. These stay whatever the budget."""
        self._recent: dict[Key, Space] = {}
        self._pinned: dict[Key, Space] = {}

    def get(self, key: Key) -> Space | None:
        return self._recent.get(key) or self._pinned.get(key)

    def put(self, space: Space) -> None:
        self._drop_other_texts(space)
        self._recent.pop(space.key, None)
        self._trim(self._recent, MOST_KEPT - 1, BUDGET_BYTES - space.nbytes)
        self._recent[space.key] = space

    def pin(self, space: Space) -> None:
        """Keep what could not be loaded again: a program's vectors, or a workspace's."""
        self._drop_other_texts(space)
        self._recent.pop(space.key, None)
        self._pinned.pop(space.key, None)
        self._pinned[space.key] = space

    def release(self) -> set[Key]:
        """Free all but a few of the pinned spaces that are not needed, and say which went."""
        return self._trim(self._pinned, MOST_SPARE_PINNED, SPARE_PINNED_BYTES)

    def spaces(self) -> list[Space]:
        """The latest last."""
        return [*self._pinned.values(), *self._recent.values()]

    def change(self, change: Callable[[Space], Space]) -> None:
        self._recent, self._pinned = (
            {changed.key: changed for changed in map(change, kept.values())}
            for kept in (self._recent, self._pinned)
        )

    def _drop_other_texts(self, new: Space) -> None:
        """Or one setting would use the files as they were, and another as they are."""

        def is_outdated(old: Space) -> bool:
            return old.source == new.source and old.stamp != new.stamp

        self._recent = {key: old for key, old in self._recent.items() if not is_outdated(old)}
        for old in filter(is_outdated, list(self._pinned.values())):
            self._pinned[old.key] = replace(old, build=None, corpus=None) if old.tokens else old

    def _trim(self, kept: dict[Key, Space], most: int, budget: int) -> set[Key]:
        spare, dropped = [key for key in kept if key not in self.needed], set()
        while spare and (len(spare) > most or sum(kept[key].nbytes for key in spare) > budget):
            dropped.add(kept.pop(spare.pop(0)).key)
        return dropped
