"""What is left of a bias once its direction has been removed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from wvexplorer.analyses import SOURCE, Argument, Run, command, pick
from wvexplorer.analyses.directions import LISTS_HELP, four_lists
from wvexplorer.analyses.relation import PAIRS_HELP, Pairs, read_relation, usable_pairs
from wvexplorer.model.results import Result

_KEYS = "projection_before projection_after effect_before effect_after words accuracy chance"


@dataclass(frozen=True)
class Debiased(Result):
    projection_before: float
    projection_after: float
    effect_before: float | None
    effect_after: float | None
    """WEAT's effect size, if there were lists to test."""
    words: int
    accuracy: float
    """The share of the most biased `words` that clustering still puts on their side."""
    chance: float


@command(
    "remove the direction of word pairs, and test what bias is left",
    SOURCE,
    Argument("PAIRS", PAIRS_HELP),
    Argument("--weat LISTS...", LISTS_HELP),
    output=lambda found: pick(found, _KEYS),
)
def debias(
    run: Run,
    /,
    vectors: Any,
    pairs: Pairs,
    weat: Sequence[Iterable[str]] | str = (),
    **settings: Any,
) -> Debiased:
    """Before and after `remove_direction(pairs)`. `weat` is four lists, a file or a test's name."""
    from wvexplorer.model.analysis.debiasing import bias_left

    name, listed = read_relation(run, pairs)
    before = run.open(vectors, settings).embedding
    usable = usable_pairs(run, before, name, listed)
    after = before.remove_direction(usable)
    effects: list[float | None] = [None, None]
    if weat:
        lists = four_lists(run, before, [weat] if isinstance(weat, str) else weat)
        tests = [each.weat(*lists) for each in (before, after)]
        run.note_missing(tests[0].missing)
        effects = [each.effect_size for each in tests]
    left = bias_left(before, after, usable)
    projections = left.projection_before, left.projection_after
    return Debiased(*projections, effects[0], effects[1], left.words, left.accuracy, left.chance)
