"""The one place that holds the state. Widgets send it edits, and redraw when it says so."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

from wvexplorer.formats.files.inputs import in_use
from wvexplorer.jobs.runner import Runner
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces.encoding import unload
from wvexplorer.spaces.key import Key, Relocation, Source, Step, locations_in, relocated
from wvexplorer.spaces.resolver import Resolver
from wvexplorer.spaces.space import Space
from wvexplorer.spaces.steps.translate import RotateOnto
from wvexplorer.workspace.event import Event
from wvexplorer.workspace.map_jobs import NEIGHBOUR_MAP, OTHER_ROWS, QUERY, MapJobs, lacking_query
from wvexplorer.workspace.scene.scene import Scene, plane_inputs
from wvexplorer.workspace.state.edits import for_new_source, remove_queries, select, set_layout
from wvexplorer.workspace.state.history import History, carry_over
from wvexplorer.workspace.state.state import Bookmark, State
from wvexplorer.workspace.state.trail import back
from wvexplorer.workspace.state.unsaved import all_work

Result = TypeVar("Result")
Edit = Callable[[State], State]
Move = Callable[[History], History]

LOAD = "load"


def _unchanged(state: State) -> State:
    return state


@dataclass
class _Loading:
    key: Key
    move: Move
    """Takes the history to a state with this key, once there is a space to show for it."""
    then: Edit
    start: State
    """What was showing when it began: later edits are carried over."""
    before: tuple[History, Space | None] | None = None
    """Set once an interim space is showing: what to go back to if the load does not finish."""
    shown: State = field(default_factory=State)
    """The state that the first interim space got."""


class Store:
    """`scene` always pairs the state with its own space, and is None until there is one.

    An edit that needs another space waits in `wanted` while that loads, and the old scene stays
    in use meanwhile and after a failure.
    """

    def __init__(self, wake: Callable[[], None] = lambda: None) -> None:
        self.changed: Event[[]] = Event()
        self.activity: Event[[]] = Event()
        """A job started, made progress or ended."""
        self.previewed: Event[[Space]] = Event()
        """The first interim space of a load is showing."""
        self.loaded: Event[[Space]] = Event()
        self.problem: Event[[Exception]] = Event()
        self.load_failed: Event[[Source, Exception]] = Event()
        self.ways_on: list[tuple[str, Callable[[], None]]] = []
        """What can be done about the load that failed last, each with a title."""
        self.history = History(State())
        self.scene: Scene | None = None
        self.set_aside: Scene | None = None
        """The user's own work, while a lesson is showing in its place."""
        self.jobs = Runner(wake, self.activity.emit)
        self.resolver = Resolver(self.jobs)
        self.cache = self.resolver.cache
        self._map_jobs = MapJobs(
            self.jobs, self.resolver, lambda: self._commit(self.history), self._fail_map_job
        )
        self._loading: _Loading | None = None

    @property
    def state(self) -> State:
        return self.history.present

    @property
    def wanted(self) -> Key:
        """Of the space that is being loaded, or else of the one in use."""
        return self._loading.key if self._loading else self.state.key

    @property
    def is_loading(self) -> bool:
        return self._loading is not None

    @property
    def is_training(self) -> bool:
        """Whether epochs of the load that runs are showing."""
        has_interim = self._loading is not None and self._loading.before is not None
        return has_interim and self.scene is not None and bool(self.scene.space.epochs)

    def edit(self, label: str, edit: Edit, merge: bool = False) -> None:
        """Make an edit that can be undone; `label` completes "Undo ...". It keeps the space."""
        try:
            state = _looking_afresh(self.state, edit(self.state))
        except InputError as error:
            self.problem.emit(error)
            return
        if state != self.state:
            self._commit(self.history.after(label, state, merge))

    def set(self, label: str, **fields: Any) -> None:
        self.edit(label, lambda state: replace(state, **fields))

    def select(self, *terms: str) -> None:
        self.edit("select", lambda state: select(state, terms))

    def look(self, **fields: Any) -> None:
        """Change the camera, tool, view or epoch, which is not worth a step of undo."""
        if (state := replace(self.state, **fields)) != self.state:
            self._commit(self.history.amended(state))

    def set_in(self, part: str, label: str, **fields: Any) -> None:
        """`set` for the fields of one part of the state, such as "counts"."""
        self.set(label, **{part: replace(getattr(self.state, part), **fields)})

    def look_in(self, part: str, **fields: Any) -> None:
        self.look(**{part: replace(getattr(self.state, part), **fields)})

    def open(
        self,
        source: Source,
        recipe: Recipe | None = None,
        then: Edit = _unchanged,
        steps: tuple[Step, ...] = (),
    ) -> None:
        """Read a source afresh and show it on a clean map, with the edit `then` applied."""
        key = Key(source, recipe or source.usual_recipe(), steps)
        self.switch(f"open {source.title}", key, lambda s: then(for_new_source(s)), fresh=True)

    def switch(
        self,
        label: str,
        key: Key,
        then: Edit = _unchanged,
        merge: bool = False,
        fresh: bool = False,
    ) -> None:
        """Go on with another source, recipe or steps, keeping the selection, arrows and axes."""

        def move(history: History) -> History:
            state = then(replace(history.present.with_key(key), epoch=None, camera=None))
            state = state.with_key(key)
            if self.scene is None or state == history.present:
                return history.amended(state)
            return history.after(label, state, merge)

        self._travel(key, move, fresh, then)

    def add_step(self, step: Step, then: Edit = _unchanged) -> None:
        """A rotation onto another language stays last, and takes the place of any other."""
        steps = (*self.wanted.steps, step)
        own = [each for each in steps if not isinstance(each, RotateOnto)]
        rotations = [each for each in steps if isinstance(each, RotateOnto)]
        self.switch("add a step", self.wanted._replace(steps=(*own, *rotations[-1:])), then)

    def change_recipe(self, label: str, merge: bool = False, **settings: Any) -> None:
        built = self.scene.space.build if self.scene else None
        try:
            changed = replace(self.wanted.recipe, **settings)
            if settings.keys() == {"dim"} and built and built.factors:
                changed = replace(changed, rank=built.rank_to_keep(changed))
        except InputError as error:
            self.problem.emit(error)
            self.changed.emit()
            return
        # If a new source is still loading, it is to arrive on a clean map all the same.
        then = self._loading.then if self._loading else _unchanged
        self.switch(label, self.wanted._replace(recipe=changed), then, merge)

    def go_to(
        self,
        label: str,
        state: State,
        space: Space | None = None,
        others: Iterable[Space] = (),
    ) -> None:
        """Take on a whole state, such as a bookmark or a workspace; any spaces are pinned."""
        if space is None:
            self.switch(label, state.key, lambda _: state)
            return
        self._abandon_load()
        for each in (*others, space):
            self.cache.pin(each.origin)  # it may differ from what is showing under the same key
        is_step = self.scene is not None and state != self.state
        history = self.history.after(label, state) if is_step else self.history.amended(state)
        self._note_needs(state)
        if freed := self.cache.release():  # undo would quietly build something else in their place
            history = history.mapped(lambda step: step if freed.isdisjoint(step.keys) else None)
        self._commit(history, space)

    def relocate(self, move: Relocation) -> None:
        """Files have been found in another place, which holds for every step of undo."""
        self._abandon_load()
        self.cache.change(lambda space: space.relocated(move))
        space = self.scene.space.origin.relocated(move) if self.scene else None
        self._commit(self.history.mapped(lambda state: relocated(state, move)), space)

    def spaces_of(self, scene: Scene) -> list[Space]:
        """The origins at hand of those that its state names, its own first."""
        return [scene.space.origin, *filter(None, map(self.cache.get, scene.state.keys[1:]))]

    def visit(self, mark: Bookmark) -> None:
        self.go_to(f"go to {mark.name}", replace(mark.state, bookmarks=self.state.bookmarks))

    def restore(self, history: History, space: Space | None = None) -> None:
        """Take on a whole history, such as the one that was left for a lesson."""
        if space:
            self._abandon_load()
            self._commit(history, space)
        else:
            self._travel(history.present.key, lambda _: history)
            if self._loading:  # a change of recipe meanwhile builds on what is being restored
                self._loading.then = lambda _: history.present

    def undo(self) -> None:
        if self._loading:
            self.cancel_load()
        elif self.history.past:
            self.restore(self.history.undone())

    def redo(self) -> None:
        if self.history.future and not self._loading:
            self.restore(self.history.redone())

    def run(
        self,
        name: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], None],
        quiet: bool = False,
        at_once: bool = False,
        interim: Callable[[Result], None] = lambda _: None,
    ) -> None:
        """Do `work(progress)` off the GUI thread; unless `quiet`, with a bar and Cancel.

        Light work is best done `at_once`, so that nothing flickers while the user types.
        """
        if at_once:
            self.jobs.cancel(name)
            done(work(silent))
        else:
            self.jobs.start(name, work, done, self.problem.emit, interim, quiet)

    def write(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], None],
        failed: Callable[[Exception], None] | None = None,
    ) -> None:
        """`run` for work that writes a file: it waits its turn, and quitting waits for it."""
        self.jobs.write(work, done, failed or self.problem.emit)

    def close(self) -> None:
        self.jobs.close()
        unload()
        in_use.pop(id(self), None)

    def cancel(self) -> None:
        """Cancel the job whose progress is showing."""
        name = next(reversed(self.jobs.shown()), None)
        if name == LOAD:
            self.cancel_load()
        elif name in (NEIGHBOUR_MAP, OTHER_ROWS, QUERY):
            self._leave_map(name)
        elif name:
            self.jobs.cancel(name)

    def cancel_load(self) -> None:
        self._abandon_load()
        self._commit(self.history)

    def keep_interim(self) -> None:
        """Stop training, and keep the epochs done so far as the result."""
        if self.is_training and self.scene:
            self.jobs.cancel(LOAD)
            self.cache.put(self.scene.space.origin)
            self._finish_load(self.scene.space)

    def _travel(self, key: Key, move: Move, fresh: bool = False, then: Edit = _unchanged) -> None:
        start = self._loading.start if self._loading and then is not _unchanged else None
        self._abandon_load()
        showing = self.scene.space.origin if self.scene else None
        if fresh or not (showing and showing.key == key.origin):
            showing = None
        space = showing.at_hand(key.steps) if showing else self.resolver.at_hand(key)
        if space and not fresh:
            history = move(self.history)
            self._commit(carry_over(start, self.state, history) if start else history, space)
            return
        self._loading = _Loading(key, move, then, start or self.state)
        prepare = partial(_prepare, move(self.history).present)
        finish, fail, show = self._finish_load, self._fail_load, self._show_interim
        self.resolver.start(LOAD, key, finish, fail, show, prepare, fresh, beside=showing)
        self._commit(self.history)

    def _show_interim(self, space: Space) -> None:
        loading = self._loading
        assert loading
        if loading.before:
            self._commit(self.history, space)
            return
        loading.before = self.history, self.scene.space if self.scene else None
        history = self._arrival(loading)
        loading.shown = history.present
        self._commit(history, space)
        self.previewed.emit(space)

    def _finish_load(self, space: Space) -> None:
        loading, self._loading = self._loading, None
        assert loading
        history = self.history if loading.before else self._arrival(loading)
        if loading.before and not space.epochs:  # a preview's plane is not the final one
            history = history.amended(replace(history.present, camera=None))
        self._commit(history, space)
        self.loaded.emit(space)

    def _arrival(self, loading: _Loading) -> History:
        return carry_over(loading.start, self.state, loading.move(self.history))

    def _fail_load(self, error: Exception) -> None:
        loading = self._loading
        assert loading
        trained = self.scene.space if self.scene and self.is_training else None
        self.cancel_load()
        self.ways_on = []
        if trained and (done := trained.epochs_done):
            title = "Keep the first epoch" if done == 1 else f"Keep the {done} finished epochs"
            self.ways_on.append((title, partial(self._take_unfinished, loading, trained)))
        if loading.key.recipe.scheduler:  # the cluster may be back
            retry = partial(self._travel, loading.key, loading.move, then=loading.then)
            self.ways_on.append(("Try again", retry))
        self.load_failed.emit(loading.key.source, error)

    def _take_unfinished(self, loading: _Loading, space: Space) -> None:
        self._abandon_load()
        self.cache.put(space.origin)
        self._commit(loading.move(self.history), space)

    def _abandon_load(self) -> None:
        loading, self._loading = self._loading, None
        self.jobs.cancel(LOAD)
        if loading and loading.before:
            history, space = loading.before
            if space or all_work(self.state) == all_work(loading.shown):  # else nowhere to go
                self.history = carry_over(loading.shown, self.state, history)
                self.scene = self._scene_of(space) if space else None

    def _note_needs(self, state: State) -> None:
        states = [state, self.set_aside.state] if self.set_aside else [state]
        self.cache.needed = {key for each in states for key in each.keys}
        in_use[id(self)] = tuple(locations_in(tuple(states)))

    def _commit(self, history: History, space: Space | None = None) -> None:
        self.history, earlier = history, self.scene
        self._note_needs(self.state)
        space = space or (earlier.space if earlier else None)
        if space:
            if space.recipe is not self.state.recipe and space.recipe == self.state.recipe:
                # The space's knows what its settings came to, which bookmarks and lessons keep.
                self.history = history.amended(replace(self.state, recipe=space.recipe))
            self.scene = self._scene_of(space)
            self._map_jobs.follow(self.scene, earlier, self.is_loading)
        self.changed.emit()

    def _scene_of(self, space: Space) -> Scene:
        in_use = self.resolver.derived(space.origin, self.state.steps_to_words)
        return Scene(self.state, in_use, waits=False)

    def _leave_map(self, job: str) -> None:
        """Stop asking for the map that this job will not bring."""
        state = self.state
        if job == NEIGHBOUR_MAP:
            self.edit("cancel the map", lambda s: replace(set_layout(s, "pca"), trail=s.trail))
        elif job == QUERY and self.scene:
            text = lacking_query(self.scene)
            self.edit("cancel the search", lambda state: remove_queries(state, text))
        elif job == OTHER_ROWS and state.uses_word and (state.uses.vectors or state.uses.model):
            # The text's own vectors are still there.
            self.set_in("uses", "change the vectors", vectors=None, model="", layer=None)
        elif job == OTHER_ROWS and state.mapped_unit and state.sentence_model:
            self.set("change the vectors", sentence_model="")
        elif job == OTHER_ROWS:
            self.edit("go back", back)

    def _fail_map_job(self, name: str, error: Exception) -> None:
        self._leave_map(name)
        self.problem.emit(error)


def _prepare(state: State, space: Space) -> None:
    """In the job, so that the window need not wait. `state` is the one that it is likely to get."""
    scene = Scene(state, space, waits=False)
    if space.epochs:  # the store turns each epoch's map to match the last
        _ = scene.fitted_layout
    else:
        scene.prepare()
    if not space.unfinished:
        space.embedding.lexicon.prepare_search()


def _looking_afresh(before: State, after: State) -> State:
    """A camera means nothing on another plane, nor a filter among other rows."""
    if after.other_rows != before.other_rows and after.filters == before.filters:
        after = replace(after, filters=())
    moved = after.camera == before.camera and plane_inputs(after) != plane_inputs(before)
    return replace(after, camera=None) if moved else after
