"""The slow parts of the window's map, worked out in the background as each scene needs them."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from wvexplorer.jobs.runner import Runner, Task
from wvexplorer.model.arrays import Floats
from wvexplorer.model.errors import InputError
from wvexplorer.spaces.cache import SpaceCache
from wvexplorer.spaces.changed_text import load_after
from wvexplorer.spaces.space import Space
from wvexplorer.spaces.steps.uses import WordUses
from wvexplorer.workspace.scene.documents import documents_inputs, documents_or_reason
from wvexplorer.workspace.scene.lookup import Lookup
from wvexplorer.workspace.scene.neighbour_layout import make_neighbour_map, neighbour_map_name
from wvexplorer.workspace.scene.scene import Scene, plane_inputs
from wvexplorer.workspace.scene.uses import uses_inputs, uses_or_reason

Result = TypeVar("Result")

NEIGHBOUR_MAP, USES, _LAYOUT, _SURVEY = "neighbour map", "uses", "layout", "survey"
DOCUMENTS = "map of documents"
_SLOW_NUMBERS = 10_000_000


class MapJobs:
    """Results go into the space's memo, and `arrived` asks for a new scene that has them."""

    def __init__(
        self,
        jobs: Runner,
        cache: SpaceCache,
        arrived: Callable[[], None],
        failed: Callable[[str, Exception], None],
    ) -> None:
        self._jobs, self._arrived, self._failed = jobs, arrived, failed
        self._cache = cache
        self._started_for: dict[str, object] = {}
        self._frame: Floats | None = None

    def follow(self, scene: Scene, earlier: Scene | None, is_loading: bool) -> None:
        """Call this before anything has been asked of `scene`."""
        # A saved workspace's text may be on its way, and then brings another scene.
        has_text = scene.space.build and not is_loading
        for name, is_lacking, follow in (
            (USES, scene.state.uses_word and not scene.uses, self._follow_uses),
            (DOCUMENTS, scene.state.mapped_unit and not scene.documents, self._follow_documents),
        ):
            follow(scene) if has_text and is_lacking else self._jobs.cancel(name)
        scene, earlier = scene.drawn, earlier and earlier.drawn
        state, space = scene.state, scene.space
        same_words = earlier if earlier and earlier.embedding is scene.embedding else None
        self._follow_neighbour_map(scene, same_words, is_loading)
        if earlier and not same_words and _is_next_epoch(scene, earlier):
            scene.hold_still(earlier.layout)
        is_slow = scene.embedding.vectors.size > _SLOW_NUMBERS
        # Until a neighbour map's first frame, any other map of the same words will do.
        can_stay = bool(
            same_words
            and scene.lacks_neighbour_map
            and same_words.layout.fit.is_of_all_words
            and same_words.shown_inputs == scene.shown_inputs
        )
        if same_words and (is_slow or can_stay) and not scene.is_prepared:
            scene.borrow_map(same_words)
            if not can_stay:
                own = Scene(state, space, waits=False)
                inputs = (
                    scene.embedding,
                    plane_inputs(state),
                    state.colouring,
                    state.groups,
                    state.filters,
                )
                self._start(_LAYOUT, inputs, lambda _: own.prepare())
            return
        if is_loading:
            self._jobs.cancel(_SURVEY)
        elif scene.regions is None:
            self._start(_SURVEY, scene.shown_inputs, Scene(state, space).find_regions)
        elif scene.embedding.wants_compact_copy:
            self._start(_SURVEY, scene.embedding, scene.embedding.make_compact_copy)
        elif scene.can_be_measured and scene.neighbours_kept() is None:
            self._start(_SURVEY, scene.fitted_layout, Scene(state, space).neighbours_kept)

    def _follow_uses(self, scene: Scene) -> None:
        own, key = Lookup(scene.state, scene.space), scene.state.uses.vectors
        at_hand = key and self._cache.get(key)

        def find(task: Task) -> tuple[Space | None, WordUses | str]:
            vectors = at_hand or (key and load_after(None, key, task))
            return vectors, uses_or_reason(own, vectors, task)

        def keep(result: tuple[Space | None, WordUses | str]) -> None:
            if result[0] and not at_hand:
                self._cache.put(result[0])
            own.space.memo.get("uses", uses_inputs(own), lambda: result[1])

        self._start(USES, (scene.space, uses_inputs(scene)), find, keep)

    def _follow_documents(self, scene: Scene) -> None:
        own, inputs = Lookup(scene.state, scene.space), documents_inputs(scene)

        def find(task: Task) -> None:
            if isinstance(found := documents_or_reason(own, task), str):
                raise InputError(found)
            own.space.memo.get("documents", inputs, lambda: found)

        self._start(DOCUMENTS, inputs, find)

    def _follow_neighbour_map(self, scene: Scene, earlier: Scene | None, is_loading: bool) -> None:
        asked = scene.embedding, neighbour_map_name(scene)
        if asked != self._started_for.get(NEIGHBOUR_MAP) or scene.state.layout != "tsne":
            self._jobs.cancel(NEIGHBOUR_MAP)  # a question on the way lets it run on
            self._frame = None
        if scene.lacks_neighbour_map and not is_loading:
            # Another separation glides from the map in view, not from a cloud.
            is_redone = bool(earlier and earlier.state.separation != scene.state.separation)
            own = Scene(scene.state, scene.space, waits=False)
            self._start(NEIGHBOUR_MAP, asked, partial(_settle, own, not is_redone))
        scene.settling = self._frame

    def _start(
        self,
        name: str,
        inputs: object,
        work: Callable[[Task], Result],
        keep: Callable[[Result], None] = lambda _: None,
    ) -> None:
        def done(result: Result) -> None:
            keep(result)
            self._arrived()

        if not (self._jobs.is_running(name) and self._started_for.get(name) == inputs):
            self._started_for[name] = inputs
            failed, quiet = partial(self._failed, name), name in (_LAYOUT, _SURVEY)
            self._jobs.start(name, work, done, failed, self._show, quiet)

    def _show(self, latest: list[Floats]) -> None:
        """Frames that were overtaken while the window drew are passed over."""
        if (frame := latest[0]) is not self._frame:
            self._frame = frame
            self._arrived()


def _is_next_epoch(scene: Scene, earlier: Scene) -> bool:
    """The random start has no shape to hold, and would leave the map at a random angle."""
    now, before = scene.space, earlier.space
    has_shape = len(before.epochs) > 1 and earlier.state.epoch != 0
    return bool(now.epochs) and has_shape and now.key == before.key


def _settle(scene: Scene, is_watched: bool, task: Task) -> None:
    latest: list[Floats] = []

    def watch(frame: Floats) -> None:
        if is_watched:
            latest[:] = [frame]
            task.offer(latest)

    make_neighbour_map(scene, task, watch)
