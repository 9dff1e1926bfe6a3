"""How long work reports back. To cancel, a callback raises, and the work lets that through."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeAlias
from urllib.parse import urlsplit

Progress: TypeAlias = Callable[[str, float], None]
"""Called with a stage's name, such as "Counting pairs", and the share of it that is done."""


def silent(stage: str, done: float) -> None:
    """The callback for callers who do not want to know."""


def on_workers(stage: str, threads: Mapping[str, int]) -> str:
    """Such as "Factoring on 2 workers [8 threads at a, b]", from the threads at each address."""
    machines = sorted(
        {urlsplit("//" + each.rpartition("://")[2]).hostname or "" for each in threads}
    )
    details = f" [{_counted(sum(threads.values()), 'thread')} at {', '.join(machines)}]"
    return f"{stage} on {_counted(len(threads), 'worker')}{details if threads else ''}"


class Stage(NamedTuple):
    """The parts of a stage's name. All but the first are empty without a cluster."""

    name: str
    workers: str = ""
    """Such as "2 workers"."""
    details: str = ""
    """Such as "8 threads at a, b"."""

    @classmethod
    def of(cls, stage: str) -> "Stage":
        found = re.fullmatch(r"(.*) on (\d+ workers?)(?: \[(.*)\])?(.*)", stage)
        return cls(found[1] + found[4], found[2], found[3] or "") if found else cls(stage)

    @property
    def brief(self) -> str:
        return f"{self.name} on {self.workers}" if self.workers else self.name


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


Report: TypeAlias = Callable[[float], None]
"""A `Progress` whose stage is settled."""


class Latest:
    """A `Report` that can say the same again: while work waits, that is how Cancel is noticed."""

    def __init__(self, report: Report) -> None:
        self._report, self.done = report, 0.0

    def __call__(self, done: float) -> None:
        self.done = done
        self.again()

    def again(self, *_: object) -> None:
        self._report(self.done)


def unheard(*_: object) -> None:
    """In place of any callback."""
