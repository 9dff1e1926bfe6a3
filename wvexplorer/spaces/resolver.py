"""From a key to its space, making only what is not at hand; and the cache that keeps spaces so."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from wvexplorer.jobs.runner import Runner, Task
from wvexplorer.model.build.plan import token_options
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.spaces.key import Key, Step, joined
from wvexplorer.spaces.load import Request, read_tokens, request_for
from wvexplorer.spaces.space import SAMPLE_NOTE, Making, Offer, Space, fingerprint_of
from wvexplorer.spaces.worker import load_in_background

BUDGET_BYTES = 600_000_000
MOST_KEPT = 300
SPARE_PINNED_BYTES = 200_000_000
MOST_SPARE_PINNED = 4


class Resolver:
    """Owns the window's spaces, and the jobs that make them."""

    def __init__(self, jobs: Runner) -> None:
        self._jobs = jobs
        self.cache = SpaceCache()

    def at_hand(self, key: Key) -> Space | None:
        origin = self.cache.get(key.origin)
        return origin and origin.at_hand(key.steps)

    def derived(self, origin: Space, steps: tuple[Step, ...]) -> Space:
        """Without a job, so this is for steps that are instant or have been prepared."""
        return origin.at_hand(steps) or resolve(origin.key.then(*steps), self._known(origin))

    def start(
        self,
        name: str,
        key: Key,
        done: Callable[[Space], None],
        failed: Callable[[Exception], None],
        interim: Callable[[Space], None] | None = None,
        prepare: Callable[[Space], object] = lambda _: None,
        fresh: bool = False,
        beside: Space | None = None,
    ) -> None:
        """Make a space in a job, which cancels the last one of this `name`.

        `prepare` runs in the job on each space before it is handed over. With `fresh` the source is
        read again. A space that is to stand `beside` another of its source must have the same text.
        """
        known = self._known(beside)
        if fresh:
            known = {each: space for each, space in known.items() if each.source != key.source}
        before = set(known)

        def work(task: Task) -> Space:
            def offer(space: Space) -> None:
                prepare(space)
                task.offer(space)

            space = resolve(key, known, task, offer if interim else None)
            is_new = key.origin not in before
            if beside and beside.source == key.source and is_new and space.origin.change:
                raise InputError(
                    f"{key.source.title} has changed since the map was built: choose Read again, "
                    "so that both sides have the same text."
                )
            task("Finishing", 1)
            prepare(space)
            return space

        def keep(space: Space) -> None:
            for each in [each for each in known if each not in before]:
                self.cache.put(known[each])
            done(space)

        show = interim or (lambda _: None)
        self._jobs.start(name, work, keep, failed, show, inputs=(key, beside))

    def _known(self, own: Space | None) -> dict[Key, Space]:
        """A copy, which a job may add to. `own` may differ from what is cached under its key."""
        spaces = [*self.cache.spaces(), own.origin] if own else self.cache.spaces()
        return {space.key: space for space in spaces}


def resolve(
    key: Key, known: dict[Key, Space], progress: Progress = silent, offer: Offer | None = None
) -> Space:
    """`known` has spaces without steps, the latest last. Those that have to be made join it.

    `offer` gets a space for the same key that a better one will replace: a preview, an epoch.
    """

    def after_steps(space: Space) -> Space:
        making = Making(progress, partial(resolve, known=known, progress=progress), offer)
        for step in joined(key.steps):
            space = space.after(step, making)
        return space

    def offer_interim(origin: Space) -> None:
        assert offer
        offer(after_steps(origin))

    if key.origin not in known:
        known[key.origin] = _make(key.origin, known, progress, offer_interim if offer else None)
    return after_steps(known[key.origin])


def _make(key: Key, known: dict[Key, Space], progress: Progress, offer: Offer | None) -> Space:
    """It follows on from the source's latest build, or else its saved vectors, and says so if the
    text is no longer theirs."""
    own = [s for s in known.values() if s.source == key.source and s.unfinished != SAMPLE_NOTE]
    earlier = max(reversed(own), key=lambda each: each.build is not None, default=None)
    request = request_for(key.source, key.recipe, earlier)
    space = load_in_background(request, progress, offer)
    if earlier is None or earlier.stamp == space.stamp or _same_text(earlier, space, request):
        return space
    since = "it was last read" if earlier.build else "this workspace was saved"
    note = f"{key.source.title} has changed since {since}: this map is of the new text."
    return replace(space, change=note)


def _same_text(old: Space, new: Space, request: Request) -> bool:
    """Other bytes may hold the same tokens, as after saving in another encoding."""
    if not (new.source.files and new.tokens and old.text_fingerprint):
        return True
    tokens = new.tokens
    if tokens.options != token_options(old.recipe):
        tokens = read_tokens(replace(request, recipe=old.recipe))[0].tokens
    return fingerprint_of(tokens) == old.text_fingerprint


class SpaceCache:
    """Spaces kept at hand, so that undo and going back to a recipe are immediate.

    These have no steps. Each remembers what was last derived from it.
    """

    def __init__(self) -> None:
        self.needed: Collection[Key] = ()
        """What the state names. These stay whatever the budget."""
        self._recent: dict[Key, Space] = {}
        self._pinned: dict[Key, Space] = {}

    def get(self, key: Key) -> Space | None:
        return self._recent.get(key) or self._pinned.get(key)

    def put(self, space: Space) -> None:
        self._drop_other_texts(space)
        self._recent.pop(space.key, None)
        self._trim(self._recent, MOST_KEPT - 1, BUDGET_BYTES - space.nbytes)
        self._recent[space.key] = space

    def pin(self, space: Space) -> None:
        """Keep what could not be loaded again: a program's vectors, or a workspace's."""
        self._drop_other_texts(space)
        self._recent.pop(space.key, None)
        self._pinned.pop(space.key, None)
        self._pinned[space.key] = space

    def release(self) -> set[Key]:
        """Free all but a few of the pinned spaces that are not needed, and say which went."""
        return self._trim(self._pinned, MOST_SPARE_PINNED, SPARE_PINNED_BYTES)

    def spaces(self) -> list[Space]:
        """The latest last."""
        return [*self._pinned.values(), *self._recent.values()]

    def change(self, change: Callable[[Space], Space]) -> None:
        self._recent, self._pinned = (
            {changed.key: changed for changed in map(change, kept.values())}
            for kept in (self._recent, self._pinned)
        )

    def _drop_other_texts(self, new: Space) -> None:
        """Or one setting would use the files as they were, and another as they are."""

        def is_outdated(old: Space) -> bool:
            return old.source == new.source and old.stamp != new.stamp

        self._recent = {key: old for key, old in self._recent.items() if not is_outdated(old)}
        for old in filter(is_outdated, list(self._pinned.values())):
            self._pinned[old.key] = replace(old, build=None, corpus=None) if old.tokens else old

    def _trim(self, kept: dict[Key, Space], most: int, budget: int) -> set[Key]:
        spare, dropped = [key for key in kept if key not in self.needed], set()
        while spare and (len(spare) > most or sum(kept[key].nbytes for key in spare) > budget):
            dropped.add(kept.pop(spare.pop(0)).key)
        return dropped
