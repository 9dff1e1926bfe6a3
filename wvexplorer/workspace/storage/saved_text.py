"""Finding the text behind a workspace's vectors again."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from wvexplorer.model.build.plan import make_plan
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress
from wvexplorer.model.train.settings import Trained
from wvexplorer.spaces.load import Request, read_tokens, request_for
from wvexplorer.spaces.space import Space, fingerprint_of
from wvexplorer.spaces.worker import load_in_background
from wvexplorer.workspace.state.state import State

_NOT_READ_BY_VERSION_1 = (".pdf", ".docx", ".xlsx", ".xlsm", ".xls", ".ods")


def with_text(saved: Space, progress: Progress) -> Space | None:
    """The saved vectors with their text and counts behind them; None if the text has changed.

    If the files are the very same and it is our reading of them that has changed, the vectors get
    the text as it is read today, but no counts, since those would not lead to these vectors.
    """
    request, failure = request_for(saved.source, saved.recipe), None
    is_unchanged = saved.stamp == request.stamp
    older = _older_readings(request) if is_unchanged or not saved.stamp else ()
    for reading in (request, *older):
        try:
            if whole := _rebuilt(saved, reading, progress):
                return whole
        except InputError as error:
            failure = failure or error
    if failure:
        raise failure
    if is_unchanged and saved.stamp:
        stages, found = read_tokens(request, progress)
        return replace(saved, reading=found, corpus=stages.tokens)
    return None


def as_reread(saved: Space, space: Space, state: State) -> State:
    """With the rules that `space` was found with in place of `saved`'s, in bookmarks too."""
    marks = tuple(replace(m, state=as_reread(saved, space, m.state)) for m in state.bookmarks)
    if state.key.origin == saved.key:
        state = replace(state, source=space.source, recipe=space.recipe)
    return replace(state, bookmarks=marks)


def _older_readings(request: Request) -> Iterator[Request]:
    """Texts have come to be read better, but leaving more as it stands may give the old tokens."""
    source, recipe, found = request.source, request.recipe, request.found
    raw = replace(source, keep_markup=bool(source.paths))
    if raw != source:
        yield replace(request, source=raw)
    if recipe.language == "auto":
        request = replace(request, source=raw, recipe=replace(recipe, language="none"))
        yield request
    members = {
        name: path
        for name, path in found.members.items()
        if PurePath(name).suffix.lower() not in _NOT_READ_BY_VERSION_1
    }
    if 0 < len(members) < len(found.members):
        yield replace(request, probe=replace(found, members=members))


def _rebuilt(saved: Space, request: Request, progress: Progress) -> Space | None:
    # Training does not repeat exactly, and only the counts are wanted of it.
    quick = recipe = request.recipe
    if recipe.method != "svd":
        quick = replace(recipe.as_resolved((recipe.resolved or {}).get("tokens", 0)), epochs=1)
    fresh, kept = load_in_background(replace(request, recipe=quick), progress), saved.embedding
    built = fresh.build
    if built is None or fingerprint_of(built.tokens) != saved.fingerprint:
        return None
    if list(fresh.embedding.words) != list(kept.words) or fresh.embedding.dim != kept.dim:
        return None
    if built.training:
        training = Trained(kept.vectors, saved.losses) if saved.losses else None
        built = replace(built, plan=make_plan(recipe, built.tokens), training=training, seconds={})
    return replace(
        saved,
        source=request.source,
        recipe=recipe,
        reading=fresh.reading,
        build=replace(built, embedding=kept),
        stamp=fresh.stamp,
    )
