"""Choosing a camera that shows what has just been searched for."""

import numpy as np

from wvexplorer.gui.map.viewport import Viewport, camera_around
from wvexplorer.workspace.scene import Scene
from wvexplorer.workspace.state import Camera

_WORDS_AROUND = 250


def camera_for(scene: Scene, viewport: Viewport) -> Camera | None:
    """Close in on one word; hold several, or a whole analogy. None if the view can stay."""
    names = [term.name for term in scene.selected]
    if scene.question and scene.solution:
        names += [*(scene.question.example or ()), scene.question.start]
        names += [answer.word for answer in scene.solution.answers[:1]]
    spots = [scene.position(term) for term in scene.terms(names) if term.vector.any()]
    if not spots:
        return None
    in_view = all(viewport.holds(viewport.pixel(tuple(spot)), 30) for spot in spots)
    if in_view and (scene.layout.fit.focus or len(scene.embedding) <= _WORDS_AROUND):
        return None
    if len(spots) > 1:
        return camera_around(np.array(spots).T, room=1.7)
    x, y = spots[0].tolist()
    across, up = scene.layout.coordinates
    distances = np.nan_to_num(np.maximum(np.abs(across - x), np.abs(up - y)), nan=np.inf)
    place = min(_WORDS_AROUND, len(distances) - 1)
    size, now = 2 * float(np.partition(distances, place)[place]), viewport.camera
    if scene.layout.fit.focus or not 0 < size < min(now.width, now.height):
        return Camera(x, y, now.width, now.height)
    return Camera(x, y, size, size)
