"""The slow parts of the window's map, worked out in the background as each scene needs them."""

from collections.abc import Callable
from functools import partial

from wvexplorer.jobs.runner import Runner, Task
from wvexplorer.model.arrays import Floats
from wvexplorer.model.errors import InputError
from wvexplorer.model.vectors.texts import TextEmbedding
from wvexplorer.spaces.resolver import Resolver
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.scene.neighbour_layout import make_neighbour_map, neighbour_map_name
from wvexplorer.workspace.scene.scene import MEANWHILE, REFUSAL, Scene, plane_inputs
from wvexplorer.workspace.state.edits import for_other_rows

NEIGHBOUR_MAP, OTHER_ROWS, _LAYOUT, _SURVEY = "neighbour map", "other rows", "layout", "survey"
QUERY = "query"
_SLOW_NUMBERS = 10_000_000


class MapJobs:
    """It keeps no result: each goes into its space's memo, and `arrived` asks for a new scene."""

    def __init__(
        self,
        jobs: Runner,
        resolver: Resolver,
        arrived: Callable[[], None],
        failed: Callable[[str, Exception], None],
    ) -> None:
        self._jobs, self._resolver, self._arrived, self._failed = jobs, resolver, arrived, failed
        self._frame: Floats | None = None

    def follow(self, scene: Scene, earlier: Scene | None, is_loading: bool) -> None:
        """Call this before anything has been asked of `scene`."""
        is_next_layer = bool(earlier and _is_next_layer(scene, earlier))
        if earlier and is_next_layer:
            scene.space.memo.put(MEANWHILE, scene.state.step_to_other_rows, earlier.other_rows)
        self._follow_other_rows(scene, is_loading)
        self._follow_queries(scene)
        scene, earlier = scene.drawn, earlier and earlier.drawn
        state, space = scene.state, scene.space
        same_words = earlier if earlier and earlier.embedding is scene.embedding else None
        self._follow_neighbour_map(scene, same_words, is_loading)
        if earlier and not same_words and (is_next_layer or _is_next_epoch(scene, earlier)):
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
                look = plane_inputs(state), state.colouring, state.groups, state.filters
                self._start(_LAYOUT, (space, look), lambda _: own.prepare())
        elif is_loading:
            self._jobs.cancel(_SURVEY)
        elif scene.regions is None:
            self._start(_SURVEY, scene.shown_inputs, Scene(state, space).find_regions)
        elif scene.embedding.wants_compact_copy:
            self._start(_SURVEY, scene.embedding, scene.embedding.make_compact_copy)
        elif scene.can_be_measured and scene.neighbours_kept() is None:
            self._start(_SURVEY, scene.fitted_layout, Scene(state, space).neighbours_kept)

    def _follow_other_rows(self, scene: Scene, is_loading: bool) -> None:
        state, space, step = scene.state, scene.space, scene.state.step_to_other_rows
        # A saved workspace's text may be on its way, and then brings another scene.
        can_start = not is_loading and (space.tokens or state.is_in_context)
        if step is None or not can_start or space.at_hand([step]) or space.memo.has(REFUSAL, step):
            self._jobs.cancel(OTHER_ROWS)
            return

        def prepare(rows: Space) -> None:
            if rows.unfinished:
                Scene(for_other_rows(state), rows, waits=False).prepare()
            else:
                _ = Scene(state, space, waits=False).drawn

        def show(early: Space | None) -> None:
            space.memo.put(MEANWHILE, step, early)
            self._arrived()

        def failed(error: Exception) -> None:
            is_refused = isinstance(error, InputError) and not (state.uses.vectors or step.model)
            if state.uses_word and is_refused:  # its panel says why
                space.memo.put(REFUSAL, step, str(error))
                self._arrived()
            else:
                self._failed(OTHER_ROWS, error)

        key = space.key.then(step)
        self._resolver.start(
            OTHER_ROWS, key, lambda _: show(None), failed, show, prepare, beside=space
        )

    def _follow_queries(self, scene: Scene) -> None:
        if not (text := lacking_query(scene)):
            self._jobs.cancel(QUERY)
            return
        texts = scene.drawn.space.detail

        def work(task: Task) -> None:
            texts.queries[text] = texts.vector_of(text, task)

        self._start(QUERY, (scene.space, scene.state.step_to_other_rows, text), work)

    def _follow_neighbour_map(self, scene: Scene, earlier: Scene | None, is_loading: bool) -> None:
        asked = scene.embedding, neighbour_map_name(scene)
        if asked != self._jobs.inputs_of(NEIGHBOUR_MAP) or scene.state.layout != "tsne":
            self._jobs.cancel(NEIGHBOUR_MAP)  # a question on the way lets it run on
            self._frame = None
        if scene.lacks_neighbour_map and not is_loading:
            # Another separation glides from the map in view, not from a cloud.
            is_redone = bool(earlier and earlier.state.separation != scene.state.separation)
            own = Scene(scene.state, scene.space, waits=False)
            self._start(NEIGHBOUR_MAP, asked, partial(_settle, own, not is_redone))
        scene.settling = self._frame

    def _start(self, name: str, inputs: object, work: Callable[[Task], object]) -> None:
        failed, quiet = partial(self._failed, name), name in (_LAYOUT, _SURVEY)
        self._jobs.start(
            name, work, lambda _: self._arrived(), failed, self._show, quiet, inputs=inputs
        )

    def _show(self, latest: list[Floats]) -> None:
        """Frames that were overtaken while the window drew are passed over."""
        if (frame := latest[0]) is not self._frame:
            self._frame = frame
            self._arrived()


def lacking_query(scene: Scene) -> str:
    """The first that is still to be encoded."""
    if not isinstance(texts := scene.drawn.space.detail, TextEmbedding):
        return ""
    return next((text for text in scene.state.queries if text not in texts.queries), "")


def _is_next_layer(scene: Scene, earlier: Scene) -> bool:
    """Whether both show the same words as one model sees them."""
    now, before = scene.state.step_to_other_rows, earlier.state.step_to_other_rows
    if scene.state.mapped_unit or not (now and before and scene.space is earlier.space):
        return False
    is_alike = (now.model, now.subject) == (before.model, before.subject)
    return bool(now.model) and is_alike and isinstance(earlier.other_rows, Space)


def _is_next_epoch(scene: Scene, earlier: Scene) -> bool:
    """The random start has no shape to hold, and would leave the map at a random angle."""
    now, before = scene.space, earlier.space
    has_shape = len(before.epochs) > 1 and earlier.state.epoch != 0
    return bool(now.epochs) and has_shape and scene.state.key == earlier.state.key


def _settle(scene: Scene, is_watched: bool, task: Task) -> None:
    latest: list[Floats] = []

    def watch(frame: Floats) -> None:
        if is_watched:
            latest[:] = [frame]
            task.offer(latest)

    make_neighbour_map(scene, task, watch)
