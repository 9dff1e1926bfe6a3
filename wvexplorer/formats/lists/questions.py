"""Benchmark files: analogy questions, and word pairs rated for similarity."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, TypeAlias

from wvexplorer.formats.files.columns import IGNORED, FileColumn
from wvexplorer.formats.lists.pairs import holds_questions, pairs_in, question_rows
from wvexplorer.formats.lists.question_columns import QuestionTable, cell, number, question_table
from wvexplorer.formats.lists.rows import bad_row, files_in, read_text, split_rows, usual_width
from wvexplorer.model.analysis.evaluation import Analogy, Rating, questions_from_pairs
from wvexplorer.model.errors import InputError

Kind: TypeAlias = Literal["analogies", "similarity"]


@dataclass(frozen=True)
class QuestionFile:
    """Holds either analogies or ratings."""

    sections: dict[str, list[Analogy]] = field(default_factory=dict)
    ratings: list[Rating] = field(default_factory=list)
    columns: tuple[FileColumn, ...] = ()
    notes: tuple[str, ...] = ()
    """Sentences on what was read and what was left out."""


def read_questions(
    path: str | os.PathLike[str], kind: Kind | None = None, columns: Sequence[str] = ()
) -> QuestionFile:
    """A file, or a folder of analogies. `columns` names two words and a rating, or four words."""
    path = Path(path)
    if kind == "similarity" or not path.is_dir():
        return parse_questions(read_text(path), path.name, kind, columns)
    sections: dict[str, list[Analogy]] = {}
    notes: list[str] = []
    for file in files_in(path):
        found = parse_questions(read_text(file), file.name, "analogies", columns)
        notes += found.notes
        for name, questions in found.sections.items():
            sections.setdefault(name, []).extend(questions)
    return QuestionFile(sections, notes=tuple(dict.fromkeys(notes)))


def columns_of(path: str | os.PathLike[str]) -> tuple[FileColumn, ...]:
    """Those of a file that could not be read as questions, for the user to choose among."""
    try:
        rows = split_rows(read_text(path))
        table = question_table(rows, "") or question_table(rows, "", ("1:3",))
    except InputError:
        return ()
    return tuple(replace(column, role=IGNORED) for column in table.columns) if table else ()


def read_analogies(path: str | os.PathLike[str]) -> dict[str, list[Analogy]]:
    return read_questions(path, "analogies").sections


def read_similarity(path: str | os.PathLike[str]) -> list[Rating]:
    return read_questions(path, "similarity").ratings


def parse_questions(
    text: str, origin: str, kind: Kind | None = None, columns: Sequence[str] = ()
) -> QuestionFile:
    rows, name = split_rows(text), Path(origin).stem
    table = question_table(rows, origin, columns)
    about, notes = (table.columns, [table.note]) if table else ((), [])
    if table and len(table.places) == 3:
        if kind == "analogies":
            raise InputError(f"{origin} holds similarity ratings, not analogy questions.")
        return QuestionFile({}, _ratings(table, origin), about, tuple(filter(None, notes)))
    if kind == "similarity":
        advice = ", in columns that --similarity-columns can name" if usual_width(rows) > 3 else ""
        raise InputError(
            f"{origin} holds no ratings: each line needs two words and a number{advice}."
        )
    sections: dict[str, list[Analogy]] = {}
    if table or holds_questions(rows):
        found, notes = question_rows(rows, origin, table)
        for row in found:
            a, b, c, d = row.cells
            sections.setdefault(row.section or name, []).append(Analogy(a, b, c, (d,)))
    elif rows:
        file = pairs_in(rows, name, origin, None)
        notes = [*file.notes, file.assumption * file.header]
        for each in file.lists:
            sections[each.name] = questions_from_pairs(each.pairs, each.alternatives)
    if not any(sections.values()):
        raise InputError(f"{origin} holds no analogy: it needs four words a line, or two pairs.")
    return QuestionFile(sections, [], about, tuple(filter(None, notes)))


def _ratings(table: QuestionTable, origin: str) -> list[Rating]:
    first, second, score = table.places
    ratings = []
    for row in table.rows:
        a, b, rating = cell(row, first), cell(row, second), number(row, score)
        # A decimal comma in a file with commas makes one cell too many.
        is_long = len(row.cells) > len(table.names) == max(table.places) + 1
        if rating is None or not (a and b) or is_long:
            raise bad_row(origin, row, "two words and a number")
        ratings.append(Rating(a, b, rating))
    return ratings
