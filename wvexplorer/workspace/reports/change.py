"""What the Change page shows for a state: its slices, the word to follow, and its sentences."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wvexplorer.analyses.compare import names
from wvexplorer.model.change import over_time
from wvexplorer.model.change.control import FEWEST_USES, rank_change
from wvexplorer.model.change.slices import Ranking, rank_aligned
from wvexplorer.model.change.slicing import Slicing, no_columns, slice_columns, split
from wvexplorer.model.change.space import SharedBasis, shared_space
from wvexplorer.model.errors import InputError
from wvexplorer.model.explain.formulas import isolated
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.text.content_words import is_unsuitable
from wvexplorer.model.text.metadata import plain_names
from wvexplorer.model.text.passages import passage
from wvexplorer.model.text.tokens import Tokens
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.background_results import offering
from wvexplorer.workspace.reports.counts import Listing
from wvexplorer.workspace.scene.lookup import Lookup
from wvexplorer.workspace.state.state import State

_MOST_QUOTED, _LAST_SELECTED = 30, 10
_QUOTED_REACH = 80  # words on each side, so that nearly every sentence can be quoted whole


@dataclass(frozen=True, eq=False)
class Sliced:
    columns: list[str]
    by: str
    slicing: Slicing | str
    """Or why there is none."""


def uses_files(state: State) -> bool:
    return bool(state.comparing.others) and not state.comparing.by


def sliced(space: Space, state: State) -> Sliced:
    assert space.build
    tokens, wanted = space.build.tokens, state.comparing

    def make() -> Sliced:
        columns = space.memo.get("slice columns", tokens, lambda: slice_columns(tokens))
        if not (by := wanted.by or next(iter(columns), "")):
            return Sliced(columns, by, no_columns())
        try:
            slicing = split(tokens, by, wanted.cuts, wanted.only, space.recipe.seed)
        except InputError as error:
            return Sliced(columns, by, str(error))
        return Sliced(columns, slicing.by, slicing)

    return space.memo.get("slicing", (tokens, wanted.by, wanted.cuts, wanted.only), make)


def space_of(space: Space, progress: Progress = silent) -> SharedBasis:
    assert space.build
    tokens = space.build.tokens
    return space.memo.get("space", tokens, lambda: shared_space(tokens, space.recipe, progress))


def ranking_of(space: Space, slicing: Slicing, progress: Progress = silent) -> Ranking:
    return space.memo.get(
        "ranking",
        slicing,
        lambda: rank_change(space_of(space, progress), slicing, progress, offering(progress)),
    )


def rank_files(spaces: Sequence[Space], match_case: bool, progress: Progress = silent) -> Ranking:
    """In the order given, or that of their years if each has one in its name."""
    if len(spaces) < 2:
        raise InputError("One file of vectors is a single slice, and change needs two.")
    titles, order = plain_names(names(spaces)), list(range(len(spaces)))
    years = [re.findall(r"(?<!\d)(?:1\d|20)\d\d(?!\d)", title) for title in titles]
    order = sorted(order, key=years.__getitem__) if all(years) else order
    embeddings = [spaces[number].embedding for number in order]
    return rank_aligned([titles[number] for number in order], embeddings, match_case, progress)


def typed_list(text: str) -> tuple[str, ...]:
    """Items between commas or semicolons, or in quotation marks."""
    cells = next(
        csv.reader([text], delimiter=";" if ";" in text else ",", skipinitialspace=True), []
    )
    return tuple(filter(None, map(str.strip, cells)))


def as_typed(items: Sequence[str]) -> str:
    return ("; " if any("," in item for item in items) else ", ").join(items)


def selected_words(scene: Lookup) -> list[str]:
    """Without sums, sentences and documents, which have no vector in a slice."""
    return [name for name in scene.state.selection[-_LAST_SELECTED:] if name in scene.embedding]


def followed_word(selected: Sequence[str], ranking: Ranking | None) -> str:
    """The one selected last, or else the most changed that is no function word."""
    if selected or not (ranking and ranking.words):
        return selected[-1] if selected else ""
    slices = ranking.slices
    ranked = [each.word for each in ranking.findings_first[:200] if not is_unsuitable(each.word)]
    telling = (word for word in ranked if slices.content_words[slices.lexicon.exact(word)])
    return next(telling, ranked[0] if ranked else "")


def word_verdict(ranking: Ranking, word: str) -> str:
    slices = ranking.slices
    if (row := slices.lexicon.find(word)) is None:
        return f"'{word}' is not among the {len(slices.whole):,} words that are compared."
    word = slices.lexicon.words[row]
    if (found := ranking.by_word.get(word)) is None:
        if not ranking.is_final:
            return f"{word}: its score is still to come."
        rare = f"is too rare to score: that takes {FEWEST_USES} uses in each of two slices"
        return f"{word} {'is past the words that are ranked' if slices.uses is None else rare}."
    if found.score is None:
        return f"{word}: distance {found.distance:.2f}, without a control."
    text = f"{word}: change {found.score:.2f}"
    if found.p_value is None:
        return f"{text} so far."
    p = "p < 0.001" if found.p_value < 0.001 else f"p = {found.p_value:.3f}"
    return f"{text}, {'more than' if found.is_finding else 'which may be'} chance ({p})."


def sentences(
    tokens: Tokens, slicing: Slicing, window: int, word: str, name: str, other: str
) -> list[Listing]:
    """Of one word in a slice; or of two where they meet, and then of each."""
    number = slicing.names.index(name)
    places = {
        each: over_time.in_slice(slicing, over_time.positions_of(tokens, each), number)
        for each in filter(None, (word, other))
    }
    found: dict[str, Sequence[tuple[int, ...]]] = {}
    if other:
        met = over_time.together(tokens, places[word], places[other], window)
        found[f"“{isolated(word)}” near “{isolated(other)}”"] = met
    found |= {f"“{isolated(each)}”": at[:, None].tolist() for each, at in places.items()}
    listings, most = [], _MOST_QUOTED // (3 if other else 1)
    for title, spots in found.items():
        chosen = np.linspace(0, len(spots) - 1, min(most, len(spots))).round().astype(int)
        times = {0: "never", 1: "once"}.get(len(spots), f"{len(spots):,} times")
        sample = f" ({most} shown, evenly spread)" * (len(spots) > most)
        quoted = [passage(tokens, spots[n][0], spots[n][-1], reach=_QUOTED_REACH) for n in chosen]
        listings.append((f"{title} in {name}: {times}{sample}", quoted))
    return listings


def typed_cuts(item: str) -> list[str]:
    """Numbers may also have only spaces between them, unlike the parts of 4 March 1861."""
    return item.split() if re.fullmatch(r"[\d\s.:/-]+", item) else [item]
