"""What is measured on the snapshots of a training."""

from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.vectors.relation import consistency
from wvexplorer.workspace.scene.scene import Scene


def consistency_by_epoch(scene: Scene) -> dict[int, float]:
    """Of the active relation's arrows, in all dimensions, for each snapshot that defines it."""
    final = scene.space.embedding
    pairs = scene.drawable(scene.state.active_pairs)
    rows = [final.index(word) for pair in pairs for word in pair]
    found = {}
    for epoch in scene.space.epochs if len(pairs) > 1 else ():
        ends = unit_length(epoch.vectors[rows])
        if (value := consistency(ends[1::2] - ends[0::2])) is not None:
            found[epoch.number] = value
    return found
