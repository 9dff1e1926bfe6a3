"""Scoring, comparing and resampling. The commands print these same results."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from wvexplorer.api import sources
from wvexplorer.api.lists import pairs_named
from wvexplorer.api.sources import Given, Location
from wvexplorer.api.vectors import opened, warn
from wvexplorer.formats.files.columns import listed
from wvexplorer.formats.lists.pairs import shipped_relations
from wvexplorer.formats.lists.questions import Kind, QuestionFile, read_questions
from wvexplorer.model.analysis import changes, comparison, evaluation
from wvexplorer.model.analysis.evaluation import AnalogyScore, Rating, Sections, SimilarityScore
from wvexplorer.model.analysis.shared import share
from wvexplorer.model.analysis.stability import RARE, StableNeighbor, stable_neighbors
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.results import Listing, Rows
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.vectors.relation import Pair
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.reports.comparison import build_seconds

Columns: TypeAlias = Sequence[str | int] | str
"""By title or by number from 1, as a list or with commas between."""


@dataclass(frozen=True)
class Evaluation(Listing):
    analogies: AnalogyScore | None
    similarity: SimilarityScore | None

    table = "tests"

    @property
    def tests(self) -> "Rows[Test]":
        """Each section of the analogies, all of them together, and the ratings."""
        rows: Rows[Test] = Rows()
        if whole := self.analogies:
            for name, each in [*((s.name, s) for s in whole.sections), ("all analogies", whole)]:
                rows.append(Test(name, "accuracy", each.accuracy, each.answered, each.total))
        if rated := self.similarity:
            rows.append(Test("similarity", "spearman", rated.spearman, rated.answered, rated.total))
        return rows

    @property
    def notes(self) -> list[str]:
        notes = []
        respelled: dict[str, str] = {}
        for name, score in (("analogies", self.analogies), ("similarity", self.similarity)):
            if score:
                respelled |= score.respelled
                if not score.answered:
                    notes.append(f"No item of the {name} test has vectors for all of its words.")
                if score.missing:
                    notes.append(f"The {name} test lacks vectors for {listed(score.missing, 8)}.")
        if respelled:
            notes.append(f"{evaluation.case_note(respelled)} Match case to ask as written.")
        return notes


@dataclass(frozen=True)
class Test:
    name: str
    measure: str
    score: float | None
    answered: int
    total: int


@dataclass(frozen=True)
class Measure:
    group: str
    subject: str
    measure: str
    first: float | None
    second: float | None
    note: str


@dataclass(frozen=True)
class Comparison(Listing):
    overlap: float | None
    baseline: float | None
    """The overlap of two builds that differ by chance alone. None without a text."""
    words: Rows[changes.Change] = field(repr=False)
    measures: Rows[Measure] = field(repr=False)

    figures = ("overlap", "baseline")
    table = "words"


@dataclass(frozen=True)
class Exam:
    """Questions and ratings by name, read before any long work, and how they are to be asked."""

    analogies: Mapping[str, Sections]
    similarity: Mapping[str, Sequence[Rating]]
    top: int | None
    match_case: bool
    notes: tuple[str, ...]

    @staticmethod
    def read(
        analogies: Location | None,
        similarity: Location | None,
        top: int | None,
        match_case: bool,
        analogy_columns: Columns,
        similarity_columns: Columns,
    ) -> "Exam":
        asked = _questions(analogies, "analogies", analogy_columns)
        rated = _questions(similarity, "similarity", similarity_columns)
        return Exam(
            {str(analogies): asked.sections} if analogies else {},
            {str(similarity): rated.ratings} if similarity else {},
            top,
            match_case,
            asked.notes + rated.notes,
        )


def _questions(location: Location | None, kind: Kind, columns: Columns) -> QuestionFile:
    names = columns.split(",") if isinstance(columns, str) else list(map(str, columns))
    if not location:
        if columns:
            raise InputError(f"Columns are named for the {kind} test, but no file is.")
        return QuestionFile()
    file = read_questions(path := sources.local_path(location), kind, names)
    return replace(file, notes=tuple(f"{path.name}: {note}" for note in file.notes))


def evaluate(
    vectors: Any,
    analogies: Location | None = None,
    similarity: Location | None = None,
    *,
    top: int | None = None,
    method: str = "3cosadd",
    match_case: bool = False,
    analogy_columns: Columns = (),
    similarity_columns: Columns = (),
) -> Evaluation:
    """Scores on files of questions and of ratings, or without either on the shipped relations."""
    exam = Exam.read(analogies, similarity, top, match_case, analogy_columns, similarity_columns)
    _, space, notes = opened(vectors, {})
    result = examine(space.embedding, exam, method)
    warn([*exam.notes, *notes, *result.notes])
    return result


def examine(
    embedding: Embedding, exam: Exam, method: str, progress: Progress = silent
) -> Evaluation:
    answered = rated = None
    for sections in (exam.analogies or ({} if exam.similarity else _shipped())).values():
        answered = evaluation.score_analogies(
            embedding, sections, exam.top, method, progress, exam.match_case
        )
    for ratings in exam.similarity.values():
        rated = evaluation.score_similarity(embedding, ratings, exam.top, progress, exam.match_case)
    return Evaluation(answered, rated)


def compare(
    first: Any,
    second: Any,
    *,
    pairs: Iterable[Pair] | Location | None = None,
    analogies: Location | None = None,
    similarity: Location | None = None,
    top: int | None = None,
    match_case: bool = False,
    analogy_columns: Columns = (),
    similarity_columns: Columns = (),
    baseline: bool = True,
    **settings: Any,
) -> Comparison:
    """Two embeddings or sources, on the words that they share. The settings are for sources."""
    exam = Exam.read(analogies, similarity, top, match_case, analogy_columns, similarity_columns)
    sides = [opened(each, settings) for each in (first, second)]
    relations, read = shipped_relations(), list[str]()
    if isinstance(pairs, str | os.PathLike):
        name, named, read = pairs_named(pairs)
        relations = {name: named}
    elif pairs is not None:
        relations = {"pairs": tuple(pairs)}
    result, notes = set_side_by_side([side[1] for side in sides], relations, exam, baseline)
    warn([*read, *exam.notes, *sides[0][2], *sides[1][2], *notes])
    return result


def set_side_by_side(
    spaces: Sequence[Space],
    relations: Mapping[str, Sequence[Pair]],
    exam: Exam,
    baseline: bool,
    progress: Progress = silent,
) -> tuple[Comparison, list[str]]:
    """The result, and notes."""
    shared = share([space.embedding for space in spaces], progress, exam.match_case)
    rows = comparison.table(
        shared,
        relations=relations,
        analogies=exam.analogies or _shipped(),
        similarity=exam.similarity,
        seconds=[build_seconds(space) for space in spaces],
        top=exam.top,
        match_case=exam.match_case,
        progress=progress,
    )
    found = changes.changes(shared, progress=progress) if len(shared.words) > 1 else None
    notes = []
    if found and baseline and any(builds := [space.build for space in spaces]):
        try:
            same_text = changes.same_text_baseline(shared, builds, progress)
        except InputError as error:
            notes.append(f"There is no baseline. {error}")
        else:
            found, rows = found.beside(same_text), comparison.with_baseline(rows, same_text)
    measures = Rows(
        Measure(row.group, row.subject, row.measure, row.values[0], row.values[1], row.note)
        for row in rows
    )
    if found is None:
        return Comparison(None, None, Rows(), measures), notes
    return Comparison(found.overlap, found.baseline, found.words, measures), notes


def stability(corpus: Given, word: str, **settings: Any) -> Rows[StableNeighbor]:
    """The word's ten nearest, each with the share of rebuilds from resampled text that keep it."""
    source, recipe = sources.interpret(corpus, settings)
    sources.require_corpus(source)
    _, space, notes = sources.open_source(source, recipe)
    found, more = resample(space, word)
    warn([*notes, *more])
    return found


def resample(
    space: Space, word: str, progress: Progress = silent
) -> tuple[Rows[StableNeighbor], list[str]]:
    """The result, and notes."""
    assert space.build
    row = space.row(word)
    times = int(space.build.counts.vocabulary.frequencies[row])
    rare = f"'{word}' occurs too rarely to trust its neighbours (count: {times})."
    return stable_neighbors(space.build, word, progress), [rare] * (times < RARE)


def _shipped() -> dict[str, Sections]:
    return {"Shipped relations": evaluation.questions_from_relations(shipped_relations())}
