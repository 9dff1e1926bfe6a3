"""Running shard functions on a `dask.distributed` cluster whose machines share a folder."""

import logging
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import fields, is_dataclass
from functools import partial
from importlib.metadata import version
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
_SEE_MANUAL = "See “Build on a cluster” in the manual."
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
                'A cluster needs Dask: run pip install ".[cluster]" in your copy of the '
                "wvexplorer repository, or set no scheduler."
            ) from None
        _require_same_versions(f"The scheduler at {self._address}", _ask_versions(self._address))
        connect: Any = distributed.Client
        try:
            self._client = connect(self._address, timeout=CONNECT_SECONDS, set_as_default=False)
        except OSError as error:
            raise ClusterError(f"The cluster at {self._address} was lost.") from error
        with self._explained():
            self._require_workers(CONNECT_SECONDS, lambda: None)
        try:
            found = self._client.run(_inspect_worker, self._scratch.folder)
        except Exception as error:
            raise ClusterError(
                f"The workers at {self._address} cannot run wvexplorer ({error}): install "
                f"version {__version__} on every machine."
            ) from error
        for worker, (versions, sees_folder) in found.items():
            _require_same_versions(f"The worker {worker}", versions)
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
                    f"The scheduler at {self._address} has no workers: start some. {_SEE_MANUAL}"
                )
            waiting()
            time.sleep(_POLL_SECONDS)

    @contextmanager
    def _explained(self) -> Iterator[None]:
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


def _ask_versions(address: str) -> dict[str, str]:
    """The scheduler's. A `Client` that meets another version fails obscurely, and cannot close."""
    import asyncio

    import distributed

    async def ask() -> Any:
        keys = distributed.Security().get_connection_args("client")
        async with distributed.rpc(
            address, connection_args=keys, timeout=CONNECT_SECONDS
        ) as remote:
            return await asyncio.wait_for(remote.versions(), 2 * CONNECT_SECONDS)

    try:
        with ThreadPoolExecutor(1) as thread:  # a notebook's own thread already runs a loop
            packages = thread.submit(asyncio.run, ask()).result()["packages"]
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        problem = f"No Dask scheduler answers at {address}"
        if address.startswith("tls://"):
            problem += ", or this terminal does not have its key"
        raise ClusterError(f"{problem}. {_SEE_MANUAL}") from error
    return {"Dask": packages["distributed"], "Python": ".".join(packages["python"].split(".")[:2])}


def _own_versions() -> dict[str, str]:
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    return {"wvexplorer": __version__, "Dask": version("distributed"), "Python": python}


def _require_same_versions(who: str, theirs: dict[str, str]) -> None:
    for name, ours in _own_versions().items():
        if theirs.get(name, ours) != ours:
            raise ClusterError(
                f"{who} has {name} {theirs[name]}, and this machine has {ours}: install the "
                "same version on every machine."
            )


def _inspect_worker(folder: Path) -> tuple[dict[str, str], bool]:
    return _own_versions(), folder.is_dir()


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
