"""Change between the slices of a corpus, or between files of vectors."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from wvexplorer.api import sources
from wvexplorer.api.vectors import is_in_memory, opened, warn
from wvexplorer.model.change import over_time
from wvexplorer.model.change.control import rank_change
from wvexplorer.model.change.neighbours import neighbours_in_slices, path_of
from wvexplorer.model.change.slices import Ranking, WordChange
from wvexplorer.model.change.slicing import Slicing, no_columns, slice_columns, split
from wvexplorer.model.change.space import SharedBasis, shared_space
from wvexplorer.model.errors import InputError, UnknownWordError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.results import Rows
from wvexplorer.model.text.passages import passage
from wvexplorer.model.text.tokenize import token_notes
from wvexplorer.spaces import load as loading
from wvexplorer.workspace.reports.change import rank_files, typed_cuts, typed_list


@dataclass(frozen=True)
class InSlice:
    slice: str
    count: int | None
    per_10000: float | None
    neighbors: tuple[str, ...]
    x: float | None
    y: float | None
    """Its place on the path."""


@dataclass(frozen=True)
class Sentence:
    slice: str
    document: str
    text: str


class Changes(Rows[WordChange]):
    """Most changed first. Any word that the slices share can be followed."""

    def __init__(self, ranking: Ranking, text: tuple[SharedBasis, Slicing] | None = None) -> None:
        super().__init__(ranking.words)
        self._ranking, self._text = ranking, text
        self.slices, self.summary = list(ranking.slices.names), ranking.verdict

    def follow(self, word: str) -> Rows[InSlice]:
        slices, row = self._ranking.slices, self._row(word)
        lists, found = neighbours_in_slices(slices, row), Rows[InSlice]()
        path = path_of(slices, row, lists)
        for number, (name, near) in enumerate(zip(self.slices, lists, strict=True)):
            x, y = path.steps[number].tolist() if path and near else (None, None)
            count = rate = None
            if self._text and slices.uses is not None:
                count = int(slices.uses[number, row])
                rate = count / int(self._text[1].sizes[number]) * over_time.PER
            found.append(InSlice(name, count, rate, tuple(each.word for each in near), x, y))
        return found

    def cosines(self, a: str, b: str) -> Rows[over_time.PairCosine]:
        rows = self._row(a), self._row(b)
        if self._text:
            return Rows(over_time.cosines_with_band(*self._text, self._ranking, *rows))
        return Rows(over_time.plain_cosines(self._ranking.slices, *rows))

    def sentences(self, word: str, near: str | None = None) -> Rows[Sentence]:
        """All of the word's, slice by slice; or just those with `near` in its window."""
        if not self._text:
            raise InputError("There is no text behind these vectors, so there are no sentences.")
        (shared, slicing), found = self._text, Rows[Sentence]()
        tokens, words = shared.tokens, self._ranking.slices.lexicon.words
        at, others = (
            over_time.positions_of(tokens, words[self._row(w)]) for w in (word, near or word)
        )
        for number, name in enumerate(self.slices):
            own = over_time.in_slice(slicing, at, number)
            window = shared.counts.settings.window if near else 0
            quoted = (
                passage(tokens, *pair) for pair in over_time.together(tokens, own, others, window)
            )
            found.extend(Sentence(name, each.origin, each.text) for each in quoted)
        return found

    def _row(self, word: str) -> int:
        lexicon = self._ranking.slices.lexicon
        if (row := lexicon.find(str(word))) is None:
            raise UnknownWordError(str(word), lexicon.near_spellings(str(word)))
        return row


def change(
    corpus: Any, by: str | None = None, cuts: Any = None, only: Any = None, **settings: Any
) -> Changes:
    """Split a corpus by a column, at `cuts` or into the categories `only`; or align vectors."""
    found, notes = measure_change(corpus, by, cuts, only, settings)
    warn(notes)
    return found


def measure_change(
    given: Any,
    by: str | None,
    cuts: Any,
    only: Any,
    settings: Mapping[str, Any],
    progress: Progress = silent,
) -> tuple[Changes, list[str]]:
    """The result, and notes."""
    cuts = [part for cut in _listed(cuts) for part in typed_cuts(cut)]
    only = _listed(only)
    if isinstance(given, Iterable) and not (
        isinstance(given, str | Mapping) or is_in_memory(given)
    ):
        given = given if hasattr(given, "columns") else list(given)
    parts = given if isinstance(given, list) else [given]
    if parts and _are_vectors(parts, settings):
        sides = [opened(each, settings) for each in parts]
        spaces = [
            replace(side[1], source=replace(side[1].source, member=f"vectors {number}"))
            if side[1].source.title == "Your vectors"
            else side[1]
            for number, side in enumerate(sides, 1)
        ]
        ranking = rank_files(spaces, False, progress)
        unused = ["Each file is a slice, so by, cuts and only had no effect."] * bool(
            by or cuts or only
        )
        notes = [note for side in sides for note in side[2]]
        return Changes(ranking), [*notes, *unused, ranking.verdict]
    source, recipe = sources.interpret(given, settings)
    sources.require_corpus(source)
    stages, reading = loading.read_tokens(source, recipe, progress)
    tokens = stages.tokens
    if not (by := by or next(iter(slice_columns(tokens)), "")):
        raise InputError(no_columns())
    slicing = split(tokens, str(by), cuts, only, recipe.seed)
    shared = shared_space(tokens, recipe, progress)
    notes = [*reading.notes, *token_notes(recipe, tokens), *sources.text_notes(source, reading)]
    if recipe.method != "svd":
        notes.append(f"Slices are always counted and factored, so {recipe.method} was not used.")
    return Changes(rank_change(shared, slicing, progress), (shared, slicing)), notes + slicing.notes


def _are_vectors(parts: list[Any], settings: Mapping[str, Any]) -> bool:
    if any(map(is_in_memory, parts)):
        return True
    if not isinstance(parts[0], str | os.PathLike):
        return False
    return not sources.holds_text(sources.interpret(parts[0], settings)[0])


def _listed(given: Any) -> list[str]:
    if given is None or isinstance(given, str):
        return list(typed_list(given or ""))
    return list(map(str, given)) if isinstance(given, Iterable) else [str(given)]
