"""The input embedding matrix in a safetensors file.

The format is an 8-byte length, a JSON header and raw numbers. It is read here because numpy has
no bfloat16, so that the safetensors package cannot hand such tensors over without PyTorch.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from wvexplorer.formats.files.packing import file_member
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


class _Index(msgspec.Struct):
    weight_map: dict[str, str]


class _Entry(msgspec.Struct):
    dtype: str
    shape: tuple[int, int]
    data_offsets: tuple[int, int]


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
        shards = msgspec.json.decode(file_member(index).read(), type=_Index).weight_map
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise _damaged(index, "it is not an index of shards") from error
    return shards[embedding_name(shards, origin)]


def find_embedding(path: Path, origin: str) -> np.ndarray[Any, Any]:
    """Mapped, not read. A bfloat16 comes as a uint16."""
    file = file_member(path)
    size, length = file.stored_size, int.from_bytes(file.head[:8], "little")
    if file.head.startswith(b"version "):
        raise InputError(f"{path} is only a Git LFS pointer: run 'git lfs pull' in its folder.")
    if length > min(size - 8, _MAX_HEADER_BYTES):
        raise _damaged(path, "it does not start with a whole safetensors header")
    text = file.read(8 + length)[8:]
    try:
        header = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
        name = embedding_name(header, origin)
        entry = msgspec.json.decode(header[name], type=_Entry)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise _damaged(path, "its safetensors header cannot be read") from error
    dtype, (rows, dim), (first, last) = entry.dtype, entry.shape, entry.data_offsets
    if dtype not in _STORED_AS:
        raise InputError(f"{origin} is quantised ({dtype}): open its unquantised version.")
    needed = rows * dim * np.dtype(_STORED_AS[dtype]).itemsize
    if min(rows, dim) < 1 or first < 0 or last - first != needed:
        raise _damaged(path, f"the size of {name} does not fit its shape")
    if 8 + length + last > size:
        raise _damaged(path, f"it is cut off after {size:,} bytes")
    if dim > MAX_DIMENSIONS:
        raise InputError(f"{origin} has {dim:,} dimensions, and the limit is {MAX_DIMENSIONS:,}.")
    return np.memmap(path, _STORED_AS[dtype], "r", 8 + length + first, (rows, dim))


def read_rows(tensor: np.ndarray[Any, Any], wanted: Ints, progress: Progress) -> Floats:
    """These rows as float32, in this order; the rest of the tensor is never read."""
    dim = tensor.shape[1]
    require_memory(4 * len(wanted) * dim, "The token table", "take fewer words with --limit")
    vectors = np.empty((len(wanted), dim), np.float32)
    for part in blocks(len(wanted), _NUMBERS_AT_ONCE // dim):
        progress("Reading token vectors", part.start / len(wanted))
        rows = tensor[wanted[part]]
        if rows.dtype == np.uint16:  # A bfloat16 is the upper half of a float32.
            rows = (rows.astype(np.uint32) << 16).view(np.float32)
        with np.errstate(all="ignore"):
            vectors[part] = rows
    return vectors


def _damaged(path: Path, how: str) -> InputError:
    return InputError(f"{path} is damaged ({how}): delete it and download it again.")
