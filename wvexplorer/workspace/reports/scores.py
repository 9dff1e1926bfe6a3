"""The word lists that the Evaluate tab's state stands for, as its pages and scripts need them."""

from dataclasses import dataclass

from wvexplorer.formats.lists.words import LETTERS, WordList, as_typed, parse_list, shipped_tests
from wvexplorer.model.limits import MAX_LIST_WORDS
from wvexplorer.model.vectors.directions import Projection
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import Meaning, State
from wvexplorer.workspace.state.tab_settings import ScoreSettings


def typed_lists(scoring: ScoreSettings) -> tuple[str, str, str, str]:
    return scoring.lists or as_typed(next(iter(shipped_tests().values())))


def bias_lists(scoring: ScoreSettings) -> list[WordList]:
    return list(map(parse_list, typed_lists(scoring), LETTERS))


@dataclass(frozen=True)
class AxisWords:
    """An axis of meaning, and the words to rank along it."""

    negative: WordList
    positive: WordList
    words: tuple[str, ...]
    """With none, the commonest are."""

    def of(self, embedding: Embedding) -> Projection:
        first = embedding.commonest(MAX_LIST_WORDS).tolist()
        words = self.words or [embedding.words[row] for row in first]
        return embedding.project(self.negative.words, self.positive.words, words)


def chosen_axis(state: State) -> Meaning:
    """The Evaluate tab's own, or else the one across the map."""
    scoring = state.scoring
    if state.relation(scoring.relation):
        return Meaning(relation=scoring.relation)
    if scoring.ends:
        return Meaning(*scoring.ends)
    return state.axes.x if state.axes.kind == "meaning" else Meaning("he", "she")


def axis_words(scene: Scene) -> AxisWords:
    axis = chosen_axis(scene.state)
    ends = [parse_list(axis.negative), parse_list(axis.positive)]
    if relation := scene.state.relation(axis.relation):
        pairs = scene.drawable(relation.pairs) or relation.pairs
        ends = [WordList("", tuple(pair[end] for pair in pairs)) for end in (0, 1)]
    low, high = (end._replace(name=end.name or _first_two(end.words)) for end in ends)
    return AxisWords(low, high, parse_list(scene.state.scoring.ranked).words)


def _first_two(words: tuple[str, ...]) -> str:
    return ", ".join(words if len(words) <= 2 else (*words[:2], "…"))
