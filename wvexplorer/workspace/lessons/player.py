"""Playing a lesson in a store, and giving the user's work back afterwards."""

from functools import partial

from wvexplorer.model.progress import Progress
from wvexplorer.spaces.key import MEMORY, is_missing
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.lessons.lesson import Lesson, LessonStep
from wvexplorer.workspace.lessons.sources import Workspace
from wvexplorer.workspace.state.history import History
from wvexplorer.workspace.storage.saved_text import with_text
from wvexplorer.workspace.store import Store

_READING = "read a lesson's workspace"


class Player:
    def __init__(self, store: Store, lesson: Lesson) -> None:
        self._store, self.lesson = store, lesson
        self.number = 0
        """Counted from 0."""
        self.is_at_ending = False
        """Past the last step, whose view stays."""
        self.first_tries: dict[int, bool] = {}
        """Whether the first reply was right, by the number of the step."""
        self._has_arrived = self._is_reading = False
        self._held: dict[Workspace, list[Space]] = {}
        store.keep_interim()
        if store.is_loading:
            store.cancel_load()
        self._history, store.set_aside = store.history, store.scene
        self._own = store.spaces_of(store.scene) if store.scene else []

    @property
    def step(self) -> LessonStep:
        return self.lesson.steps[self.number]

    @property
    def can_go_on(self) -> bool:
        has_ending = bool(self.lesson.learnt or self.lesson.scored)
        return self.number + 1 < len(self.lesson.steps) or (has_ending and not self.is_at_ending)

    def score(self) -> str:
        asked = self.lesson.scored
        tries = [self.first_tries[n] for n in asked if n in self.first_tries]
        if not asked:
            return ""
        score = f"Right at the first try: {sum(tries)} of {len(asked)}."
        skipped = len(asked) - len(tries)
        return f"{score} You skipped {skipped}." if skipped else score

    def has_arrived(self) -> bool:
        """Whether the step has been on screen: not while it loads, nor if its source fails."""
        self._has_arrived |= not self._is_reading and self._store.state.key == self.step.state.key
        return self._has_arrived

    def go(self, number: int) -> None:
        """Each step has an undo history of its own, so Undo never leads out of it."""
        store = self._store
        self.number = max(0, min(number, len(self.lesson.steps) - 1))
        state, workspace = self.step.state, self.step.workspace
        self._has_arrived = self.is_at_ending = False
        self._is_reading = workspace is not None and workspace not in self._held
        store.jobs.cancel(_READING)
        if workspace and self._is_reading:
            store.run(_READING, partial(_spaces_in, workspace), partial(self._take, workspace))
            store.cancel_load()
        elif workspace and state.key.origin in workspace.held:
            self._restore(History(state), self._held[workspace])
        elif store.is_loading and store.wanted == store.state.key == state.key and store.scene:
            store.look(**vars(state))  # training goes on, where `restore` would start it again
        else:
            store.restore(History(state))
            space = store.scene.space if store.scene and not store.is_loading else None
            if space and space.reading.is_corpus and not space.tokens:
                store.switch("read again", state.key, fresh=True)  # the user's saved vectors

    def leave(self) -> None:
        """At once, with nothing read again. If nothing was open before, the step stays."""
        self._store.jobs.cancel(_READING)
        work, self._store.set_aside = self._store.set_aside, None
        if work:
            self._restore(self._history, self._own)

    def _take(self, workspace: Workspace, spaces: list[Space]) -> None:
        self._held[workspace] = spaces
        self.go(self.number)

    def _restore(self, history: History, spaces: list[Space]) -> None:
        """These very spaces, though others may be at hand under the same keys."""
        for space in reversed(spaces):
            self._store.cache.put(space)
        active = next((each for each in spaces if each.key == history.present.key.origin), None)
        self._store.restore(history, active)


def _spaces_in(workspace: Workspace, progress: Progress) -> list[Space]:
    """With their counts, where the text is at hand and unchanged."""

    def whole(saved: Space) -> Space:
        source = saved.source
        has_text = saved.reading.is_corpus and source.named(MEMORY) is None
        found = (
            with_text(saved, progress) if has_text and not is_missing(source.locations) else None
        )
        return found if found and found.key == saved.key else saved

    return [whole(each) for each in workspace.read(progress)]
