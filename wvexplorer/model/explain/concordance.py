"""From counts back to the places in the text that made them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.build.counts import Counts, distance_weights, drawn_tokens, survival_chances
from wvexplorer.model.build.shards import negligible
from wvexplorer.model.cached import cached_property
from wvexplorer.model.text.tokens import Tokens
from wvexplorer.model.text.units import Units, cut_into
from wvexplorer.model.work.stored import ArrayWriter, folder_of, release

_NEAR = 2**24
"""How much of a mapped text is held at once."""
_WEIGHTS_AT_ONCE = 2**21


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
    def chances(self) -> Floats:
        """By row, the chance that subsampling keeps a token. The last, 1, is for words left out."""
        by_type = survival_chances(self.tokens, self.counts.settings.subsample)
        return np.append(by_type[self.counts.vocabulary.row_of_type >= 0], 1)

    @cached_property
    def _drawn(self) -> Mask:
        drawn = ArrayWriter(bool, folder_of(self.tokens.ids))
        for _, kept in drawn_tokens(self.tokens, self.counts.vocabulary, self.counts.settings):
            drawn.add(kept)
        return drawn.done()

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
        found, at_once = [], _WEIGHTS_AT_ONCE // self.counts.settings.window
        edges = np.searchsorted(positions, range(_NEAR, len(self.tokens), _NEAR)).tolist()
        for near in np.split(positions, sorted([*edges, *range(at_once, len(positions), at_once)])):
            for words, contexts, columns, weights in self._pairs(near[self.rows_at(near) >= 0]):
                wanted = (columns >= 0) & (columns < len(self.counts.columns)) & (weights > 0)
                if column is not None:
                    wanted &= columns == column
                found.append((words[wanted], contexts[wanted], columns[wanted], weights[wanted]))
            release(self.tokens.ids, self.tokens.breaks)
        parts = [np.concatenate(part) for part in zip(*found, strict=True)]
        order = np.lexsort((parts[1], parts[0]))
        return Hits(*(part[order] for part in parts))

    def _chances_at(self, positions: Ints) -> Floats:
        if self.counts.settings.draw is None:
            return self.chances[self.rows_at(positions)]
        return self._drawn[positions].astype(float)

    def _pairs(self, words: Ints) -> Iterator[tuple[Ints, Ints, Ints, Floats]]:
        """The fields of `Hits`, for one side and distance at a time."""
        settings = self.counts.settings
        if settings.context == "document":
            stretches = np.searchsorted(self._units.starts, words, "right") - 1
            yield words, words, self._units.owners[stretches], self._chances_at(words)
            return
        for side in {"left": (-1,), "right": (1,), "both": (-1, 1)}[settings.direction]:
            yield from self._pairs_on(side, words)

    def _pairs_on(self, side: int, words: Ints) -> Iterator[tuple[Ints, Ints, Ints, Floats]]:
        settings, tokens = self.counts.settings, self.tokens
        weights = distance_weights(settings.window, settings.decay)
        least, reach = negligible(weights)
        # ahead[n, k] is the mean weight of the place reached, had k more tokens survived between.
        # Without subsampling, one row serves every word.
        ahead = np.append(weights, 0)[None]
        for distance in range(1, 1 + (reach if settings.draw is None else len(tokens))):
            others = words + side * distance
            goes_on = (others >= 0) & (others < len(tokens)) & (ahead[:, 0] >= least)
            goes_on[goes_on] = ~tokens.begins(settings.boundary, others[goes_on] + (side < 0))
            words, others = words[goes_on], others[goes_on]
            ahead = ahead[goes_on] if len(ahead) > 1 else ahead
            chances = self._chances_at(others)
            added = self._chances_at(words) * chances * ahead[:, 0]
            yield words, others, self.rows_at(others), added
            if not len(words):
                return
            survives = chances[:, None] if settings.subsample else 1
            ahead = (1 - survives) * ahead + survives * np.pad(ahead[:, 1:], ((0, 0), (0, 1)))
