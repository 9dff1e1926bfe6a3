"""Material kept at hand, so that undo and going back to a recipe are immediate."""

from wvexplorer.model.recipe import Recipe
from wvexplorer.workspace.material import SAMPLE_NOTE, Material
from wvexplorer.workspace.source import Source

BUDGET_BYTES = 600_000_000
MOST_KEPT = 300

Key = tuple[Source, Recipe]


class Shelf:
    def __init__(self) -> None:
        self._recent: dict[Key, Material] = {}
        self._pinned: dict[Key, Material] = {}

    def get(self, key: Key) -> Material | None:
        return self._recent.get(key) or self._pinned.get(key)

    def put(self, material: Material) -> None:
        self._recent.pop(material.key, None)
        self._recent[material.key] = material
        while len(self._recent) > MOST_KEPT or (
            len(self._recent) > 1 and sum(m.nbytes for m in self._recent.values()) > BUDGET_BYTES
        ):
            del self._recent[next(iter(self._recent))]

    def pin(self, material: Material) -> None:
        """Keep for good what could not be loaded again: a program's vectors, or a workspace's."""
        self._recent.pop(material.key, None)
        self._pinned[material.key] = material

    def forget(self, source: Source) -> None:
        """Drop what was read from `source`, which may have changed since."""
        self._recent = {key: kept for key, kept in self._recent.items() if kept.source != source}

    def latest_build(self, source: Source) -> Material | None:
        """The material whose stages a new recipe for `source` can start from."""
        for material in reversed(self._recent.values()):
            if material.source == source and material.build and material.unfinished != SAMPLE_NOTE:
                return material
        return None
