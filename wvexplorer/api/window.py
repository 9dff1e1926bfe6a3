"""Opening the window from Python."""

import sys
from typing import TYPE_CHECKING, Any

from wvexplorer.api.sources import interpret
from wvexplorer.api.vectors import as_embedding, is_in_memory, unused_in_memory, warn
from wvexplorer.model.vectors.embedding import Embedding

if TYPE_CHECKING:
    from wvexplorer.gui.opener import Opener

# In IPython nothing else refers to a window once `show` has returned.
_windows: list[Any] = []


def show(vectors: Any = "example:atlas", **settings: Any) -> None:
    """Show an Embedding, KeyedVectors or a source. A script waits until the window is closed."""
    from wvexplorer.gui.shell import app

    ready = is_in_memory(vectors)
    opened = as_embedding(vectors) if ready else interpret(vectors, settings)
    if ready:
        warn(unused_in_memory(settings))

    def start(opener: "Opener") -> None:
        if isinstance(opened, Embedding):
            opener.open_embedding(opened)
        else:
            opener.open(*opened)

    ipython = sys.modules.get("IPython")
    if shell := ipython and ipython.get_ipython():
        _windows[:] = [window for window in _windows if window.isVisible()]
        _windows.append(app.open_window(start))
        if not str(shell.active_eventloop).startswith("qt"):
            shell.enable_gui("qt")
    else:
        app.run(start)
