"""What PCA and word2vec are worked through on, step by step."""

from dataclasses import dataclass

import numpy as np

from wvexplorer.model.errors import InputError
from wvexplorer.model.explain.skipgram_step import WorkedStep, worked_step
from wvexplorer.model.explain.worked_steps import WorkedPca, work_pca
from wvexplorer.workspace.scene.scene import Scene

DRAWN = 1_000


@dataclass(frozen=True, eq=False)
class Cloud:
    pca: WorkedPca
    names: list[str]
    """Of the points that are drawn, which come first."""
    which: str
    """Completes "The vectors of ..."."""


def chosen_dimensions(scene: Scene) -> list[int]:
    """Two different ones that these vectors have."""
    last = scene.embedding.dim - 1
    across, up = (min(max(each, 0), last) for each in scene.state.geometry.pca_dimensions)
    return [across, up if up != across else int(not across)]


def cloud_of(scene: Scene) -> Cloud:
    embedding, dimensions, shown = scene.embedding, chosen_dimensions(scene), scene.shown
    if embedding.dim < 2 or np.count_nonzero(embedding.usable) < 2:
        raise InputError("This takes at least two words and two dimensions.")
    if len(selected := scene.selected) > 2:
        points = np.array([term.vector[dimensions] for term in selected])
        names = [term.name for term in selected[:DRAWN]]
        return Cloud(work_pca(points), names, f"the {len(points):,} selected")
    rows = np.flatnonzero(embedding.usable if shown is None or shown.sum() < 2 else shown)
    names = [embedding.words[row] for row in rows[:DRAWN].tolist()]
    which = f"all {len(rows):,} words on the map (or select three or more)"
    return Cloud(work_pca(embedding.vectors[:, dimensions][rows]), names, which)


def skipgram_step_of(scene: Scene) -> WorkedStep:
    built = scene.space.build
    if built is None:
        raise InputError("There is no text behind these vectors.")
    pair = scene.state.geometry.skipgram_presses // 2
    return worked_step(built.tokens, built.counts.settings.window, pair)
