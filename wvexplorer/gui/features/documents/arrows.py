"""Drawing documents as arrows, with the angle and the distance between two of them."""

import numpy as np

from wvexplorer.gui import theme
from wvexplorer.gui.plotting.chart import Chart
from wvexplorer.gui.plotting.shapes import Curve, Dots, Name, Names, Strokes, arrow
from wvexplorer.gui.theme import translucent
from wvexplorer.gui.widgets.basic import number
from wvexplorer.model.arrays import Floats
from wvexplorer.model.linalg.measures import Distance

_MOST_ARROWS, _MOST_LABELS = 40, 14


def draw_documents(
    chart: Chart, tips: Floats, names: list[str], colours: list[str], distance: Distance
) -> None:
    """The first two are the ones measured, and the rest follow longest first."""
    ink, pair, reach = theme.current().text, tips[:2], np.maximum(tips.max(axis=0), 1)
    are_few = len(tips) <= _MOST_ARROWS
    # Counts are whole numbers, so many documents share a tip.
    distinct = {(*tip, c): (tip, c) for tip, c in zip(tips[2:], colours[2:], strict=True)}
    for tip, colour in distinct.values():
        if are_few:
            chart.draw(arrow(tip, translucent(colour, 0.6), 1.2))
        else:
            ray = Strokes(np.array([(0, 0), tip]), translucent(colour, 0.2))
            chart.draw(ray, Dots(tip[None], translucent(colour, 0.7), 6))
    chart.draw(*(arrow(tip, colour, 3) for tip, colour in zip(pair, colours, strict=False)))
    chart.draw(Strokes(pair, ink, 1.5, dashed=True))
    shafts = tips if are_few else pair
    obstacles = [tips, np.linspace(0, shafts, 80).reshape(-1, 2), np.linspace(pair[0], pair[1], 80)]
    names = [name.removesuffix(".txt") for name in names]
    labels = [Name(name, tip, ink) for name, tip in zip(names, pair, strict=False)]
    if distance.angle is not None:
        # Well away from the origin, where all the short arrows crowd.
        first, second = np.arctan2(pair[:, 1], pair[:, 0]).tolist()
        angles = np.linspace(first, second, 61)
        arc = 0.5 * reach.min() * np.column_stack([np.cos(angles), np.sin(angles)])
        sides = np.array([(0, 0), arc[0], (0, 0), arc[-1]])
        chart.draw(Strokes(sides, translucent(ink, 0.45)), Curve(arc, ink, 1.5))
        labels.append(Name(f"{distance.angle:.1f}°", arc[30], ink))
        obstacles.append(arc)
    gap = f"distance {number(distance.euclidean, 1)}"
    is_short = distance.euclidean < 0.25 * reach.max()
    labels.append(Name(gap, pair.mean(axis=0), ink, minor=bool(is_short)))
    others = [*zip(names, tips, colours, strict=True)][2:_MOST_LABELS]
    labels += [Name(name, tip, colour, minor=True) for name, tip, colour in others if tip.any()]
    chart.draw(Names(labels, np.vstack(obstacles)))
    margin = 0.07 * reach.max()
    chart.show_range((-2.4 * margin, -margin), reach + margin)  # room for names beside the axis
