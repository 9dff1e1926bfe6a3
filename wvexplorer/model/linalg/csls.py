"""Finding a word's match in another space by CSLS (Conneau et al. 2018), which marks hubs down.

CSLS is twice the cosine, less each word's mean cosine to its ten nearest in the other space, which
is called its crowding here. All vectors have length 1, or are zero and then match nothing.
"""

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.linalg.measures import NEAREST, top_rows
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.threads import blocks, single_threaded_blas, threaded_map

_COSINES_AT_ONCE = 16_000_000
_IN_BOUND = 3_000


def mutual_best(first: Floats, second: Floats) -> tuple[Ints, Floats]:
    """The rows that are each other's best match (pairs x 2), and their scores."""
    cosines = first @ second.T
    scores = 2 * cosines - _crowding(cosines)[:, None] - _crowding(cosines.T)
    forth, back = scores.argmax(axis=1), scores.argmax(axis=0)
    rows = np.flatnonzero(back[forth] == np.arange(len(first)))
    return np.column_stack([rows, forth[rows]]), scores[rows, forth[rows]]


class Search:
    """From rows of `source` to rows of `target`.

    The crowding of 200,000 targets would take minutes. That among a few sources is never higher,
    so it bounds the scores, and the true one is found only where it could change an answer.
    """

    def __init__(self, source: Floats, target: Floats, progress: Progress = silent) -> None:
        self.source, self.target = source, target
        self._source_is_zero, self._target_is_zero = ~source.any(axis=1), ~target.any(axis=1)
        usable = np.flatnonzero(~self._source_is_zero)
        few = source[usable[:: len(usable) // _IN_BOUND + 1]]
        self._crowding = self._crowding_among(few, np.arange(len(target)), progress)
        self._crowding[self._target_is_zero] = np.inf
        self._is_exact = np.full(len(target), len(few) == len(usable))

    def best(self, rows: Ints, k: int, wanted: list[Ints] | None = None) -> list[dict[int, float]]:
        """For each of `rows`, its `k` best targets with their scores, the best first.

        A list that has some of that row's `wanted` targets ends at the best of them, which
        saves most of the work where only its rank matters.
        """
        cosines = self.source[rows] @ self.target.T
        own = _crowding(cosines[:, ~self._target_is_zero])
        floors = np.full(len(rows), -np.inf)
        if wanted:
            self._make_exact(np.concatenate(wanted))
            floors[:] = [
                (2 * line[right] - self._crowding[right]).max()
                for line, right in zip(cosines, wanted, strict=True)
            ]
        found: dict[int, dict[int, float]] = {}
        reach = k
        while len(found) < len(rows):
            unsure = []
            for place in set(range(len(rows))) - found.keys():
                scores = 2 * cosines[place] - self._crowding
                top = top_rows(scores, reach)
                top = top[scores[top] >= floors[place]]
                if self._is_exact[top[:k]].all():
                    found[place] = {int(row): float(scores[row] - own[place]) for row in top[:k]}
                else:
                    unsure.append(top)
            if unsure:
                self._make_exact(np.concatenate(unsure))
            reach += reach // 2 + 1
        return [found[place] for place in range(len(rows))]

    def _make_exact(self, rows: Ints) -> None:
        rows = np.unique(rows[~self._is_exact[rows]])
        self._crowding[rows] = self._crowding_among(self.source, rows)
        self._is_exact[rows] = True

    def _crowding_among(self, sources: Floats, rows: Ints, progress: Progress = silent) -> Floats:
        crowding = np.empty(len(rows), np.float32)
        zero = np.flatnonzero(self._source_is_zero & (sources is self.source))
        k = min(NEAREST, len(sources) - len(zero))

        def fill(part: slice) -> None:
            cosines = self.target[rows[part]] @ sources.T
            cosines[:, zero] = -np.inf
            cosines.partition(-k, axis=1)
            crowding[part] = cosines[:, -k:].mean(axis=1)

        parts = blocks(len(rows), min(_COSINES_AT_ONCE // len(sources), 500))
        with single_threaded_blas:
            for done, _ in enumerate(threaded_map(fill, parts)):
                progress("Finding the hubs", done / len(parts))
        return crowding


def _crowding(cosines: Floats) -> Floats:
    k = min(NEAREST, cosines.shape[1])
    means: Floats = np.partition(np.ascontiguousarray(cosines), -k, axis=1)[:, -k:].mean(axis=1)
    return means
