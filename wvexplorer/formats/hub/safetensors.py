"""The input embedding matrix in a safetensors file.

The format is an 8-byte length, a JSON header and raw numbers. It is read here because numpy has
no bfloat16, so that the safetensors package cannot hand such tensors over without PyTorch.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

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
_ROW_NUMBERS = {"I64": "<i8", "I32": "<i4", "U64": "<u8", "U32": "<u4", "I16": "<i2", "U16": "<u2"}
_MAX_HEADER_BYTES = 100_000_000
_NUMBERS_AT_ONCE = 2_000_000
_Array: TypeAlias = np.ndarray[Any, Any]


class _Index(msgspec.Struct):
    weight_map: dict[str, str]


class _Entry(msgspec.Struct):
    dtype: str
    shape: tuple[int, ...]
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


@dataclass(frozen=True)
class TokenVectors:
    """Mapped, not read. model2vec may share rows among tokens, and give each token a weight."""

    matrix: _Array
    mapping: _Array | None
    weights: _Array | None

    def __len__(self) -> int:
        return len(self.matrix if self.mapping is None else self.mapping)

    def read(self, tokens: Ints, progress: Progress) -> Floats:
        """The vectors of these tokens, in this order; the rest of the matrix is never read."""
        dim = self.matrix.shape[1]
        require_memory(4 * len(tokens) * dim, "The token table", "take fewer words with --limit")
        vectors = np.empty((len(tokens), dim), np.float32)
        rows = tokens if self.mapping is None else self.mapping[tokens]
        with np.errstate(all="ignore"):
            for part in blocks(len(tokens), _NUMBERS_AT_ONCE // dim):
                progress("Reading token vectors", part.start / len(tokens))
                vectors[part] = _floats(self.matrix[rows[part]])
            if self.weights is not None:
                vectors *= _floats(self.weights[tokens])[:, None]
        return vectors


def find_embedding(path: Path, origin: str) -> TokenVectors:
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
        # Only model2vec calls its matrix just that.
        wanted = (name, "mapping", "weights") if name == "embeddings" else (name,)
        entries = {
            key: msgspec.json.decode(header[key], type=_Entry) for key in wanted if key in header
        }
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise _damaged(path, "its safetensors header cannot be read") from error

    def tensor(key: str, kinds: dict[str, str], axes: int) -> _Array:
        entry = entries[key]
        if entry.dtype not in kinds:
            raise InputError(
                f"{origin} is quantised ({entry.dtype}): open its unquantised version."
            )
        first, last = entry.data_offsets
        needed = math.prod(entry.shape) * np.dtype(kinds[entry.dtype]).itemsize
        if len(entry.shape) != axes or min(entry.shape) < 1 or first < 0 or last - first != needed:
            raise _damaged(path, f"the size of {key} does not fit its shape")
        if 8 + length + last > size:
            raise _damaged(path, f"it is cut off after {size:,} bytes")
        return np.memmap(path, kinds[entry.dtype], "r", 8 + length + first, entry.shape)

    matrix = tensor(name, _STORED_AS, 2)
    if (dim := matrix.shape[1]) > MAX_DIMENSIONS:
        raise InputError(f"{origin} has {dim:,} dimensions, and the limit is {MAX_DIMENSIONS:,}.")
    mapping = tensor("mapping", _ROW_NUMBERS, 1) if "mapping" in entries else None
    weights = tensor("weights", _STORED_AS, 1) if "weights" in entries else None
    found = TokenVectors(matrix, mapping, weights)
    if mapping is not None and not 0 <= mapping.min() <= mapping.max() < len(matrix):
        raise _damaged(path, "its mapping names rows that it does not have")
    if weights is not None and len(weights) != len(found):
        raise _damaged(path, "it does not have one weight for each token")
    return found


def _floats(stored: _Array) -> _Array:
    """A bfloat16 is mapped as a uint16, and is the upper half of a float32."""
    return (stored.astype(np.uint32) << 16).view(np.float32) if stored.dtype == "<u2" else stored


def _damaged(path: Path, how: str) -> InputError:
    return InputError(f"{path} is damaged ({how}): delete it and download it again.")
