"""Putting the text back behind a saved workspace's vectors."""

from contextlib import suppress
from dataclasses import replace

from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress
from wvexplorer.workspace.loading.background import load_in_background
from wvexplorer.workspace.loading.dataset import Dataset
from wvexplorer.workspace.loading.load import Request
from wvexplorer.workspace.state.source import Source
from wvexplorer.workspace.state.state import State
from wvexplorer.workspace.storage.wvx import relocated, text_fingerprint


def reread(saved: Dataset, source: Source, progress: Progress) -> tuple[Dataset, bool]:
    """The dataset built from `source`, and whether that is the text that `saved` came from.

    If it is, the saved vectors stay: training on several threads does not repeat exactly.
    """
    fresh = load_in_background(Request(source, saved.recipe), progress)
    if not _is_behind(saved, fresh) and saved.recipe.language == "auto":
        # Version 1 had no language, and its vectors may come from text that now reads better.
        with suppress(InputError):
            as_then = Request(source, replace(saved.recipe, language="none"))
            older = load_in_background(as_then, progress)
            fresh = older if _is_behind(saved, older) else fresh
    if fresh.build is None or not _is_behind(saved, fresh):
        return fresh, False
    kept = saved.embedding
    built = replace(fresh.build, embedding=kept)
    return replace(fresh, embedding=kept, build=built, epochs=(), unfinished=saved.unfinished), True


def as_reread(state: State, dataset: Dataset) -> State:
    """With the source and the language that `dataset` was found with, in bookmarks too."""

    def changed(each: State) -> State:
        if each.source != state.source:
            return each
        same = each.recipe.language == state.recipe.language
        recipe = replace(each.recipe, language=dataset.recipe.language) if same else each.recipe
        return replace(each, recipe=recipe)

    marks = tuple(replace(mark, state=changed(mark.state)) for mark in state.bookmarks)
    return relocated(replace(changed(state), bookmarks=marks), dataset.source)


def _is_behind(saved: Dataset, fresh: Dataset) -> bool:
    return (
        text_fingerprint(fresh) == saved.fingerprint
        and list(fresh.embedding.words) == list(saved.embedding.words)
        and fresh.embedding.dim == saved.embedding.dim
    )
