import re
from itertools import combinations

import numpy as np
import pytest

from tests.gui.pages import go
from wvexplorer.gui import theme
from wvexplorer.gui.features.exports.printout import Printout
from wvexplorer.gui.plotting.chart import Name, Names
from wvexplorer.gui.plotting.viewport import Viewport


def test_small_values_keep_their_scale_when_a_chart_is_drawn_again(app, tmp_path):
    app.open("example:library")
    page = go(app, "dimensions-pca")
    for step in ("Centre", "Project"):
        app.press(step, page)
    assert page.curve.box.viewRange()[1][1] < 1
    Printout(page.curve.paint_figure, 400, 300, theme.current()).save(tmp_path / "curve.svg")
    assert re.search(r">0\.\d+</text>", (tmp_path / "curve.svg").read_text("utf-8"))


def test_labels_keep_off_each_other_and_off_obstacles(qapp):
    viewport = Viewport(200, 200, 1, 400, 400)
    spot = np.array([200.0, 200.0])
    to_the_right = np.mgrid[200:300:4, 150:250:4].reshape(2, -1).T
    labels = [Name(f"word {number}", spot, "black", minor=number > 2) for number in range(6)]
    boxes = [label.box for label in Names(labels, to_the_right).place(viewport, theme.LIGHT)]
    assert len(boxes) == 3 and boxes[0].right() < 200 and boxes[1].right() < 200
    assert not any(a.intersects(b) for a, b in combinations(boxes, 2))


def test_a_charts_lines_grow_with_the_resolution_and_need_no_svg_extras(app, tmp_path):
    app.open("example:weather")
    chart = go(app, "dimensions-pca").cloud
    printout = Printout(chart.paint_figure, chart.width(), chart.height(), theme.current())

    def share_of_line(scale):
        image = printout.image(scale)
        blue, _, red, _ = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4).T.astype(int)
        return (red - blue).clip(0).mean()

    assert share_of_line(4) == pytest.approx(share_of_line(1), rel=0.15)
    printout.save(tmp_path / "pca.svg")
    svg = (tmp_path / "pca.svg").read_text("utf-8")
    assert "<image" not in svg
    assert not re.search(r'<polyline[^>]*vector-effect="non-scaling-stroke"', svg)
