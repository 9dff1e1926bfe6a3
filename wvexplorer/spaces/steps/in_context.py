"""Words in typed sentences as a space of their own, at one layer of a transformer."""

import re
from copy import copy
from dataclasses import dataclass

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.errors import InputError
from wvexplorer.model.items import Marked
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.text.stopwords import ENGLISH
from wvexplorer.model.transformer import TABLE, Encoded, checked_layer
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces.encoding import encode_for
from wvexplorer.spaces.key import Location, Step
from wvexplorer.spaces.space import Making, Space

MOST_SENTENCES = 50
_UNRELATED = (
    "The nurse *checked* his pulse twice. Prices rose *sharply* in the spring. A *fox* slept under "
    "the old shed. She plays the *violin* on Sundays. Parliament passed the *budget* last night. "
    "This soup is far too *salty* for me. They *walked* home through the snow. The *server* "
    "crashed during the update. Nobody *believes* his story any more. Our train left *before* "
    "dawn. Copper conducts *heat* very well. My *uncle* keeps bees and goats. The judge was "
    "*angry* with both lawyers. Most stars are *smaller* than the sun. We *painted* the kitchen "
    "green. Her second *novel* won a prize. The team *lost* again at home. Rain *often* floods "
    "this road. He bought *three* tickets for the show. Children learn *languages* with ease"
)
"""Model-written. Their marked words give the cosine of two random words."""


@dataclass(frozen=True)
class InContext(Step):
    sentences: tuple[Marked, ...] = ()
    model: Location = ""
    layer: int | None = None
    """None for the last."""

    @property
    def subject(self) -> str:
        return f"words {[tuple(each) for each in self.sentences]}"

    @property
    def names(self) -> list[str]:
        return [f"{n}. {_label(each)}" for n, each in enumerate(self.sentences, 1)]

    def derive(self, parent: Space, making: Making) -> Space:
        """Its `detail` is the `ByLayer`."""
        if not 0 < len(self.sentences) <= MOST_SENTENCES:
            raise InputError(f"Give 1 to {MOST_SENTENCES} sentences, one on each line.")
        parts = (sentence.split("*") for sentence in _UNRELATED.split(". "))
        others = [Marked(f"{a}{word}{b}.", len(a), len(a + word)) for a, word, b in parts]
        marked = [*self.sentences, *others]
        encoded = encode_for(parent, self.subject, self.model, "word", marked, making.progress)
        by_layer = ByLayer(encoded, len(self.sentences), self.layer)
        embedding = Embedding(self.names, encoded.at(by_layer.layer)[: len(self.sentences)])
        embedding.mean_cosine = by_layer.baseline
        return parent.with_rows(self, embedding, {}, "use", by_layer)


def _label(marked: Marked) -> str:
    """A sentence is too long for the map, so the two nearest content words stand for it."""
    others = [
        each
        for each in re.finditer(r"\w+", marked.text)
        if each[0].lower() not in ENGLISH and not marked.start <= each.start() < marked.end
    ]
    nearest = sorted(others, key=lambda each: abs(each.start() - marked.start))[:2]
    beside = ", ".join(each[0] for each in sorted(nearest, key=re.Match.start))
    return f"{marked.word} ({beside})" if beside else marked.word


class ByLayer:
    """The words through all stages: the input table, layer 0, and so on."""

    def __init__(self, encoded: Encoded, count: int, layer: int | None) -> None:
        self.layer, self.last = checked_layer(layer, encoded.last, TABLE), encoded.last
        self.pieces = encoded.pieces[:count]
        unit = unit_length(encoded.vectors.astype(np.float64)).swapaxes(0, 1)
        own, others = unit[:, :count], unit[:, count:]
        self.cosines: Floats = own @ own.swapaxes(1, 2)
        """Stages x words x words."""
        first, second = np.triu_indices(others.shape[1], 1)
        self.baselines: Floats = (others @ others.swapaxes(1, 2))[:, first, second].mean(axis=1)
        self.places = _places(own)
        """Stages x words x 2."""
        self.baseline = float(self.baselines[self.layer - TABLE])

    def only(self, rows: Ints) -> "ByLayer":
        cut = copy(self)
        cut.pieces, cut.places = tuple(self.pieces[row] for row in rows), self.places[:, rows]
        cut.cosines = self.cosines[:, rows][:, :, rows]
        return cut


def _places(stages: Floats) -> Floats:
    """Each stage's two leading components, turned to lie closest to those of the next."""
    places = np.zeros((*stages.shape[:2], 2))
    for number in reversed(range(len(stages))):
        left, spreads, _ = np.linalg.svd(stages[number] - stages[number].mean(axis=0), False)
        places[number, :, : len(spreads)] = (left * spreads)[:, :2]
        if number + 1 < len(stages):
            u, _, v = np.linalg.svd(places[number].T @ places[number + 1])
            places[number] = places[number] @ u @ v
    return places.astype(np.float32)
