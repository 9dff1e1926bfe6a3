"""Building the atlas in another process while this one still imports Qt and makes its window.

A thread would gain nothing, since both hold the GIL. Importing this loads nothing heavy.
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from wvexplorer.jobs.spawn import Child, spawn, stop

if TYPE_CHECKING:
    from wvexplorer.workspace.loading.dataset import Dataset
    from wvexplorer.workspace.loading.load import Request

FIRST_SOURCE = "example:atlas"

_started: list[Child] = []


@contextmanager
def building() -> Iterator[None]:
    _started.append(child := spawn(__name__, stderr=subprocess.DEVNULL))
    try:
        yield
    finally:
        _started.clear()
        stop(child)


def collect(request: "Request") -> "Dataset | None":
    """What the process built, if there is one and that is what `request` asks for."""
    from wvexplorer.jobs import wire
    from wvexplorer.workspace.loading.dataset import Dataset

    if not _started:
        return None
    child = _started.pop()
    assert child.stdout
    try:
        dataset: Dataset = wire.receive(child.stdout, (Dataset,))
    except EOFError:  # the usual way of loading will say what is wrong
        return None
    finally:
        stop(child)
    return dataset if dataset.key == (request.source, request.recipe) else None


def _build() -> None:
    from wvexplorer.jobs import wire
    from wvexplorer.workspace.loading.load import Request, load
    from wvexplorer.workspace.state.source import Source

    source = Source((FIRST_SOURCE,))
    wire.send(sys.stdout.buffer, wire.pack(load(Request(source, source.usual_recipe()))))


if __name__ == "__main__":
    _build()
