"""Putting the text back behind a saved workspace's vectors."""

from dataclasses import replace

from wvexplorer.model.progress import Progress
from wvexplorer.workspace.archive import text_fingerprint
from wvexplorer.workspace.background import load_in_background
from wvexplorer.workspace.loading import Request
from wvexplorer.workspace.material import Material
from wvexplorer.workspace.source import Source


def reread(saved: Material, source: Source, progress: Progress) -> tuple[Material, bool]:
    """The material built from `source`, and whether that is the text that `saved` came from.

    If it is, the saved vectors stay: training on several threads does not repeat exactly.
    """
    fresh = load_in_background(Request(source, saved.recipe), progress)
    kept = saved.embedding
    if (
        fresh.build is None
        or text_fingerprint(fresh) != saved.fingerprint
        or list(fresh.embedding.words) != list(kept.words)
        or fresh.embedding.dim != kept.dim
    ):
        return fresh, False
    built = replace(fresh.build, embedding=kept)
    return replace(fresh, embedding=kept, build=built, epochs=(), unfinished=saved.unfinished), True
