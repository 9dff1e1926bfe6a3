"""A language model's input embeddings as a table of word vectors."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np

from wvexplorer.formats.hub import download, safetensors
from wvexplorer.formats.hub.catalogue import TOKEN_TABLE
from wvexplorer.formats.hub.tokenizer import TOKENIZER_FILES, classify, name_tokens, read_vocabulary
from wvexplorer.formats.vectors.file import VectorFile
from wvexplorer.model.arguments import positive
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.vectors.embedding import Embedding

FirstOf: TypeAlias = Callable[[Sequence[str]], Path | None]
"""Gives the model's file for the first of some names that it has."""

_INDEX = "model.safetensors.index.json"
_WEIGHT_FILES = ("model.safetensors", _INDEX)


def is_model_folder(path: str | os.PathLike[str]) -> bool:
    """Also for a model that cannot be read, which deserves a reason and is no corpus."""
    folder = Path(path)
    patterns = ("*.safetensors", _INDEX, "pytorch_model*.bin", "tokenizer.json")
    return folder.is_dir() and any(any(folder.glob(pattern)) for pattern in patterns)


def is_downloaded(location: str) -> bool:
    """Whether this `hf:` location opens without the network."""
    try:
        repository, name = download.split_location(location)
        if name:
            return download.cached_first(repository, [name]) is not None
        _weights_file(lambda names: download.cached_first(repository, names), repository)
    except (InputError, OSError):
        return False
    return download.cached_first(repository, TOKENIZER_FILES) is not None


def read_token_table(
    location: str,
    *,
    all_tokens: bool = False,
    limit: int | None = None,
    progress: Progress = silent,
) -> VectorFile:
    """`location` is `hf:ORG/MODEL` or a folder. `limit` keeps that many of the commonest."""
    if limit is not None:
        positive("limit", limit)
    origin, first_of = _source(location, progress)
    try:
        return _read(origin, first_of, all_tokens, limit, progress)
    except OSError as error:
        if error.filename is None:
            raise
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error


def _source(location: str, progress: Progress) -> tuple[str, FirstOf]:
    if download.is_hub_location(location):
        repository, name = download.split_location(location)
        if name:
            raise InputError(f"'{location}' names a file; a model is written hf:ORG/MODEL.")
        return repository, lambda names: download.fetch_first(repository, names, progress)
    folder = Path(location)
    if not folder.is_dir():
        raise InputError(f"There is no model folder at {location}.")

    def first_of(names: Sequence[str]) -> Path | None:
        files = [folder / name for name in names]
        if _INDEX in names and len(only := list(folder.glob("*.safetensors"))) == 1:
            files += only
        return next((file for file in files if file.is_file()), None)

    return location, first_of


def _weights_file(first_of: FirstOf, origin: str) -> Path:
    path = first_of(_WEIGHT_FILES)
    if path is None:
        raise InputError(
            f"{origin} has no model.safetensors; PyTorch's .bin files are pickles, which are "
            "unsafe to open, so convert them to safetensors first."
        )
    if path.name != _INDEX:
        return path
    name = safetensors.shard_with_embedding(path, origin)
    shard = first_of([name]) if download.is_plain_name(name) else None
    if shard is None:
        raise InputError(f"{origin} lacks {name}, the shard that holds the token vectors.")
    return shard


def _read(
    origin: str, first_of: FirstOf, all_tokens: bool, limit: int | None, progress: Progress
) -> VectorFile:
    tokenizer = first_of(TOKENIZER_FILES)
    if tokenizer is None:
        raise InputError(
            f"{origin} has no tokenizer.json, vocab.txt or vocab.json to name its tokens."
        )
    vocabulary = read_vocabulary(tokenizer)
    tensor = safetensors.find_embedding(_weights_file(first_of, origin), origin)
    if vocabulary.size > tensor.rows:
        raise InputError(
            f"The tokenizer of {origin} has {vocabulary.size:,} tokens but {tensor.name} has only "
            f"{tensor.rows:,} rows, so they do not belong together."
        )
    tokens = [token for token in classify(vocabulary, progress) if token.row < tensor.rows]
    named = name_tokens(tokens, all_tokens)
    if not named:
        raise InputError(f"No token of {origin} is a whole word: open it with all tokens.")
    names = list(named)[:limit]
    kept = [named[name] for name in names]
    vectors = safetensors.read_rows(tensor, np.array([token.row for token in kept]), progress)
    embedding = Embedding(names, vectors)

    notes, metadata = [], {}
    if all_tokens:
        notes.append("Tokens that are only a piece of a word start with ##.")
        metadata = {"kind": [t.kind for t in kept], "token": [t.spelling for t in kept]}
    else:
        notes.append(f"{len(named):,} of the model's {len(tokens):,} tokens are whole words.")
    if unusable := len(embedding) - int(embedding.usable.sum()):
        notes.append(f"Rows of zeros or NaN, which are kept off the map: {unusable:,}.")
    return VectorFile(embedding, TOKEN_TABLE, tuple(notes), metadata)
