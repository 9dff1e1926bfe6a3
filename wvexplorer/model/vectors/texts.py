"""A vector for each text, and search by meaning among them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from wvexplorer.model.arguments import positive
from wvexplorer.model.arrays import Floats, Mask
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.measures import top_rows
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.results import Rows
from wvexplorer.model.text.lexicon import Lexicon
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.vectors.transforms import AffineMap

Encode: TypeAlias = Callable[[str, Progress], Floats]


@dataclass(frozen=True)
class Hit:
    word: str
    """The row's name."""
    text: str
    cosine: float
    metadata: dict[str, Any]


class TextEmbedding(Embedding):
    """`encode` gives a query the vector that it would have as one of the `texts`."""

    def __init__(
        self, names: Iterable[str] | Lexicon, vectors: Floats, texts: Sequence[str], encode: Encode
    ) -> None:
        super().__init__(names, vectors)
        self.texts, self._encode = texts, encode
        self.queries: dict[str, Floats] = {}
        """The vectors of those that the window shows."""

    def search(self, text: str, k: int = 10) -> Rows[Hit]:
        """The `k` texts whose meaning is nearest to that of `text`."""
        return self.hits(self.vector_of(text), positive("k", k))

    def vector_of(self, text: str, progress: Progress = silent) -> Floats:
        if not isinstance(text, str) or not text.strip():
            raise InputError(f"A search needs some text, not {text!r}.")
        vector = self._encode(text, progress)
        if not vector.any():
            raise InputError(
                f"None of the words in “{text}” has a vector that tells texts apart. "
                "A sentence model, such as MiniLM, can search for any words."
            )
        return vector

    def hits(self, vector: Floats, k: int, among: Mask | None = None) -> Rows[Hit]:
        cosines, found = self.cosines(vector), Rows[Hit]()
        if among is not None:
            cosines[~among] = -np.inf
        for row in top_rows(cosines, k).tolist():
            cells = {name: values[row] for name, values in self.metadata.items()}
            found.append(Hit(self.words[row], self.texts[row], min(float(cosines[row]), 1), cells))
        return found

    def _after(self, fitted: AffineMap) -> "TextEmbedding":
        def encode(text: str, progress: Progress) -> Floats:
            return np.asarray(fitted.apply(self.vector_of(text, progress)[None])[0])

        changed = TextEmbedding(self.lexicon, fitted.vectors(), self.texts, encode)
        changed.metadata.update(self.metadata)
        return changed
