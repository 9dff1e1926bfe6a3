"""Putting the text back behind a saved workspace's vectors."""

from dataclasses import replace

from wvexplorer.model.progress import Progress
from wvexplorer.workspace.loading.background import load_in_background
from wvexplorer.workspace.loading.dataset import Dataset
from wvexplorer.workspace.loading.load import Request
from wvexplorer.workspace.state.source import Source
from wvexplorer.workspace.storage.wvx import text_fingerprint


def reread(saved: Dataset, source: Source, progress: Progress) -> tuple[Dataset, bool]:
    """The dataset built from `source`, and whether that is the text that `saved` came from.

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
