"""Figures about the slices that the Change page is set to. Slices are counted from 1."""

from wvexplorer.model.change.neighbours import neighbours_in_slices
from wvexplorer.model.change.slices import Ranking, WordChange
from wvexplorer.model.errors import InputError
from wvexplorer.workspace.lessons.figures.common import Figures, build_of, from_one, shown
from wvexplorer.workspace.reports.change import ranking_of, sliced, word_verdict
from wvexplorer.workspace.scene.scene import Scene


def _ranking(scene: Scene) -> Ranking:
    build_of(scene)
    if isinstance(slicing := sliced(scene.space, scene.state).slicing, str):
        raise InputError(slicing)
    return ranking_of(scene.space, slicing)


def _scored(scene: Scene, word: str) -> WordChange:
    ranking = _ranking(scene)
    if found := ranking.by_word.get(scene.embedding.words[scene.space.row(word)]):
        return found
    raise InputError(word_verdict(ranking, word))


def _most_changed(scene: Scene) -> str:
    if not (words := _ranking(scene).words):
        raise InputError("No word is common enough to score.")
    return words[0].word


def _frequency_in(scene: Scene, word: str, number: str) -> str:
    counts = _scored(scene, word).counts
    return f"{counts[from_one(number, len(counts)) - 1]:,}"


def _nearest_in(scene: Scene, word: str, number: str) -> str:
    slices = _ranking(scene).slices
    lists = neighbours_in_slices(slices, slices.lexicon.find(_scored(scene, word).word) or 0, 1)
    if not (found := lists[from_one(number, len(lists)) - 1]):
        raise InputError(f"'{word}' is too rare in that slice.")
    return found[0].word


FIGURES: Figures = {
    "most-changed": _most_changed,
    "change": lambda scene, word: shown(_scored(scene, word).score),
    "change-p": lambda scene, word: shown(_scored(scene, word).p_value, ".3f"),
    "findings": lambda scene: f"{_ranking(scene).findings:,}",
    "frequency-in": _frequency_in,
    "nearest-in": _nearest_in,
}
