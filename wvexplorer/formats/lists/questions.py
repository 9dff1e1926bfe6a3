"""Benchmark files: analogy questions, and word pairs rated for similarity."""

import math
import os
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, TypeAlias

from wvexplorer.formats.lists.pairs import holds_questions, pairs_in, question_rows
from wvexplorer.formats.lists.rows import Row, bad_row, files_in, read_text, split_rows, usual_width
from wvexplorer.model.analysis.evaluation import Question, Rating, questions_from_pairs
from wvexplorer.model.errors import InputError

Kind: TypeAlias = Literal["analogies", "similarity"]

_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?")
_NO_NUMBER = re.compile(r"(?i)nan|n/?a|null|-?inf(?:inity)?|#.+|[\d\W]+")
_SAMPLE = 200


def question_kind(path: str | os.PathLike[str]) -> Kind:
    """A file whose rows have two words and then a number holds ratings."""
    if Path(path).is_dir():
        return "analogies"
    return "similarity" if _rating_columns(split_rows(read_text(path))) else "analogies"


def read_analogies(path: str | os.PathLike[str]) -> dict[str, list[Question]]:
    """Questions by section, from a Google-format file, a list of pairs, or a folder of either."""
    path = Path(path)
    if not path.is_dir():
        return parse_analogies(read_text(path), path.name)
    sections: dict[str, list[Question]] = {}
    for file in files_in(path):
        for name, questions in parse_analogies(read_text(file), file.name).items():
            sections.setdefault(name, []).extend(questions)
    return sections


def read_similarity(path: str | os.PathLike[str]) -> list[Rating]:
    return parse_similarity(read_text(path), Path(path).name)


def parse_analogies(text: str, origin: str) -> dict[str, list[Question]]:
    rows, name = split_rows(text), Path(origin).stem
    sections: dict[str, list[Question]] = {}
    if _rating_columns(rows):
        raise InputError(f"{origin} holds similarity ratings, not analogy questions.")
    if holds_questions(rows):
        for row in question_rows(rows, origin)[0]:
            a, b, c, d = row.cells
            sections.setdefault(row.section or name, []).append(Question(a, b, c, (d,)))
    elif rows:
        for found in pairs_in(rows, name, origin, None).lists:
            sections[found.name] = questions_from_pairs(found.pairs, found.alternatives)
    if not any(sections.values()):
        raise InputError(f"{origin} holds no analogy: it needs four words a line, or two pairs.")
    return sections


def parse_similarity(text: str, origin: str) -> list[Rating]:
    rows = split_rows(text)
    columns = _rating_columns(rows)
    if columns is None:
        raise InputError(f"{origin} holds no ratings: each line needs two words and a number.")
    first, score = columns
    width = usual_width(rows)
    ratings = []
    for row in rows[_first_rating(rows, score) :]:
        words, number = row.cells[first : first + 2], _number(row, score)
        if number is None or not all(words) or len(row.cells) > width == max(score + 1, first + 2):
            raise bad_row(origin, row, "two words and a number")
        ratings.append(Rating(words[0], words[1], number))
    return ratings


def _first_rating(rows: Sequence[Row], score: int) -> int:
    """Titles and one header may come first; a broken first rating must not pass for either."""
    numbered = next(i for i, row in enumerate(rows) if _number(row, score) is not None)
    for i, row in enumerate(rows[:numbered]):
        if row.separator == rows[numbered].separator and len(row.cells) > max(score, 1):
            return i if _NO_NUMBER.fullmatch(row.cells[score]) else i + 1
    return numbered


def _rating_columns(rows: Sequence[Row]) -> tuple[int, int] | None:
    """The column of the first word, and that of the ratings: after the words, or else before."""
    sample = rows[:_SAMPLE]
    width = min(max((len(row.cells) for row in sample), default=0), 50)
    numeric = [
        2 * sum(_number(row, column) is not None for row in sample) >= len(sample)
        for column in range(width)
    ]
    first = numeric.index(False) if False in numeric else width
    if any(numeric[first + 2 :]):
        return first, numeric.index(True, first + 2)
    if numeric == [True, False, False]:
        numbers = [number for row in sample if (number := _number(row, 0)) is not None]
        if numbers != [numbers[0] + i for i in range(len(numbers))]:
            return 1, 0
    return None


def _number(row: Row, column: int) -> float | None:
    cell = row.cells[column].replace("−", "-") if column < len(row.cells) else ""
    cell = unicodedata.normalize("NFKC", cell)
    number = float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else math.nan
    return number if math.isfinite(number) else None
