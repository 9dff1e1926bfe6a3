"""Which of a table's columns are its labels, its dimensions and its metadata."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from wvexplorer.formats.files.columns import (
    DIMENSION,
    IGNORED,
    LABEL,
    METADATA,
    WORD_TITLES,
    FileColumn,
    column_names,
    first_cells,
    pick,
    quoted,
    vector_in,
)
from wvexplorer.formats.files.packing import FileError
from wvexplorer.formats.vectors.unlike import Sample, numbered_family, outsized, unlike
from wvexplorer.model import limits
from wvexplorer.model.wording import listed

PROSE_DIMENSIONS = 16
"""With fewer numbers than this beside each sentence, a table is a corpus."""
SAMPLE_ROWS = 60
Chosen = Sequence[tuple[str, str]]
"""Columns, as `pick` takes them, with the roles that the user gave them."""
_NO_TITLE = re.compile(r"|unnamed: 0|__index_level_0__")
_DIMENSION_TITLE = re.compile(r"dim|dimension|component|index|variable")


@dataclass
class Roles:
    columns: list[FileColumn]
    convincing: bool = False
    """False for what could as well be a corpus, such as sentences that each end in a rating."""
    words_across: list[str] = field(default_factory=list)
    """The header, if it holds the words and each row is a dimension."""
    may_be_long: bool = False
    """Whether each row may hold just one number of a word's vector."""
    has_lists: bool = False
    """Whether each vector stands in one cell."""
    warning: str = ""

    def having(self, role: str) -> list[int]:
        return [place for place, column in enumerate(self.columns) if column.role == role]

    @property
    def label(self) -> int | None:
        """None for a bare matrix, whose words are in another file."""
        return next(iter(self.having(LABEL)), None)

    @property
    def metadata(self) -> dict[str, int]:
        return {self.columns[place].name: place for place in self.having(METADATA)}

    @property
    def texts(self) -> list[int]:
        """The places of the label, if there is one, and of the metadata."""
        return self.having(LABEL) + self.having(METADATA)

    def rows_to_read(self, name: str, limit: int | None) -> int | None:
        """All of them, unless a row is a word."""
        if len(self.words_across) > limits.MAX_DIMENSIONS:
            raise FileError(
                name,
                f"has its words in the header, where the limit is {limits.MAX_DIMENSIONS:,}: "
                "transpose it, so that each word has a row",
            )
        return None if self.words_across or self.may_be_long else limit

    def overruled(self, name: str, chosen: Chosen) -> "Roles":
        columns = with_roles(self.columns, chosen)
        roles = replace(self, columns=columns)
        if roles.label is not None:  # Else the name may be one of the word list's.
            require_columns(name, columns, chosen)
        if not roles.having(DIMENSION):
            raise FileError(name, "has no column left for the dimensions")
        if roles.having(DIMENSION) != self.having(DIMENSION):
            roles.warning = ""
        if any(role == LABEL for _, role in chosen):
            roles.words_across = []
        roles.may_be_long &= len(roles.having(DIMENSION)) <= len(self.having(DIMENSION))
        return roles

    @property
    def notes(self) -> list[str]:
        notes = []
        others = [c for c in self.columns if c.role in (METADATA, IGNORED)]
        label = None if self.label is None else self.columns[self.label]
        if label and (others or label.reason):
            notes.append(f"The labels are from {_described(label)}.")
        if others:
            notes.append(f"Not taken as dimensions: {listed([*map(_described, others)], 30)}.")
        return [*notes, self.warning] if self.warning else notes


def with_roles(
    columns: Sequence[FileColumn], chosen: Chosen, by_number: bool = True
) -> list[FileColumn]:
    """A new label column makes metadata of the old one."""
    columns, names = list(columns), [column.name for column in columns]
    for wanted, role in chosen:
        for place in pick(names, wanted, by_number):
            for old in (i for i, c in enumerate(columns) if role == c.role == LABEL and i != place):
                columns[old] = replace(columns[old], role=METADATA, reason="")
            if columns[place].role != role:
                columns[place] = replace(columns[place], role=role, reason="as chosen")
    return columns


def require_columns(name: str, columns: Sequence[FileColumn], chosen: Chosen) -> None:
    names = [column.name for column in columns]
    for wanted, role in chosen:
        if not (found := pick(names, wanted)):
            raise FileError(name, f"has no column '{wanted}', only {listed(names)}")
        if role == LABEL and len(found) > 1:
            raise FileError(name, f"can have one column of labels, but '{wanted}' names several")


def find_roles(
    titles: Sequence[str], rows: Sequence[Sequence[str]], has_word_list: bool, plain: bool = False
) -> Roles:
    """From the first rows, which are equally long. `titles` is empty if there is no header.

    A `plain` layout is one that trainers write, where only the clearest signs count.
    """
    cells = [Sample(column) for column in zip(*rows, strict=True)]
    has_titles = bool(titles)
    titles = ["" if _NO_TITLE.fullmatch(t.lower()) else t for t in titles] or [""] * len(cells)
    numeric = [
        i
        for i, c in enumerate(cells)
        if c.filled and len(c.numbers) >= len(c.filled) / (1 + bool(i))
    ]
    others = sorted({i for i, c in enumerate(cells) if c.filled} - {*numeric})
    vectors = [i for i in others if cells[i].holds_vectors]
    textual = [i for i in others if i not in vectors]
    roles = dict.fromkeys(numeric, (DIMENSION, "")) | dict.fromkeys(textual, (METADATA, "text"))
    result = Roles([])

    if has_titles and not (has_word_list or vectors) and _is_transposed(titles, cells, textual):
        if not cells[0].fractions:
            roles[0] = IGNORED, "the names of the dimensions"
        result.words_across, result.convincing = list(titles), True
    else:
        is_single = not vectors and sum(bool(cells[i].fractions) for i in numeric) == 1
        label = _label(titles, cells, numeric, textual, has_word_list, is_single)
        numeric = [i for i in numeric if i != label]
        if label is not None:
            roles[label] = LABEL, "" if label in textual else "numbers"
        prose = any(cells[i].words > 3 for i in textual)
        if vectors:
            sizes = {i: len(vector_in(cells[i].filled[0])) for i in vectors}
            widest = max(vectors, key=lambda i: ("." in cells[i].filled[0], sizes[i]))
            roles |= dict.fromkeys(numeric, (METADATA, "beside the vectors"))
            roles |= dict.fromkeys(vectors, (IGNORED, "more vectors")) | {widest: (DIMENSION, "")}
            first = cells[widest].filled[0]
            is_embedding = "..." in first or (sizes[widest] >= PROSE_DIMENSIONS and "." in first)
            result.convincing, result.has_lists = is_embedding or not prose, True
        else:
            reasons = unlike(titles, cells, numeric, label, plain)
            for i, reason in reasons.items():
                is_index = not titles[i] and cells[i].counts_rows
                roles[i] = IGNORED if is_index else METADATA, reason
            dimensions = [i for i in numeric if i not in reasons]
            result.may_be_long = is_single and label is not None and 2 < len(cells) < 7
            result.convincing = (not prose or len(dimensions) >= PROSE_DIMENSIONS) and (
                _are_coordinates(cells, dimensions, len(textual), label)
                or (
                    result.may_be_long
                    and any(_names_dimensions(titles[i], cells[i]) for i in roles)
                )
            )
            if (large := outsized(cells, dimensions)) is not None:
                result.warning = (
                    f"The numbers in {quoted(column_names(titles)[large])} are far larger than the "
                    "rest, and rule the distances: if they are no dimension, change their role."
                )
    # A word list numbers its own columns.
    is_bare = not has_titles and all(role != LABEL for role, _ in roles.values())
    for i, name in enumerate(column_names(titles)):
        name = f"matrix {name}" if is_bare else name
        role, reason = roles.get(i, (METADATA if titles[i] else IGNORED, "empty"))
        result.columns.append(FileColumn(name, role, first_cells(cells[i].all), reason))
    while (
        result.columns
        and result.columns[-1].role == IGNORED
        and len(result.columns) - 1 not in roles
    ):
        result.columns.pop()
    return result


def _label(
    titles: Sequence[str],
    cells: list[Sample],
    numeric: list[int],
    textual: list[int],
    has_word_list: bool,
    is_single: bool,
) -> int | None:
    folded = [title.lower() for title in titles]
    titled = [folded.index(title) for title in WORD_TITLES if title in folded]
    titled = [
        i
        for i in titled
        if i in textual or (not textual and cells[i].numbers and not cells[i].fractions)
    ]
    if not textual:
        # Without a word list, whole numbers in front are names, as of a graph's nodes.
        is_named = len(cells) > 1 and 0 in numeric and cells[0].is_written_whole
        if has_word_list:
            return next((i for i in titled if folded[i] != "label"), None)
        return titled[0] if titled else 0 if is_named else None
    if titled and folded[titled[0]] != "label":
        return titled[0]
    if is_single:
        return min(titled + textual, key=lambda i: cells[i].is_numbered)
    # An id that a program made up, such as req_81, is the last resort.
    textual = sorted(
        textual, key=lambda i: folded[i] == "id" and not "".join(cells[i].all).isalpha()
    )
    # A column whose values keep recurring is a class.
    most = max(cells[i].distinct for i in textual if cells[i].words <= 3 or i == textual[0])
    return next(i for i in titled + textual if 2 * cells[i].distinct > most)


def _is_transposed(titles: Sequence[str], cells: list[Sample], textual: list[int]) -> bool:
    first = cells[0]
    if set(textual) - {0} or 2 * len(numbered_family(titles)) >= len(titles) - 1:
        return False
    if max(map(len, titles[1:])) < 2 or not all(column.fractions for column in cells[1:3]):
        return False
    if titles[0] and not _DIMENSION_TITLE.fullmatch(titles[0].lower()):
        return not textual and bool(first.fractions) and len(titles) > 4
    return first.counts_rows or all(
        re.fullmatch(r"(?i)(v|x|d|dim|dimension|pc)[\W_]?\d+", cell) for cell in first.all
    )


def _names_dimensions(title: str, cells: Sample) -> bool:
    is_named = bool(_DIMENSION_TITLE.fullmatch(title.lower())) and not cells.counts_rows
    return is_named or (
        cells.is_numbered and not cells.numbers and 2 * cells.distinct <= len(cells.all)
    )


def _are_coordinates(
    cells: list[Sample], dimensions: list[int], texts: int, label: int | None
) -> bool:
    """One whole number on each line is more likely a label, a count or a year."""
    fractional = sum(2 * cells[i].fractions > len(cells[i].all) for i in dimensions)
    if len(dimensions) == 1:
        is_alone = sum(bool(column.filled) for column in cells) <= 2
        return is_alone and not cells[dimensions[0]].is_written_whole
    is_word = label is not None and cells[label].words == 1
    return len(dimensions) >= max(2, texts) or (fractional > 1 and is_word)


def _described(column: FileColumn) -> str:
    name = quoted(column.name)
    return f"{name} ({column.reason})" if column.reason else name
