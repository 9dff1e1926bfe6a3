"""Which words go into a page, and their vectors in as few bytes as will do."""

import base64
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.fft import dct

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.threads import blocks
from wvexplorer.workspace.scene.scene import Scene

_MOST_PRECISE_NUMBERS = 1_000_000
_FEW_DIMENSIONS = 32
"""With fewer, too few rounding errors cancel for one byte to hold a cosine to .01."""


def encoded(values: ArrayLike, kind: str) -> str:
    return base64.b64encode(np.asarray(values).astype(f"<{kind}").tobytes()).decode()


def evened_out(vectors: Floats) -> Floats:
    """A rotation, so it changes no cosine or distance.

    It spreads the few large components that most vectors have, which would make rounding coarse.
    """
    signs = np.random.default_rng(0).choice(np.array([-1, 1], np.float32), vectors.shape[-1])
    turned: Floats = dct(vectors * signs, norm="ortho")
    return turned


class Table:
    """The vectors that some of a page's views share."""

    def __init__(self, scene: Scene) -> None:
        self.embedding, self._space = scene.embedding, scene.space
        self.in_use = np.zeros(len(self.embedding), bool)

    def rows(self, count: int) -> Ints:
        """All that are in use, and then the commonest, up to `count` in all."""
        chosen = self.in_use & self.embedding.usable
        others = self.embedding.ranking.among(self.embedding.usable & ~chosen)
        chosen[others[: max(count - int(chosen.sum()), 0)]] = True
        return self.embedding.ranking.among(chosen)

    def bytes_each(self, rows: Ints) -> int:
        dim = self.embedding.dim
        return 2 if len(rows) * dim <= _MOST_PRECISE_NUMBERS or dim < _FEW_DIMENSIONS else 1

    def encoded_size(self, rows: Ints) -> int:
        return 4 * -(-len(rows) * self.embedding.dim * self.bytes_each(rows) // 3)

    def saved(self, rows: Ints, with_numbers: bool) -> dict[str, Any]:
        """Without numbers it is quick, and shorter by exactly `encoded_size`."""
        embedding, size = self.embedding, self.bytes_each(rows)
        numbers = np.zeros((len(rows) * with_numbers, embedding.dim), f"i{size}")
        steps = np.zeros(len(rows))
        for part in blocks(len(numbers), 5_000):
            unit = evened_out(embedding.unit_rows(rows[part]))
            whole = np.rint(unit * np.iinfo(numbers.dtype).max / abs(unit).max(1, keepdims=True))
            numbers[part], steps[part] = whole, 1 / np.linalg.norm(whole, axis=1)
        return {
            "words": [embedding.words[row] for row in rows.tolist()],
            "dim": embedding.dim,
            "bytes": size,
            "numbers": encoded(numbers, f"i{size}"),
            "steps": encoded(steps, "f4"),
            "lengths": encoded(embedding.norms[rows], "f4"),
            "meanCosine": round(embedding.mean_cosine or 0, 4),
            "about": self._about(len(rows)),
        }

    def _about(self, count: int) -> str:
        embedding = self.embedding
        about = f"{len(embedding):,} {self._space.noun}s in {embedding.dim:,} dimensions"
        if count < embedding.usable.sum():
            about += f". This page holds {count:,} of them, and finds its answers among those"
        return ". ".join(filter(None, (about, self._space.unfinished, "Made with wvexplorer.")))
