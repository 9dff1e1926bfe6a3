"""Which of a word's neighbours survive a rebuild from resampled text."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wvexplorer.analyses import CORPUS, Argument, Corpus, Run, command, pick
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.results import Rows

if TYPE_CHECKING:
    from wvexplorer.model.build.pipeline import Build
    from wvexplorer.spaces.key import Step


@dataclass(frozen=True)
class StableNeighbor:
    word: str
    share: float
    """Of the rebuilds in which it is among the ten nearest."""
    cosine: float | None
    count: int
    """How often it occurs in the text."""


@command(
    "rebuild from resampled text, and see which neighbours stay",
    CORPUS,
    Argument("WORD"),
    output=lambda found: pick(found, "word share cosine count"),
)
def stability(run: Run, /, corpus: Corpus, word: str, **settings: Any) -> Rows[StableNeighbor]:
    """The word's ten nearest, each with the share of rebuilds from resampled text that keep it."""
    from wvexplorer.model.analysis.resampling import RARE

    space = run.open_corpus(corpus, settings)
    assert space.build
    times = int(space.build.counts.vocabulary.frequencies[space.row(word)])
    if times < RARE:
        run.note(f"'{word}' occurs too rarely to trust its neighbours (count: {times}).")
    return stable_neighbors(space.build, word, run.progress, space.listed_steps)


def stable_neighbors(
    built: Build, word: str, progress: Progress = silent, steps: tuple[Step, ...] = ()
) -> Rows[StableNeighbor]:
    """The word's ten nearest in `built` after these transforms, nearest first."""
    from wvexplorer.model.analysis.resampling import REBUILDS, rebuilds, times_near
    from wvexplorer.model.linalg.measures import NEAREST
    from wvexplorer.spaces.steps.transforms import replayed

    embedding, counts = replayed(steps, built.embedding), built.counts.vocabulary.frequencies
    nearest, found = embedding.neighbors(word, NEAREST), Rows[StableNeighbor]()
    others = (replayed(steps, each) for each in rebuilds(built, range(REBUILDS), progress))
    times = times_near(others, embedding.index(word))
    for near in nearest:
        count = int(counts[embedding.index(near.word)])
        found.append(StableNeighbor(near.word, times[near.word] / REBUILDS, near.cosine, count))
    return found
