"""Putting the page together, with as many words as are asked for."""

import base64
import hashlib
import html
import json
from collections.abc import Iterable
from pathlib import Path
from string import Template

import numpy as np

from wvexplorer.formats.files.atomic import atomic_write
from wvexplorer.formats.files.folders import RESOURCES
from wvexplorer.gui.features.exports.page.stops import Itinerary, Stop
from wvexplorer.gui.features.exports.page.tables import Table
from wvexplorer.gui.features.exports.page.views import View
from wvexplorer.gui.theme import Theme
from wvexplorer.model.arguments import positive
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_PAGE_BYTES
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.lessons.lesson import Lesson
from wvexplorer.workspace.scene.scene import Scene

_USUAL_COUNTS = (20_000, 15_000, 10_000, 7_000, 5_000, 3_000, 2_000, 1_000, 500)
_USUAL_BYTES = 10_000_000
_SCRIPTS = ("elements", "vectors", "drawing", "map", "pictures", "questions", "page")


class Page:
    def __init__(
        self,
        subject: Scene | Lesson,
        look: Theme,
        at_hand: Iterable[Space] = (),
        workspace: Path | None = None,
        progress: Progress = silent,
    ) -> None:
        itinerary = Itinerary(at_hand, progress)
        if isinstance(subject, Lesson):
            self.title, stops = subject.title, itinerary.of_lesson(subject)
        else:
            # A member of an archive is named with its folders.
            self.title = subject.state.source.title.rsplit("/")[-1]
            stops = itinerary.of_map(subject, workspace)
        self._look, self.notes = look, itinerary.notes
        self._tables: list[Table] = []
        self.views: list[tuple[int, View]] = []
        """Each with the number of its table."""
        for stop in stops:
            progress("Laying out the maps", len(self.views) / (len(self.views) + 3))
            self._add(stop, progress)
        if not self.views:
            raise InputError(" ".join(["No step of this lesson can go on a page.", *self.notes]))

    def _add(self, stop: Stop, progress: Progress) -> None:
        view = View(stop, self._look, progress)
        alike = (n for n, t in enumerate(self._tables) if _same(t.embedding, view.scene.embedding))
        number = next(alike, len(self._tables))
        if number == len(self._tables):
            self._tables.append(Table(view.scene))
        self._tables[number].in_use |= view.in_use
        self.views.append((number, view))

    def words(self, count: int) -> int:
        """How many the largest table then has: those in use may be more, and all may be fewer."""
        return max(len(table.rows(count)) for table in self._tables)

    def usual_count(self) -> int:
        fitting = (count for count in _USUAL_COUNTS if self.size(count) < _USUAL_BYTES)
        return self.words(next(fitting, _USUAL_COUNTS[-1]))

    def size(self, count: int, title: str = "") -> int:
        """Of the file, in bytes."""
        numbers = sum(table.encoded_size(table.rows(count)) for table in self._tables)
        return numbers + len(self._html(count, title, with_numbers=False))

    def save(self, path: Path, count: int | None = None, title: str = "") -> None:
        count = self.usual_count() if count is None else positive("The number of words", count)
        require_small(self.size(count))
        with atomic_write(path) as file:
            file.write(self._html(count, title, with_numbers=True))

    def _html(self, count: int, title: str, with_numbers: bool) -> bytes:
        rows = [table.rows(count) for table in self._tables]
        blobs: dict[str, int] = {}

        def keep(blob: str) -> int:
            return blobs.setdefault(blob, len(blobs))

        data = {
            "views": [view.saved(rows[n], keep) | {"table": n} for n, view in self.views],
            "tables": [table.saved(rows[n], with_numbers) for n, table in enumerate(self._tables)],
            "blobs": list(blobs),
        }
        script = "\n".join(['"use strict";', *(_resource(f"{name}.js") for name in _SCRIPTS)])
        colours = {name: value for name, value in vars(self._look).items() if str(value)[0] == "#"}
        page = Template(_resource("page.html")).substitute(
            title=html.escape(title or self.title),
            icon=base64.b64encode((RESOURCES / "icon.svg").read_bytes()).decode(),
            colours=f"color-scheme: {self._look.name}; "
            + " ".join(f"--{name}: {colour};" for name, colour in colours.items()),
            style=_resource("page.css"),
            # Without a "<", no word can end the element or begin a comment.
            data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace(
                "<", r"\u003c"
            ),
            script=script,
            digest="sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
        return page.encode(errors="backslashreplace")


def _same(one: Embedding, other: Embedding) -> bool:
    return one is other or (one.words == other.words and np.array_equal(one.vectors, other.vectors))


def require_small(size: int) -> None:
    if size > MAX_PAGE_BYTES:
        raise InputError(
            f"This page would take {size / 1e6:,.0f} MB, and a page can take "
            f"{MAX_PAGE_BYTES / 1e6:,.0f}: ask for fewer words, or select fewer."
        )


def _resource(name: str) -> str:
    return (RESOURCES / "page" / name).read_text("utf-8")
