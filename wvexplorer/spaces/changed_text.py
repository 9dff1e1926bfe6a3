"""Loading from files that have been read before, and may have changed since."""

import hashlib
import json
from contextlib import suppress
from dataclasses import replace

import numpy as np

from wvexplorer.model.build.plan import make_plan, token_options
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text.tokens import Tokens
from wvexplorer.model.train.settings import Trained
from wvexplorer.model.work.stored import scan
from wvexplorer.spaces.background import Offer, load_in_background
from wvexplorer.spaces.key import Key, Source, is_missing
from wvexplorer.spaces.load import files_stamp, read_tokens, request_for
from wvexplorer.spaces.space import Space


def load_after(
    earlier: Space | None, key: Key, progress: Progress, offer: Offer | None = None
) -> Space:
    """Start from `earlier`'s stages if its files are as they were; else say if the text changed."""
    source = key[0]
    stamp = earlier.stamp if earlier and is_missing(source.locations) else files_stamp(source)
    is_current = earlier is not None and earlier.stamp == stamp
    request = request_for(*key, earlier if is_current else None)
    stamped = (lambda interim: offer(replace(interim, stamp=stamp))) if offer else None
    space = replace(load_in_background(request, progress, stamped), stamp=stamp)
    if earlier and source.paths and not is_current and not _same_text(earlier, space, progress):
        since = "it was last read" if earlier.build else "this workspace was saved"
        note = f"{source.title} has changed since {since}: this map is of the new text."
        return replace(space, change=note)
    return space


def load_to_compare(active: Space, earlier: Space | None, key: Key, progress: Progress) -> Space:
    """Two recipes for one source must have one text."""
    space = load_after(earlier, key, progress)
    may_differ = space.source == active.source and space.stamp != active.stamp
    if may_differ and not _same_text(active, space, progress):
        raise InputError(
            f"{active.source.title} has changed since the map was built: choose File > Read again, "
            "so that both sides have the same text."
        )
    return space


def with_text(saved: Space, progress: Progress) -> Space | None:
    """A workspace's vectors with their text and counts behind them; None if the text differs."""
    try:
        return _with_text(saved, progress) or _with_older_text(saved, progress)
    except InputError:
        if older := _with_older_text(saved, progress):
            return older
        raise


def _with_older_text(saved: Space, progress: Progress) -> Space | None:
    """A version 1 workspace may be of a text that has since come to be read better."""
    if saved.recipe.language == "auto":
        source, recipe = _by_older_rules(*saved.key)
        with suppress(InputError):
            return _with_text(replace(saved, source=source, recipe=recipe), progress)
    return None


def _by_older_rules(source: Source, recipe: Recipe) -> Key:
    return replace(source, old_readers=bool(source.paths)), replace(recipe, language="none")


def _with_text(saved: Space, progress: Progress) -> Space | None:
    # Training does not repeat exactly, and only the counts are wanted of it.
    recipe = saved.recipe if saved.recipe.method == "svd" else replace(saved.recipe, epochs=1)
    fresh, kept = load_after(None, (saved.source, recipe), progress), saved.embedding
    if not (
        (built := fresh.build)
        and text_fingerprint(fresh) == saved.fingerprint
        and list(fresh.embedding.words) == list(kept.words)
        and fresh.embedding.dim == kept.dim
    ):
        return None
    if built.training:
        training = Trained(kept.vectors, saved.losses) if saved.losses else None
        plan = make_plan(saved.recipe, built.tokens)
        built = replace(built, plan=plan, training=training, seconds={})
    built = replace(built, embedding=kept)
    return replace(saved, reading=fresh.reading, build=built, stamp=fresh.stamp)


def text_fingerprint(space: Space) -> str:
    """Of the tokens and their breaks, so that moving or re-encoding the text changes nothing."""
    return _fingerprint(space.build.tokens) if space.build else space.fingerprint


def _fingerprint(tokens: Tokens) -> str:
    digest = hashlib.sha256(json.dumps(tokens.types).encode())
    for array, dtype in ((tokens.ids, "<i4"), (tokens.breaks, "u1")):
        for part in scan(array):
            digest.update(np.ascontiguousarray(array[part], dtype).data)
    return digest.hexdigest()


def _same_text(old: Space, new: Space, progress: Progress) -> bool:
    if not (new.build and (known := text_fingerprint(old))):
        return True
    tokens = new.build.tokens
    if tokens.options != token_options(old.recipe):
        tokens = read_tokens(new.source, old.recipe, progress)[0].tokens
    if _fingerprint(tokens) != known and old.build is None:
        with suppress(InputError):
            tokens = read_tokens(*_by_older_rules(new.source, old.recipe), progress)[0].tokens
    return _fingerprint(tokens) == known
