"""The table that sets embeddings side by side, on the words that they share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from wvexplorer.model.analysis.changes import Baseline, overlaps
from wvexplorer.model.analysis.evaluation import Rating, Sections, score_analogies, score_similarity
from wvexplorer.model.analysis.shared import Shared
from wvexplorer.model.analysis.stability import NEAREST
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.text.lexicon import loose_form
from wvexplorer.model.vectors.relation import Pair, analyse

Group: TypeAlias = Literal["build", "agreement", "distance", "relation", "analogies", "similarity"]


@dataclass(frozen=True)
class Row:
    """One line of the table, with a value for each embedding: None where it is undefined."""

    group: Group
    subject: str
    """The word pair, relation or question set, if the row is about one."""
    measure: str
    values: tuple[float | None, ...]
    """Counts are ints."""
    note: str = ""


def summary_rows(
    shared: Shared, seconds: Sequence[float | None], progress: Progress = silent
) -> list[Row]:
    each, size = shared.embeddings, len(shared.words)
    rows = [
        Row("build", "", "words", tuple(map(len, shared.originals)), f"{size:,} shared"),
        Row("build", "", "dimensions", tuple(embedding.dim for embedding in each)),
    ]
    if any(time is not None for time in seconds):
        rows.append(Row("build", "", "seconds", tuple(seconds)))
    if size > 1:
        found = overlaps(each, progress=progress)
        means = (None, *(float(shares.mean()) for shares in found))
        note = f"with the first; {min(NEAREST, size - 1)} nearest of {len(found[0]):,} words"
        rows.append(Row("agreement", "", "neighbour overlap", means, note))
    return rows


def with_baseline(rows: Sequence[Row], baseline: Baseline) -> list[Row]:
    """The table with the baseline under the overlap."""
    place = next(n for n, row in enumerate(rows) if row.group == "agreement") + 1
    values = (None, *[baseline.mean] * (len(rows[0].values) - 1))
    row = Row("agreement", "", "same-text overlap", values, baseline.method)
    return [*rows[:place], row, *rows[place:]]


def distance_rows(shared: Shared, pairs: Sequence[Pair]) -> list[Row]:
    each, rows = shared.embeddings, []
    for a, b in pairs:
        missing = [word for word in dict.fromkeys((a, b)) if word not in each[0]]
        note = f"not shared: {', '.join(missing)}" if missing else ""
        for measure in ("cosine", "euclidean"):
            values = tuple(None if missing else getattr(e.distance(a, b), measure) for e in each)
            rows.append(Row("distance", f"{a} – {b}", measure, values, note))
    return rows


def relation_rows(
    shared: Shared, relations: Mapping[str, Sequence[Pair]], progress: Progress
) -> list[Row]:
    rows = []
    for name, related in relations.items():
        reports = [analyse(embedding, related, progress) for embedding in shared.embeddings]
        given = len({(loose_form(a), loose_form(b)) for a, b in related})
        note = f"{len(reports[0].pairs):,} of {max(given, len(reports[0].pairs)):,} pairs"
        for measure in ("consistency", "pairing", "accuracy", "p_value"):
            values = tuple(getattr(report, measure) for report in reports)
            rows.append(Row("relation", name, measure, values, note))
    return rows


def score_rows(
    shared: Shared,
    analogies: Mapping[str, Sections],
    similarity: Mapping[str, Sequence[Rating]],
    top: int | None,
    progress: Progress,
    match_case: bool = False,
) -> list[Row]:
    each, rows = shared.embeddings, []
    for name, sections in analogies.items():
        scores = [score_analogies(e, sections, top, "3cosadd", progress, match_case) for e in each]
        note = f"{scores[0].answered:,} of {scores[0].total:,} questions"
        rows.append(Row("analogies", name, "accuracy", tuple(s.accuracy for s in scores), note))
    for name, ratings in similarity.items():
        rated = [score_similarity(e, ratings, top, progress, match_case) for e in each]
        note = f"{rated[0].answered:,} of {rated[0].total:,} pairs"
        rows.append(Row("similarity", name, "spearman", tuple(s.spearman for s in rated), note))
    return rows
