"""A build's budget, working files and workers. The same tasks run on threads or a cluster."""

import math
import operator
import os
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from wvexplorer.model.cached import cached_property
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import free_memory, require_memory
from wvexplorer.model.progress import Progress, Report, on_workers
from wvexplorer.model.threads import core_count, threaded_map
from wvexplorer.model.work.cluster import Cluster, ClusterError
from wvexplorer.model.work.parcels import stop_if_cancelled
from wvexplorer.model.work.scratch import RESUMABLE_DAYS, Scratch
from wvexplorer.model.work.stored import Array, Held, kept, writing

Item = TypeVar("Item")
Result = TypeVar("Result")

PROGRAM_BYTES, COMPILER_BYTES = 120_000_000, 140_000_000
"""What Python and the libraries take, and what numba adds once it has compiled a kernel."""
_LEAST_TEXT_BYTES, _MOST_TEXT_BYTES = 2**20, 2**27
_SHARD_BYTES = 150_000_000
_INTERIM = "interim-"
_REMEDY = "lower dim or max_words"


class OverBudgetError(InputError):
    def __init__(self, budget: float, needed: float, remedy: str = _REMEDY) -> None:
        self.budget, self.needed, self.remedy = budget, needed, remedy
        super().__init__(
            f"This needs about {size_text(needed)} of memory, and the budget is "
            f"{budget / 1e6:,.0f}MB: raise memory to that, or {remedy}."
        )


@dataclass(frozen=True)
class Budget:
    """What a text was read under. It holds for everything that is made from that text later."""

    memory: int | None = None
    root: str | None = None
    scheduler: str | None = None

    def work(self, beside: float = 0) -> "Work":
        """On this machine."""
        return Work(self.memory, None, Path(self.root) if self.root else None).beside(beside)

    def spread(self) -> "Work":
        """With the cluster, if there was one. Use it in a `with`."""
        return Work(self.memory, self.scheduler, Path(self.root) if self.root else None)


class Work:
    """The budget is for the whole process, by estimate. Each stage reserves the least that it can
    do with. The rest is `spare`: for more threads, and for arrays that could also lie on disk.

    Without a `root` for working files, everything stays in memory.
    """

    def __init__(
        self, memory: int | None = None, scheduler: str | None = None, root: Path | None = None
    ) -> None:
        self._asked, self.scheduler, self._root = memory, scheduler, root
        self.budget = Budget(memory, str(root) if root else None, scheduler)
        self._beside = self._held = self._reserved = self._taken = 0.0
        self._cluster: Cluster | None = None
        self._scratches: list[Scratch] = []
        self._is_resumed = False

    def __reduce__(self) -> tuple[object, ...]:
        return _on_worker, (self._asked, self._root)

    def __enter__(self) -> "Work":
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if self._cluster:
            self._cluster.close()
        has_failed = isinstance(error, InputError) and not isinstance(error, ClusterError)
        for scratch in self._scratches if error else ():
            scratch.remove() if has_failed or not scratch.has_results else scratch.leave()
        if error and not has_failed and any(each.has_results for each in self._scratches):
            error.add_note(
                f"The same build resumes from its finished shards, which stay in {self._root} "
                f"for {RESUMABLE_DAYS} days."
            )
        for scratch in () if error else self._scratches:
            scratch.drop(f"{_INTERIM}*")
            if not scratch.has_results:
                scratch.remove()
        self._scratches.clear()

    @cached_property
    def memory(self) -> int:
        """What to size the work for. If none was asked for, the least may take all that is free."""
        free = PROGRAM_BYTES + free_memory()
        return min(self._asked, free) if self._asked else free // 2

    def beside(self, held: float) -> "Work":
        """For one more build on this machine, while `held` bytes of earlier results stay."""
        work = Work(self._asked, None, self._root)
        work.memory, work._held, work._beside = self.memory, self._held, self._beside + held
        return work

    def check(self, needed: float, held: float = 0, remedy: str = _REMEDY) -> None:
        """Refuse unless `needed` bytes fit beside the program and the `held` ones."""
        total = PROGRAM_BYTES + self._beside + max(self._held, held) + self._taken + needed
        if self._asked and total > self._asked:
            # In a larger budget, some of what is now on disk would stay in memory.
            raise OverBudgetError(self._asked, total * (1.05 if self._scratches else 1), remedy)
        require_memory(needed, "This", remedy)

    def reserve(self, needed: float, held: float = 0, remedy: str = _REMEDY) -> None:
        """`check`, and keep that much out of `spare`. Stages take turns, so the largest counts."""
        self.check(needed, held, remedy)
        if self._root:
            self._held, self._reserved = max(self._held, held), max(self._reserved, needed)

    @property
    def spare(self) -> float:
        used = PROGRAM_BYTES + self._beside + self._held + self._reserved + self._taken
        return max(0, self.memory - used)

    def fits(self, size: float) -> bool:
        """Whether so much more may be in memory. A quarter of `spare` is left for threads."""
        return not self._root or size <= 0.75 * self.spare

    def take(self, size: float) -> None:
        """Count what `fits` and is going to stay."""
        self._taken += size if self._root else 0

    @property
    def cores(self) -> int:
        """How many tasks can run at once."""
        cluster = self.cluster()
        if cluster:
            return max(1, sum(cluster.workers.values()))
        # What is reserved for the largest stage is free until then.
        room = max(self._reserved, _SHARD_BYTES) + self.spare / 4
        return min(core_count(), int(room / _SHARD_BYTES))

    @property
    def task_bytes(self) -> float:
        """What each of them may take. Dask holds a worker back well before its limit."""
        cluster = self.cluster()
        own = (self.spare + self._reserved / 2) / min(self.cores, core_count())
        return min(own, cluster.thread_bytes / 2) if cluster else own

    def threads(self, each: float) -> int:
        """The first thread's bytes are reserved; the others need `each` of `spare`."""
        return min(core_count(), 1 + int(self.spare / 4 / each))

    @cached_property
    def text_bytes(self) -> int:
        """How much text may stay in memory. A power of two, so that a second try cuts it alike."""
        share = max(_LEAST_TEXT_BYTES, (self.memory - PROGRAM_BYTES - COMPILER_BYTES) // 24)
        return min(_MOST_TEXT_BYTES, 1 << share.bit_length() - 1)

    def spills_text(self, size: int) -> bool:
        """Workers on a cluster read everything from the disk."""
        return self._root is not None and bool(self.scheduler or size > self.text_bytes)

    def folder_for(self, size: float) -> Path | None:
        """Where to map an array that only this machine uses; None if it `fits`."""
        if not self._root or self.fits(size):
            return None
        with writing(self._root):
            self._root.mkdir(0o700, parents=True, exist_ok=True)
        return self._root

    def cluster(self) -> Cluster | None:
        if self.scheduler and not self._cluster:
            self._cluster = Cluster(self.scheduler, self.scratch())
        return self._cluster

    def scratch(self, key: object = None, resumes: bool = True) -> Scratch:
        """It holds whatever an interrupted build left under the same `key`."""
        assert self._root
        self._scratches.append(Scratch.named(self._root, key or secrets.token_hex(8)))
        self._is_resumed |= resumes and self._scratches[-1].has_results
        return self._scratches[-1]

    def noting(self, progress: Progress) -> Progress:
        """With stages that say whether they were resumed, and on which workers they run."""

        def noted(stage: str, done: float) -> None:
            stage = f"{stage} (resumed)" if self._is_resumed else stage
            progress(on_workers(stage, self._cluster.workers) if self._cluster else stage, done)

        return noted

    def within_task(self, callback: Callable[..., None]) -> Callable[..., None]:
        """A task on another machine cannot call back, but it can still be cancelled."""
        return stop_if_cancelled if self.scheduler else callback

    def map(
        self,
        function: Callable[[Item], Result],
        items: Sequence[Item],
        report: Report,
        threads: int | None = None,
    ) -> Iterator[Result]:
        """Each result in order. On a cluster, the arrays in tasks and results travel as files."""
        if not items:
            return
        done = 0
        report(0)
        if cluster := self.cluster():
            results = cluster.map(function, items, lambda: report(done / len(items)))
        else:
            results = threaded_map(function, items, threads or self.cores)
        for done, result in enumerate(results, 1):
            yield result
            report(done / len(items))

    def run(self, task: Callable[[], Result], waiting: Callable[[], None]) -> Result:
        """For what cannot be divided: one worker does it, so that its data passes us by."""
        (result,) = self.map(operator.call, [task], lambda _: waiting(), 1)
        return result

    def shards(
        self,
        function: Callable[[Item], Sequence[Array]],
        items: Mapping[str, Item],
        scratch: Scratch | None,
        report: Report,
        is_final: bool = False,
    ) -> list[Sequence[Held]]:
        """A `scratch` keeps each result by name, and spares those that it has."""
        place = path_in if is_final else interim_in
        tasks = [(place(scratch, name), item) for name, item in items.items()]
        return list(self.map(partial(_kept, function), tasks, report))


def _on_worker(memory: int | None, root: Path | None) -> Work:
    """Unless a budget was asked for, the tasks on a machine share that of one build."""
    work = Work(memory, None, root)
    if not memory:
        work.memory //= os.cpu_count() or 1
    return work


def path_in(scratch: Scratch | None, name: str) -> Path | None:
    return scratch.folder / name if scratch else None


def interim_in(scratch: Scratch | None, name: str) -> Path | None:
    """For a file that a build can resume from, and that goes once it has ended."""
    return path_in(scratch, _INTERIM + name)


def _kept(function: Callable[[Any], Sequence[Array]], task: tuple[Any, Any]) -> Sequence[Held]:
    path, item = task
    return kept(path, partial(function, item))


def size_text(size: float) -> str:
    """As `memory` takes it, rounded up."""
    return f"{math.ceil(size / 1e7) * 10}MB" if size < 2e9 else f"{math.ceil(size / 1e8) / 10:g}GB"


IN_MEMORY = Work()
IN_MEMORY.memory = 2**60
