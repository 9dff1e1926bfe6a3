"""Heavy loads run in a worker process, which this module starts and is. Light ones run in place.

While a heavy one goes on, interim spaces are offered: a preview from a sample, or each epoch.
"""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from wvexplorer.jobs.process import call_in_process, serve
from wvexplorer.jobs.spawn import waiting
from wvexplorer.model.build.pipeline import Build, build
from wvexplorer.model.build.plan import make_plan
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress
from wvexplorer.model.train.settings import Epoch, Trained
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.work.scratch import Scratch
from wvexplorer.spaces import WORKER
from wvexplorer.spaces.key import HUB, Source
from wvexplorer.spaces.load import Request, TrainingBegins, load, read_tokens
from wvexplorer.spaces.space import SAMPLE_NOTE, Offer, Space

HEAVY_BYTES = 3_000_000
HEAVY_TOKENS = 500_000
HEAVY_RANK = 300
SAMPLE_BYTES = 700_000
EPOCH_BUDGET_BYTES = 400_000_000
UNWATCHED_BUDGET_BYTES = 40_000_000
FRAME_SECONDS = 0.25


def load_in_background(request: Request, progress: Progress, offer: Offer | None = None) -> Space:
    """Call this from a job. Without `offer`, no interim space is made."""
    if not _is_heavy(request):
        if waiting:
            with suppress(InputError):  # loading it here will tell what is wrong, if anything is
                return call_in_process(WORKER, request, Space, progress)
        return load(request, progress)
    training, found = _Training(request, offer), request.found
    is_preview_due = not request.stages and found.kind == "corpus" and found.size > HEAVY_BYTES

    def report(stage: str, done: float) -> None:
        nonlocal is_preview_due
        if is_preview_due and offer:  # the worker has been started, and is busy meanwhile
            is_preview_due = False
            with suppress(InputError):  # the whole text will tell what is wrong, if anything is
                offer(_preview(request, lambda *_: progress("Making a preview", 0)))
        progress(stage, done)

    try:
        interim_types = (TrainingBegins, Epoch)
        space = call_in_process(WORKER, request, Space, report, interim_types, training.follow)
    except InputError:
        training.offer_latest()  # so that no finished epoch is lost
        raise
    if space.build and request.stages:  # keep one copy of what came back unchanged
        counts = request.stages.counts or space.build.counts
        shared = replace(space.build, tokens=request.stages.tokens, counts=counts)
        space = replace(space, build=shared)
    return replace(space, epochs=training.epochs)


def _is_heavy(request: Request) -> bool:
    source, recipe, stages = request.source, request.recipe, request.stages
    if stages and stages.factors:
        return False
    if source.named(HUB) is not None or recipe.scheduler:
        return True
    found = request.found
    if found.kind != "corpus":
        from wvexplorer.formats.vectors.reader import is_cached

        is_quick = found.is_quick or is_cached(
            found,
            limit=source.limit,
            member=source.member,
            encoding=source.encoding,
            columns=source.roles,
        )
        return not is_quick and (found.kind == "model" or found.size > HEAVY_BYTES)
    if recipe.method != "svd" or max(recipe.dim or 0, recipe.rank or 0) > HEAVY_RANK:
        return True
    return len(stages.tokens) > HEAVY_TOKENS if stages else found.size > HEAVY_BYTES


def _preview(request: Request, progress: Progress) -> Space:
    quick = replace(request.recipe, method="svd", dim=40, rank=40, min_count=None, subsample=None)
    stages, reading = read_tokens(replace(request, recipe=quick), progress, SAMPLE_BYTES)
    built = build(stages, quick, progress)
    sample = Space(request.source, request.recipe, built.embedding, reading, built)
    return replace(sample, unfinished=SAMPLE_NOTE, stamp=request.stamp)


class _Training:
    """Collects a worker's epochs, and offers as many as the window has time to draw."""

    def __init__(self, request: Request, offer: Offer | None) -> None:
        self._request, self._offer = request, offer
        self._losses: tuple[float, ...] = ()
        self._stride = 1
        self._next_frame = 0.0
        self.epochs: tuple[Epoch, ...] = ()

    def follow(self, message: TrainingBegins | Epoch) -> None:
        if isinstance(message, TrainingBegins):
            self._begun = message
            return
        self._keep(message)
        if self._offer and (started := time.monotonic()) >= self._next_frame:
            self.offer_latest()
            now = time.monotonic()
            self._next_frame = now + max(FRAME_SECONDS, 2 * (now - started))

    def offer_latest(self) -> None:
        if self._offer and self.epochs:
            self._offer(self._space(self.epochs[-1]))

    def _keep(self, latest: Epoch) -> None:
        """Over budget, keep every second snapshot, then every fourth, and always the latest."""
        self._losses += (latest.loss,)
        budget = EPOCH_BUDGET_BYTES if self._offer else UNWATCHED_BUDGET_BYTES
        room = max(2, budget // latest.vectors.nbytes)
        while len(kept := [e for e in self.epochs if e.number % self._stride == 0]) >= room:
            self._stride *= 2
        self.epochs = (*kept, latest)

    def _space(self, epoch: Epoch) -> Space:
        stages, source, recipe = self._begun.stages, self._request.source, self._request.recipe
        assert stages.counts
        embedding = Embedding(stages.counts.rows, epoch.vectors)
        plan, trained = make_plan(recipe, stages.tokens), Trained(epoch.vectors, self._losses)
        built = Build(plan, stages.tokens, stages.counts, None, trained, embedding, {}, ())
        note = f"Trained for {epoch.number} of {epoch.total} epochs"
        recipe = recipe.resolved_to(plan.values(), len(stages.tokens))
        space = Space(source, recipe, embedding, self._begun.reading, built)
        return replace(space, epochs=self.epochs, unfinished=note, stamp=self._request.stamp)


def _serve(likely: tuple[str, ...]) -> None:
    """A worker that is started early gets the source that it will be asked for."""
    Scratch.hands_over = True
    ready = [load(Request(Source(likely), Source(likely).usual_recipe()))] if likely else []

    def answer(request: Request, progress: Progress, send: Callable[[object], None]) -> Space:
        space = ready.pop() if ready else None
        if space and (space.source, space.recipe) == (request.source, request.recipe):
            return space
        return load(request, progress, send)

    serve(Request, answer)


if __name__ == "__main__":
    _serve(tuple(sys.argv[1:]))
