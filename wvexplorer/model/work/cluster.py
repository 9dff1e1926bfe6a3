"""Running tasks on a `dask.distributed` cluster whose machines share a folder."""

import logging
import math
import os
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any

from wvexplorer.model.errors import InputError
from wvexplorer.model.work.parcels import Keeper, packed, perform, unpacked
from wvexplorer.model.work.scratch import Scratch
from wvexplorer.version import __version__

CONNECT_SECONDS = 4
ABANDONED_SECONDS = 120
SILENT_SECONDS = 60
_POLL_SECONDS, _ROLL_CALL_SECONDS = 0.25, 1
_SEE_MANUAL = "See “Build on a cluster” in the manual."
# They print tracebacks of a lost connection, which we report in one line.
_DASK_LOGS = tuple(map(logging.getLogger, ("distributed.client", "distributed.batched")))


class ClusterError(InputError):
    """Unlike other errors, it leaves the finished shards for the next try."""


class WorkerLostError(ClusterError):
    """With it went its share of something that the workers held."""


class Cluster:
    def __init__(self, address: str, scratch: Scratch) -> None:
        self._address, self._scratch, self._numbers = address, scratch, count()
        self.workers: dict[str, int] = {}
        """Each one's threads, when last asked."""
        self.thread_bytes = math.inf
        """The least memory that a worker has for each of them."""
        self._last_asked = 0.0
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
        self.thread_bytes = min((each[2] for each in found.values()), default=math.inf)
        for worker, (versions, sees_folder, _) in found.items():
            _require_same_versions(f"The worker {worker}", versions)
            if not sees_folder:
                raise ClusterError(
                    f"The worker {worker} does not see {self._scratch.folder.parent}: set "
                    "WVEXPLORER_HOME to a folder that every machine has under the same path."
                )

    def close(self) -> None:
        if self._client:
            with suppress(OSError):
                self._client.close(CONNECT_SECONDS)
        for log in _DASK_LOGS:
            log.removeFilter(self._drop)
        self._scratch.remove()

    def _drop(self, _: logging.LogRecord) -> bool:
        return False

    def sees(self, paths: Sequence[str]) -> bool:
        """Whether every worker finds the same files there as this machine does."""
        with self._explained():
            found = self._client.run(_seen, paths, on_error="ignore")
        return all(theirs == _seen(paths) for theirs in found.values())

    def new_file(self) -> Path:
        return self._scratch.folder / f"shared-{next(self._numbers)}"

    def map(
        self, function: Callable[[Any], Any], items: Sequence[Any], waiting: Callable[[], None]
    ) -> Iterator[Any]:
        """Each item's result, in order. Dask repeats what a lost worker had."""
        parcels = [packed(item, self.new_file) for item in items]
        with self._explained():
            # Sent once. What Dask scatters is lost with its worker, while a task can be run again.
            shared = self._client.submit(bytes, packed(function, self.new_file), pure=False)
            futures = self._client.map(perform, [shared] * len(items), parcels, pure=False)[::-1]
        while futures:
            yield unpacked(self._result(futures.pop(), waiting))

    def keepers(self, waiting: Callable[[], None]) -> dict[str, Any]:
        """By address, a `Keeper` on each worker. It goes when nothing here refers to it."""
        with self._explained(), self._client.as_current():
            self._require_workers(ABANDONED_SECONDS, waiting)
            futures = {
                worker: self._client.submit(Keeper, threads, actor=True, workers=worker, pure=False)
                for worker, threads in self.workers.items()
            }
            return {worker: self._result(f, waiting, futures) for worker, f in futures.items()}

    def ask(
        self, keepers: dict[str, Any], function: Callable[..., Any], waiting: Callable[[], None]
    ) -> list[Any]:
        """`function` of what each of them holds."""
        parcel = packed(function, self.new_file)
        try:
            answers = [
                each.perform(parcel, n, len(keepers)) for n, each in enumerate(keepers.values())
            ]
        except RuntimeError as error:  # Dask's word for a keeper that it knows to be lost
            raise _lost_worker() from error
        return [unpacked(self._result(each, waiting, keepers)) for each in answers]

    def _result(
        self, future: Any, waiting: Callable[[], None], needed: Collection[str] = ()
    ) -> Any:
        # Asking a task's future for its result too early leaves a traceback in the log.
        is_done = threading.Event()
        if is_task := hasattr(future, "add_done_callback"):
            future.add_done_callback(lambda _: is_done.set())
        while True:
            with suppress(TimeoutError), self._explained(bool(needed)):
                if not is_task or is_done.wait(_POLL_SECONDS):
                    return future.result(SILENT_SECONDS if is_task else _POLL_SECONDS)
            waiting()
            if time.monotonic() > self._last_asked + _ROLL_CALL_SECONDS:
                with self._explained():
                    self._require_workers(ABANDONED_SECONDS, waiting)
                if not self.workers.keys() >= set(needed):
                    raise _lost_worker()

    def _require_workers(self, seconds: float, waiting: Callable[[], None]) -> None:
        deadline = time.monotonic() + seconds
        while True:
            try:  # A frozen scheduler keeps its connection open.
                self.workers = dict(self._client.nthreads(callback_timeout=SILENT_SECONDS))
            except TimeoutError as error:
                raise ClusterError(
                    f"The scheduler at {self._address} no longer answers."
                ) from error
            self._last_asked = time.monotonic()
            if self.workers:
                return
            if self._last_asked > deadline:
                raise ClusterError(
                    f"The scheduler at {self._address} has no workers: start some. {_SEE_MANUAL}"
                )
            waiting()
            time.sleep(_POLL_SECONDS)

    @contextmanager
    def _explained(self, from_keeper: bool = False) -> Iterator[None]:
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
            if self._client.status == "running" and from_keeper:
                raise _lost_worker() from error
            raise ClusterError(f"The cluster at {self._address} was lost.") from error


def _lost_worker() -> WorkerLostError:
    return WorkerLostError(
        "Workers keep stopping, perhaps for lack of memory: give them more, or start more of them."
    )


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
        else:
            problem += ": one that has a key needs tls:// before its name"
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


def _inspect_worker(folder: Path, dask_worker: Any) -> tuple[dict[str, str], bool, float]:
    memory = dask_worker.memory_manager.memory_limit or math.inf
    return _own_versions(), folder.is_dir(), memory / dask_worker.state.nthreads


def _seen(paths: Sequence[str]) -> list[tuple[int, int] | None]:
    facts = (Path(path).stat() if os.access(path, os.R_OK) else None for path in paths)
    return [each and (each.st_size, int(each.st_mtime)) for each in facts]
