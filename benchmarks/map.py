"""Frame and click times of the real window on random vectors, beside a plain pyqtgraph scatter.

    python benchmarks/map.py [--words 400000] [--dim 300]

It uses the display if there is one, and never OpenGL.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import psutil
from harness import allow_no_display

from wvexplorer.formats.vectors.writer import write_vectors
from wvexplorer.gui.features.words.panel import WordsPanel
from wvexplorer.gui.shell import app
from wvexplorer.model.vectors.embedding import Embedding

SIZE = 1400, 900
FRAMES = 60


def random_embedding(words: int, dim: int) -> Embedding:
    """Clumps of all sizes, as real vectors have."""
    random = np.random.default_rng(0)
    centres = random.standard_normal((60, dim), np.float32) * np.geomspace(2, 0.1, dim, dtype="f")
    vectors = random.standard_normal((words, dim), np.float32)
    for start in range(0, words, 20_000):
        part = vectors[start : start + 20_000]
        part += centres[random.integers(0, len(centres), len(part))]
    letters = random.integers(97, 123, (words, 3), np.uint8).view("S3").ravel()
    return Embedding([f"{start.decode()}{n}" for n, start in enumerate(letters)], vectors)


def milliseconds(steps) -> float:
    """The median time of a step, until the window has painted it."""
    times = []
    for step in steps:
        started = time.perf_counter()
        step()
        app.application().processEvents()
        times.append(1000 * (time.perf_counter() - started))
    return median(times)


def pan_and_zoom(pan, zoom, frames: int) -> tuple[float, float]:
    """Pan with every word in view, which is the slowest case; then zoom in 8 times and out."""
    panning = milliseconds(lambda n=n: pan(6 if n % 10 < 5 else -6) for n in range(frames))
    factor = 8 ** (2 / frames)
    steps = (lambda n=n: zoom(factor if n < frames / 2 else 1 / factor) for n in range(frames))
    return panning, milliseconds(steps)


def come_to_rest(window) -> None:
    while window.store.jobs.is_running() or window.map.is_gliding:
        app.application().processEvents()
        time.sleep(0.005)


def seconds_to_a_map(window, path: Path) -> float:
    app.application().processEvents()
    started = time.perf_counter()
    window.opener.open_locations([path])
    while window.store.is_loading:
        app.application().processEvents()
        time.sleep(0.005)
    window.repaint()
    return time.perf_counter() - started


def click_time(window) -> float:
    from PySide6.QtCore import QPointF, Qt
    from PySide6.QtTest import QTest

    times = []
    for row in range(1000, 1040):
        window.store.look(selection=())
        app.application().processEvents()
        renderer = window.map.renderer
        if not renderer.term_at(renderer.pixel_of_row(row)):  # under a region's name
            continue
        place = (QPointF(*renderer.pixel_of_row(row)) + renderer.plot.topLeft()).toPoint()
        started = time.perf_counter()
        QTest.mouseClick(window.map.viewport(), Qt.MouseButton.LeftButton, pos=place)
        window.findChild(WordsPanel).layout().activate()
        window.findChild(WordsPanel).repaint()
        times.append(1000 * (time.perf_counter() - started))
        assert window.findChild(WordsPanel).neighbours.table.rows
    return median(times)


def plain_scatter(coordinates: np.ndarray, size) -> tuple[float, float]:
    import pyqtgraph as pg

    plot = pg.PlotWidget()
    plot.addItem(pg.ScatterPlotItem(*coordinates, size=3, pen=None, antialias=False))
    plot.resize(size)
    plot.show()
    app.application().processEvents()
    box = plot.getViewBox()

    def pan(pixels: int) -> None:
        box.translateBy(x=pixels * box.viewPixelSize()[0])
        plot.viewport().repaint()

    def zoom(factor: float) -> None:
        box.scaleBy((1 / factor, 1 / factor))
        plot.viewport().repaint()

    # Repainting at once also clears the update that was queued, so a frame is painted once.
    times = pan_and_zoom(pan, zoom, 20)
    plot.close()
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--words", type=int, default=400_000)
    parser.add_argument("--dim", type=int, default=300)
    parser.add_argument("--alone", action="store_true", help="leave the plain scatter out")
    options = parser.parse_args()
    allow_no_display()
    app.application()
    from PySide6.QtCore import Qt

    from wvexplorer.workspace.state.state import Colouring

    path = Path(os.environ["WVEXPLORER_HOME"], "random.bin")
    write_vectors(random_embedding(options.words, options.dim), path)
    window = app.open_window(lambda _: None)
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(*SIZE)
    opening = seconds_to_a_map(window, path)
    window.store.look(featured=None)  # all words, with their regions' names
    come_to_rest(window)
    view, embedding = window.map, window.store.scene.embedding

    def ours() -> tuple[float, float]:
        return pan_and_zoom(
            lambda pixels: view.pan(pixels, 0),
            view.zoom,
            FRAMES,
        )

    print(f"{options.words:,} x {options.dim} in a window of {window.width()}x{window.height()}")
    print(f"open  {opening:6.2f} s from word2vec binary to the first map")
    pan, zoom = ours()
    labels, click = len(view.renderer.labels), click_time(window)
    window.store.look(selection=(), colouring=Colouring("none"))
    come_to_rest(window)
    uncoloured = ours()
    memory, matrix = psutil.Process().memory_info().rss / 1e6, embedding.vectors.nbytes / 1e6
    coordinates, size = window.store.scene.layout.coordinates, view.size()
    window.hide()
    plain = (None, None) if options.alone else plain_scatter(coordinates, size)
    window.store.jobs.close()
    for name, mine, grey, theirs in zip(
        ("pan", "zoom"), (pan, zoom), uncoloured, plain, strict=True
    ):
        peer = (
            f"; ScatterPlotItem {theirs:.1f} ms, {theirs / mine:.1f} times as long"
            if theirs
            else ""
        )
        print(f"{name:5} {mine:6.1f} ms with {labels} labels ({grey:.1f} ms uncoloured){peer}")
    print(f"click {click:6.1f} ms to a filled panel")
    print(f"memory {memory:,.0f} MB, of which the matrix is {matrix:,.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["WVEXPLORER_HOME"] = home
        main()
