"""The neighbour map as a layout, and where the finished ones are kept."""

import hashlib
import json
from collections.abc import Callable

import numpy as np

from wvexplorer.model.arrays import Floats
from wvexplorer.model.linalg.measures import top_rows
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.projection.neighbour_map import NeighbourMapper
from wvexplorer.workspace.scene.layout import Fit, Layout
from wvexplorer.workspace.scene.lookup import Lookup
from wvexplorer.workspace.scene.plane_layouts import mapped_words
from wvexplorer.workspace.scene.terms import Term

_MOST_KEPT = 12
_HOSTS = 5


def neighbour_map_name(scene: Lookup) -> str:
    """Saved workspaces hold their maps under these names."""

    def name() -> str:
        return hashlib.sha256(json.dumps(settings, default=repr).encode()).hexdigest()[:16]

    state = scene.state
    settings: list[object] = [
        state.epoch,
        state.isolated[-1:],
        state.commonest,
        float(state.separation),
    ]
    if state.featured:
        settings.append(state.featured)
    settings += scene.space.listed_steps
    return scene.space.memo.get("neighbour map's name", settings, name)


def make_neighbour_map(
    scene: Lookup, progress: Progress = silent, watch: Callable[[Floats], None] = lambda _: None
) -> Floats:
    maps, name = scene.space.neighbour_maps, neighbour_map_name(scene)
    if name not in maps:
        mapper = scene.space.memo.get(
            "mapper",
            scene.mapped_inputs,
            lambda: NeighbourMapper(scene.embedding, scene.mapped_rows),
        )
        maps[name] = mapper.lay_out(scene.state.separation, 0, progress, watch)
        if len(maps) > _MOST_KEPT:
            del maps[next(iter(maps))]
    return maps[name]


def neighbour_layout(scene: Lookup, coordinates: Floats, is_settled: bool) -> Layout:
    placed, embedding = np.isfinite(coordinates[0]), scene.embedding
    known: dict[bytes, Floats] = {}

    def place(term: Term) -> Floats:
        """Among its nearest words: the mean of those of them that lie together."""
        if (key := term.vector.tobytes()) not in known:
            # At first only the start of a large table is placed, and the rest need not be read.
            first = slice(len(placed) - int(placed[::-1].argmax()))
            with np.errstate(all="ignore"):
                cosines = embedding.vectors[first] @ term.vector / embedding.norms[first]
            cosines[~placed[first]] = -np.inf
            hosts = coordinates[:, top_rows(cosines, _HOSTS)].T
            apart = np.linalg.norm(hosts[:, None] - hosts, axis=2)
            by_rank = 1 / np.arange(1, len(hosts) + 1)
            known[key] = hosts[np.argsort(apart[np.argmin(apart @ by_rank)])[:3]].mean(axis=0)
        return known[key]

    caption = f"t-SNE of {mapped_words(scene)}. Distances between groups mean little"
    fit = Fit(None, (), caption, is_of_all_words=True)
    return Layout(fit, coordinates, None, place, is_settled, featured=scene.featured)
