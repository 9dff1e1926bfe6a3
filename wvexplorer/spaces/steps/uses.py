"""A word's uses as a space of their own: sentences for rows, and their documents' metadata."""

from dataclasses import dataclass, replace

import numpy as np

from wvexplorer.model.analysis.senses import SenseFinder, SenseGroups, Uses, find_uses
from wvexplorer.model.cached import cached_property
from wvexplorer.model.errors import InputError
from wvexplorer.model.items import Marked, excerpt
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.projection.regions import Grouping
from wvexplorer.model.text.passages import Passage, passage
from wvexplorer.model.text.units import columns_at
from wvexplorer.model.transformer import Encoded, at_layer, checked_layer
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces.encoding import encode_for
from wvexplorer.spaces.key import Key, Location, Step
from wvexplorer.spaces.space import Making, Reading, Space

SENSE, SENTENCE, DOCUMENT = "sense", "sentence", "document"
_WORDS_READ = 60
"""A model reads the sentence, up to so many words on each side."""
_CENTRAL, _SHORT = 25, 40
_LEAST_LEAD = 0.02


@dataclass(frozen=True)
class UsesOf(Step):
    word: str
    vectors: Key | None = None
    """Those of the words around each use; None for the parent's own."""
    model: Location = ""
    """A transformer that reads each use, in place of those vectors."""
    layer: int | None = None

    @property
    def subject(self) -> str:
        return f"uses {self.word}"

    def derive(self, parent: Space, making: Making) -> Space:
        """Its `detail` is the `WordUses`, which sorts them into groups."""
        tokens, progress = parent.tokens, making.progress
        if tokens is None:
            title = parent.source.title
            raise InputError(f"{title} has no text behind it, so there are no uses to show.")
        if self.model:
            uses = find_uses(tokens, self.word, None)
            marked = parent.memo.get("uses to read", self.word, lambda: to_read(uses))
            encoded = encode_for(parent, self.subject, self.model, "word", marked, progress)
            found = WordUses.by_model(parent.key, uses, encoded, self.layer, progress)
        else:
            table = making.resolve(self.vectors) if self.vectors else parent
            found = WordUses(parent.key, find_uses(tokens, self.word, table.embedding), progress)
        return parent.with_rows(self, found.space.embedding, found.space.metadata, "use", found)


def to_read(uses: Uses) -> list[Marked]:
    return [passage(uses.tokens, at, reach=_WORDS_READ).marked for at in uses.positions.tolist()]


class WordUses:
    encoded: Encoded | None = None
    layer = 0

    @classmethod
    def by_model(
        cls, key: Key, uses: Uses, encoded: Encoded, layer: int | None, progress: Progress
    ) -> "WordUses":
        layer = checked_layer(layer, encoded.last)
        vectors = np.ascontiguousarray(encoded.at(layer))
        found = cls(
            key, replace(uses, encoded=vectors, standardised=encoded.has_outliers), progress
        )
        found.encoded, found.layer = encoded, layer
        return found

    @property
    def method(self) -> str:
        if not self.encoded:
            return "each use is the mean of the words around it, less the mean of all"
        scaled = "standardised" if self.uses.standardised else "less the mean of all"
        return f"each use is the model's vector {at_layer(self.layer)}, {scaled}"

    def __init__(self, key: Key, uses: Uses, progress: Progress = silent) -> None:
        self.uses, self.passages = uses, list[Passage]()
        for position in uses.positions.tolist():
            if len(self.passages) % 200 == 0:
                progress("Finding the uses", len(self.passages) / len(uses.positions))
            self.passages.append(passage(uses.tokens, position))
        self.columns = columns_at(uses.tokens, uses.positions)
        """Of the documents."""
        names = [f"{excerpt(each.marked)} #{n}" for n, each in enumerate(self.passages, 1)]
        own = {
            SENSE: [],
            SENTENCE: [each.text for each in self.passages],
            DOCUMENT: [each.origin for each in self.passages],
        }
        theirs = {
            f"{name} (column)" if name in own else name: v for name, v in self.columns.items()
        }
        embedding, reading = Embedding(names, uses.centred), Reading("Uses", is_corpus=False)
        if not embedding.usable.any():
            raise InputError(
                "Every use of this word has the same words around it: nothing differs."
            )
        self.space = Space(
            key.source, key.recipe, embedding, reading, None, own | theirs, rows_are="use"
        )
        self._divider, self._divided = SenseFinder(uses), dict[int | None, "SenseMap"]()

    def divided(self, k: int | None) -> "SenseMap":
        """All of them share one embedding, and so one neighbour map."""
        if k not in self._divided:
            division = self._divider.divide(k)
            names = [*division.names, ""]
            senses = {SENSE: [names[group] for group in division.groups.tolist()]}
            space = replace(self.space, metadata=self.space.metadata | senses)
            self._divided[k] = SenseMap(self, division, space)
        return self._divided[k]


@dataclass(frozen=True, eq=False)
class SenseMap:
    found: WordUses
    division: SenseGroups
    space: Space

    @cached_property
    def grouping(self) -> Grouping:
        return Grouping(self.division.groups, self.division.names, self.division.members, SENSE)

    def typical(self, group: int, count: int) -> list[Passage]:
        """Of the most central uses, different ones; an exclamation shows little, and comes last."""
        central = (self.found.passages[row] for row in self.division.members[group][:_CENTRAL])
        distinct = {quoted.text: quoted for quoted in central}
        return [distinct[text] for text in sorted(distinct, key=lambda t: len(t) < _SHORT)][:count]

    @property
    def remarks(self) -> list[str]:
        division, uses = self.division, self.found.uses
        remarks = [f"{uses.total:,} uses."] if uses.total == len(uses.positions) else []
        remarks += uses.notes
        if len(division.names) > 1:
            remarks.append(
                f"The groups stand apart by {division.separation:z.2f} on a scale from 0 to 1. "
                f"Chance alone gives {division.chance:z.2f}."
            )
            if division.separation < division.chance + _LEAST_LEAD:
                remarks.append("So they may mean nothing.")
        return remarks
