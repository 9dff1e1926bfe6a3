"""Tasks and results on their way to and from a cluster's workers. Large arrays go by their place
in the shared folder, so a task can take a whole text and touch only its own part.

Like all that Dask sends, parcels are pickles. They are never written to a file.
"""

import io
import pickle
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import fields, is_dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from wvexplorer.model.threads import single_threaded_blas, using_cores
from wvexplorer.model.work.scratch import Scratch
from wvexplorer.model.work.stored import Array, Stored, by_place, mapped, read, save

_LARGE_BYTES = 2**16


class _Packer(pickle.Pickler):
    new_file: Callable[[], Path] | None

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            if isinstance(place := by_place(value), Stored):
                return _mapped_again, (place,)
            if self.new_file and value.nbytes > _LARGE_BYTES:
                return read, tuple(save(self.new_file(), [value]))
        elif isinstance(value, memoryview):
            return bytes, (bytes(value),)
        elif isinstance(value, Scratch):  # only the client may remove it
            return SimpleNamespace, (), {"folder": value.folder}
        elif is_dataclass(value) and not isinstance(value, type) and hasattr(value, "__dict__"):
            own = {each.name: getattr(value, each.name) for each in fields(value)}
            return object.__new__, (type(value),), own  # without its cached properties
        return NotImplemented


def _mapped_again(place: Stored) -> Array:
    return mapped(place, Scratch.owning(Path(place.path)))


def packed(value: object, new_file: Callable[[], Path] | None = None) -> bytes:
    packer = _Packer(parcel := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
    packer.new_file = new_file
    packer.dump(value)
    return parcel.getvalue()


def unpacked(parcel: bytes) -> Any:
    return pickle.loads(parcel)  # noqa: S301 (from the user's own cluster)


def perform(function: bytes, item: bytes) -> bytes:
    """A worker runs one task on each of its threads."""
    with using_cores(1), single_threaded_blas:
        return packed(unpacked(function)(unpacked(item)))


def stop_if_cancelled(*_: object) -> None:
    """Dask lets a task run to its end, though nobody waits for it any more."""
    from distributed import get_worker
    from distributed.utils import thread_state  # type: ignore[attr-defined]

    key = getattr(thread_state, "key", None)  # only in a task's own thread
    if key and (task := get_worker().state.tasks.get(key)) and task.state == "cancelled":
        raise CancelledError


class Keeper:
    """Stays on a worker between tasks, with what they leave in `held`, and has all its threads."""

    def __init__(self, threads: int) -> None:
        self._threads, self.held = threads, None

    def perform(self, function: bytes, number: int, count: int) -> bytes:
        self.number, self.count = number, count
        with using_cores(self._threads), single_threaded_blas:
            return packed(unpacked(function)(self))
