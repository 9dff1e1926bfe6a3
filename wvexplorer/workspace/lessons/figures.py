"""The figures that a lesson's text can ask for. Each raises InputError if it has no value.

Those about the scene itself are here. An analysis brings its own, as its `numbers`.
"""

import inspect
import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from wvexplorer.analyses import Command, LiveNumber, Run, analyses, from_one, shown
from wvexplorer.analyses.change import change
from wvexplorer.analyses.senses import senses_on
from wvexplorer.model.analysis.debiasing import bias_left
from wvexplorer.model.analysis.documents import DocumentTable, document_table
from wvexplorer.model.build.pipeline import Build
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.measures import NEAREST, Distance, measure
from wvexplorer.model.linalg.svd import Factors
from wvexplorer.model.projection.planes import Plane
from wvexplorer.model.transformer import TABLE, checked_layer
from wvexplorer.model.vector_table import Metric
from wvexplorer.model.vectors import relation
from wvexplorer.model.vectors.spelling import look_up
from wvexplorer.model.vectors.translation import Aligned
from wvexplorer.spaces.steps.in_context import ByLayer
from wvexplorer.spaces.steps.transforms import RemoveDirection, replayed
from wvexplorer.spaces.steps.uses import SenseMap
from wvexplorer.workspace.reports.counts import Evidence, evidence_of
from wvexplorer.workspace.reports.documents import axis_rows
from wvexplorer.workspace.reports.pca_steps import cloud_of, skipgram_step_of
from wvexplorer.workspace.reports.scores import bias_lists
from wvexplorer.workspace.scene.asking import document_unit
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.scene.terms import Term
from wvexplorer.workspace.state.state import Pair

_MOST_LISTED = 20
_MOST_GROUPED = 3_000


class LessonFigure(NamedTuple):
    heading: str
    title: str
    arguments: list[str]
    """As the lesson's author sees them: in capitals, and in brackets if they can be left out."""
    show: Callable[..., str]
    """Takes the scene, and then the arguments."""


def _small(value: float) -> str:
    """Three significant digits, never in scientific notation."""
    return np.format_float_positional(value, 3, fractional=False, trim="-").replace("-", "−")


def _build_of(scene: Scene) -> Build:
    if built := scene.space.build:
        return built
    raise InputError("There is no text behind these vectors.")


def _measured(name: str, distance: Distance) -> str:
    value = getattr(distance, name)
    return shown(value, ".0f") + "°" if name == "angle" else shown(value)


def _term(scene: Scene, word: str) -> Term:
    if term := scene.term(word):
        return term
    raise scene.space.unknown(word)


def _between(name: str, scene: Scene, a: str, b: str) -> str:
    return _measured(name, measure(_term(scene, a).vector, _term(scene, b).vector))


def _length(scene: Scene, word: str) -> str:
    return shown(float(np.linalg.norm(_term(scene, word).vector)))


def _nearest(metric: Metric, scene: Scene, word: str, number: str = "1") -> str:
    term, wanted = _term(scene, word), from_one(number, _MOST_LISTED)
    found = term.vector.any() and scene.embedding.nearest(term.vector, wanted, metric, term.parts)
    if not found:
        raise InputError(f"'{word}' has no neighbours.")
    return ", ".join(each.word for each in found)


def _nearer(scene: Scene, word: str, a: str, b: str) -> str:
    """Whichever of the two has the higher cosine with the word."""
    cosines = [measure(_term(scene, word).vector, _term(scene, x).vector).cosine for x in (a, b)]
    if cosines[0] is None or cosines[1] is None or cosines[0] == cosines[1]:
        raise InputError(f"Neither is nearer to '{word}'.")
    return a if cosines[0] > cosines[1] else b


def _answer(scene: Scene) -> str:
    if scene.solution and scene.solution.answers:
        return scene.solution.answers[0].word
    raise InputError("No analogy is selected.")


def _agreement(by_chance: bool, scene: Scene) -> str:
    """How often the nearest of the other grouped words is in a word's own group."""
    embedding, groups = scene.embedding, reversed(list(enumerate(scene.state.groups)))
    group_of = {row: n for n, g in groups for row in look_up(embedding, g.words).rows.values()}
    if not 1 < len(group_of) <= _MOST_GROUPED:
        raise InputError(f"This takes groups of 2 to {_MOST_GROUPED:,} words in all.")
    labels, size = np.array(list(group_of.values())), len(group_of)
    if by_chance:
        sizes = np.bincount(labels)
        return shown((sizes * (sizes - 1)).sum() / (size * (size - 1)), ".0%")
    vectors = embedding.unit_rows(list(group_of))
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, -np.inf)
    return shown((labels[cosines.argmax(axis=1)] == labels).mean(), ".0%")


def _cell(scene: Scene, word: str, context: str) -> tuple[Evidence, int, int]:
    """The counts, with the word's row and the context's column."""
    _build_of(scene)
    evidence = evidence_of(scene.space)
    assert evidence
    if word not in scene.embedding:
        raise scene.space.unknown(word)
    if (column := evidence.column(context)) is None:
        raise InputError(f"'{context}' is not among the contexts.")
    return evidence, scene.embedding.index(word), column


def _count(scene: Scene, word: str, context: str) -> str:
    """It has decimals only if distant words count for less."""
    evidence, row, column = _cell(scene, word, context)
    return shown(evidence.row(row, evidence.raw)[column]).rstrip("0").rstrip(".")


def _weight(scene: Scene, word: str, context: str) -> str:
    evidence, row, column = _cell(scene, word, context)
    return shown(evidence.row(row, evidence.weighted)[column])


def _chance(scene: Scene, context: str, word: str) -> float:
    evidence, row, column = _cell(scene, word, context)
    counts = evidence.row(row, evidence.raw)
    return float(counts[column] / (counts.sum() or 1))


def _frequency(scene: Scene, word: str) -> str:
    return f"{_build_of(scene).tokens.frequency(word):,}"


def _probability(scene: Scene, context: str, word: str) -> str:
    return _small(_chance(scene, context, word))


def _ratio(scene: Scene, context: str, a: str, b: str) -> str:
    above, below = _chance(scene, context, a), _chance(scene, context, b)
    return "∞" if above and not below else shown(above / below if below else None)


def _documents(scene: Scene, *names: str) -> tuple[DocumentTable, list[int]]:
    """The table of the Documents view, and the numbers of these documents in it."""
    built, unit = _build_of(scene), document_unit(scene)
    assert unit
    make = partial(document_table, built.tokens, built.counts.settings, unit)
    table = scene.space.memo.get("lesson documents", (built.counts, unit), make)
    for name in names:
        if name not in table.numbers:
            raise InputError(f"There is no document named '{name}'.")
    return table, [table.numbers[name] for name in names]


def _document_count(scene: Scene, word: str, document: str) -> str:
    table, (number,) = _documents(scene, document)
    return f"{table.coordinates([scene.embedding.index(word)])[number, 0]:,.0f}"


def _document_length(scene: Scene, document: str) -> str:
    table, (number,) = _documents(scene, document)
    return f"{table.lengths[number]:,}"


def _two_documents(name: str, scene: Scene, a: str, b: str) -> str:
    table, numbers = _documents(scene, a, b)
    counts = table.coordinates(axis_rows(scene.state.geometry, table, scene.embedding.lexicon))
    return _measured(name, measure(*counts[numbers]))


def _setting(scene: Scene, name: str) -> str:
    value = _build_of(scene).plan.values().get(name)
    if not isinstance(value, str | int | float):
        raise InputError(f"The setting '{name}' has no value here.")
    return value if isinstance(value, str) else f"{value:,g}"


def _factors(scene: Scene) -> Factors:
    if factors := _build_of(scene).factors:
        return factors
    raise InputError("These vectors do not come from an SVD.")


def _singular_value(scene: Scene, number: str) -> str:
    values = _factors(scene).singular_values
    return shown(values[from_one(number, len(values)) - 1])


def _square_kept(scene: Scene) -> float:
    return float((_factors(scene).singular_values[: scene.embedding.dim].astype(float) ** 2).sum())


def _share_kept(scene: Scene) -> str:
    return shown(_square_kept(scene) / (_factors(scene).total_square or 1), ".0%")


def _error(scene: Scene) -> str:
    return shown(math.sqrt(max(0, _factors(scene).total_square - _square_kept(scene))))


def _loss(scene: Scene, epoch: str = "") -> str:
    """Of the epoch shown, unless another is named."""
    losses = {each.number: each.loss for each in scene.space.epochs}
    if trained := _build_of(scene).training:
        losses = dict(enumerate(trained.losses))
    by_name = {str(number): loss for number, loss in losses.items()}
    latest = str(scene.state.epoch if scene.state.epoch in losses else max(losses, default=0))
    if (epoch or latest) not in by_name:
        raise InputError("No such epoch has been trained.")
    return _small(by_name[epoch or latest])


def _fit(scene: Scene) -> str:
    trained = _build_of(scene).training
    if not trained or trained.fit is None or len(trained.fit) < 2 or not trained.fit.std(0).all():
        raise InputError("This takes a finished training by GloVe, on counts that differ.")
    return shown(np.asarray(np.corrcoef(trained.fit.T))[0, 1])


def _plane(scene: Scene) -> Plane:
    if plane := scene.layout.fit.plane:
        return plane
    raise InputError("This map is not a plane.")


def _variance(scene: Scene) -> str:
    """Of the words that the axes were fitted to, or else of those on the map."""
    fit, plane, embedding, rows = (
        scene.layout.fit,
        _plane(scene),
        scene.embedding,
        scene.measured_rows,
    )
    directions = np.linalg.qr(plane.directions[plane.directions.any(axis=1)].T)[0]
    parts = [np.array([term.drawn(plane.unit) for term in scene.terms(fit.focus)])]
    take = embedding.unit_rows if plane.unit else embedding.vectors.__getitem__
    pieces = np.array_split(rows, len(rows) // 10_000 + 1)
    count, total, square, square_here = 0, np.zeros(embedding.dim), 0.0, 0.0
    for part in parts if fit.focus else map(take, pieces):
        points = part.astype(np.float64)
        count, total = count + len(points), total + points.sum(axis=0)
        square += (points**2).sum()
        square_here += ((points @ directions) ** 2).sum()
    whole = square - total @ total / count
    here = square_here - ((total @ directions) ** 2).sum() / count
    return shown(here / whole if whole > 1e-12 else None, ".0%")


def _neighbours_kept(scene: Scene) -> str:
    if scene.lacks_neighbour_map and scene.neighbours_kept() is None:
        return "…"  # the window is still making it
    share = Scene(scene.state, scene.space).neighbours_kept()  # one that waits for the figure
    nearest = min(NEAREST, len(scene.measured_rows) - 1)
    return shown(None if share is None else share * nearest, ".1f")


def _line_share(is_best: bool, scene: Scene) -> str:
    pca = cloud_of(scene).pca
    angle = pca.best_angle if is_best else scene.state.geometry.pca_angle
    along, total = pca.variance_along(angle), pca.covariance
    return shown(along / np.trace(total) if total.any() else None, ".0%")


def _peak_angle(scene: Scene) -> str:
    return shown(cloud_of(scene).pca.best_angle, ".0f") + "°"


def _pairs(scene: Scene) -> list[Pair]:
    if pairs := scene.drawable(scene.state.active_pairs):
        return pairs
    raise InputError("There are no arrows.")


def _consistency(scene: Scene) -> str:
    return shown(relation.consistency(scene.offsets(_pairs(scene), unit=True)))


def _consistency_here(scene: Scene) -> str:
    plane = _plane(scene)
    offsets = scene.offsets(_pairs(scene), plane.unit)
    return shown(relation.consistency(offsets @ plane.directions.T))


def _arrows_kept(scene: Scene) -> str:
    plane = _plane(scene)
    return shown(plane.shares_kept(scene.offsets(_pairs(scene), plane.unit)).mean(), ".0%")


def _uses(scene: Scene) -> SenseMap:
    waiting = Scene(scene.state, scene.space)
    if senses := scene.drawn.senses or waiting.drawn.senses:
        return senses
    raise InputError(str(waiting.other_rows or "The map does not show the uses of a word."))


def _by_hand(what: str, scene: Scene) -> str:
    """Of the true pair, but for the loss, which is the whole step's."""
    step = skipgram_step_of(scene)
    tables = step.after if scene.state.geometry.skipgram_presses % 2 else step.before
    values = {
        "dot": step.dots(tables)[0],
        "sigmoid": step.sigmoids(tables)[0],
        "loss": step.losses(tables).sum(),
    }
    return shown(values[what])


def _bias(scene: Scene) -> str:
    lists = (each.words for each in bias_lists(scene.state.scoring))
    return shown(scene.embedding.weat(*lists).effect_size)


def _bias_left(name: str, scene: Scene) -> str:
    steps = scene.state.steps
    if not (steps and isinstance(steps[-1], RemoveDirection) and scene.space.has_parents_rows):
        raise InputError("The last step must remove a direction.")
    before = replayed(steps[:-1], scene.space.origin.embedding)
    return shown(getattr(bias_left(before, scene.embedding, steps[-1].pairs), name), ".0%")


def _aligned(scene: Scene) -> Aligned:
    if isinstance(scene.space.detail, Aligned):
        return scene.space.detail
    raise InputError("These vectors have not been rotated onto another language.")


def _translation(scene: Scene, word: str) -> str:
    return _aligned(scene).translate(word, 1)[0].word


def _precision(scene: Scene) -> str:
    return shown(_aligned(scene).precision_at_1, ".0%")


def _layers(scene: Scene) -> ByLayer:
    """Perhaps still those of the layer before, but each holds the figures of all."""
    waiting = Scene(scene.state, scene.space)
    if isinstance(layers := scene.drawn.space.detail, ByLayer):
        return layers
    if isinstance(layers := waiting.drawn.space.detail, ByLayer):
        return layers
    raise InputError(str(waiting.other_rows or "The map does not show a word in context."))


def _stage(scene: Scene) -> int:
    return checked_layer(scene.state.context.layer, _layers(scene).last, TABLE) - TABLE


def _context_cosine(scene: Scene, n: str, m: str) -> str:
    layers = _layers(scene)
    first, second = (from_one(each, len(layers.pieces)) - 1 for each in (n, m))
    return shown(layers.cosines[_stage(scene), first, second])


def _context_baseline(scene: Scene) -> str:
    return shown(_layers(scene).baselines[_stage(scene)])


def _changes(scene: Scene) -> object:
    wanted = scene.state.comparing
    return change(Run(), scene.space.origin, wanted.by, wanted.cuts, wanted.only, wanted.group)


# By the heading of the editor's menu. Each function takes the scene, and then the author's words.
_OF_THE_SCENE: dict[str, dict[str, tuple[str, Any]]] = {
    "Words": {
        "cosine": ("Cosine of two words", partial(_between, "cosine")),
        "angle": ("Angle between two words", partial(_between, "angle")),
        "euclidean": ("Distance between two words", partial(_between, "euclidean")),
        "length": ("Length of a word's vector", _length),
        "nearest": ("Nearest word", partial(_nearest, "cosine")),
        "nearest-euclidean": ("Nearest word by distance", partial(_nearest, "euclidean")),
        "nearer": ("Which of two is nearer to a word", _nearer),
        "answer": ("Answer to the analogy", _answer),
        "words": ("Number of words", lambda scene: f"{len(scene.embedding):,}"),
        "dimensions": ("Number of dimensions", lambda scene: f"{scene.embedding.dim:,}"),
    },
    "Counts": {
        "count": ("Count of a word with a context", _count),
        "weight": ("Weight of a word with a context", _weight),
        "frequency": ("How often a word occurs", _frequency),
        "tokens": ("Length of the text", lambda scene: f"{len(_build_of(scene).tokens):,}"),
        "probability": ("Probability of a context, given a word", _probability),
        "ratio": ("Ratio of two words' probabilities", _ratio),
    },
    "Map": {
        "variance": ("Share of the variance kept", _variance),
        "neighbours-kept": ("Neighbours kept, of ten", _neighbours_kept),
        "same-group": ("Share with a neighbour in their group", partial(_agreement, False)),
        "same-group-by-chance": ("That share by chance", partial(_agreement, True)),
    },
    "Arrows": {
        "consistency": ("Consistency", _consistency),
        "consistency-here": ("Consistency on the map", _consistency_here),
        "arrows-kept": ("Share of the arrows kept", _arrows_kept),
    },
    "Documents": {
        "documents": ("Number of documents", lambda scene: f"{len(_documents(scene)[0].names):,}"),
        "document-count": ("Count of a word in a document", _document_count),
        "document-length": ("Length of a document", _document_length),
        "document-cosine": ("Cosine of two documents", partial(_two_documents, "cosine")),
        "document-angle": ("Angle between two documents", partial(_two_documents, "angle")),
        "document-euclidean": (
            "Distance between two documents",
            partial(_two_documents, "euclidean"),
        ),
    },
    "Dimensions": {
        "singular-value": ("A singular value", _singular_value),
        "svd-kept": ("Share that the cut keeps", _share_kept),
        "svd-error": ("Error of the cut", _error),
        "line-variance": ("Variance along the line", partial(_line_share, False)),
        "peak-variance": ("Variance along the best line", partial(_line_share, True)),
        "peak-angle": ("Angle of the best line", _peak_angle),
    },
    "Recipe": {
        "setting": ("A setting", _setting),
        "loss": ("Loss in training", _loss),
        "glove-fit": ("GloVe's fit", _fit),
        "skipgram-dot": ("Dot product of the pair worked by hand", partial(_by_hand, "dot")),
        "skipgram-sigmoid": ("Its sigmoid", partial(_by_hand, "sigmoid")),
        "skipgram-loss": ("Loss of that step", partial(_by_hand, "loss")),
    },
    "Bias": {
        "bias": ("Effect size of the bias test", _bias),
        "bias-left": ("Share that clustering still sorts", partial(_bias_left, "accuracy")),
        "bias-left-by-chance": ("That share by chance", partial(_bias_left, "chance")),
    },
    "Translation": {
        "translation": ("Translation of a word", _translation),
        "translation-precision": ("Share of unseen words translated", _precision),
    },
    "In context": {
        "context-cosine": ("Cosine of the words in two sentences", _context_cosine),
        "context-baseline": ("Cosine of random words at this layer", _context_baseline),
    },
}

# The heading and the result of each analysis whose arguments are set in the window.
# Any other takes its words from between the braces.
_ON_SCREEN: dict[str, tuple[str, Callable[[Scene], object]]] = {
    "relation": ("Arrows", lambda scene: scene.embedding.relation(_pairs(scene))),
    "senses": ("Uses of a word", lambda scene: senses_on(_uses(scene))),
    "change": ("Change", _changes),
}


def _arguments_of(show: Callable[..., str]) -> list[str]:
    wanted = list(inspect.signature(show).parameters.values())[1:]
    return [p.name.upper() if p.default is p.empty else f"[{p.name.upper()}]" for p in wanted]


def _of_analysis(name: str, analysis: Command, number: LiveNumber) -> LessonFigure:
    heading, on_screen = _ON_SCREEN.get(name, (name.capitalize(), None))
    asked = [] if on_screen else analysis.words

    def show(scene: Scene, *words: str) -> str:
        if on_screen:
            return number.show(on_screen(scene), *words)
        found = analysis.function(Run(), scene.space, *words[: len(asked)])
        return number.show(found, *words[len(asked) :])

    return LessonFigure(heading, number.title, asked + _arguments_of(number.show), show)


FIGURES = {
    name: LessonFigure(heading, title, _arguments_of(show), show)
    for heading, figures in _OF_THE_SCENE.items()
    for name, (title, show) in figures.items()
} | {
    name: _of_analysis(owner, analysis, number)
    for owner, analysis in analyses().items()
    for name, number in analysis.numbers.items()
}
