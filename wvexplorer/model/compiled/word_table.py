"""Numbering words in a compiled hash table: on a large text, a dict mostly waits for memory."""

import re
from typing import Any

import numpy as np

from wvexplorer.model.arrays import Ints
from wvexplorer.model.compiled.jit import inlined, kernel

_UNUSUAL_SPACE = re.compile("[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_FNV_START, _FNV_PRIME = 2166136261, 16777619
_NEWLINE = ord("\n")


class CompiledTable:
    """Like `PlainTable`, and it lets other threads run meanwhile."""

    def __init__(self) -> None:
        self._slots = np.zeros(16, np.int64)
        """0, or a word's hash in the high half and its number plus 1 in the low half."""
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

    def _number(self, data: bytes, *gaps: int) -> Ints:
        numbers = np.empty(len(data) // 2, np.int32)
        self._make_room(self._count + len(numbers), int(self._starts[self._count]) + len(data))
        table = self._slots, self._pool, self._starts, self._count
        found, self._count = _number(np.frombuffer(data, np.uint8), gaps, numbers, *table)
        return numbers[:found].copy()

    def _make_room(self, words: int, size: int) -> None:
        """The kernel checks no bounds, so there must be room for every word to be new."""
        if size > len(self._pool):
            self._pool = np.pad(self._pool, (0, size))
        if words >= len(self._starts):
            self._starts = np.pad(self._starts, (0, words))
        if 3 * words > 2 * len(self._slots):
            filled = self._slots[self._slots != 0]
            self._slots = np.zeros(2 ** (2 * words).bit_length(), np.int64)
            _refill(filled, self._slots)


@kernel
def _number(
    data: Ints, gaps: Any, numbers: Ints, slots: Ints, pool: Ints, starts: Ints, count: int
) -> tuple[int, int]:
    found, start, mask, code = 0, 0, len(slots) - 1, _FNV_START
    for stop in range(len(data)):
        byte = data[stop]
        if byte != gaps[0] and byte != gaps[1] and byte != gaps[2]:
            code = (code ^ byte) * _FNV_PRIME & 0x7FFFFFFF
            continue
        if stop > start:
            tag = code ^ code >> 15
            place = tag & mask
            while slots[place] and not (
                slots[place] >> 32 == tag
                and _holds(pool, starts[(slots[place] & 0xFFFFFFFF) - 1], data, start, stop)
            ):
                place = (place + 1) & mask
            if not slots[place]:
                first = starts[count]
                for offset in range(stop - start):
                    pool[first + offset] = data[start + offset]
                pool[first + stop - start] = _NEWLINE
                count += 1
                starts[count], slots[place] = first + stop - start + 1, tag << 32 | count
            numbers[found] = (slots[place] & 0xFFFFFFFF) - 1
            found += 1
        start, code = stop + 1, _FNV_START
    return found, count


@inlined
def _holds(pool: Ints, first: int, data: Ints, start: int, stop: int) -> Any:
    for offset in range(stop - start):
        if pool[first + offset] != data[start + offset]:
            return False
    return pool[first + stop - start] == _NEWLINE


@kernel
def _refill(filled: Ints, slots: Ints) -> None:
    mask = len(slots) - 1
    for slot in filled:
        place = slot >> 32 & mask
        while slots[place]:
            place = (place + 1) & mask
        slots[place] = slot
