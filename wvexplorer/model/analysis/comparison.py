"""The table that sets embeddings side by side, on the words that they share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from wvexplorer.model.analysis.evaluation import Rating, Sections, score_analogies, score_similarity
from wvexplorer.model.analysis.shared import Baseline, Shared, overlaps_with_first
from wvexplorer.model.linalg.measures import NEAREST
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.text.lexicon import loose_form
from wvexplorer.model.vectors.geometry import hubs
from wvexplorer.model.vectors.relation import Pair, analyse


@dataclass(frozen=True)
class ComparedFigure:
    """One line of the table, with a value for each embedding: None where it is undefined."""

    group: Literal["build", "agreement", "shape", "distance", "relation", "analogies", "similarity"]
    subject: str
    """The word pair, relation or question set, if the row is about one."""
    measure: str
    values: tuple[float | None, ...]
    """Counts are ints."""
    note: str = ""
    replaced: dict[str, str] = field(default_factory=dict)
    """The subject's words that were read in another spelling."""


def summary_rows(
    shared: Shared, seconds: Sequence[float | None], progress: Progress = silent
) -> list[ComparedFigure]:
    each, size = shared.embeddings, len(shared.words)
    rows = [
        ComparedFigure("build", "", "words", tuple(map(len, shared.originals)), f"{size:,} shared"),
        ComparedFigure("build", "", "dimensions", tuple(embedding.dim for embedding in each)),
    ]
    if any(time is not None for time in seconds):
        rows.append(ComparedFigure("build", "", "seconds", tuple(seconds)))
    if size > 1:
        found = overlaps_with_first(each, progress)
        means = (None, *(float(shares.mean()) for shares in found))
        note = f"the {min(NEAREST, size - 1)} nearest to each of {len(found[0]):,} words"
        if len(each) > 2:
            note += ", compared with the first column's"
        rows.append(ComparedFigure("agreement", "", "neighbour overlap", means, note))
        cosines = tuple(embedding.mean_cosine for embedding in each)
        rows.append(ComparedFigure("shape", "", "mean cosine", cosines, "all pairs of words"))
        worst = [hubs(embedding, progress)[0] for embedding in each]
        shares = tuple(hub.share for hub in worst)
        note = "the words " + " and ".join(f"“{hub.word}”" for hub in worst)
        rows.append(ComparedFigure("shape", "", "worst hub's share", shares, note))
    return rows


def with_baseline(rows: Sequence[ComparedFigure], baseline: Baseline) -> list[ComparedFigure]:
    """The table with the baseline under the overlap."""
    place = next(n for n, row in enumerate(rows) if row.group == "agreement") + 1
    values = (None, *[baseline.mean] * (len(rows[0].values) - 1))
    row = ComparedFigure("agreement", "", "same-text overlap", values, baseline.method)
    return [*rows[:place], row, *rows[place:]]


def distance_rows(shared: Shared, pairs: Sequence[Pair]) -> list[ComparedFigure]:
    each, rows = shared.embeddings, []
    for a, b in pairs:
        missing = [word for word in dict.fromkeys((a, b)) if word not in each[0]]
        note = f"not shared: {', '.join(missing)}" if missing else ""
        for measure in ("cosine", "euclidean"):
            values = tuple(None if missing else getattr(e.distance(a, b), measure) for e in each)
            rows.append(ComparedFigure("distance", f"{a} – {b}", measure, values, note))
    return rows


def relation_rows(
    shared: Shared, relations: Mapping[str, Sequence[Pair]], progress: Progress
) -> list[ComparedFigure]:
    rows = []
    for name, related in relations.items():
        reports = [analyse(embedding, related, progress) for embedding in shared.embeddings]
        given = len({(loose_form(a), loose_form(b)) for a, b in related})
        note = f"{len(reports[0].pairs):,} of {max(given, len(reports[0].pairs)):,} pairs"
        for measure in ("consistency", "pairing", "accuracy", "p_value"):
            values = tuple(getattr(report, measure) for report in reports)
            rows.append(
                ComparedFigure("relation", name, measure, values, note, reports[0].replaced)
            )
    return rows


def score_rows(
    shared: Shared,
    analogies: Mapping[str, Sections],
    similarity: Mapping[str, Sequence[Rating]],
    top: int | None,
    progress: Progress,
    match_case: bool = False,
) -> list[ComparedFigure]:
    each, rows = shared.embeddings, []
    among = f", among the {top:,} commonest words" if top and top < len(shared.words) else ""
    for name, sections in analogies.items():
        scores = [score_analogies(e, sections, top, "3cosadd", progress, match_case) for e in each]
        note = f"{scores[0].answered:,} of {scores[0].total:,} questions{among}"
        values = tuple(score.accuracy for score in scores)
        rows.append(ComparedFigure("analogies", name, "accuracy", values, note, scores[0].replaced))
    for name, ratings in similarity.items():
        rated = [score_similarity(e, ratings, top, progress, match_case) for e in each]
        note = f"{rated[0].answered:,} of {rated[0].total:,} pairs{among}"
        values = tuple(score.spearman for score in rated)
        rows.append(ComparedFigure("similarity", name, "spearman", values, note, rated[0].replaced))
    return rows
