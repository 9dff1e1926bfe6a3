"""The arithmetic behind a cell and a pair of words, and the contexts that weigh most in it."""

import math
from dataclasses import dataclass

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.build.counts import Counts
from wvexplorer.model.build.weighting import Weigher
from wvexplorer.model.wording import isolated

WEIGHT_NAMES = {"count": "Count", "log": "Log count", "ppmi": "PPMI", "tfidf": "TF-IDF"}
CELL_NAMES = WEIGHT_NAMES | {"count": "counts", "log": "log counts"}
"""The same, as in "a matrix of ..."."""
FEW_TERMS, _LARGEST_TERMS = 12, 6
_DUST = 2e-7


def figure(value: float) -> str:
    """Four significant digits, and whole numbers in full."""
    return (f"{value:,.0f}" if abs(value) >= 1000 else f"{value + 0:z.4g}").replace("-", "−")


def subsampling_steps(counts: Counts, chances: Floats, row: int, column: int) -> list[str]:
    """A cell's count from its words' `chances`, which are by row, of surviving subsampling."""
    count, own = counts.matrix[row, column], chances[row]
    kept = f"Subsampling keeps “{isolated(counts.rows[row])}” with chance {figure(own)}"
    if not count:
        return []
    if counts.settings.context == "document":
        return [f"{kept}: count = {figure(own)} × {figure(count / own)} = {figure(count)}"]
    other = chances[column]
    weights = figure(count / own / other)
    return [
        f"{kept} and “{isolated(counts.columns[column])}” with {figure(other)}",
        f"Their meetings weigh {weights} in all, on average over which words between them are kept",
        f"Count = {figure(own)} × {figure(other)} × {weights} = {figure(count)}",
    ]


def cell_steps(weigher: Weigher, row: int, column: int) -> list[str]:
    """From one cell's count to its weight."""
    counts = weigher.counts
    word, context = isolated(counts.rows[row]), isolated(counts.columns[column])
    count = counts.matrix[row, column]
    name, shown = WEIGHT_NAMES[weigher.weighting], figure(count)
    if not count:
        return [f"The count is 0, so its {name} is 0 too."]
    weight = figure(weigher.cells(np.array([count]), np.array([row]), np.array([column]))[0])
    if weigher.weighting == "log":
        return [f"{name} = ln(1 + {shown}) = {weight}"]
    if weigher.weighting == "tfidf":
        by_document = counts.settings.context == "document"
        total = len(counts.columns if by_document else counts.rows)
        idf = weigher.idf[row if by_document else column]
        having = f"documents have “{word}”" if by_document else f"rows have “{context}”"
        log, base, tf = "ln", math.e, shown
        if weigher.by_the_book:
            log, base, tf = "log₁₀", 10, f"(1 + log₁₀ {shown})" if count > 0.1 else "0"
        some = round(total / base**idf)
        return [
            f"{some:,} of {total:,} {having}: IDF = {log}({total:,} / {some:,}) = {figure(idf)}",
            f"{name} = {tf} × {figure(idf)} = {weight}",
        ]
    power, chance = weigher.smoothing, figure(weigher.context_chances[column])
    own, whole = figure(weigher.column_totals[column]), (weigher.column_totals**power).sum()
    of_context = f"P({context}) = column total / total = {own} / {figure(whole)} = {chance}"
    if power != 1:
        of_context = (
            f"P({context}) = column total^{power:g} / sum of all such = "
            f"{own}^{power:g} / {figure(whole)} = {chance}"
        )
    in_row, total = weigher.row_totals[row], weigher.row_totals.sum()
    if not weigher.by_the_book:
        given = figure(count / in_row)
        return [
            f"P({context} | {word}) = count / row total = {shown} / {figure(in_row)} = {given}",
            of_context,
            f"{name} = max(0, ln({given} / {chance})) = {weight}",
        ]
    joint, of_word = figure(count / total), figure(in_row / total)
    return [
        f"P({word}, {context}) = count / total = {shown} / {figure(total)} = {joint}",
        f"P({word}) = row total / total = {figure(in_row)} / {figure(total)} = {of_word}",
        of_context,
        f"{name} = max(0, log₂({joint} / ({of_word} × {chance}))) = {weight}",
    ]


def formulas(a: Floats, b: Floats) -> list[tuple[str, str]]:
    """Each measure's formula, and its working. Long sums show their largest terms."""
    a, b = _without_dust(a), _without_dust(b)
    dot, norm_a, norm_b = float(a @ b), float(np.linalg.norm(a)), float(np.linalg.norm(b))
    if abs(dot) <= _DUST * norm_a * norm_b:
        dot = 0

    def written(terms: Floats, pattern: str) -> str:
        live = np.flatnonzero(terms)
        shown = live if len(live) <= FEW_TERMS else np.sort(strongest(abs(terms), _LARGEST_TERMS))
        parts = [pattern.format(a=_bracketed(a[n]), b=_bracketed(b[n])) for n in shown]
        if rest := len(live) - len(shown):
            parts.append(f"{_bracketed(terms.sum() - terms[shown].sum())} from {rest:,} more")
        return " + ".join(parts) or "0"

    def root(terms: Floats, pattern: str) -> str:
        total = terms.sum()
        return f"√({written(terms, pattern)}) = √{figure(total)} = {figure(total**0.5)}"

    working = "undefined, since a vector is zero"
    if norm_a and norm_b:
        cosine = float(np.clip(dot / norm_a / norm_b, -1, 1))
        working = (
            f"{figure(dot)} / ({figure(norm_a)} × {figure(norm_b)}) = {figure(round(cosine, 6))}, "
            f"an angle of {np.degrees(np.arccos(cosine)):.1f}°"
        )
    return [
        ("Dot product  a · b = Σ aᵢ bᵢ", f"{written(a * b, '{a}×{b}')} = {figure(dot)}"),
        ("Length  |a| = √(Σ aᵢ²)", root(a * a, "{a}²")),
        ("Length  |b| = √(Σ bᵢ²)", root(b * b, "{b}²")),
        ("Cosine = a · b / (|a| |b|)", working),
        (
            "Euclidean distance = √(Σ (aᵢ − bᵢ)²)",
            root(_without_dust(a - b, norm_a) ** 2, "({a} − {b})²"),
        ),
    ]


def components(vector: Floats) -> str:
    return f"({', '.join(map(figure, _without_dust(vector).tolist()))})"


def _without_dust(vector: Floats, scale: float = 0) -> Floats:
    """What is 0 by hand comes out of an SVD as something like 1e-16."""
    limit = _DUST * (scale or np.abs(vector).max())
    return np.where(np.abs(vector) < limit, 0, vector).astype(np.float64)


def _bracketed(value: float) -> str:
    text = figure(value)
    return f"({text})" if value < 0 or "e" in text else text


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


def telling_probes(a: Floats, b: Floats, own: list[int]) -> list[int]:
    """From two rows of counts: three contexts each that favour a, favour b, and go with both.

    The columns of the two words themselves, `own`, are passed over.
    Log ratios are divided by their standard error, so that one chance meeting does not win.
    """
    a_some, b_some = a + 0.5, b + 0.5
    log_ratio = np.log(a_some / (a.sum() or 1) / b_some * (b.sum() or 1))
    evidence = log_ratio / np.sqrt(1 / a_some + 1 / b_some)
    even = np.minimum(a, b) * (np.abs(log_ratio) < 0.3)
    evidence[own] = even[own] = 0
    found = (strongest(score, 3) for score in (evidence * (a > 0), -evidence * (b > 0), even))
    return list(dict.fromkeys(np.concatenate(list(found)).tolist()))


def probability_ratio(a: Floats, b: Floats, column: int) -> tuple[float, float, float | None]:
    """P(k | a), P(k | b) and their ratio, which is None for 0 / 0."""
    given_a, given_b = (float(row[column] / (row.sum() or 1)) for row in (a, b))
    return given_a, given_b, given_a / given_b if given_b else np.inf if given_a else None
