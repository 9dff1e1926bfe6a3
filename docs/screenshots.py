"""Redraws the manual's pictures from the real window: python docs/screenshots.py MOBY-DICK.txt

The picture of GPT-2 downloads its token table, unless that is in the cache.
"""

import os
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from wvexplorer.gui.shell import app
from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces.key import Key, Source

IMAGES = Path(__file__).parent / "images"
GPT2 = "hf:openai-community/gpt2"


class Photographer:
    def __init__(self) -> None:
        from PySide6.QtCore import Qt

        self.window = app.open_window(lambda _: None)
        self.window.setWindowState(Qt.WindowState.WindowNoState)
        self.window.resize(1280, 720)
        self.store = self.window.store

    def wait(self) -> None:
        quiet_since = time.monotonic()
        while time.monotonic() - quiet_since < 0.3:
            app.application().processEvents()
            time.sleep(0.01)
            if self.store.jobs.is_running() or self.window.map.is_gliding:
                quiet_since = time.monotonic()

    def open(self, location: str) -> None:
        self.window.opener.open_locations([location])
        self.wait()

    def act(self, *names: str) -> None:
        for name in names:
            self.window.menus.actions[name].trigger()
            self.wait()

    def search(self, text: str) -> None:
        self.window.search.search_for(text)
        self.wait()

    def set(self, part: str, **fields: object) -> None:
        self.store.look(**{part: replace(getattr(self.store.state, part), **fields)})

    def take(self, name: str) -> None:
        self.window.banner.hide()
        self.wait()
        self.window.grab().save(str(IMAGES / f"{name}.png"))


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    if sys.platform == "linux":
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    camera = Photographer()
    camera.open(sys.argv[1])
    camera.take("first")
    camera.search("whale")
    camera.take("around")
    camera.act("escape", "escape", "layout-tsne")
    camera.search("captain")
    camera.act("escape")
    camera.take("themes")
    camera.act("layout-pca")

    camera.open("example:gazette")
    camera.act("compare-change")
    camera.set("comparing", cuts=("1950", "2010"))
    camera.take("change")

    camera.open("example:pets")
    camera.act("live-text", "panel-explain")
    camera.search("cat dog")
    camera.set("counts", explain="formulas")
    camera.take("counts")

    camera.open("example:library")
    camera.act("view-documents")
    camera.set("geometry", documents_page="plot", axis_words=("water", "light"))
    camera.take("documents")
    camera.act("view-dimensions")
    camera.take("dimensions")

    camera.open(GPT2)
    camera.act("relation-gender", "panel-relations")
    camera.take("relation")

    # Last, since opening anything after training asks whether to save it.
    camera.open("example:atlas")
    camera.act("view-compare")
    camera.set("comparing", others=(Key(Source(("example:atlas",)), Recipe(method="skipgram")),))
    camera.take("compare")
    camera.store.jobs.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["WVEXPLORER_HOME"] = home
        main()
