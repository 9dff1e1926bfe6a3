"""The figures that a lesson's text can ask for. Each raises InputError if it has no value."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from wvexplorer.model import relation
from wvexplorer.model.analogy import Solution
from wvexplorer.model.arrays import Floats
from wvexplorer.model.documents import DocumentTable, document_table
from wvexplorer.model.embedding import Metric
from wvexplorer.model.errors import InputError
from wvexplorer.model.lexicon import Lexicon
from wvexplorer.model.measures import Distance, measure
from wvexplorer.model.pipeline import Build
from wvexplorer.model.svd import Factors
from wvexplorer.model.weighting import Weigher
from wvexplorer.model.worked import WorkedPca, work_pca
from wvexplorer.workspace.documents import axis_rows
from wvexplorer.workspace.scene import Scene
from wvexplorer.workspace.state import Pair
from wvexplorer.workspace.terms import Term

_MOST_LISTED = 20
_MOST_GROUPED = 3_000


def _shown(value: float | None, pattern: str = ",.2f") -> str:
    if value is None or not math.isfinite(value):
        raise InputError("This figure is undefined here.")
    return format(value, f"z{pattern}").replace("-", "−")


def _short(value: float) -> str:
    """A count, which has decimals only if distant words count for less."""
    return _shown(value).rstrip("0").rstrip(".")


def _small(value: float) -> str:
    """Three significant digits, never in scientific notation."""
    return np.format_float_positional(value, 3, fractional=False, trim="-").replace("-", "−")


def _from_one(written: str, most: int) -> int:
    if not (written.isdecimal() and len(written) < 9 and 1 <= int(written) <= most):
        raise InputError(f"'{written}' must be a whole number from 1 to {most:,}.")
    return int(written)


def _term(scene: Scene, word: str) -> Term:
    if term := scene.term(word):
        return term
    raise scene.material.unknown(word)


def _built(scene: Scene) -> Build:
    if built := scene.material.build:
        return built
    raise InputError("There is no text behind these vectors.")


def _measured(name: str, distance: Distance) -> str:
    value = getattr(distance, name)
    return _shown(value, ".0f") + "°" if name == "angle" else _shown(value)


def _between(name: str, scene: Scene, a: str, b: str) -> str:
    return _measured(name, measure(_term(scene, a).vector, _term(scene, b).vector))


def _nearest(metric: Metric, scene: Scene, word: str, number: str = "1") -> str:
    term, wanted = _term(scene, word), _from_one(number, _MOST_LISTED)
    found = term.vector.any() and scene.embedding.nearest(term.vector, wanted, metric, term.parts)
    if not found:
        raise InputError(f"'{word}' has no neighbours.")
    return ", ".join(each.word for each in found)


def _solution(scene: Scene) -> Solution:
    if scene.solution and scene.solution.answers:
        return scene.solution
    raise InputError("No analogy is selected.")


def _cell(scene: Scene, word: str, context: str) -> tuple[Floats, int, int]:
    """The word's row of counts, its number, and the context's column."""
    counts = _built(scene).counts
    columns = scene.material.memo.get("lesson columns", counts, lambda: Lexicon(counts.columns))
    if word not in scene.embedding:
        raise scene.material.unknown(word)
    if (column := columns.find(context)) is None:
        raise InputError(f"'{context}' is not among the contexts.")
    row = scene.embedding.index(word)
    return counts.matrix[[row]].toarray()[0].astype(np.float64), row, column


def _count(scene: Scene, word: str, context: str) -> str:
    counts, _, column = _cell(scene, word, context)
    return _short(counts[column])


def _weight(scene: Scene, word: str, context: str) -> str:
    built, (_, row, column) = _built(scene), _cell(scene, word, context)
    weighting = built.plan.factoring.weighting  # as in the Counts view: PPMI if there is none
    weigher = Weigher(built.counts, "ppmi" if weighting == "count" else weighting)
    return _shown(weigher.rows(np.array([row])).toarray()[0, column])


def _chance(scene: Scene, context: str, word: str) -> float:
    counts, _, column = _cell(scene, word, context)
    return float(counts[column] / (counts.sum() or 1))


def _ratio(scene: Scene, context: str, a: str, b: str) -> str:
    above, below = _chance(scene, context, a), _chance(scene, context, b)
    return "∞" if above and not below else _shown(above / below if below else None)


def _setting(scene: Scene, name: str) -> str:
    value = _built(scene).plan.values().get(name)
    if not isinstance(value, str | int | float):
        raise InputError(f"The setting '{name}' has no value here.")
    return value if isinstance(value, str) else f"{value:,g}"


def _factors(scene: Scene) -> Factors:
    if factors := _built(scene).factors:
        return factors
    raise InputError("These vectors do not come from an SVD.")


def _singular_value(scene: Scene, number: str) -> str:
    values = _factors(scene).singular_values
    return _shown(values[_from_one(number, len(values)) - 1])


def _square_kept(scene: Scene) -> float:
    return float((_factors(scene).singular_values[: scene.embedding.dim].astype(float) ** 2).sum())


def _error(scene: Scene) -> str:
    return _shown(math.sqrt(max(0, _factors(scene).total_square - _square_kept(scene))))


def _variance(scene: Scene) -> str:
    """Of the words that the axes were fitted to, or else of those on the map."""
    fit, embedding = scene.layout.fit, scene.embedding
    rows = np.flatnonzero(embedding.usable if scene.shown is None else scene.shown)
    directions = np.linalg.qr(fit.plane.directions[fit.plane.directions.any(axis=1)].T)[0]
    parts = [np.array([term.drawn(fit.plane.unit) for term in scene.terms(fit.focus)])]
    take = embedding.unit_rows if fit.plane.unit else embedding.vectors.__getitem__
    pieces = np.array_split(rows, len(rows) // 10_000 + 1)
    count, total, square, square_here = 0, np.zeros(embedding.dim), 0.0, 0.0
    for part in parts if fit.focus else map(take, pieces):
        points = part.astype(np.float64)
        count, total = count + len(points), total + points.sum(axis=0)
        square += (points**2).sum()
        square_here += ((points @ directions) ** 2).sum()
    whole = square - total @ total / count
    here = square_here - ((total @ directions) ** 2).sum() / count
    return _shown(here / whole if whole > 1e-12 else None, ".0%")


def _worked_pca(scene: Scene) -> WorkedPca:
    """As on the page PCA step by step."""
    embedding, chosen = scene.embedding, list(scene.state.geometry.pca_dimensions)
    rows = np.flatnonzero(embedding.usable if scene.shown is None else scene.shown)
    if max(chosen) >= embedding.dim or len(rows) < 2:
        raise InputError("There are too few words or dimensions for this PCA.")
    if len(scene.selected) > 2:
        return work_pca(np.array([term.vector[chosen] for term in scene.selected]))
    return work_pca(embedding.vectors[:, chosen][rows])


def _line_share(scene: Scene, angle: float | None) -> str:
    pca = _worked_pca(scene)
    along, total = pca.variance_along(pca.best_angle if angle is None else angle), pca.covariance
    return _shown(along / np.trace(total) if total.any() else None, ".0%")


def _pairs(scene: Scene) -> list[Pair]:
    if pairs := scene.drawable(scene.state.active_pairs):
        return pairs
    raise InputError("There are no arrows.")


def _consistency_here(scene: Scene) -> str:
    plane = scene.layout.fit.plane
    offsets = scene.offsets(_pairs(scene), plane.unit)
    return _shown(relation.consistency(offsets @ plane.directions.T))


def _arrows_kept(scene: Scene) -> str:
    plane = scene.layout.fit.plane
    return _shown(plane.shares_kept(scene.offsets(_pairs(scene), plane.unit)).mean(), ".0%")


def _analysed(name: str, pattern: str, scene: Scene) -> str:
    return _shown(getattr(relation.analyse(scene.embedding, _pairs(scene)), name), pattern)


def _documents(scene: Scene, *names: str) -> tuple[DocumentTable, list[int]]:
    """The table of the Documents view, and the numbers of these documents in it."""
    built, asked = _built(scene), scene.state.geometry.document_unit
    unit = built.plan.counting.document if asked == "auto" else asked
    make = partial(document_table, built.tokens, built.counts.settings, unit)
    table = scene.material.memo.get("lesson documents", (built.counts, unit), make)
    for name in set(names) - table.numbers.keys():
        raise InputError(f"There is no document named '{name}'.")
    return table, [table.numbers[name] for name in names]


def _document_count(scene: Scene, word: str, document: str) -> str:
    table, (number,) = _documents(scene, document)
    return f"{table.coordinates([scene.embedding.index(word)])[number, 0]:,.0f}"


def _document_length(scene: Scene, document: str) -> str:
    table, (number,) = _documents(scene, document)
    return f"{table.lengths[number]:,}"


def _between_documents(name: str, scene: Scene, a: str, b: str) -> str:
    table, numbers = _documents(scene, a, b)
    counts = table.coordinates(axis_rows(scene.state.geometry, table, scene.embedding.lexicon))
    return _measured(name, measure(*counts[numbers]))


def _agreement(by_chance: bool, scene: Scene) -> str:
    """How often the nearest of the other grouped words is in a word's own group."""
    embedding, groups = scene.embedding, reversed(list(enumerate(scene.state.groups)))
    found = ((embedding.lexicon.find(word), n) for n, group in groups for word in group.words)
    group_of = {row: n for row, n in found if row is not None and embedding.usable[row]}
    if not 1 < len(group_of) <= _MOST_GROUPED:
        raise InputError(f"This takes groups of 2 to {_MOST_GROUPED:,} words in all.")
    labels, size = np.array(list(group_of.values())), len(group_of)
    if by_chance:
        sizes = np.bincount(labels)
        return _shown((sizes * (sizes - 1)).sum() / (size * (size - 1)), ".0%")
    vectors = embedding.unit_rows(list(group_of))
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, -np.inf)
    return _shown((labels[cosines.argmax(axis=1)] == labels).mean(), ".0%")


def _loss(scene: Scene, epoch: str = "") -> str:
    """Of the epoch shown, unless another is named."""
    losses = {each.number: each.loss for each in scene.material.epochs}
    if trained := _built(scene).training:
        losses = dict(enumerate(trained.losses))
    by_name = {str(number): loss for number, loss in losses.items()}
    latest = str(scene.state.epoch if scene.state.epoch in losses else max(losses, default=0))
    if (epoch or latest) not in by_name:
        raise InputError("No such epoch has been trained.")
    return _small(by_name[epoch or latest])


def _fit(scene: Scene) -> str:
    trained = _built(scene).training
    if not trained or trained.fit is None or len(trained.fit) < 2 or not trained.fit.std(0).all():
        raise InputError("This takes a finished training by GloVe, on counts that differ.")
    return _shown(np.asarray(np.corrcoef(trained.fit.T))[0, 1])


_MEASURES = ("cosine", "angle", "euclidean")

# The names of each function's arguments after the scene are shown to the lesson's author.
FIGURES: dict[str, Callable[..., str]] = {
    **{name: partial(_between, name) for name in _MEASURES},
    "length": lambda scene, word: _shown(float(np.linalg.norm(_term(scene, word).vector))),
    "nearest": partial(_nearest, "cosine"),
    "nearest-euclidean": partial(_nearest, "euclidean"),
    "answer": lambda scene: _solution(scene).answers[0].word,
    "words": lambda scene: f"{len(scene.embedding):,}",
    "dimensions": lambda scene: f"{scene.embedding.dim:,}",
    "tokens": lambda scene: f"{len(_built(scene).tokens):,}",
    "frequency": lambda scene, word: f"{_built(scene).tokens.frequency(word):,}",
    "setting": _setting,
    "count": _count,
    "weight": _weight,
    "probability": lambda scene, context, word: _small(_chance(scene, context, word)),
    "ratio": _ratio,
    "singular-value": _singular_value,
    "svd-kept": lambda s: _shown(_square_kept(s) / (_factors(s).total_square or 1), ".0%"),
    "svd-error": _error,
    "variance": _variance,
    "line-variance": lambda scene: _line_share(scene, scene.state.geometry.pca_angle),
    "peak-variance": lambda scene: _line_share(scene, None),
    "peak-angle": lambda scene: _shown(_worked_pca(scene).best_angle, ".0f") + "°",
    "consistency": lambda s: _shown(relation.consistency(s.offsets(_pairs(s), unit=True))),
    "consistency-here": _consistency_here,
    "arrows-kept": _arrows_kept,
    "pairing": partial(_analysed, "pairing", ".2f"),
    "accuracy": partial(_analysed, "accuracy", ".0%"),
    "documents": lambda scene: f"{len(_documents(scene)[0].names):,}",
    "document-count": _document_count,
    "document-length": _document_length,
    **{f"document-{name}": partial(_between_documents, name) for name in _MEASURES},
    "same-group": partial(_agreement, False),
    "same-group-by-chance": partial(_agreement, True),
    "loss": _loss,
    "glove-fit": _fit,
}
