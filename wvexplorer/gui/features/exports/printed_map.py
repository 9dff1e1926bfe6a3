"""The map as it goes on a page: filling it, and perhaps with only the user's words labelled."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from wvexplorer.gui.map.cameras import beside_legend
from wvexplorer.gui.map.compose import picture_of
from wvexplorer.gui.map.picture import Picture
from wvexplorer.gui.map.renderer import MapRenderer
from wvexplorer.gui.plotting.labels import typeface
from wvexplorer.gui.plotting.viewport import camera_around
from wvexplorer.gui.theme import Theme
from wvexplorer.model.arrays import Floats, Mask
from wvexplorer.workspace.scene.exported import exported
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import Camera

_AIR = 18
"""Pixels between the outermost words and the edge."""
_MOST_FOR_LABELS = 0.5


def map_painter(
    scene: Scene, camera: Camera | None, look: Theme, only_my_words: bool = False
) -> Callable[[QPainter, QRectF], None]:
    scene = exported(scene).drawn
    camera = camera if scene.state.camera else None  # without hidden rows, it may be another plane
    picture = picture_of(scene)
    if only_my_words:
        picture = _with_only(my_words(scene), picture)

    def paint(painter: QPainter, area: QRectF) -> None:
        MapRenderer(picture, _filling(picture, camera, area, look), area, look).paint(painter)

    return paint


def my_words(scene: Scene) -> Mask:
    """Those that the user has selected, joined by an arrow, grouped or kept on the map."""
    state, mine = scene.state, np.zeros(len(scene.embedding), bool)
    lists = (state.selection, *state.visible_pairs, *state.isolated[-1:])
    for words in (*lists, *(group.words for group in state.groups)):
        mine[[row for row in map(scene.embedding.lexicon.find, words) if row is not None]] = True
    return mine


def _with_only(mine: Mask, picture: Picture) -> Picture:
    """Around a word, its neighbours are what was asked for. Regions go with their names."""
    marks = [mark for mark in picture.marks if mark.role != "near" or picture.layout.fit.rings]
    colours = None if picture.regions else picture.colours
    return replace(picture, marks=marks, regions=[], colours=colours, labelled_only=mine)


def in_view(points: Floats, camera: Camera) -> Mask:
    x, y = points
    inside: Mask = (abs(x - camera.x) <= camera.width / 2) & (
        abs(y - camera.y) <= camera.height / 2
    )
    return inside


def tight_camera(picture: Picture, camera: Camera | None) -> Camera | None:
    """Without the empty margins that a view has from the window's shape. None if it has none."""
    fit = picture.layout.fit
    points = np.array(list(picture.spots.values()), np.float32).reshape(-1, 2).T
    if camera or not fit.focus:
        points = np.hstack([points, picture.layout.coordinates])
    points = points[:, in_view(points, camera or picture.home)]
    return None if fit.radius or points.shape[1] < 2 else camera_around(points, 1)


def _filling(picture: Picture, camera: Camera | None, area: QRectF, look: Theme) -> Camera | None:
    if not (tight := tight_camera(picture, camera)):
        return camera
    plot = picture.plot_in(area, look)
    width, height, face = max(plot.width(), 1), max(plot.height(), 1), typeface(look, 14, True)

    def wide_enough(x: float, room: float) -> float:
        return 2 * abs(x - tight.x) / (1 - min(2 * room / width, _MOST_FOR_LABELS))

    widths = [
        wide_enough(x, face.measure(name)[1] + _AIR)
        for name, (x, y) in picture.spots.items()
        if in_view(np.array([x, y]), camera or picture.home)
    ]
    widths.append(wide_enough(tight.x + tight.width / 2, _AIR))
    taller = 1 / (1 - min(2 * _AIR / height, _MOST_FOR_LABELS))
    filled = replace(tight, width=max(widths), height=tight.height * taller)
    return beside_legend(filled, picture, area, look)
