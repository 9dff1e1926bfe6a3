"""The forward pass of BERT, DistilBERT, RoBERTa and GPT-2.

The tokens of several texts lie end to end as the rows of one matrix, so nothing is padded. Only
attention needs to know where each text ends.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from wvexplorer.model.arrays import Floats
from wvexplorer.model.errors import InputError
from wvexplorer.model.threads import blocks

# GELU is x (1 + tanh(x p(x²))) / 2, and these are the coefficients of p, the highest first.
GPT_GELU = (0.0356774081, 0.7978845608)
EXACT_GELU = (1.14047519e-6, -3.09427273e-5, -1.23051576e-4, 0.0364659091, 0.797829059)
"""Fitted to the error function's GELU within 4e-6, since numpy has a fast tanh and no erf."""
TABLE = -1
"""Stands for a layer: the input table, before positions are added."""
_CACHED_NUMBERS = 40_000


@dataclass(frozen=True, eq=False)
class Encoded:
    """What a model made of some texts, or of a word in each."""

    vectors: Floats
    """Texts x dimensions, or words x stages x dimensions: the input table, layer 0, and so on."""
    revision: str
    has_outliers: bool = False
    """Whether a few of the model's dimensions outweigh all the others."""
    pieces: tuple[tuple[str, ...], ...] = ()
    """Of each word."""

    @property
    def last(self) -> int:
        return int(self.vectors.shape[1]) - 2

    def at(self, layer: int) -> Floats:
        return self.vectors[:, layer - TABLE]


def at_layer(layer: int) -> str:
    return "in the input table" if layer == TABLE else f"at layer {layer}"


def checked_layer(layer: int | None, last: int, first: int = 0) -> int:
    if layer is not None and not (isinstance(layer, int | np.integer) and first <= layer <= last):
        raise InputError(f"This model has the layers 0 to {last}, and no layer {layer!r}.")
    return last if layer is None else int(layer)


@dataclass(frozen=True, eq=False)
class Linear:
    weight: Floats
    """Inputs x outputs."""
    bias: Floats

    def __call__(self, x: Floats) -> Floats:
        y = x @ self.weight
        y += self.bias
        return y


@dataclass(frozen=True, eq=False)
class Norm:
    """Layer normalisation: each row gets mean 0 and variance 1, then a learnt scale and shift."""

    scale: Floats
    shift: Floats
    epsilon: float

    def __call__(self, x: Floats) -> Floats:
        width = x.shape[1]
        y: Floats = x - (x @ np.full(width, 1 / width, np.float32))[:, None]
        y *= 1 / np.sqrt(np.vecdot(y, y) / width + self.epsilon)[:, None]
        y *= self.scale
        y += self.shift
        return y


@dataclass(frozen=True, eq=False)
class Block:
    project: Linear
    """Gives queries, keys and values side by side."""
    mix: Linear
    first_norm: Norm
    widen: Linear
    narrow: Linear
    second_norm: Norm


@dataclass(frozen=True, eq=False)
class Transformer:
    table: Floats
    """A row for each token."""
    positions: Floats
    """What is added to the first token of a text, to the second, and so on."""
    norm: Norm
    """Of an encoder's input, or of a decoder's output."""
    blocks: Sequence[Block]
    heads: int
    gelu: Sequence[float]
    is_decoder: bool
    """GPT-2 looks only backwards, and normalises before each part of a block, not after it."""

    @property
    def layers(self) -> int:
        return len(self.blocks)

    def states(self, texts: Sequence[Sequence[int]]) -> Iterator[Floats]:
        """For texts as token numbers, each layer from 0 on as tokens x dimensions."""
        lengths = [len(text) for text in texts]
        x = self.table[np.concatenate(texts)]
        x += self.positions[np.concatenate([np.arange(length) for length in lengths])]
        if self.is_decoder:
            for block in self.blocks:
                yield x
                x = x + self._attention(block, block.first_norm(x), lengths)
                x += self._feed_forward(block, block.second_norm(x))
            yield self.norm(x)
        else:
            x = self.norm(x)
            for block in self.blocks:
                yield x
                x = block.first_norm(x + self._attention(block, x, lengths))
                x = block.second_norm(x + self._feed_forward(block, x))
            yield x

    def _attention(self, block: Block, x: Floats, lengths: list[int]) -> Floats:
        """softmax(Q Kᵀ / √d) V for each head. Neighbouring texts of one length go together."""
        projected, mixed = block.project(x), np.empty_like(x)
        size, start = x.shape[1] // self.heads, 0
        for length, run in groupby(lengths):
            count = len(list(run))
            rows = slice(start, start + count * length)
            start = rows.stop
            parts = projected[rows].reshape(count, length, 3, self.heads, size)
            queries, keys, values = parts.transpose(2, 0, 3, 1, 4)  # texts x heads x tokens x d
            # With the keys as the first axis, the softmax runs along whole rows of memory.
            scores = np.empty((length, count, self.heads, length), np.float32)
            np.matmul(keys, queries.swapaxes(2, 3), out=scores.transpose(1, 2, 0, 3))
            scores *= size**-0.5
            if self.is_decoder:
                scores += np.tril(np.full((length, length), -np.inf, np.float32), -1)[:, None, None]
            scores -= scores.max(axis=0)
            np.exp(scores, out=scores)
            scores /= scores.sum(axis=0)
            by_head = mixed[rows].reshape(count, length, self.heads, size).swapaxes(1, 2)
            np.matmul(scores.transpose(1, 2, 3, 0), values, out=by_head)
        return block.mix(mixed)

    def _feed_forward(self, block: Block, x: Floats) -> Floats:
        wide = x @ block.widen.weight
        for part in blocks(len(wide), _CACHED_NUMBERS // wide.shape[1]):
            wide[part] += block.widen.bias
            apply_gelu(wide[part], self.gelu)
        return block.narrow(wide)


def apply_gelu(x: Floats, coefficients: Sequence[float]) -> None:
    """In place."""
    with np.errstate(over="ignore"):  # the tanh of infinity is 1
        square = np.square(x)
        gate = square * coefficients[0]
        for coefficient in coefficients[1:-1]:
            gate += coefficient
            gate *= square
        gate += coefficients[-1]
        gate *= x
    np.tanh(gate, out=gate)
    gate += 1
    x *= 0.5
    x *= gate
