"""Running shard functions on a `dask.distributed` cluster whose machines share a folder."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import fields, is_dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, TypeAlias

from wvexplorer.model.errors import InputError
from wvexplorer.model.work.scratch import Scratch
from wvexplorer.model.work.stored import Array, Stored, read, save, saved
from wvexplorer.version import __version__

Call: TypeAlias = "partial[Any]"

CONNECT_SECONDS = 4
ABANDONED_SECONDS = 120
SILENT_SECONDS = 60
_POLL_SECONDS = 0.1
_log = logging.getLogger("wvexplorer.cluster")
# They print tracebacks of a lost connection, which we report in one line.
_DASK_LOGS = tuple(map(logging.getLogger, ("distributed.client", "distributed.batched")))


class ClusterError(InputError):
    """Unlike other errors, it leaves the finished shards for the next try."""


class Cluster:
    def __init__(self, address: str, scratch: Scratch) -> None:
        self._address, self._scratch, self._numbers = address, scratch, count()
        self.moved: Counter[str] = Counter()
        """By stage, the bytes to and from the workers, through Dask or the shared folder."""
        self._client: Any = None
        for log in _DASK_LOGS:
            log.addFilter(self._drop)
        try:
            self._connect()
        except BaseException:
            self.close()
            raise

    def _connect(self) -> None:
        try:
            import distributed
        except ImportError:
            raise ClusterError(
                'A cluster needs Dask: pip install "wvexplorer[cluster]", or set no scheduler.'
            ) from None
        connect: Any = distributed.Client
        try:
            self._client = connect(self._address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise ClusterError(
                f"No Dask scheduler answers at {self._address}: start one with `dask scheduler`, "
                "and give the address that it prints, such as tcp://HOST:8786."
            ) from error
        with self._explained():
            self._require_workers(CONNECT_SECONDS, lambda: None)
        try:
            found = self._client.run(_look_around, self._scratch.folder)
        except Exception as error:
            raise ClusterError(
                f"The workers at {self._address} cannot run wvexplorer ({error}): install "
                f"version {__version__} on every machine."
            ) from error
        for worker, (version, sees_folder) in found.items():
            if version != __version__:
                raise ClusterError(
                    f"The worker {worker} has wvexplorer {version}: install {__version__} there."
                )
            if not sees_folder:
                raise ClusterError(
                    f"The worker {worker} does not see {self._scratch.folder.parent}: set "
                    "WVEXPLORER_HOME to a folder that every machine has under the same path."
                )

    def close(self) -> None:
        for stage, size in self.moved.items():
            _log.info("%s moved %d bytes", stage, size)
        if self._client:
            with suppress(OSError):
                self._client.close(CONNECT_SECONDS)
        for log in _DASK_LOGS:
            log.removeFilter(self._drop)
        self._scratch.remove()

    def _drop(self, _: logging.LogRecord) -> bool:
        return False

    @property
    def threads(self) -> int:
        with self._explained():
            return max(1, sum(self._workers().values()))

    def map(self, stage: str, calls: Sequence[Call], waiting: Callable[[], None]) -> Iterator[Any]:
        """Each call's result, in order. Dask repeats what a lost worker had."""
        futures = self.hold(stage, calls)[::-1]
        while futures:
            result = self._result(futures.pop(), waiting)
            self.moved[stage] += _size(result)
            yield result

    def hold(self, stage: str, calls: Sequence[Call]) -> list[Any]:
        """The results stay on the workers, for `apply`."""
        self.moved[stage] += sum(_size(call.args) for call in calls)
        with self._explained():
            return [self._client.submit(call, pure=False) for call in calls]

    def apply(
        self,
        stage: str,
        function: Callable[..., Any],
        held: Sequence[Any],
        waiting: Callable[[], None],
        shared: Array | None = None,
    ) -> list[Any]:
        """`function` of each held result where it lies, and of an array that they all need."""
        place = None if shared is None else self.share(shared)
        with self._explained():
            if shared is not None:
                function = partial(_with_shared, function, place, shared.shape)
                self.moved[stage] += shared.nbytes * (1 + len(self._workers()))
            futures = self._client.map(function, held, pure=False)
        results = [self._result(future, waiting) for future in futures]
        self.moved[stage] += _size(results)
        if place is not None:
            self._scratch.drop(Path(place.path).name)
        return results

    def share(self, array: Array) -> Stored:
        """What Dask scatters is lost with its worker, while a file can be read again."""
        save(path := self._scratch.folder / f"shared-{next(self._numbers)}", [array.reshape(-1)])
        return saved(path)[0]

    def _result(self, future: Any, waiting: Callable[[], None]) -> Any:
        while True:
            with suppress(TimeoutError), self._explained():
                return future.result(_POLL_SECONDS)
            waiting()
            with self._explained():
                self._require_workers(ABANDONED_SECONDS, waiting)

    def _workers(self) -> dict[str, int]:
        """Each one's threads. A frozen scheduler keeps its connection open, so this is timed."""
        try:
            return dict(self._client.nthreads(callback_timeout=SILENT_SECONDS))
        except TimeoutError as error:
            raise ClusterError(f"The scheduler at {self._address} no longer answers.") from error

    def _require_workers(self, seconds: float, waiting: Callable[[], None]) -> None:
        deadline = time.monotonic() + seconds
        while not self._workers():
            if time.monotonic() > deadline:
                raise ClusterError(
                    f"The scheduler at {self._address} has no workers: start some with "
                    f"`dask worker {self._address}`."
                )
            waiting()
            time.sleep(_POLL_SECONDS)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from concurrent.futures import CancelledError

        from distributed import KilledWorker

        try:
            yield
        except (InputError, TimeoutError):
            raise
        except KilledWorker as error:
            raise ClusterError(
                "One shard has stopped several workers, perhaps for lack of memory: give them "
                "more, or lower memory so that the shards are smaller."
            ) from error
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise ClusterError(f"The cluster at {self._address} was lost.") from error


def _look_around(folder: Path) -> tuple[str, bool]:
    return __version__, folder.is_dir()


def _with_shared(
    function: Callable[..., Any], shared: Any, shape: tuple[int, ...], held: Any
) -> Any:
    return function(held, read(shared).reshape(shape))


def _size(value: Any) -> int:
    if hasattr(value, "nbytes"):
        return int(value.nbytes)
    if isinstance(value, str | bytes):
        return len(value)
    if is_dataclass(value):
        return sum(_size(getattr(value, field.name)) for field in fields(value))
    return sum(map(_size, value)) if isinstance(value, list | tuple) else 0
