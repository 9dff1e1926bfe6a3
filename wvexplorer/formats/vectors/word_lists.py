"""Which file beside a bare matrix names its rows: Projector metadata or a word list."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from wvexplorer.formats.files.packing import unpacked_name

_LIST_ROLE = (
    r"metadata|meta|wordlist|words|vocabulary|vocab|labels|tokens|keys"
    r"|word2i(?:d|dx|ndex)|i(?:d|dx|ndex)2word|itos|stoi"
)
_MATRIX_ROLE = r"tensors?|vectors?|vecs?|embeddings?|embs?|matrix|weights"
_LIST_SUFFIXES = ("", ".tsv", ".txt", ".csv", ".json", ".npy", ".vocab", ".words", ".meta")


def _parts(name: str) -> list[str]:
    path = PurePosixPath(unpacked_name(name).lower())
    stem = path.name if re.fullmatch(_LIST_ROLE, path.suffix[1:]) else path.stem
    return re.findall(r"[^\W_]+", re.sub(r"(?<=word)_(to_)?(?=i)", "2", stem))


def _without(role: str, parts: list[str]) -> list[str]:
    return [part for part in parts if not re.fullmatch(role, part)]


def is_named_as_word_list(name: str) -> bool:
    return _without(_LIST_ROLE, _parts(name)) != _parts(name)


def word_list_names(matrix: str, names: Iterable[str]) -> list[str]:
    """Those of `names` that could hold the words of `matrix`, the likeliest first."""
    own, folder = _parts(matrix), PurePosixPath(matrix).parent
    topic = _without(f"{_MATRIX_ROLE}|word", own)
    ranked = []
    for name in names:
        path = PurePosixPath(unpacked_name(name).lower())
        if name == matrix or path.suffix not in _LIST_SUFFIXES:
            continue
        if PurePosixPath(name).parent != folder:
            continue
        parts = _parts(name)
        rest = _without(_LIST_ROLE, parts)
        if rest != parts:
            fits = [parts[:-1] == own, _without("word", rest) == topic, not rest]
        else:
            fits = [False] * 3 + [parts == own and matrix.lower().endswith(".npy")]
        if any(fits):
            ranked.append((fits.index(True), name))
    return [name for _, name in sorted(ranked)]
