"""The shape of a whole space: how alike any two words are, and which are everyone's neighbours."""

from dataclasses import dataclass, field

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.measures import NEAREST, nearest_rows
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.results import Listing, Rows
from wvexplorer.model.vector_table import VectorTable

SAMPLE, _HUBS, _COMPONENTS = 2_500, 20, 10


@dataclass(frozen=True)
class Hub:
    word: str
    share: float
    """Of the words that have it among their ten nearest."""


@dataclass(frozen=True, eq=False)
class Geometry(Listing):
    mean_cosine: float
    """Over all pairs of different words."""
    top_share: float
    """Of the variance, that the first principal component holds."""
    shares: tuple[float, ...] = field(repr=False)
    """The same for each of the first ten."""
    hubs: Rows[Hub] = field(repr=False)
    """The worst first."""
    fair_share: float = field(repr=False)
    """What every word's share would be if there were no hubs."""
    cosines: Floats = field(repr=False)
    """Of a sample of pairs of different words."""

    figures = ("mean_cosine", "top_share")
    table = "hubs"


def geometry(table: VectorTable, progress: Progress = silent) -> Geometry:
    if table.mean_cosine is None:
        raise InputError("It takes two words with vectors to measure the shape of a space.")
    components, rows = table.components(progress), table.commonest()
    shares = components.variances[:_COMPONENTS] / (components.total_variance or 1)
    unit = table.unit_rows(_sample(table)[:500])
    cosines = (unit @ unit.T)[np.triu_indices(len(unit), 1)].clip(-1, 1)
    worst, fair = hubs(table, progress), min(NEAREST, len(rows) - 1) / len(rows)
    return Geometry(
        table.mean_cosine, float(shares[0]), tuple(shares.tolist()), worst, fair, cosines
    )


def hubs(table: VectorTable, progress: Progress = silent) -> Rows[Hub]:
    rows, sample = table.commonest(), _sample(table)
    nearest = nearest_rows(table.vectors, sample, NEAREST, progress=progress)
    times = np.bincount(nearest[nearest >= 0], minlength=len(table))
    worst = rows[np.argsort(-times[rows], kind="stable")[:_HUBS]]
    return Rows(Hub(table.words[row], int(times[row]) / len(sample)) for row in worst.tolist())


def _sample(table: VectorTable) -> Ints:
    return np.random.default_rng(0).permutation(table.commonest())[:SAMPLE]
