"""A word's uses as a space of their own: sentences for rows, and their documents' metadata."""

from dataclasses import dataclass, replace

from wvexplorer.model.analysis.senses import SenseFinder, SenseGroups, Uses, find_uses
from wvexplorer.model.cached import cached_property
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.projection.regions import Grouping
from wvexplorer.model.text.passages import Passage, passage
from wvexplorer.model.text.units import columns_at
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces.key import Key, Step
from wvexplorer.spaces.space import Making, Reading, Space

SENSE, SENTENCE, DOCUMENT = "sense", "sentence", "document"
_CHARACTERS_BESIDE = 12
_CENTRAL, _SHORT = 25, 40
_LEAST_LEAD = 0.02


@dataclass(frozen=True)
class UsesOf(Step):
    word: str
    vectors: Key | None = None
    """Those of the words around each use; None for the parent's own."""

    def derive(self, parent: Space, making: Making) -> Space:
        """Its `detail` is the `WordUses`, which sorts them into groups."""
        if parent.tokens is None:
            title = parent.source.title
            raise InputError(f"{title} has no text behind it, so there are no uses to show.")
        table = making.resolve(self.vectors) if self.vectors else parent
        uses = find_uses(parent.tokens, self.word, table.embedding)
        found = WordUses(parent.key, uses, making.progress)
        return parent.with_rows(self, found.space.embedding, found.space.metadata, "use", found)


class WordUses:
    def __init__(self, key: Key, uses: Uses, progress: Progress = silent) -> None:
        self.uses, self.passages = uses, list[Passage]()
        for position in uses.positions.tolist():
            if len(self.passages) % 200 == 0:
                progress("Finding the uses", len(self.passages) / len(uses.positions))
            self.passages.append(passage(uses.tokens, position))
        self.columns = columns_at(uses.tokens, uses.positions)
        """Of the documents."""
        names = [f"{_excerpt(each)} #{n}" for n, each in enumerate(self.passages, 1)]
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


def _excerpt(quoted: Passage) -> str:
    """The word and those beside it, as many as fit a label."""
    runs, roles = zip(*quoted.pieces, strict=True)
    place = roles.index("word") if "word" in roles else 0
    before, after = "".join(runs[:place]), "".join(runs[place + 1 :]).rstrip()
    if len(before) > _CHARACTERS_BESIDE:
        before = before[-_CHARACTERS_BESIDE - 1 :].split(" ", 1)[-1]
    if len(after) > _CHARACTERS_BESIDE:
        after = after[: _CHARACTERS_BESIDE + 1].rsplit(" ", 1)[0]
    return f"{before}{runs[place]}{after}"
