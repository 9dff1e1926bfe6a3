"""Reading and measuring whatever the Scores tab asks for."""

import math
from dataclasses import dataclass
from typing import TypeAlias

from wvexplorer.formats.lists.bias import LETTERS, WordList, as_typed, parse_list, shipped_tests
from wvexplorer.formats.lists.pairs import shipped_relations
from wvexplorer.formats.lists.questions import QuestionFile, columns_of, read_questions
from wvexplorer.model.analysis.evaluation import (
    AnalogyScore,
    SimilarityScore,
    questions_from_relations,
    score_analogies,
    score_similarity,
)
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_LIST_WORDS
from wvexplorer.model.progress import Progress
from wvexplorer.model.vectors.chance import LEVEL
from wvexplorer.model.vectors.directions import Projection, Weat
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.workspace.reports.relation import share_text
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import Meaning, State
from wvexplorer.workspace.state.tab_settings import ScoreSettings

Outcome: TypeAlias = AnalogyScore | SimilarityScore | str


def score(
    embedding: Embedding, scoring: ScoreSettings, progress: Progress
) -> tuple[Outcome, QuestionFile]:
    """The score, or the sentence that says why there is none; and how the file was read."""
    top, match_case = scoring.top, scoring.match_case
    progress("Reading questions", 0)
    try:
        if scoring.path:
            file = read_questions(scoring.path, columns=scoring.columns)
        else:
            file = QuestionFile(questions_from_relations(shipped_relations()))
    except InputError as error:
        return str(error), QuestionFile(columns=columns_of(scoring.path))
    if file.ratings:
        return score_similarity(embedding, file.ratings, top, progress, match_case), file
    found = score_analogies(embedding, file.sections, top, scoring.method, progress, match_case)
    return found, file


def typed_lists(scoring: ScoreSettings) -> tuple[str, str, str, str]:
    return scoring.lists or as_typed(next(iter(shipped_tests().values())))


def bias_lists(scoring: ScoreSettings) -> list[WordList]:
    return list(map(parse_list, typed_lists(scoring), LETTERS))


def bias_verdict(found: Weat, lists: list[WordList]) -> str:
    x, y, a, b = (f"“{each.name}”" for each in lists)
    if found.effect_size is None or found.p_value is None:
        return f"All these words lean equally between {a} and {b}, so there is nothing to test."
    chance = f"dealt to the two lists at random, they differ as much {share_text(found.p_value)}"
    if found.p_value <= LEVEL:
        return f"The words of {x} lean more to {a} than those of {y} do: {chance}."
    first = sum(each.group == "x" for each in found.words)
    if math.comb(len(found.words), first) * LEVEL < 1:
        return "These are too few words to tell a bias from chance: give X and Y four or more each."
    if found.effect_size < 0:
        return f"No sign that {x} leans more to {a} than {y} does. To test the reverse, swap them."
    return f"The lean of {x} to {a} could be chance: {chance}."


@dataclass(frozen=True)
class Ranking:
    """An axis of meaning, and the words to rank along it."""

    negative: WordList
    positive: WordList
    words: tuple[str, ...]
    """With none, the first of the table are."""

    def of(self, embedding: Embedding) -> Projection:
        first = embedding.commonest(MAX_LIST_WORDS).tolist()
        words = self.words or [embedding.words[row] for row in first]
        return embedding.project(self.negative.words, self.positive.words, words)


def chosen_axis(state: State) -> Meaning:
    """The Scores tab's own, or else the one across the map."""
    scoring = state.scoring
    if state.relation(scoring.relation):
        return Meaning(relation=scoring.relation)
    if scoring.ends:
        return Meaning(*scoring.ends)
    return state.axes.x if state.axes.kind == "meaning" else Meaning("he", "she")


def ranking(scene: Scene) -> Ranking:
    axis = chosen_axis(scene.state)
    ends = [parse_list(axis.negative), parse_list(axis.positive)]
    if relation := scene.state.relation(axis.relation):
        pairs = scene.drawable(relation.pairs) or relation.pairs
        ends = [WordList("", tuple(pair[end] for pair in pairs)) for end in (0, 1)]
    low, high = (
        end._replace(name=end.name or ", ".join(end.words[:2]) + ", …" * (len(end.words) > 2))
        for end in ends
    )
    return Ranking(low, high, parse_list(scene.state.scoring.ranked).words)
