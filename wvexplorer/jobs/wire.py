"""Typed messages over a pipe: MessagePack for the structure, then the arrays' raw bytes.

An array that is mapped from a working file is sent as its place there.
"""

import struct
from collections import deque
from typing import IO, Any

import msgspec
import numpy as np
from scipy.sparse import csr_array

from wvexplorer.model.text.lexicon import Lexicon
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.work.scratch import taken_over
from wvexplorer.model.work.stored import Stored, by_place

_LENGTH = struct.Struct("<Q")
_Envelope = tuple[str, list[tuple[str, tuple[int, ...]] | Stored], msgspec.Raw]


def pack(message: object) -> deque[np.ndarray]:
    """A dataclass, whose fields may hold arrays, sparse matrices and embeddings, ready to send."""
    arrays: list[np.ndarray] = []
    numbers: dict[int, int] = {}

    def number(array: np.ndarray) -> int:
        if id(array) not in numbers:
            numbers[id(array)] = len(arrays)
            arrays.append(array)
        return numbers[id(array)]

    def encode(value: object) -> object:
        if isinstance(value, np.ndarray):
            return number(value)
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, csr_array):
            return [value.shape, *map(number, (value.data, value.indices, value.indptr))]
        if isinstance(value, Embedding):
            return [value.words, number(value.vectors)]
        raise NotImplementedError(type(value))

    body = msgspec.Raw(msgspec.msgpack.encode(message, enc_hook=encode))
    held = list(map(by_place, arrays))
    layouts = [each if isinstance(each, Stored) else (each.dtype.str, each.shape) for each in held]
    arrays = [each for each in held if not isinstance(each, Stored)]
    envelope = msgspec.msgpack.encode((type(message).__name__, layouts, body))
    return deque([np.frombuffer(_LENGTH.pack(len(envelope)) + envelope, np.uint8), *arrays])


def send(pipe: IO[bytes], packed: deque[np.ndarray]) -> None:
    """Each array is let go once written, so that two processes never both hold a whole result."""
    while packed:
        pipe.write(np.ascontiguousarray(packed.popleft()).reshape(-1).view(np.uint8).data)
    pipe.flush()


def receive(pipe: IO[bytes], expected: tuple[type, ...]) -> Any:
    """Read one message of an `expected` class. Raises EOFError once the other end has gone."""
    (length,) = _LENGTH.unpack(_fill(pipe, np.empty(_LENGTH.size, np.uint8)).data)
    envelope = _fill(pipe, np.empty(length, np.uint8)).data
    name, layouts, body = msgspec.msgpack.decode(envelope, type=_Envelope)
    arrays = [
        taken_over(each) if isinstance(each, Stored) else _fill(pipe, np.empty(each[1], each[0]))
        for each in layouts
    ]
    embeddings: dict[int, Embedding] = {}

    def decode(kind: type, value: Any) -> object:
        if kind is csr_array:
            data, indices, row_starts = (arrays[number] for number in value[1:])
            return csr_array((data, indices, row_starts), shape=tuple(value[0]))
        if kind is Embedding:
            words, number = value
            if number not in embeddings:
                embeddings[number] = Embedding(Lexicon(words), arrays[number])
            return embeddings[number]
        return arrays[value]

    kind = next(kind for kind in expected if kind.__name__ == name)
    return msgspec.msgpack.decode(body, type=kind, dec_hook=decode)


def _fill(pipe: Any, array: np.ndarray) -> np.ndarray:
    if pipe.readinto(array.reshape(-1).view(np.uint8).data) != array.nbytes:
        raise EOFError
    return array
