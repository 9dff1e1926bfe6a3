"""The shape of a space. In Python, this is a method of `Embedding`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from wvexplorer.analyses import SOURCE, LiveNumber, Run, command, pick, shown

if TYPE_CHECKING:
    from wvexplorer.model.vectors.geometry import Geometry


@command(
    "measure how alike any two words are, and list the hubs",
    SOURCE,
    output=lambda found: pick(found, "mean_cosine top_share", hubs="word share"),
    numbers={"mean-cosine": LiveNumber("Mean cosine", lambda found: shown(found.mean_cosine))},
    tab="dimensions",
)
def geometry(run: Run, /, vectors: Any, **settings: Any) -> Geometry:
    from wvexplorer.model.vectors import geometry

    return geometry.geometry(run.open(vectors, settings).embedding, run.progress)
