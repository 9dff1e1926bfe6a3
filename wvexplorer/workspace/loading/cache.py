"""Datasets kept at hand, so that undo and going back to a recipe are immediate."""

from wvexplorer.model.recipe import Recipe
from wvexplorer.workspace.loading.dataset import SAMPLE_NOTE, Dataset
from wvexplorer.workspace.state.source import Source

BUDGET_BYTES = 600_000_000
MOST_KEPT = 300

Key = tuple[Source, Recipe]


class DatasetCache:
    def __init__(self) -> None:
        self._recent: dict[Key, Dataset] = {}
        self._pinned: dict[Key, Dataset] = {}

    def get(self, key: Key) -> Dataset | None:
        return self._recent.get(key) or self._pinned.get(key)

    def put(self, dataset: Dataset) -> None:
        self._recent.pop(dataset.key, None)
        self._recent[dataset.key] = dataset
        while len(self._recent) > MOST_KEPT or (
            len(self._recent) > 1 and sum(m.nbytes for m in self._recent.values()) > BUDGET_BYTES
        ):
            del self._recent[next(iter(self._recent))]

    def pin(self, dataset: Dataset) -> None:
        """Keep for good what could not be loaded again: a program's vectors, or a workspace's."""
        self._recent.pop(dataset.key, None)
        self._pinned[dataset.key] = dataset

    def forget(self, source: Source) -> None:
        """Drop what was read from `source`, which may have changed since."""
        self._recent = {key: kept for key, kept in self._recent.items() if kept.source != source}

    def latest_build(self, source: Source) -> Dataset | None:
        """The dataset whose stages a new recipe for `source` can start from."""
        for dataset in reversed(self._recent.values()):
            if dataset.source == source and dataset.build and dataset.unfinished != SAMPLE_NOTE:
                return dataset
        return None
