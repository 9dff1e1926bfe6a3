"""Putting a page together: which views it has, and as many words as are asked for."""

import base64
import hashlib
import html
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from string import Template

import numpy as np

from wvexplorer.formats.files.atomic import atomic_write
from wvexplorer.formats.files.folders import RESOURCES
from wvexplorer.gui.features.exports.page.views import PageScene, PageVectors, PageView
from wvexplorer.gui.theme import Theme
from wvexplorer.model.arguments import positive
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_PAGE_BYTES
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces.gate import WithheldError, wanted
from wvexplorer.spaces.key import Key
from wvexplorer.spaces.resolver import resolve
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.lessons.lesson import Lesson, LessonStep
from wvexplorer.workspace.lessons.sources import Workspace
from wvexplorer.workspace.scene.exported import exported
from wvexplorer.workspace.scene.filters import matching
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import Filter, State
from wvexplorer.workspace.storage.saved_text import with_text
from wvexplorer.workspace.storage.wvx import read_workspace

_USUAL_BYTES = 25_000_000
_FEWEST_WORDS = 500
_PIECE = 60_000
"""Characters of data to an element. WebKit stalls on a single one of 20 MB."""
_SCRIPTS = ("elements", "vectors", "query", "drawing", "map", "pictures", "questions", "page")


class Page:
    def __init__(
        self,
        subject: Scene | Sequence[Lesson],
        look: Theme,
        at_hand: Iterable[Space] = (),
        workspace: Path | None = None,
        progress: Progress = silent,
    ) -> None:
        finder = _SceneFinder(at_hand, progress)
        if not isinstance(subject, Scene):
            self.title = subject[0].title if len(subject) == 1 else "A course on word vectors"
            scenes = finder.of_lessons(subject)
        else:
            # A member of an archive is named with its folders.
            self.title = subject.state.source.title.rsplit("/")[-1]
            scenes = finder.of_map(subject, workspace)
        self.look, self.notes = look, finder.notes
        self.with_texts = True
        """Whether the rows' texts go in, and pictures of other tabs, which may quote the corpus."""
        self.tables: list[PageVectors] = []
        self.views: list[tuple[int, PageView]] = []
        """Each with the number of its table."""
        for shown in scenes:
            progress("Laying out the maps", len(self.views) / (len(self.views) + 3))
            self._add(shown, progress)
        if not self.views:
            raise InputError(" ".join(["No step of this lesson can go on a page.", *self.notes]))
        self.spaces = list(finder.spaces.values())

    def _add(self, shown: PageScene, progress: Progress) -> None:
        view = PageView(shown, self.look, progress)
        alike = (n for n, t in enumerate(self.tables) if _same(t.embedding, view.scene.embedding))
        number = next(alike, len(self.tables))
        if number == len(self.tables):
            self.tables.append(PageVectors(view.scene))
        self.tables[number].in_use |= view.in_use
        self.views.append((number, view))

    def words(self, count: int) -> int:
        """How many the largest table then has: those in use may be more, and all may be fewer."""
        return max(len(table.rows(count)) for table in self.tables)

    def usual_count(self) -> int:
        """All the words, or as many as keep the file to its usual size."""
        count = max(min(len(t.embedding), _USUAL_BYTES // t.embedding.dim) for t in self.tables)
        while count > _FEWEST_WORDS and (size := self.size(count)) > _USUAL_BYTES:
            count = int(0.99 * count * _USUAL_BYTES / size)
        return self.words(max(count, _FEWEST_WORDS))

    def size(self, count: int, title: str = "") -> int:
        """Of the file, in bytes."""
        return self._encoded_size(count) + len(self._html(count, title, with_numbers=False))

    def save(self, path: Path, count: int | None = None, title: str = "") -> None:
        count = self.usual_count() if count is None else positive("The number of words", count)
        require_small(self.size(count))
        with atomic_write(path) as file:
            file.write(self._html(count, title, with_numbers=True))

    def _encoded_size(self, count: int) -> int:
        on_page = self._numbers(count)
        return sum(table.encoded_size(table.rows(count), on_page) for table in self.tables)

    def _numbers(self, count: int) -> int:
        return sum(len(table.rows(count)) * table.embedding.dim for table in self.tables)

    def _html(self, count: int, title: str, with_numbers: bool) -> bytes:
        rows = [table.rows(count) for table in self.tables]
        blobs: dict[str, int] = {}
        texts, on_page = self.with_texts, self._numbers(count)

        def keep(blob: str) -> int:
            return blobs.setdefault(blob, len(blobs))

        data = {
            "views": [view.saved(rows[n], keep, texts) | {"table": n} for n, view in self.views],
            "tables": [
                table.saved(rows[n], on_page, with_numbers, texts)
                for n, table in enumerate(self.tables)
            ],
            "blobs": list(blobs),
        }
        # Without a "<", no word can end the element or begin a comment.
        text = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c")
        length = len(text) + (0 if with_numbers else self._encoded_size(count))
        pieces = (text[start : start + _PIECE] for start in range(0, length, _PIECE))
        script = "\n".join(['"use strict";', *(_resource(f"{name}.js") for name in _SCRIPTS)])
        colours = {name: value for name, value in vars(self.look).items() if str(value)[0] == "#"}
        page = Template(_resource("page.html")).substitute(
            title=html.escape(title or self.title),
            icon=base64.b64encode((RESOURCES / "icon.svg").read_bytes()).decode(),
            colours=f"color-scheme: {self.look.name}; "
            + " ".join(f"--{name}: {colour};" for name, colour in colours.items()),
            style=_resource("page.css"),
            data="".join(f'<script type="text/plain">{piece}</script>' for piece in pieces),
            script=script,
            digest="sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
        return page.encode(errors="backslashreplace")


class _SceneFinder:
    """Finds the vectors of each bookmark or step, and notes those that have to be left out."""

    def __init__(self, at_hand: Iterable[Space], progress: Progress) -> None:
        # Copies have memos of their own, so the window's remembers what it did.
        origins = (each.origin for each in at_hand if not each.unfinished)
        self.spaces = {each.key: replace(each) for each in origins}
        self._workspaces: dict[Workspace | Path, dict[Key, Space]] = {}
        self._progress = progress
        self.notes: list[str] = []

    def of_map(self, scene: Scene, workspace: Path | None = None) -> Iterator[PageScene]:
        """`workspace` holds the bookmarks' vectors, if they are not at hand."""
        whole = Scene(scene.state, scene.space)
        yield PageScene("The map", whole, exported(whole))
        marks, locations = scene.state.bookmarks, scene.state.source.locations
        # A bookmark may be older than the filters, and would give away what they hide.
        filters = () if whole.drawn.passing is None else scene.state.filters
        if filters and marks:
            self.notes.append("The map's filters apply to its bookmarks too.")
        on_the_map = [mark for mark in marks if mark.state.view == "map"]
        if others := len(marks) - len(on_the_map):
            self.notes.append(
                f"Left out, being on other tabs: {others} of the {len(marks)} bookmarks."
            )
        for mark in on_the_map:
            held_in = None if mark.state.key.origin in self.spaces else workspace
            imposed = filters if mark.state.source.locations == locations else ()
            yield from self._scene(mark.name, mark.state, held_in, imposed=imposed)

    def of_lessons(self, lessons: Sequence[Lesson]) -> Iterator[PageScene]:
        for lesson in lessons:
            heading = lesson.title if len(lessons) > 1 else ""
            if heading and wanted(lesson.locations):
                self.notes.append(f"'{heading}' is left out: open it, and allow its download.")
                continue
            for number, step in enumerate(lesson.steps, 1):
                title = step.title or f"Step {number}"
                for shown in self._scene(title, step.state, step.workspace, step):
                    if shown.hides_rows and step.state.view != "map":
                        self.notes.append(
                            f"'{title}' has no picture, which could show hidden rows."
                        )
                    learnt = lesson.learnt if number == len(lesson.steps) else ()
                    yield replace(shown, lesson=heading, learnt=learnt)

    def _scene(
        self,
        title: str,
        state: State,
        workspace: Workspace | Path | None,
        step: LessonStep | None = None,
        imposed: tuple[Filter, ...] = (),
    ) -> Iterator[PageScene]:
        state = replace(state, filters=tuple(dict.fromkeys(state.filters + imposed)))
        try:
            whole = Scene(state, self._space(state, workspace))
            for each in imposed:
                matching(whole.drawn.space, each)  # raises if these rows lack its column
            scene = exported(whole)
        except WithheldError:
            raise
        except InputError as error:
            self.notes.append(f"'{title}' is left out. {error}")
        else:
            yield PageScene(title, whole, scene, step)

    def _space(self, state: State, workspace: Workspace | Path | None) -> Space:
        if workspace and workspace not in self._workspaces:
            if isinstance(workspace, Path):
                held = read_workspace(workspace, self._progress).spaces
            else:
                held = workspace.read(self._progress)
            self._workspaces[workspace] = {each.key: each for each in held}
        known = self.spaces | self._workspaces[workspace] if workspace else self.spaces
        key = state.key._replace(steps=state.steps_to_words)
        saved = known.get(key.origin)
        if state.other_rows and saved and saved.reading.is_corpus and saved.tokens is None:
            known[key.origin] = with_text(saved, self._progress) or saved
        return resolve(key, known, self._progress)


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
