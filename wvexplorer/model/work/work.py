"""A build's budget, working files and workers. The same shard functions run on any of them."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from wvexplorer.model.cached import cached_property
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import LEAST_MEMORY
from wvexplorer.model.progress import Progress
from wvexplorer.model.threads import core_count, threaded_map
from wvexplorer.model.work.cluster import Cluster, ClusterError
from wvexplorer.model.work.scratch import RESUMABLE_DAYS, Scratch
from wvexplorer.model.work.stored import Array, Held, save, saved, writing

Shard: TypeAlias = Callable[..., Sequence[Array]]
"""From arguments that can be sent to a worker, to arrays of one dimension."""

_SHARE_OF_FREE = 0.5
_MOST_TEXT_BYTES = 2**27
_BYTES_PER_THREAD = 400_000_000


class Work:
    """Without a `root` for working files, everything stays in memory."""

    def __init__(
        self, memory: int | None = None, scheduler: str | None = None, root: Path | None = None
    ) -> None:
        self._asked, self.scheduler, self._root = memory, scheduler, root
        self._cluster: Cluster | None = None
        self._scratches: list[Scratch] = []
        self._is_resumed = False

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
        self._scratches.clear()

    @cached_property
    def memory(self) -> int:
        import psutil

        free = psutil.virtual_memory().available
        return self._asked or max(LEAST_MEMORY, int(_SHARE_OF_FREE * free))

    @property
    def threads(self) -> int:
        return max(1, min(core_count(), self.memory // _BYTES_PER_THREAD))

    @property
    def text_bytes(self) -> int:
        """How much text may stay in memory. A power of two, so that a second try cuts it alike."""
        return min(_MOST_TEXT_BYTES, 1 << (self.memory // 16).bit_length() - 1)

    def spills(self, size: float, room: float) -> bool:
        """Whether to go by way of the disk. Workers on a cluster read everything from there."""
        return self._root is not None and bool(self.scheduler or size > room)

    def folder_for(self, size: float, room: float) -> Path | None:
        """Where to map an array that only this machine uses, if it is larger than `room`."""
        if not self._root or size <= room:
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

    def noting_resumption(self, progress: Progress) -> Progress:
        return lambda stage, done: progress(stage + " (resumed)" * self._is_resumed, done)

    def shards(
        self,
        stage: str,
        function: Shard,
        arguments: Mapping[str, tuple[Any, ...]],
        scratch: Scratch | None,
        report: Callable[[float], None],
    ) -> Iterator[Sequence[Held]]:
        """Each result in order. A `scratch` keeps them by name, and spares those that it has."""
        results: Iterable[Any]
        if scratch is None:
            threads = self.threads if len(arguments) > 1 else 1
            results = threaded_map(lambda each: function(*each), arguments.values(), threads)
        else:
            paths = {scratch.folder / name: each for name, each in arguments.items()}
            due = {path: each for path, each in paths.items() if not path.exists()}
            calls = [partial(_and_save, function, path, *each) for path, each in due.items()]
            if cluster := self.cluster():
                finished = cluster.map(stage, calls, lambda: report(done / len(arguments)))
            else:
                finished = threaded_map(lambda call: call(), calls, self.threads)
            results = (next(finished) if path in due else saved(path) for path in paths)
        done = 0
        report(0)
        for result in results:
            yield result
            report((done := done + 1) / len(arguments))


def _and_save(function: Shard, path: Path, *arguments: Any) -> Sequence[Held]:
    save(path, function(*arguments))
    return saved(path)


IN_MEMORY = Work(memory=2**60)
