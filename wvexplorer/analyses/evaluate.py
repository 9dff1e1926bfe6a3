"""Scores on analogy questions and on ratings of similarity."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from wvexplorer.analyses import SOURCE, Argument, Run, command, pick
from wvexplorer.analyses.words import ANALOGY_METHOD
from wvexplorer.formats.files.inputs import Location, local_path
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress
from wvexplorer.model.results import Listing, Rows

if TYPE_CHECKING:
    from wvexplorer.formats.lists.questions import Kind, QuestionFile
    from wvexplorer.model.analysis.evaluation import AnalogyScore, SimilarityScore
    from wvexplorer.model.vectors.embedding import Embedding

Columns: TypeAlias = Sequence[str | int] | str
"""By title or by number from 1, as a list or with commas between."""

TEST_ARGUMENTS = (
    Argument("--analogies FILE", "questions in Google's or BATS's format"),
    Argument("--similarity FILE", "word pairs with ratings"),
    Argument("--analogy-columns A,B,C,ANSWER", "of the analogy file, by name or number"),
    Argument("--similarity-columns A,B,RATING", "of the similarity file, by name or number"),
    Argument("--top N", "use only the N commonest words"),
    Argument("--match-case", "never read a word in another case"),
)
_TALLY = "accuracy correct answered total coverage"


@dataclass(frozen=True)
class Test:
    name: str
    measure: str
    score: float | None
    answered: int
    total: int


@dataclass(frozen=True)
class Evaluation(Listing):
    analogies: AnalogyScore | None = None
    similarity: SimilarityScore | None = None

    table = "tests"

    @property
    def tests(self) -> Rows[Test]:
        """Each section of the analogies, all of them together, and the ratings."""
        rows: Rows[Test] = Rows()
        if whole := self.analogies:
            for name, each in [*((s.name, s) for s in whole.sections), ("all analogies", whole)]:
                rows.append(Test(name, "accuracy", each.accuracy, each.answered, each.total))
        if rated := self.similarity:
            rows.append(Test("similarity", "spearman", rated.spearman, rated.answered, rated.total))
        return rows


def _output(found: Evaluation) -> object:
    scores = {}
    if found.analogies:
        scores["analogies"] = pick(found.analogies, f"{_TALLY} replaced", sections=f"name {_TALLY}")
    if found.similarity:
        scores["similarity"] = pick(found.similarity, "spearman answered total coverage replaced")
    return scores


@command(
    "score vectors on analogies and similarity ratings",
    SOURCE,
    *TEST_ARGUMENTS,
    ANALOGY_METHOD,
    output=_output,
)
def evaluate(
    run: Run,
    /,
    vectors: Any,
    analogies: Location | None = None,
    similarity: Location | None = None,
    *,
    top: int | None = None,
    method: str = "3cosadd",
    match_case: bool = False,
    analogy_columns: Columns = (),
    similarity_columns: Columns = (),
    **settings: Any,
) -> Evaluation:
    """Scores on files of questions and of ratings, or without either on the shipped relations."""
    from wvexplorer.model.wording import listed

    test = read_tests(run, analogies, similarity, analogy_columns, similarity_columns)
    if not (analogies or similarity):
        test = shipped_test()
    embedding = run.open(vectors, settings).embedding
    found = score(embedding, test, top, method, match_case, run.progress)
    for name, each in (("analogies", found.analogies), ("similarity", found.similarity)):
        if each:
            run.note_replaced(embedding, each.replaced)
            if not each.answered:
                run.note(f"No item of the {name} test has vectors for all of its words.")
            if each.missing:
                run.note(f"The {name} test lacks vectors for {listed(each.missing, 8)}.")
    return found


def score(
    embedding: Embedding,
    test: QuestionFile,
    top: int | None,
    method: str,
    match_case: bool,
    progress: Progress,
) -> Evaluation:
    from wvexplorer.model.analysis.evaluation import score_analogies, score_similarity

    answered = rated = None
    if test.sections:
        answered = score_analogies(embedding, test.sections, top, method, progress, match_case)
    if test.ratings:
        rated = score_similarity(embedding, test.ratings, top, progress, match_case)
    return Evaluation(answered, rated)


def read_tests(
    run: Run,
    analogies: Location | None,
    similarity: Location | None,
    analogy_columns: Columns,
    similarity_columns: Columns,
) -> QuestionFile:
    """The sections of one file, with the ratings of the other. Read them before any long work."""
    from wvexplorer.formats.lists.questions import QuestionFile, read_questions

    def read(location: Location | None, kind: Kind, columns: Columns) -> QuestionFile:
        if not location:
            if columns:
                raise InputError(f"Columns are named for the {kind} test, but no file is.")
            return QuestionFile()
        names = columns.split(",") if isinstance(columns, str) else list(map(str, columns))
        path = local_path(location)
        file = read_questions(path, kind, names if columns else ())
        run.note(*(f"{path.name}: {note}" for note in file.notes))
        return file

    return QuestionFile(
        read(analogies, "analogies", analogy_columns).sections,
        read(similarity, "similarity", similarity_columns).ratings,
    )


def shipped_test() -> QuestionFile:
    """The analogies between the pairs of each shipped relation."""
    from wvexplorer.formats.lists.pairs import shipped_relations
    from wvexplorer.formats.lists.questions import QuestionFile
    from wvexplorer.model.analysis.evaluation import questions_from_relations

    return QuestionFile(questions_from_relations(shipped_relations()))


def read_test(path: str, columns: Sequence[str] = ()) -> QuestionFile:
    """Questions or ratings, whichever the file that a state names holds."""
    from wvexplorer.formats.lists.questions import read_questions
    from wvexplorer.spaces.gate import require_allowed

    require_allowed((path,))
    return read_questions(path, columns=columns)
