"""A quick look at a source before it is opened: what it is, and how large."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path
from typing import Literal

from wvexplorer.formats.corpus.reader import Corpus, corpus_files
from wvexplorer.formats.files.packing import (
    CHUNK,
    HEAD,
    file_member,
    is_hidden,
    stored_size,
    unpack,
    unpacked_name,
)
from wvexplorer.formats.hub.token_table import is_model_folder
from wvexplorer.formats.vectors.folder import (
    PROJECTOR_CONFIG,
    holds_text,
    lists_beside,
    offered_in,
    vector_files,
)
from wvexplorer.formats.vectors.reader import matrix_for
from wvexplorer.formats.vectors.readers import identify
from wvexplorer.model.errors import InputError
from wvexplorer.model.text.document import Document, EncodedText

_NUMBERS, _WORDS = re.compile(r"\d++(?:[.,]\d++)?"), re.compile(r"[^\W\d_]+")
_MEMBERS_SEEN = 12
_FILES_OPENED = 4
_PACKED = (".gz", ".bz2", ".xz", ".zip", ".tgz")
_USUAL_PACKING_RATIO = 4


def recognise(path: Path) -> Literal["corpus", "vectors"]:
    """Never fails: what cannot be read goes to the reader that can best say why."""
    try:
        is_vectors = is_model_folder(path) or path.name == PROJECTOR_CONFIG or _holds_vectors(path)
    except (InputError, OSError):
        is_vectors = unpacked_name(path.name).lower().endswith((".vec", ".bin", ".npy", ".npz"))
    return "vectors" if is_vectors else "corpus"


def vector_paths(paths: Sequence[Path]) -> list[Path]:
    """Of files that were given together, those that hold vectors; none if they are a corpus."""
    if recognise(paths[0]) == "vectors":
        return [paths[0]]
    with suppress(InputError, OSError):
        return vector_files(paths) if len(paths) > 1 and not any(map(Path.is_dir, paths)) else []
    return []


def _holds_vectors(path: Path) -> bool:
    """An archive goes by most of its bytes, since vectors come with a README and a licence."""
    if path.is_dir():
        return bool(offered_in(path))
    whole = file_member(path := matrix_for(path))
    vector_bytes = other_bytes = 0
    with unpack(whole) as members:
        shown = (m for m in members if not (m.archived and is_hidden(m.name)))
        for member in islice(shown, _MEMBERS_SEEN):
            match = identify(member, not member.archived and bool(lists_beside(path)))
            if not member.archived or match.bare:
                return match.convincing or match.bare
            if match.convincing:
                vector_bytes += member.stored_size
            elif holds_text(member):
                other_bytes += member.stored_size
            # Reaching the next member of a tar file means unpacking all of this one.
            if member.stored_size > 16 * CHUNK and not whole.is_zip:
                break
    return vector_bytes > other_bytes


def without_figures(corpus: Corpus) -> Corpus:
    """Vectors in a shape that no reader knows would give a plausible map of their digits."""
    by_file = {name: [*found] for name, found in groupby(corpus.documents, lambda each: each.file)}
    figures = [name for name, documents in by_file.items() if _is_mostly_numbers(documents)]
    if len(figures) == len(by_file):
        raise InputError(
            f"{figures[0]} is mostly numbers, so it is no text, yet it is not in a known layout of "
            "vectors: save it with a word and its numbers on each line, or if the numbers are "
            "its words, read it as text with --kind corpus."
        )
    left_out = set(figures)
    return replace(
        corpus,
        documents=[document for document in corpus.documents if document.file not in left_out],
        skipped=(*corpus.skipped, *(f"{name}: mostly numbers" for name in figures)),
    )


def _is_mostly_numbers(documents: Sequence[Document]) -> bool:
    """Whether the documents of one file are figures rather than words, by evenly spread samples."""
    samples = []
    for document in documents[:: len(documents) // 50 + 1]:
        text = document.text if isinstance(document.text, str) else _middle(document.text)
        samples += [
            text[start : start + 300] for start in range(0, len(text), len(text) // 8 + 300)
        ]
    sample = " ".join(samples)
    numbers, words = _NUMBERS.findall(sample), _WORDS.findall(sample)
    return len(numbers) > max(12, len(words)) and len("".join(numbers)) > len("".join(words))


def _middle(text: EncodedText) -> str:
    start = len(text) // 8 * 4
    return EncodedText(bytes(text.data[start : start + HEAD]), text.encoding).decoded()


def unpacked_size(paths: Sequence[Path]) -> int:
    """An estimate in bytes, from the sizes on disk and the start of a few compressed files."""
    files = sorted(corpus_files(paths, []).values(), key=stored_size, reverse=True)
    return sum(map(_measured_size, files[:_FILES_OPENED])) + sum(
        stored_size(path) * (_USUAL_PACKING_RATIO if path.suffix.lower() in _PACKED else 1)
        for path in files[_FILES_OPENED:]
    )


def _measured_size(path: Path) -> int:
    with suppress(InputError):
        if (whole := file_member(path)).is_zip:
            with unpack(whole) as members:
                return sum(member.stored_size for member in members)
        with whole.open() as stream:
            stream.read(2 * CHUNK)
            return stream.size
    return stored_size(path)
