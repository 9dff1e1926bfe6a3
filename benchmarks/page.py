"""The web page in Chromium: its size, how soon it opens and answers, and its worst cosine.

python benchmarks/page.py [VECTORS]
"""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

import wvexplorer as wv

WORDS, DIM, QUERIES = 20_000, 300, 20
BROWSERS = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
# Reading the canvas back makes the browser finish drawing it.
ASK = """text => {
  text ? answer(text) : (map.move(7, 3), map.draw());
  part("#map canvas").getContext("2d").getImageData(0, 0, 1, 1);
  document.body.offsetHeight;
}"""


def milliseconds(session, work, *arguments) -> tuple[float, float]:
    """By the clock, and by the processor time of the page's whole process."""

    def now() -> np.ndarray:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return np.array([m["value"] for m in metrics if m["name"] in ("Timestamp", "ProcessTime")])

    before = now()
    work(*arguments)
    return tuple(1000 * (now() - before))


def main() -> None:
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not program:
        raise SystemExit("This needs Chromium or Chrome on the path.")
    if sys.argv[1:]:
        embedding = wv.load(sys.argv[1])
    else:
        vectors = np.random.default_rng(0).standard_normal((WORDS, DIM)) / np.arange(1, DIM + 1)
        embedding = wv.Embedding([f"word{row}" for row in range(WORDS)], vectors)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        wv.plot(embedding, path := Path(folder, "page.html"))
        tab = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"]).new_page()
        tab.goto(path.parent.as_uri())  # so that the page needs no new process
        (session := tab.context.new_cdp_session(tab)).send("Performance.enable")
        opened = milliseconds(session, tab.goto, path.as_uri())
        words = tab.evaluate("table.words")
        print(f"{len(words):,} x {embedding.dim}: {path.stat().st_size / 1e6:.1f} MB")
        print("opens in {:.0f} ms ({:.0f} of processor time)".format(*opened))
        asked = [word for word in words[100:] if word.isalnum()][:: len(words) // (2 * QUERIES)]
        sums = [f"{a} - {b} + {c}" for a, b, c in zip(asked, asked[1:], asked[2:], strict=False)]
        for name, texts in (("pan", [""] * QUERIES), ("word", asked), ("analogy", sums)):
            times = [milliseconds(session, tab.evaluate, ASK, text) for text in texts[:QUERIES]]
            figures = *np.median(times, axis=0), *np.max(times, axis=0)
            print(name, "median {:.0f} ms ({:.0f}), slowest {:.0f} ({:.0f})".format(*figures))
        rows, worst = [embedding.index(word) for word in words], 0.0
        for word in asked[:QUERIES]:
            found = tab.evaluate("word => table.cosines(table.find(word).unit).join()", word)
            true = embedding.cosines(embedding[word])[rows]
            worst = max(worst, np.abs(np.array(found.split(","), float) - true).max())
        print(f"largest error of {QUERIES * len(words):,} cosines: {worst:.6f}")


if __name__ == "__main__":
    main()
