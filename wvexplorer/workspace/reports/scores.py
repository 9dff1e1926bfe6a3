"""Reading and scoring whatever the Scores view asks for."""

from typing import TypeAlias

from wvexplorer.formats.lists.pairs import shipped_relations
from wvexplorer.formats.lists.questions import question_kind, read_analogies, read_similarity
from wvexplorer.model.analysis.evaluation import (
    AnalogyScore,
    SimilarityScore,
    questions_from_relations,
    score_analogies,
    score_similarity,
)
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.workspace.state.tab_settings import ScoreSettings

Outcome: TypeAlias = AnalogyScore | SimilarityScore | str


def score(embedding: Embedding, scoring: ScoreSettings, progress: Progress) -> Outcome:
    """The score, or the sentence that says why there is none."""
    path = scoring.path
    progress("Reading questions", 0)
    try:
        if path and question_kind(path) == "similarity":
            return score_similarity(embedding, read_similarity(path), scoring.top, progress)
        sections = read_analogies(path) if path else questions_from_relations(shipped_relations())
        return score_analogies(embedding, sections, scoring.top, scoring.method, progress)
    except InputError as error:
        return str(error)
