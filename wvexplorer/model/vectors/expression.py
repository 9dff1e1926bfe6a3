"""Word arithmetic such as `king - man + woman` or `(cat + dog) / 2`.

Every expression is a weighted sum of words. Where a function is given the embedding, the
vocabulary settles what the text alone cannot, such as whether `well-known` is one word.
"""

import math
import re
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from wvexplorer.model.arrays import Floats
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_EXPRESSION_LENGTH, MAX_EXPRESSION_NESTING
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.vector_table import VectorTable

Terms: TypeAlias = list[tuple[float, str]]

_SPELLINGS = {"−": "-", "–": "-", "—": "-", "×": "*", "÷": "/"}
_SIGNS = r"\-+*/()−–—×÷"
_PIECE = rf'[^\s"“”{_SIGNS}]+'
_TOKEN = re.compile(
    rf"""
      "(?P<double>(?:[^"]|"")*)"
    | “(?P<curly>[^”]*)”
    | ['‘](?P<single>[^'‘’]+)['’](?=[\s{_SIGNS}]|$)
    | (?P<sign>[{_SIGNS}])
    | (?P<bare>{_PIECE}(?:(?:-|\s+){_PIECE})*)
    | (?P<stray>\S)
    """,
    re.VERBOSE,
)
_NUMBER = re.compile(r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE]-?[0-9]+)?")
_EQUALS_WHAT = re.compile(r"=\s*\??$")


@dataclass(frozen=True)
class _Value:
    """`2010` can be read both ways, until an operator decides."""

    terms: Terms | None
    number: float | None = None

    def times(self, factor: float) -> "_Value":
        return _Value(
            None if self.terms is None else [(weight * factor, w) for weight, w in self.terms],
            None if self.number is None else self.number * factor,
        )


def is_expression(text: str, embedding: VectorTable | None = None) -> bool:
    """Whether this needs `evaluate`: it has an operator, a bracket or quotes. It never raises."""
    text = text.strip()
    if embedding is not None and text in embedding:
        return False
    kinds = [match.lastgroup for match in _TOKEN.finditer(text[: MAX_EXPRESSION_LENGTH + 1])]
    if kinds == ["bare"] and embedding is not None and "-" in text:
        return all(part in embedding for part in text.split("-", 10))
    return any(kind != "bare" for kind in kinds) and len(text) > 1


def evaluate(text: str, embedding: VectorTable, unit: bool = True) -> Floats:
    """The point that `text` describes. With `unit`, each word is first scaled to length 1."""
    point = np.zeros(embedding.dim)
    with np.errstate(all="ignore"):
        for weight, word in terms_in(text, embedding):
            vector = embedding[word].astype(np.float64)
            point += weight * (unit_length(vector) if unit else vector)
        result = point.astype(np.float32)
        if not np.isfinite(result @ result):
            raise InputError("The numbers in the expression are too large.")
    return result


def measured(text: str, embedding: VectorTable, unit: bool = True) -> tuple[Floats, list[int]]:
    """The point to measure, and its words' rows. With `unit`, it is scaled by their mean length."""
    point = evaluate(text, embedding, unit)
    rows = [embedding.index(word) for word in words_in(text, embedding)]
    return point * embedding.norms[rows].mean() if unit else point, rows


def terms_in(text: str, embedding: VectorTable | None = None) -> Terms:
    """The (weight, word) terms of the sum, in the order written."""
    if len(text) > MAX_EXPRESSION_LENGTH:
        raise InputError(f"An expression can have at most {MAX_EXPRESSION_LENGTH:,} characters.")
    if embedding is not None and embedding.lexicon.exact(text) is not None and '"' not in text:
        return [(1.0, text)]
    return _Parser(_tokens(_EQUALS_WHAT.sub("", text.strip()) or text, embedding)).parse()


def words_in(text: str, embedding: VectorTable | None = None) -> list[str]:
    """Each word once, in the order written; none if `text` is not a valid expression."""
    try:
        return list(dict.fromkeys(word for _, word in terms_in(text, embedding)))
    except InputError:
        return []


def as_analogy(text: str, embedding: VectorTable | None = None) -> tuple[str, str, str] | None:
    """(a, b, c) if `text` is `b - a + c`, in any order. A bracket with a and b is the arrow."""
    try:
        terms = sorted(terms_in(text, embedding), key=lambda term: term[0])
    except InputError:
        return None
    if [weight for weight, _ in terms] != [-1, 1, 1]:
        return None
    a, b, c = (word for _, word in terms)
    brackets = (set(words_in(inner, embedding)) for inner in re.findall(r"\(([^()]*)\)", text))
    return (a, c, b) if {a, c} in brackets else (a, b, c)


def spoken_analogy(text: str) -> tuple[str, ...] | None:
    """The three or four words of `a is to b as c is to` or of `a : b :: c : ?`."""
    if len(text) > MAX_EXPRESSION_LENGTH:
        return None
    text = " ".join(text.split()).rstrip(" ?.…_")
    for between, within in ((" (?:as|like) ", r" is to\b"), ("::|∷", ":")):
        halves = re.split(between, text, maxsplit=1, flags=re.IGNORECASE)
        pairs = [re.split(within, half, maxsplit=1, flags=re.IGNORECASE) for half in halves]
        if len(pairs) == len(pairs[0]) == 2:
            words = [word.strip(' ,"“”') for pair in pairs for word in pair]
            if all(words[:3]):
                return (*words[:3], *(w for w in words[3:] if w.lower() not in ("", "what", "x")))
    return None


def analogy_text(a: str, b: str, c: str) -> str:
    """The arithmetic that `as_analogy` reads as (a, b, c)."""
    a, b, c = (w if w.isalpha() else '"' + w.replace('"', '""') + '"' for w in (a, b, c))
    return f"{b} - {a} + {c}"


def _tokens(text: str, embedding: VectorTable | None) -> list[str | _Value]:
    matches = list(_TOKEN.finditer(text))
    # Who writes `king-man+woman` puts no spaces round a minus either.
    is_tight = len(text.split()) == 1 and any(match["sign"] for match in matches)
    tokens: list[str | _Value] = []
    for match in matches:
        kind = match.lastgroup or ""
        found = match[kind]
        if kind == "stray":
            raise InputError(f"The quotation mark at character {match.start() + 1} has no partner.")
        if kind == "sign":
            tokens.append(_SPELLINGS.get(found, found))
        elif kind == "bare":
            for part in _split_at_minus(" ".join(found.split()), embedding, is_tight):
                tokens += [_Value([(1.0, part)], float(part) if _NUMBER.fullmatch(part) else None)]
                tokens += ["-"]
            tokens.pop()
        else:
            tokens.append(_Value([(1.0, found.replace('""', '"') if kind == "double" else found)]))
    return tokens


def _split_at_minus(run: str, embedding: VectorTable | None, is_tight: bool) -> list[str]:
    parts = run.split("-")
    if _NUMBER.fullmatch(run) or (embedding is not None and run in embedding):
        return [run]
    are_words = embedding is not None and all(part in embedding for part in parts)
    return parts if is_tight or are_words else [run]


class _Parser:
    """sum = product {(+|-) product};  product = factor {(*|/) factor};
    factor = {+|-} (word | number | "(" sum ")")"""

    def __init__(self, tokens: list[str | _Value]) -> None:
        self._ahead = tokens[::-1]

    def parse(self) -> Terms:
        if not self._ahead:
            raise InputError("Type a word, or arithmetic such as king - man + woman.")
        terms = self._sum(0).terms
        if self._ahead:
            raise InputError("A closing bracket has no opening one.")
        if terms is None:
            raise InputError('The expression has no word; quote a number, as in "2010", for one.')
        if not all(math.isfinite(weight) for weight, _ in terms):
            raise InputError("The numbers in the expression are too large.")
        return terms

    def _take(self, *signs: str) -> str | None:
        return str(self._ahead.pop()) if self._ahead and self._ahead[-1] in signs else None

    def _sum(self, depth: int) -> _Value:
        left = self._product(depth)
        while sign := self._take("+", "-"):
            right = self._product(depth).times(-1 if sign == "-" else 1)
            left = _Value(
                left.terms + right.terms if left.terms and right.terms else None,
                None if left.number is None or right.number is None else left.number + right.number,
            )
            if left == _Value(None):
                raise InputError("A number cannot be added to a word, only multiplied with it.")
        if self._ahead and self._ahead[-1] != ")":
            raise InputError("An operator (+, -, * or /) is missing beside a bracket or a quote.")
        return left

    def _product(self, depth: int) -> _Value:
        left = self._factor(depth)
        while sign := self._take("*", "/"):
            right = self._factor(depth)
            if right.number is not None:
                if sign == "/" and right.number == 0:
                    raise InputError("The expression divides by zero.")
                left = left.times(right.number if sign == "*" else 1 / right.number)
                if left.number is not None:
                    left = _Value(None, left.number)
            elif sign == "*" and left.number is not None:
                left = right.times(left.number)
            else:
                raise InputError("A word can be multiplied or divided only by a number.")
        return left

    def _factor(self, depth: int) -> _Value:
        factor = 1
        while sign := self._take("+", "-"):
            factor *= -1 if sign == "-" else 1
        if not self._ahead:
            raise InputError("The expression ends where a word should follow.")
        token = self._ahead.pop()
        if isinstance(token, _Value):
            return token.times(factor)
        if token != "(":
            raise InputError(f"A word is missing before '{token}'; quote it if it is the word.")
        if depth == MAX_EXPRESSION_NESTING:
            raise InputError(f"Brackets can be nested at most {MAX_EXPRESSION_NESTING} deep.")
        inner = self._sum(depth + 1)
        if not self._take(")"):
            raise InputError("An opening bracket is never closed.")
        return inner.times(factor)
