"""The input embedding matrix in a safetensors file.

The format is an 8-byte length, a JSON header and raw numbers. It is read here because numpy has
no bfloat16, so that the safetensors package cannot hand such tensors over without PyTorch.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_DIMENSIONS, require_memory
from wvexplorer.model.progress import Progress
from wvexplorer.model.threads import blocks

# What the model families call the layer, the least ambiguous first.
_LAYERS = (
    *("word_embeddings", "wte", "shared", "embed_tokens", "tok_embeddings", "embed_in"),
    *("token_embedding", "word_embedding", "tokens_embed", "embeddings", "embedding"),
)
_STORED_AS = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}
_MAX_HEADER_BYTES = 100_000_000
_NUMBERS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Tensor:
    path: Path
    name: str
    dtype: str
    rows: int
    dim: int
    start: int


def embedding_name(names: Iterable[str], origin: str) -> str:
    by_layer = {
        name.removesuffix(".weight").rpartition(".")[2]: name
        for name in sorted(names, key=lambda name: ("decoder" in name, len(name)), reverse=True)
    }
    for layer in _LAYERS:
        if layer in by_layer:
            return by_layer[layer]
    raise InputError(f"{origin} has no table of token vectors under a name that is known here.")


def shard_with_embedding(index: Path, origin: str) -> str:
    try:
        shards = json.loads(index.read_bytes())["weight_map"]
        names = list(shards.keys())
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise _damaged(index, "it is not an index of shards") from error
    return str(shards[embedding_name(names, origin)])


def find_embedding(path: Path, origin: str) -> Tensor:
    size = path.stat().st_size
    with path.open("rb") as file:
        start = file.read(8)
        length = int.from_bytes(start, "little")
        if start == b"version ":
            raise InputError(f"{path} is only a Git LFS pointer: run 'git lfs pull' in its folder.")
        if length > min(size - 8, _MAX_HEADER_BYTES):
            raise _damaged(path, "it does not start with a whole safetensors header")
        text = file.read(length)
    try:
        header = json.loads(text)
        name = embedding_name((key for key in header if "shape" in header[key]), origin)
        dtype, (rows, dim) = str(header[name]["dtype"]), map(int, header[name]["shape"])
        first, last = map(int, header[name]["data_offsets"])
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as e:
        raise _damaged(path, "its safetensors header cannot be read") from e
    if dtype not in _STORED_AS:
        raise InputError(f"{origin} is quantised ({dtype}): open its unquantised version.")
    needed = rows * dim * np.dtype(_STORED_AS[dtype]).itemsize
    if min(rows, dim) < 1 or first < 0 or last - first != needed:
        raise _damaged(path, f"the size of {name} does not fit its shape")
    if 8 + length + last > size:
        raise _damaged(path, f"it is cut off after {size:,} bytes")
    if dim > MAX_DIMENSIONS:
        raise InputError(f"{origin} has {dim:,} dimensions, and the limit is {MAX_DIMENSIONS:,}.")
    return Tensor(path, name, dtype, rows, dim, 8 + length + first)


def read_rows(tensor: Tensor, wanted: Ints, progress: Progress) -> Floats:
    """These rows as float32, in this order; the rest of the tensor is never held in memory."""
    require_memory(4 * len(wanted) * tensor.dim, "The token table", "take fewer words with --limit")
    stored = np.dtype(_STORED_AS[tensor.dtype])
    vectors = np.empty((len(wanted), tensor.dim), np.float32)
    with tensor.path.open("rb") as file:
        for part in blocks(tensor.rows, _NUMBERS_AT_ONCE // tensor.dim):
            progress("Reading token vectors", part.start / tensor.rows)
            places = np.flatnonzero((wanted >= part.start) & (wanted < part.stop))
            if not len(places):
                continue
            block = np.empty((part.stop - part.start, tensor.dim), stored)
            file.seek(tensor.start + part.start * tensor.dim * stored.itemsize)
            if file.readinto(block.data) < block.nbytes:
                raise _damaged(tensor.path, "it was cut off while it was being read")
            rows = block[wanted[places] - part.start]
            if tensor.dtype == "BF16":
                # A bfloat16 is the upper half of a float32.
                rows = (rows.astype(np.uint32) << 16).view(np.float32)
            with np.errstate(all="ignore"):
                vectors[places] = rows
    return vectors


def _damaged(path: Path, how: str) -> InputError:
    return InputError(f"{path} is damaged ({how}): delete it and download it again.")
