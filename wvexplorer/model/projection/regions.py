"""Groups of words found in the full space, coarse and fine, each named by its typical words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.items import are_sentences, label_of
from wvexplorer.model.linalg.measures import nearest_rows, unit_length
from wvexplorer.model.linalg.pca import principal_components
from wvexplorer.model.text.telling_words import name_texts, one_of_each_stem
from wvexplorer.model.threads import blocks, single_threaded_blas
from wvexplorer.model.vector_table import VectorTable

MOST_REGIONS = 12
_SAMPLE = 5_000
_FEWEST_IN_REGION, _FEWEST_IN_PART, _MOST_PARTS = 25, 20, 8
_NEIGHBOURS, _SMOOTHINGS, _FEATURES = 8, 6, 48
_ANCHORING = 1_500


@dataclass(frozen=True, eq=False)
class Grouping:
    """`groups` holds each word's place in `names`, or -1 for a word that is not on the map."""

    groups: Ints
    names: list[str]
    cores: list[Ints]
    """For each group, the rows that it was found from, the most typical first."""
    column: str = ""
    """The column of metadata whose values the names are, if they are."""

    def anchors(self, coordinates: Floats) -> Ints:
        """For each group, its row that most of the group lies near on a map (axes x words)."""
        found = []
        for whole in self.cores:
            core = whole[np.isfinite(coordinates[0, whole])]
            if not len(core):
                found.append(-1)
                continue
            axes = coordinates[:, core[: _ANCHORING // len(self.cores) + 30]]
            squares = sum((axis[:, None] - axis) ** 2 for axis in axes)
            found.append(core[np.exp(-6 * squares / (np.mean(squares) or 1)).sum(axis=1).argmax()])
        return np.array(found)


def find_regions(table: VectorTable, rows: Ints, content: Mask) -> tuple[Grouping, ...]:
    """The regions of the words in `rows`, largest first, and their parts; none for a few words.

    `rows` has the commonest first. They are found among the first of them with content.
    Any other word joins the nearest part.
    """
    telling = rows[content[rows]]
    sample = (telling if 3 * len(telling) > len(rows) else rows)[:_SAMPLE]
    if len(sample) < 2 * _FEWEST_IN_REGION:
        return ()
    with single_threaded_blas:
        unit = table.unit_rows(sample)
        mean = unit.mean(axis=0)
        centred = unit_length(unit - mean)
        if not centred.any():
            return ()
        features = smoothed(centred)
        regions = k_means(features, min(MOST_REGIONS, len(sample) // _FEWEST_IN_REGION))
        parts = [
            (number, region[part])
            for number, region in enumerate(regions)
            for part in k_means(features[region], min(_MOST_PARTS, len(region) // _FEWEST_IN_PART))
        ]
        centres = unit_length(np.array([centred[part].mean(axis=0) for _, part in parts]))
        fine = np.full(len(table), -1, np.int16)
        for block in blocks(len(rows), 5_000):
            fine[rows[block]] = ((table.unit_rows(rows[block]) - mean) @ centres.T).argmax(axis=1)
    for number, (_, part) in enumerate(parts):
        fine[sample[part]] = number
    coarse = np.array([*(number for number, _ in parts), -1], np.int16)[fine]

    def grouping(groups: Ints, members: list[Ints], count: int) -> Grouping:
        cores = [sample[_typical_first(centred, each)] for each in members]
        return Grouping(groups, [_name(table, core, count) for core in cores], cores)

    return grouping(coarse, regions, 3), grouping(fine, [part for _, part in parts], 2)


def smoothed(unit: Floats) -> Floats:
    """Each word averaged with its neighbours, over and over.

    Plain k-means cuts through groups of neighbours, which then lie scattered over any map.
    """
    count = len(unit)
    own = np.arange(count)[:, None]
    found = nearest_rows(unit, own[:, 0], _NEIGHBOURS)
    nearest = np.hstack([own, np.where(found < 0, own, found)])
    starts = np.arange(count + 1) * nearest.shape[1]
    links = csr_array((np.ones(nearest.size, np.float32), nearest.ravel(), starts), (count, count))
    links, features = links + links.T, unit
    for _ in range(_SMOOTHINGS):
        features = unit_length(links @ features)
        features -= features.mean(axis=0)
    return unit_length(principal_components(features, _FEATURES).project(features))


def k_means(points: Floats, count: int) -> list[Ints]:
    """The places of each cluster's points, the largest cluster first."""
    from scipy.cluster.vq import kmeans, kmeans2, vq

    count = min(count, len(np.unique(points.round(3), axis=0)))
    if count < 2:
        return [np.arange(len(points))]
    random = np.random.default_rng(0)
    starts = (kmeans2(points, count, 1, minit="++", rng=random)[0] for _ in range(4))
    centres, _ = min(
        (kmeans(points, start, thresh=1e-3) for start in starts), key=lambda run: run[1]
    )
    found = vq(points, centres)[0]
    return sorted((np.flatnonzero(found == n) for n in np.unique(found)), key=len, reverse=True)


def _typical_first(unit: Floats, members: Ints) -> Ints:
    """Typical is near the group's centre and, to a lesser degree, common."""

    def standard(values: Floats) -> Floats:
        return np.asarray((values - values.mean()) / (values.std() or 1))

    central = standard(unit[members] @ unit[members].mean(axis=0))
    early = standard(-np.log(members + 10.0))
    return members[np.argsort(-(central + 0.6 * early), kind="stable")]


def _name(table: VectorTable, core: Ints, count: int) -> str:
    labels = (label_of(table.words[row]) for row in core[:30].tolist())
    return ", ".join(one_of_each_stem(labels)[:count])


def named_by_texts(regions: tuple[Grouping, ...], texts: Sequence[str]) -> tuple[Grouping, ...]:
    """Sentences are too long to name a region, so their telling words do."""
    if not are_sentences(texts):
        return regions
    return tuple(
        replace(each, names=[new or old for new, old in zip(names, each.names, strict=True)])
        for each, count in zip(regions, (3, 2), strict=False)
        for names in [name_texts(texts, each.cores, count)]
    )
