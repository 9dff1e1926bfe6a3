"""Two words' rows of a matrix: the contexts they share, and those that tell them apart."""

from dataclasses import dataclass

import numpy as np

from wvexplorer.model.arrays import Floats, Ints


def strongest(values: Floats, count: int) -> Ints:
    """The places of the largest positive values, largest first."""
    positive = np.flatnonzero(values > 0)
    return positive[np.argsort(-values[positive], kind="stable")[:count]]


@dataclass(frozen=True, eq=False)
class Overlap:
    shared: Floats
    """By context, what it adds to the cosine of the two rows."""
    leaning: Floats
    """By context, a's unit row less b's."""


def overlap(a: Floats, b: Floats) -> Overlap:
    a, b = a / (np.linalg.norm(a) or 1), b / (np.linalg.norm(b) or 1)
    return Overlap(a * b, a - b)


def telling_probes(a: Floats, b: Floats, own: list[int], each: int = 3) -> list[int]:
    """From two rows of counts: contexts that favour a, that favour b, and that go with both.

    The columns of the two words themselves, `own`, are passed over.
    Log ratios are divided by their standard error, so that one chance meeting does not win.
    """
    a_some, b_some = a + 0.5, b + 0.5
    log_ratio = np.log(a_some / (a.sum() or 1) / b_some * (b.sum() or 1))
    evidence = log_ratio / np.sqrt(1 / a_some + 1 / b_some)
    even = np.minimum(a, b) * (np.abs(log_ratio) < 0.3)
    evidence[own] = even[own] = 0
    found = (strongest(score, each) for score in (evidence * (a > 0), -evidence * (b > 0), even))
    return list(dict.fromkeys(np.concatenate(list(found)).tolist()))


def probability_ratio(a: Floats, b: Floats, column: int) -> tuple[float, float, float | None]:
    """P(k | a), P(k | b) and their ratio, which is None for 0 / 0."""
    given_a, given_b = (float(row[column] / (row.sum() or 1)) for row in (a, b))
    return given_a, given_b, given_a / given_b if given_b else np.inf if given_a else None
