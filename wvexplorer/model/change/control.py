"""Change between slices, scored against the same documents dealt at random."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.build.plan import BYTES_PER_TOKEN
from wvexplorer.model.change.significance import corrected, p_values
from wvexplorer.model.change.slices import (
    LEVEL,
    Ranking,
    Slices,
    WordChange,
    mean_distances,
    mean_over_pairs,
)
from wvexplorer.model.change.slicing import Parts, Slicing
from wvexplorer.model.change.space import SharedBasis
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.results import Rows
from wvexplorer.model.threads import threaded_map

FEWEST_USES = 5
"""A word is measured in the slices where it occurs this often."""
CHANGE_DIM = 30
"""Later dimensions are mostly noise in a slice, and hide planted changes."""
DEALS = 24
_EARLY_WORDS = 200
_LONG_TEXT, _LONG_TEXT_DEALS, _FEWEST_DEALS = 2_000_000, 8, 3


def deal(slicing: Slicing, seed: int, number: int) -> Parts:
    return slicing.dealt.dealt(slicing.sizes, np.random.default_rng([seed, 1, number]))


def rank_change(
    space: SharedBasis,
    slicing: Slicing,
    progress: Progress = silent,
    offer: Callable[[Ranking], None] = lambda _: None,
) -> Ranking:
    """`offer` gets early rankings, which have no p-values."""
    table: list[tuple[Floats, Floats]] = []
    dealt_totals: list[Floats] = []
    is_long = len(space.tokens) > _LONG_TEXT
    planned = _LONG_TEXT_DEALS if is_long else DEALS
    # Each slice's vectors, as they are and in a shuffle.
    space = replace(space, work=space.work.beside(3 * len(slicing.names) * space.whole.nbytes))

    def report(*_: object) -> None:
        progress("Dealing at random", len(table) / (planned + 1))

    def project(parts: Parts, dim: int | None) -> list[np.ndarray]:
        made = (space.project(parts, n, dim, report) for n in range(len(slicing.names)))
        return list(map(np.array, zip(*made, strict=True)))

    def measure(number: int) -> tuple[tuple[Floats, Floats], Floats]:
        vectors, times, totals = project(deal(slicing, space.seed, number), CHANGE_DIM)
        return _figures(vectors, times), totals.astype(np.float32)

    vectors, times, totals = project(slicing.dealt, None)
    table.append(_figures(vectors, times))
    if np.isnan(table[0][0]).all():
        raise InputError(
            f"No word occurs {FEWEST_USES} times in each of two slices: use fewer slices or more "
            "text."
        )
    lexicon, measured = space.counts.vocabulary.lexicon, _measured(vectors, times)
    vectors = unit_length(vectors * space.scales)
    slices = Slices(slicing.names, lexicon, vectors, space.whole, measured, times, totals)
    while True:
        # A long text keeps all cores busy by itself, and two deals would take twice the memory.
        numbers = range(len(table) - 1, planned)
        threads = 1 if is_long else space.work.threads(BYTES_PER_TOKEN * len(space.tokens))
        for figures, totals in threaded_map(measure, numbers, threads):
            dealt_totals.append(totals)
            table.append(figures)
            if is_long or len(table) == _FEWEST_DEALS + 1:
                offer(_rank(slices, table, slicing, False))
        ranking = _rank(slices, table, slicing, True)
        # With n deals, a lone word's corrected p-value cannot fall below about 1 / n.
        least = min((each.p_value or 1 for each in ranking.words), default=1)
        if planned == DEALS or not LEVEL < least <= 1.25 / planned:
            return replace(ranking, dealt_totals=np.array(dealt_totals))
        planned = DEALS


def _measured(vectors: Floats, times: Ints) -> Mask:
    measured: Mask = (times >= FEWEST_USES) & vectors[..., :CHANGE_DIM].any(axis=2)
    return measured


def _figures(vectors: Floats, times: Ints) -> tuple[Floats, Floats]:
    """Each word's distance, and how rare it is in the slices that this is taken between."""
    measured, rarity = _measured(vectors, times), 1 / np.maximum(times, 1)
    rarities = mean_over_pairs(measured, lambda a, b: rarity[a] + rarity[b])
    return mean_distances(vectors[..., :CHANGE_DIM], measured), rarities


def _rank(
    slices: Slices, table: list[tuple[Floats, Floats]], slicing: Slicing, is_final: bool
) -> Ranking:
    assert slices.uses is not None
    distances, rarities = map(np.array, zip(*table, strict=True))
    enough = np.isfinite(distances[1:]).sum(axis=0) >= min(_FEWEST_DEALS, len(table) - 1)
    rows = np.flatnonzero(np.isfinite(distances[0]) & enough)
    # A word with the very same contexts everywhere has distances of rounding errors alone.
    distances, rarities = np.maximum(distances[:, rows], 1e-9), rarities[:, rows]
    scores = distances[0] / np.nanmean(distances[1:], axis=0)
    p = corrected(p_values(distances, rarities)) if is_final and len(rows) else None
    counts = slices.uses[:, rows].T.tolist()
    words = (
        WordChange(
            slices.lexicon.words[rows[n]],
            float(scores[n]),
            None if p is None else float(p[n]),
            float(distances[0, n]),
            tuple(counts[n]),
        )
        for n in np.argsort(-scores, kind="stable")[: None if is_final else _EARLY_WORDS].tolist()
    )
    return Ranking(slices, Rows(words), len(table) - 1, slicing.dealt.noun, is_final)
