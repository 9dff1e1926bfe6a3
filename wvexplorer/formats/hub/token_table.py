"""A language model's input embeddings as a table of word vectors."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from wvexplorer.formats.hub import download, safetensors
from wvexplorer.formats.hub.catalogue import TOKEN_TABLE
from wvexplorer.formats.hub.tokenizer import (
    TOKENIZER_FILES,
    classify,
    load_tokenizer,
    name_tokens,
    read_vocabulary,
)
from wvexplorer.formats.vectors.rows import RawVectors, VectorFile, finish
from wvexplorer.model.arguments import positive
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.transformer import Encoded

FirstOf: TypeAlias = Callable[[Sequence[str]], Path | None]
"""Gives the model's file for the first of some names that it has."""

_INDEX = "model.safetensors.index.json"
_ADDED_TOKENS = "added_tokens.json"
WEIGHT_FILES = ("model.safetensors", _INDEX)
# sentence-transformers may keep a model's first module in a folder of its own.
_MODULES = ("0_StaticEmbedding", "0_Transformer")


def is_model_folder(path: str | os.PathLike[str]) -> bool:
    """Also for a model that cannot be read, which deserves a reason and is no corpus."""
    folder = _module_in(Path(path))
    patterns = ("*.safetensors", _INDEX, "pytorch_model*.bin", "tokenizer.json")
    return folder.is_dir() and any(any(folder.glob(pattern)) for pattern in patterns)


def _module_in(folder: Path) -> Path:
    return next((folder / name for name in _MODULES if (folder / name).is_dir()), folder)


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
    tokenizer = first_of(TOKENIZER_FILES)
    if tokenizer is None:
        raise InputError(
            f"{origin} has no tokenizer.json, vocab.txt or vocab.json to name its tokens."
        )
    is_complete = tokenizer.name == "tokenizer.json"
    vocabulary = read_vocabulary(tokenizer, None if is_complete else first_of([_ADDED_TOKENS]))
    tensor = safetensors.find_embedding(weight_files(first_of, origin, True)[0], origin)
    if vocabulary.size > len(tensor):
        raise InputError(
            f"The tokenizer of {origin} has {vocabulary.size:,} tokens but its table has only "
            f"{len(tensor):,} rows, so they do not belong together."
        )
    tokens = [token for token in classify(vocabulary, progress) if token.row < len(tensor)]
    named = name_tokens(tokens, all_tokens)
    if not named:
        raise InputError(f"No token of {origin} is a whole word: open it with all tokens.")
    names = list(named)[:limit]
    kept = [named[name] for name in names]
    vectors = tensor.read(np.array([token.row for token in kept]), progress)

    notes, metadata = [], {}
    if all_tokens:
        notes.append("Tokens that are only a piece of a word start with ##.")
        metadata = {"kind": [t.kind for t in kept], "token": [t.spelling for t in kept]}
    else:
        notes.append(f"{len(named):,} of the model's {len(tokens):,} tokens are whole words.")
    if tensor.weights is not None:
        notes.append("Each vector is multiplied by its token's weight, as model2vec does.")
    if tensor.mapping is not None:
        notes.append(
            f"The tokens share {len(tensor.matrix):,} vectors, so many point the same way."
        )
    return finish(origin, RawVectors(TOKEN_TABLE, vectors, names, notes, metadata), progress)


def from_pieces(location: str, text: str) -> Encoded:
    """The mean of the rows of any text's pieces, as it would be cut in the middle of a sentence."""
    tokenizer, table = _cutter(location)
    encoding = tokenizer.encode(" " + text.encode(errors="replace").decode(), None, False, False)
    if not encoding.ids or max(encoding.ids) >= len(table):
        raise InputError(f"The model reads nothing in '{text}'.")
    vector = table.read(np.array(encoding.ids), silent).mean(axis=0)
    return Encoded(vector[None], "", pieces=(tuple(encoding.tokens),))


def _cutter(location: str) -> tuple[Any, safetensors.TokenVectors]:
    """From files that are at hand, since the window waits for it."""
    origin, first_of = _source(location, silent)
    if location.startswith(download.PREFIX):
        first_of = partial(download.cached, origin)
    path = first_of(["tokenizer.json"])
    if path is None:
        raise InputError(f"The tokenizer.json of {origin} is not at hand.")
    table = safetensors.find_embedding(weight_files(first_of, origin, True)[0], origin)
    return load_tokenizer(path, path.stat().st_mtime_ns), table


def _source(location: str, progress: Progress) -> tuple[str, FirstOf]:
    if location.startswith(download.PREFIX):
        repository, _ = download.split_location(location)

        def fetch(names: Sequence[str]) -> Path | None:
            # Most models lack this file, and the weights come after it: no need to ask again.
            if _ADDED_TOKENS in names and download.cached(repository, WEIGHT_FILES):
                return download.cached(repository, names)
            inner = (f"{_MODULES[0]}/{name}" for name in names[:1])
            return download.fetch_first(repository, [*names, *inner], progress)

        return repository, fetch
    folder = _module_in(Path(location))
    if not folder.is_dir():
        raise InputError(f"There is no model folder at {location}.")

    def first_of(names: Sequence[str]) -> Path | None:
        files = [folder / name for name in names]
        if _INDEX in names and len(only := list(folder.glob("*.safetensors"))) == 1:
            files += only
        return next((file for file in files if file.is_file()), None)

    return location, first_of


def weight_files(first_of: FirstOf, origin: str, only_table: bool = False) -> list[Path]:
    path = first_of(WEIGHT_FILES)
    if path is None:
        raise InputError(
            f"{origin} has no model.safetensors; PyTorch's .bin files are pickles, which are "
            "unsafe to open, so convert them to safetensors first."
        )
    if path.name != _INDEX:
        return [path]
    index, shards = safetensors.read_index(path), []
    names = [index[safetensors.embedding_name(index, origin)]] if only_table else index.values()
    for name in dict.fromkeys(names):
        shard = first_of([name]) if download.is_plain_name(name) else None
        if shard is None:
            held = "the token vectors" if only_table else "some of its weights"
            raise InputError(f"{origin} lacks {name}, the shard that holds {held}.")
        shards.append(shard)
    return shards
