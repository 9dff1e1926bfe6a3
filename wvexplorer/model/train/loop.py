"""What the trainers share: padded tables and running epochs on threads."""

import math
import operator
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from wvexplorer.model.arrays import Floats
from wvexplorer.model.compiled.jit import zero_table
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress
from wvexplorer.model.threads import threaded_map
from wvexplorer.model.train.settings import Epoch, TrainSettings

Batch: TypeAlias = Callable[[], tuple[float, int]]
"""A short piece of training, which returns its summed loss and how many terms that sum has."""

NO_PAIRS = (
    "No two words of the vocabulary stand within a window of each other, so there is nothing to "
    "learn from: add text, widen the window or lower min_count."
)

# A loss this many times that of random vectors is a blow-up that has yet to reach infinity.
_DIVERGED = 20


def random_table(rows: int, dim: int, reach: float, rng: np.random.Generator) -> Floats:
    """A padded table drawn evenly from -reach to reach."""
    table = zero_table(rows, dim)
    rng.random(dtype=np.float32, out=table)
    table -= 0.5
    table *= 2 * reach
    table[:, dim:] = 0
    return table


def run_epochs(
    settings: TrainSettings,
    first_loss: float,
    batches_of: Callable[[int, Callable[[], None]], list[Batch]],
    vectors: Callable[[], Floats],
    progress: Progress,
    on_epoch: Callable[[Epoch], None] | None,
) -> tuple[Floats, tuple[float, ...]]:
    """Train, and return the last vectors and each epoch's mean loss, beginning with epoch 0.

    `batches_of` gets the number of finished epochs and a function to call while it prepares the
    next. `vectors` returns a copy of the word vectors as they are.
    """
    losses = [first_loss]
    stage, share = "Training", 0.0

    def report() -> None:
        progress(stage, share)

    if on_epoch:
        on_epoch(Epoch(0, settings.epochs, first_loss, vectors()))
    for finished in range(settings.epochs):
        batches = batches_of(finished, report)
        summed, terms = 0.0, 0
        results = threaded_map(operator.call, batches, settings.threads)
        for done, (loss, count) in enumerate(results, 1):
            summed, terms = summed + loss, terms + count
            if not math.isfinite(summed):
                raise _divergence(settings, finished + 1)
            share = (finished + done / len(batches)) / settings.epochs
            report()
        # Subsampling can leave a tiny corpus without a single pair for one epoch.
        losses.append(summed / terms if terms else losses[-1])
        if losses[-1] > _DIVERGED * max(first_loss, 1):
            raise _divergence(settings, finished + 1)
        if on_epoch or finished + 1 == settings.epochs:
            latest = vectors()
            if not np.isfinite(np.einsum("ij,ij->i", latest, latest)).all():
                raise _divergence(settings, finished + 1)
            if on_epoch:
                on_epoch(Epoch(finished + 1, settings.epochs, losses[-1], latest))
    return latest, tuple(losses)


def _divergence(settings: TrainSettings, epoch: int) -> InputError:
    return InputError(
        f"Training diverged in epoch {epoch}: try a learning rate below {settings.learning_rate:g}."
    )
