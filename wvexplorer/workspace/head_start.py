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
    from wvexplorer.workspace.loading import Request
    from wvexplorer.workspace.material import Material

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


def collect(request: "Request") -> "Material | None":
    """What the process built, if there is one and that is what `request` asks for."""
    from wvexplorer.jobs import wire
    from wvexplorer.workspace.material import Material

    if not _started:
        return None
    child = _started.pop()
    assert child.stdout
    try:
        material: Material = wire.receive(child.stdout, (Material,))
    except EOFError:  # the usual way of loading will say what is wrong
        return None
    finally:
        stop(child)
    return material if material.key == (request.source, request.recipe) else None


def _build() -> None:
    from wvexplorer.jobs import wire
    from wvexplorer.workspace.loading import Request, load
    from wvexplorer.workspace.source import Source

    source = Source((FIRST_SOURCE,))
    wire.send(sys.stdout.buffer, wire.pack(load(Request(source, source.usual_recipe()))))


if __name__ == "__main__":
    _build()
