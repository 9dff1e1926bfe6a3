"""Numbering words in a compiled hash table: on a large text, a dict mostly waits for memory."""

import re
from typing import Any

import numpy as np

from wvexplorer.model.arrays import Ints
from wvexplorer.model.compiled.jit import inlined, kernel
from wvexplorer.model.compiled.simd import prefetch

_UNUSUAL_SPACE = re.compile("[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_NEWLINE = ord("\n")
_MIXER, _ALL = np.uint64(0x9E3779B97F4A7C15), np.uint64(2**64 - 1)
_AHEAD = 16


class CompiledTable:
    """Like `PlainTable`, and it lets other threads run meanwhile."""

    def __init__(self) -> None:
        self._slots = np.zeros((16, 2), np.int64)
        """Zeros; or a word's first eight bytes, then its hash above its number plus 1."""
        self._pool = np.empty(0, np.uint8)
        """Each distinct word's bytes and a newline."""
        self._starts = np.zeros(1, np.int64)
        self._count = 0

    def number_text(self, text: str) -> Ints:
        text = text if text.isascii() else _UNUSUAL_SPACE.sub(" ", text)
        return self._number(f"{text} ".encode("utf-8", "surrogatepass"), *b" \t\x1f")

    def number_packed(self, data: Ints) -> Ints:
        return self._number(data.tobytes(), *b"\n\n\n")

    def __len__(self) -> int:
        return self._count

    def data(self) -> Ints:
        return self._pool[: self._starts[self._count]].copy()

    def _number(self, text: bytes, *gaps: int) -> Ints:
        data = np.frombuffer(text + bytes(8), np.uint8)
        eights = np.ndarray((len(text),), np.uint64, data, strides=(1,))
        words = _hashed(data[: len(text)], eights, gaps)
        self._make_room(self._count + len(words), int(self._starts[self._count]) + len(text))
        numbers, slots = np.empty(len(words), np.int32), (self._slots, self._slots.view(np.float32))
        self._count = _number(data, words, numbers, *slots, self._pool, self._starts, self._count)
        return numbers

    def _make_room(self, words: int, size: int) -> None:
        """The kernel checks no bounds, so there must be room for every word to be new."""
        if size > len(self._pool):
            self._pool = np.pad(self._pool, (0, size))
        if words >= len(self._starts):
            self._starts = np.pad(self._starts, (0, words))
        if 3 * words > 2 * len(self._slots):
            old, self._slots = self._slots, np.zeros((2 ** (2 * words).bit_length(), 2), np.int64)
            _refill(old, self._slots)


@kernel
def _hashed(data: Ints, eights: Any, gaps: Any) -> Ints:
    """For each word: its start, its length, its first eight bytes, and its hash.

    The hash's lowest three bits are the length, or 0 from 8 on, so a short word needs no more.
    """
    ends, found = np.empty(len(data) + 1, np.int32), np.uintp(0)
    for place in range(len(data)):  # Written, then kept or not: a branch could not be predicted.
        ends[found], byte = place, data[place]
        found += np.uintp((byte == gaps[0]) | (byte == gaps[1]) | (byte == gaps[2]))
    words, count, start = np.empty((np.intp(found), 4), np.int64), 0, 0
    for n in range(found):
        stop = int(ends[n])
        length = stop - start
        if length:
            code = first = eights[start] & _ALL >> np.uint64(64 - 8 * min(length, 8))
            for place in range(start + 8, stop, 8):
                code = (code ^ code >> np.uint64(29)) * _MIXER + eights[min(place, stop - 8)]
            code = (code ^ code >> np.uint64(29)) * _MIXER >> np.uint64(33)
            words[count, 0], words[count, 1], words[count, 2] = start, length, first
            words[count, 3] = np.int64(code) & ~7 | length * (length < 8)
            count += 1
        start = stop + 1
    return words[:count]


@kernel
def _number(
    data: Ints,
    words: Ints,
    numbers: Ints,
    slots: Ints,
    slots_as_floats: Any,
    pool: Ints,
    starts: Ints,
    count: int,
) -> int:
    mask = len(slots) - 1
    for n in range(len(words)):
        prefetch(slots_as_floats, words[min(n + _AHEAD, len(words) - 1), 3] >> 3 & mask, 0)
        start, length, first, code = words[n, 0], words[n, 1], words[n, 2], words[n, 3]
        place = code >> 3 & mask
        while slots[place, 1]:
            if (slots[place, 1] >> 32 == code) & (slots[place, 0] == first):
                known = (slots[place, 1] & 0xFFFFFFFF) - 1
                if length < 8 or _holds(pool, starts[known], data, start, length):
                    break
            place = (place + 1) & mask
        if not slots[place, 1]:
            for offset in range(length):
                pool[starts[count] + offset] = data[start + offset]
            pool[starts[count] + length] = _NEWLINE
            starts[count + 1] = starts[count] + length + 1
            count += 1
            slots[place, 0], slots[place, 1] = first, code << 32 | count
        numbers[n] = (slots[place, 1] & 0xFFFFFFFF) - 1
    return count


@inlined
def _holds(pool: Ints, first: int, data: Ints, start: int, length: int) -> Any:
    for offset in range(8, length):
        if pool[first + offset] != data[start + offset]:
            return False
    return pool[first + length] == _NEWLINE


@kernel
def _refill(old: Ints, slots: Ints) -> None:
    mask = len(slots) - 1
    for n in range(len(old)):
        if old[n, 1]:
            place = old[n, 1] >> 35 & mask
            while slots[place, 1]:
                place = (place + 1) & mask
            slots[place, 0], slots[place, 1] = old[n, 0], old[n, 1]
