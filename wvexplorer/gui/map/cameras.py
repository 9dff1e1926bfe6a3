"""Choosing a camera: for a map at rest, and for what a lesson has just selected."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF

from wvexplorer.gui.map.legend import Legend
from wvexplorer.gui.map.picture import Picture
from wvexplorer.gui.plotting.labels import typeface
from wvexplorer.gui.plotting.viewport import Viewport, camera_around
from wvexplorer.gui.theme import Theme
from wvexplorer.workspace.scene.colours import FEW_CATEGORIES
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import Camera

_WORDS_AROUND = 250
_MOST_FOR_LABELS = 0.6


def resting_camera(picture: Picture, area: QRectF, theme: Theme) -> Camera:
    """The picture's home, widened in a narrow area so that labels fit beside the outer words."""
    home, face = picture.home, typeface(theme, 14, True)
    if picture.layout.fit.spokes:  # or it would breathe as the map turns
        return home
    names = [name for name in picture.layout.fit.focus if name in picture.spots]
    width = max(picture.plot_in(area, theme).width(), 1)

    def needed(name: str) -> float:
        labels_share = 2 * (face.measure(name)[1] + face.height) / width
        return 2 * abs(picture.spots[name][0] - home.x) / (1 - min(labels_share, _MOST_FOR_LABELS))

    wide = replace(home, width=max([home.width, *map(needed, names)]))
    return beside_legend(wide, picture, area, theme)


def beside_legend(camera: Camera, picture: Picture, area: QRectF, theme: Theme) -> Camera:
    """A long legend would hide part of the map from any corner, so the map makes way."""
    colours, plot = picture.colours, picture.plot_in(area, theme)
    if not colours or len(colours.categories) <= FEW_CATEGORIES or plot.width() < 100:
        return camera
    legend = Legend(
        colours, picture.relations, Viewport.showing(camera, plot), theme, np.empty((0, 2))
    )
    taken = plot.width() - legend.box.left()
    left = Viewport.showing(camera, plot.adjusted(0, 0, -taken, 0))
    return replace(camera, x=camera.x + taken / 2 / left.scale, width=plot.width() / left.scale)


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
