"""Playing a lesson in a store, and giving the user's work back afterwards."""

from wvexplorer.workspace.lessons.lesson import Lesson, Step
from wvexplorer.workspace.state.history import History
from wvexplorer.workspace.state.source import HUB
from wvexplorer.workspace.store import Store


class Player:
    def __init__(self, store: Store, lesson: Lesson) -> None:
        self._store, self.lesson = store, lesson
        self.number = 0
        """Counted from 0."""
        self._has_arrived = False
        self._agreed: set[str] = set()
        if store.is_loading:
            store.cancel_load()
        self._history, store.set_aside = store.history, store.scene

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number]

    @property
    def downloads(self) -> list[str]:
        """What the step would fetch, and waits for the user to agree to."""
        state = self.step.state
        other = state.comparing.other
        sources = [state.source, other[0]] if other else [state.source]
        names = (source.named(HUB) for source in sources)
        return [name for name in dict.fromkeys(names) if name and name not in self._agreed]

    def has_arrived(self) -> bool:
        """Whether the step has been on screen: not while it loads, nor if its source fails."""
        now, wanted = self._store.state, self.step.state
        self._has_arrived |= (now.source, now.recipe) == (wanted.source, wanted.recipe)
        return self._has_arrived

    def go(self, number: int) -> None:
        """Each step has an undo history of its own, so Undo never leads out of it."""
        store = self._store
        self.number = max(0, min(number, len(self.lesson.steps) - 1))
        self._has_arrived = False
        if self.downloads:
            store.cancel_load()
            return
        state = self.step.state
        key = state.source, state.recipe
        if store.is_loading and store.scene and store.wanted == store.scene.dataset.key == key:
            store.look(**vars(state))  # training goes on, where `restore` would start it again
            return
        store.restore(History(state))
        dataset = store.scene.dataset if store.scene and not store.is_loading else None
        if dataset and dataset.reading.is_corpus and not dataset.build:
            store.switch("read again", dataset.key, fresh=True)  # a saved workspace's vectors

    def agree_to_downloads(self) -> None:
        self._agreed.update(self.downloads)
        self.go(self.number)

    def leave(self) -> None:
        """At once, with nothing read again. If nothing was open before, the step stays."""
        work, self._store.set_aside = self._store.set_aside, None
        if work:
            self._store.cache.put(work.dataset)
            self._store.restore(self._history)
