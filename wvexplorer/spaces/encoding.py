"""Running a transformer. It stays loaded in a worker process, which this module starts and is."""

import atexit
import hashlib
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from wvexplorer.formats.files.folders import cache_folder
from wvexplorer.jobs.process import call_in_process, serve
from wvexplorer.jobs.spawn import Child, stop
from wvexplorer.model.errors import InputError
from wvexplorer.model.items import Marked
from wvexplorer.model.limits import require_memory
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.transformer import Encoded, checked_layer
from wvexplorer.model.vectors.transforms import AffineMap
from wvexplorer.spaces.gate import released, require_allowed
from wvexplorer.spaces.key import HUB
from wvexplorer.spaces.space import Held, Space

Role = Literal["document", "query", "word"]

CACHE_BYTES, HELD_BYTES = 2_000_000_000, 600_000_000
_FIRST_CHARACTERS, _MOST_CHARACTERS = 5_000, 100_000
_idle: list[Child] = []
_turn = threading.Lock()


@dataclass(frozen=True)
class _Request:
    model: str
    role: Role
    items: list[Marked]
    layer: int | None
    cache: str


def model_at(given: str | os.PathLike[str]) -> str:
    """The location of a model as the user named it."""
    if not isinstance(given, str | os.PathLike) or not (name := os.fspath(given)):
        raise InputError(f"A model is hf:ORG/MODEL or a folder, not {given!r}.")
    return name if name.startswith(HUB) else os.path.abspath(Path(name).expanduser())  # noqa: PTH100


def encode(
    model: str,
    role: Role,
    items: Sequence[str] | Sequence[Marked],
    layer: int | None = None,
    progress: Progress = silent,
    watch: Callable[[Encoded], None] = lambda _: None,
) -> Encoded:
    """`watch` gets the result as it fills, with zeros for what is still to come."""
    require_allowed((model,))
    if layer is not None and (isinstance(layer, bool) or not isinstance(layer, int | np.integer)):
        raise InputError(f"A layer is a whole number, not {layer!r}.")
    cache, done, whole = str(cache_folder().absolute() / "encoded.sqlite"), 0, None
    for part in _parts(items):

        def report(stage: str, share: float, done: int = done, count: int = len(part)) -> None:
            if done or stage == "Running the model":
                stage, share = f"Encoding {len(items):,} texts", (done + share * count) / len(items)
            progress(stage, share)

        found = _ask(_Request(model, role, part, layer, cache), report)
        if whole is None:
            needed = len(items) * found.vectors[0].nbytes
            require_memory(needed, "Keeping these vectors", "take fewer or longer texts")
            vectors = np.zeros((len(items), *found.vectors.shape[1:]), np.float32)
            whole = replace(found, vectors=vectors, pieces=())
        whole.vectors[done : done + len(part)] = found.vectors
        whole, done = replace(whole, pieces=whole.pieces + found.pieces), done + len(part)
        if done < len(items):
            watch(whole)
    if whole is None:
        raise InputError("There is no text to encode.")
    return whole


def encode_for(
    space: Space,
    subject: str,
    model: str,
    role: Role,
    items: Sequence[str] | Sequence[Marked],
    progress: Progress,
    watch: Callable[[Encoded], None] = lambda _: None,
) -> Encoded:
    """The result stays with `space` and is saved with it, so that it needs no model again."""
    held, digest = space.origin.encoded, hashlib.sha256()
    for item in items:
        digest.update(ascii(item).encode())
    name = Held(released((model,))[0], subject, digest.hexdigest())
    found = held.get(name)
    if found is None or (len(found.vectors), found.vectors.ndim) != (
        len(items),
        2 + (role == "word"),
    ):
        found = encode(model, role, items, None, progress, watch)
        while sum(each.vectors.nbytes for each in list(held.values())) > HELD_BYTES:
            del held[max(list(held), key=lambda each: held[each].vectors.nbytes)]
        held[name] = found
    return found


def query_subject(text: str) -> str:
    return f"query {text}"


def in_pieces(space: Space, text: str) -> Encoded:
    """Any text in a space that comes from a model's input table, after that space's steps."""
    from wvexplorer.formats.hub.token_table import from_pieces

    if space.parent and isinstance(space.detail, AffineMap):
        found = in_pieces(space.parent, text)
        return replace(found, vectors=space.detail.apply(found.vectors).astype(np.float32))
    if space.parent or not space.reading.is_token_table:
        raise InputError(f"'{text}' is not in the vocabulary.")
    model = space.source.locations[0]
    name = Held(released((model,))[0], query_subject(text), "")
    if name not in space.encoded:
        require_allowed((model,))
        space.encoded[name] = from_pieces(model, text)
    if space.encoded[name].vectors.shape != (1, space.embedding.dim):
        raise InputError(f"{space.source.title} is no longer the model that gave these vectors.")
    return space.encoded[name]


@atexit.register
def unload() -> None:
    while _idle:
        stop(_idle.pop())


def _parts(items: Sequence[str] | Sequence[Marked]) -> Iterator[list[Marked]]:
    """They bound the memory, and let a query in between. The first are small, to show soon."""
    part, size, most = list[Marked](), 0, _FIRST_CHARACTERS
    for item in items:
        marked = Marked(item, 0, 0) if isinstance(item, str) else item
        part.append(marked._replace(text=marked.text.encode(errors="replace").decode()))
        size += len(marked.text) + 10
        if size >= most:
            yield part
            part, size, most = [], 0, min(2 * most, _MOST_CHARACTERS)
    if part:
        yield part


def _ask(request: _Request, progress: Progress) -> Encoded:
    while not _turn.acquire(timeout=0.05):
        progress("Waiting for the model", 0)
    try:
        if _idle and _idle[0].poll() is not None:
            unload()
        return call_in_process(__name__, request, Encoded, progress, idle=_idle)
    finally:
        _turn.release()


class _Worker:
    """Holds the last model, and keeps results on disk by its revision, the text and the layer."""

    def __init__(self) -> None:
        self._loaded_as: object = None

    def answer(self, request: _Request, progress: Progress, _: object) -> Encoded:
        from wvexplorer.formats.hub.encoder import Encoder

        files = sorted(Path(request.model).glob("*.*")) if Path(request.model).is_dir() else []
        identity = request.model, [file.stat().st_mtime_ns for file in files if file.is_file()]
        if identity != self._loaded_as:
            vars(self).pop("_encoder", None)  # so that two are never in memory
            self._encoder, self._loaded_as = Encoder(request.model, progress), identity
        encoder, items, role = self._encoder, request.items, request.role
        layer = checked_layer(request.layer, encoder.network.layers)
        depth = "all" if role == "word" else layer
        names = (repr((encoder.revision, role, depth, *item)) for item in items)
        keys = [hashlib.sha256(name.encode()).digest() for name in names]
        known = _recall(request.cache, keys)
        new = {key: item for key, item in zip(keys, items, strict=True) if key not in known}
        if new:
            if role == "word":
                vectors = encoder.words(list(new.values()), progress)
            else:
                texts = [item.text for item in new.values()]
                vectors = encoder.texts(texts, layer, role == "query", progress)
            fresh = {key: row.tobytes() for key, row in zip(new, vectors, strict=True)}
            _remember(request.cache, fresh)
            known |= fresh
        vectors = np.array([np.frombuffer(known[key], np.float32) for key in keys])
        if role != "word":
            return Encoded(vectors, encoder.revision)
        stages = vectors.reshape(len(items), encoder.network.layers + 2, -1)
        pieces = tuple(map(tuple, encoder.pieces(items)))
        return Encoded(stages, encoder.revision, encoder.has_outliers, pieces)


def _recall(cache: str, keys: list[bytes]) -> dict[bytes, bytes]:
    known: dict[bytes, bytes] = {}
    with suppress(sqlite3.Error), closing(sqlite3.connect(cache, timeout=1)) as database:
        for key in keys:
            known.update(database.execute("SELECT key, vector FROM vectors WHERE key = ?", (key,)))
    return known


def _remember(cache: str, vectors: dict[bytes, bytes]) -> None:
    """A cache that is full starts afresh. One that cannot be written is done without."""
    path = Path(cache)
    with suppress(sqlite3.Error, OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > CACHE_BYTES:
            path.unlink()
        with closing(sqlite3.connect(path, timeout=1)) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector)")
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", vectors.items())


if __name__ == "__main__":
    serve(_Request, _Worker().answer)
