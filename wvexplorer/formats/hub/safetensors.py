"""The tensors in a safetensors file, and the input embedding matrix among them.

The format is an 8-byte length, a JSON header and raw numbers. It is read here because numpy has
no bfloat16, so that the safetensors package cannot hand such tensors over without PyTorch.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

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
_SAMPLE_BYTES = 16_384
_Array: TypeAlias = np.ndarray[Any, Any]
Part = TypeVar("Part")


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


def read_index(index: Path) -> dict[str, str]:
    """The shard that holds each tensor."""
    try:
        return msgspec.json.decode(file_member(index).read(), type=_Index).weight_map
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise _damaged(index, "it is not an index of shards") from error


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


class Tensors:
    """Those of one file, by name."""

    def __init__(self, path: Path, origin: str) -> None:
        self.path, self._origin, file = path, origin, file_member(path)
        self._size, self._start = file.stored_size, 8 + int.from_bytes(file.head[:8], "little")
        if file.head.startswith(b"version "):
            raise InputError(f"{path} is only a Git LFS pointer: run 'git lfs pull' in its folder.")
        if self._start > min(self._size, _MAX_HEADER_BYTES):
            raise _damaged(path, "it does not start with a whole safetensors header")
        self.header = self._decoded(file.read(self._start)[8:], dict[str, msgspec.Raw])
        self.header.pop("__metadata__", None)

    def mapped(self, name: str, axes: int, kinds: dict[str, str] = _STORED_AS) -> _Array:
        entry = self._decoded(self.header[name], _Entry)
        if entry.dtype not in kinds:
            raise InputError(
                f"{self._origin} is quantised ({entry.dtype}): open its unquantised version."
            )
        first, last = entry.data_offsets
        needed = math.prod(entry.shape) * np.dtype(kinds[entry.dtype]).itemsize
        if len(entry.shape) != axes or min(entry.shape) < 1 or first < 0 or last - first != needed:
            raise _damaged(self.path, f"the size of {name} does not fit its shape")
        if self._start + last > self._size:
            raise _damaged(self.path, f"it is cut off after {self._size:,} bytes")
        return np.memmap(self.path, kinds[entry.dtype], "r", self._start + first, entry.shape)

    def read(self, name: str, axes: int) -> Floats:
        return np.array(_floats(self.mapped(name, axes)), np.float32)

    @property
    def numbers(self) -> int:
        return sum(math.prod(self._decoded(each, _Entry).shape) for each in self.header.values())

    def samples(self) -> Iterator[bytes]:
        """The start of each tensor, which is enough to tell one training from another."""
        with self.path.open("rb") as file:
            for each in self.header.values():
                first, last = self._decoded(each, _Entry).data_offsets
                if not 0 <= first <= last <= self._size - self._start:
                    raise _damaged(self.path, f"it is cut off after {self._size:,} bytes")
                file.seek(self._start + first)
                yield file.read(min(last - first, _SAMPLE_BYTES))

    def _decoded(self, text: bytes | msgspec.Raw, kind: type[Part]) -> Part:
        try:
            return msgspec.json.decode(text, type=kind)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise _damaged(self.path, "its safetensors header cannot be read") from error


def find_embedding(path: Path, origin: str) -> TokenVectors:
    file = Tensors(path, origin)
    name = embedding_name(file.header, origin)
    matrix = file.mapped(name, 2)
    if (dim := matrix.shape[1]) > MAX_DIMENSIONS:
        raise InputError(f"{origin} has {dim:,} dimensions, and the limit is {MAX_DIMENSIONS:,}.")
    extras = file.header if name == "embeddings" else ()  # only model2vec calls it just that
    mapping = file.mapped("mapping", 1, _ROW_NUMBERS) if "mapping" in extras else None
    weights = file.mapped("weights", 1) if "weights" in extras else None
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
