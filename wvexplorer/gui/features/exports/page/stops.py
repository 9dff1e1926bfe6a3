"""Where a page can go: the map and its bookmarks, or a lesson's steps."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress
from wvexplorer.spaces.gate import WithheldError
from wvexplorer.spaces.key import Key
from wvexplorer.spaces.resolver import resolve
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.lessons.lesson import Lesson, Step
from wvexplorer.workspace.lessons.sources import Workspace
from wvexplorer.workspace.scene.exported import exported
from wvexplorer.workspace.scene.filters import matching
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import Filter, State
from wvexplorer.workspace.storage.wvx import read_workspace


@dataclass(frozen=True)
class Stop:
    title: str
    scene: Scene
    """Without the rows that it hides."""
    step: Step | None = None


class Itinerary:
    """Finds each stop's vectors, and notes the stops that have to be left out."""

    def __init__(self, at_hand: Iterable[Space], progress: Progress) -> None:
        # Copies have memos of their own, so the window's remembers what it did.
        origins = (each.origin for each in at_hand if not each.unfinished)
        self._spaces = {each.key: replace(each) for each in origins}
        self._workspaces: dict[Workspace | Path, dict[Key, Space]] = {}
        self._progress = progress
        self.notes: list[str] = []

    def of_map(self, scene: Scene, workspace: Path | None = None) -> Iterator[Stop]:
        """`workspace` holds the bookmarks' vectors, if they are not at hand."""
        whole = Scene(scene.state, scene.space)
        yield Stop("The map", exported(whole))
        marks, locations = scene.state.bookmarks, scene.state.source.locations
        # A bookmark may be older than the filters, and would give away what they hide.
        filters = () if whole.drawn.passing is None else scene.state.filters
        if filters and marks:
            self.notes.append("The map's filters apply to its bookmarks too.")
        for mark in marks:
            held_in = None if mark.state.key.origin in self._spaces else workspace
            imposed = filters if mark.state.source.locations == locations else ()
            yield from self._stop(mark.name, mark.state, held_in, imposed=imposed)
        self._note_other_tabs("bookmarks", [mark.state for mark in marks])

    def of_lesson(self, lesson: Lesson) -> Iterator[Stop]:
        for number, step in enumerate(lesson.steps, 1):
            yield from self._stop(step.title or f"Step {number}", step.state, step.workspace, step)
        self._note_other_tabs("steps", [step.state for step in lesson.steps])

    def _stop(
        self,
        title: str,
        state: State,
        workspace: Workspace | Path | None,
        step: Step | None = None,
        imposed: tuple[Filter, ...] = (),
    ) -> Iterator[Stop]:
        if state.view != "map":
            return
        state = replace(state, filters=tuple(dict.fromkeys(state.filters + imposed)))
        try:
            whole = Scene(
                state, self._space(state.key._replace(steps=state.steps_to_words), workspace)
            )
            for each in imposed:
                matching(whole.drawn.space, each)  # raises if these rows lack its column
            scene = exported(whole)
        except WithheldError:
            raise
        except InputError as error:
            self.notes.append(f"'{title}' is left out. {error}")
        else:
            yield Stop(title, scene, step)

    def _space(self, key: Key, workspace: Workspace | Path | None) -> Space:
        if workspace and workspace not in self._workspaces:
            if isinstance(workspace, Path):
                held = read_workspace(workspace, self._progress).spaces
            else:
                held = workspace.read(self._progress)
            self._workspaces[workspace] = {each.key: each for each in held}
        known = self._spaces | self._workspaces[workspace] if workspace else self._spaces
        return resolve(key, known, self._progress)

    def _note_other_tabs(self, kind: str, states: list[State]) -> None:
        if others := sum(state.view != "map" for state in states):
            self.notes.append(
                f"Left out, being on other tabs: {others} of the {len(states)} {kind}."
            )
