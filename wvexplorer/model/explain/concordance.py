"""From counts back to the places in the text that made them."""

from dataclasses import dataclass

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.build.counts import Counts, distance_weights, survivors
from wvexplorer.model.cached import cached_property
from wvexplorer.model.text.tokens import Tokens
from wvexplorer.model.text.units import Units, cut_into
from wvexplorer.model.work.stored import ArrayWriter, folder_of, release

_NEAR = 2**24
"""How much of a mapped text is held at once."""


@dataclass(frozen=True, eq=False)
class Hits:
    """The token at `words[n]` adds `weights[n]` to column `columns[n]` of its row."""

    words: Ints
    contexts: Ints
    """Where the context word stands; the word's own position if contexts are documents."""
    columns: Ints
    weights: Floats


@dataclass(frozen=True, eq=False)
class Concordance:
    tokens: Tokens
    counts: Counts

    @cached_property
    def _kept(self) -> Ints:
        """The positions that subsampling left."""
        tokens = self.tokens
        kept = ArrayWriter(np.int32 if len(tokens) < 2**31 else np.int64, folder_of(tokens.ids))
        for part, survives in survivors(tokens, self.counts.vocabulary, self.counts.settings):
            kept.add(part.start + np.flatnonzero(survives))
        return kept.done()

    @cached_property
    def _starts(self) -> Ints:
        return self.tokens.starts(self.counts.settings.boundary)

    @cached_property
    def _units(self) -> Units:
        return cut_into(self.tokens, self.counts.settings.document)

    def rows_at(self, positions: Ints) -> Ints:
        """The row of each token, or -1 if its word was left out."""
        rows: Ints = self.counts.vocabulary.row_of_type[self.tokens.ids[positions]]
        return rows

    def occurrences(self, row: int) -> Ints:
        number = int(np.argmax(self.counts.vocabulary.row_of_type == row))
        return self.tokens.positions_of(number)

    def cell(self, row: int, column: int) -> Hits:
        """Everything that adds to one cell, in the order of the text."""
        return self.added_by(self.occurrences(row), column)

    def added_by(self, positions: Ints, column: int | None = None) -> Hits:
        """What the tokens at `positions` add to their rows, or to just one column of them."""
        found = []
        edges = np.searchsorted(positions, range(_NEAR, len(self.tokens), _NEAR))
        for near in np.split(positions, edges):
            found += self._added_by(near, column)
            release(self._kept, self.tokens.ids)
        parts = [np.concatenate(part) for part in zip(*found, strict=True)]
        order = np.lexsort((parts[1], parts[0]))
        return Hits(*(part[order] for part in parts))

    def _added_by(
        self, positions: Ints, column: int | None
    ) -> list[tuple[Ints, Ints, Ints, Floats]]:
        kept, settings = self._kept, self.counts.settings
        places = np.searchsorted(kept, positions.astype(kept.dtype))
        places = places[places < len(kept)]
        places = places[kept[places] == positions[: len(places)]]
        places = places[self.rows_at(kept[places]) >= 0]
        found: list[tuple[Ints, Ints, Ints, Floats]] = []

        def take(words: Ints, contexts: Ints, columns: Ints, weight: float) -> None:
            wanted = (columns >= 0) & (columns < len(self.counts.columns))
            if column is not None:
                wanted &= columns == column
            words, contexts, columns = words[wanted], contexts[wanted], columns[wanted]
            if settings.context == "word":
                segments = np.searchsorted(self._starts, [words, contexts], "right")
                wanted = segments[0] == segments[1]
                words, contexts, columns = words[wanted], contexts[wanted], columns[wanted]
            found.append((words, contexts, columns, np.full(len(words), weight)))

        if settings.context == "document":
            stretches = np.searchsorted(self._units.starts, kept[places], "right") - 1
            take(kept[places], kept[places], self._units.owners[stretches], 1.0)
        else:
            weights = distance_weights(settings.window, settings.decay).tolist()
            for side in {"left": (-1,), "right": (1,), "both": (-1, 1)}[settings.direction]:
                for distance, weight in enumerate(weights, 1):
                    others = places + side * distance
                    inside = (others >= 0) & (others < len(kept))
                    contexts = kept[others[inside]]
                    take(kept[places[inside]], contexts, self.rows_at(contexts), weight)
        return found
