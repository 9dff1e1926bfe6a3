"""Which columns of a benchmark file hold its words, and which its ratings."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from wvexplorer.formats.files.columns import IGNORED, FileColumn, first_cells, pick, quoted
from wvexplorer.formats.lists.rows import ListLine, usual_width
from wvexplorer.model.errors import InputError
from wvexplorer.model.wording import listed

RATING_ROLES = ("word 1", "word 2", "rating")
ANALOGY_ROLES = ("word 1", "word 2", "word 3", "answer")
_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?")
_NO_NUMBER = re.compile(r"(?i)nan|n/?a|null|-?inf(?:inity)?|#.+|[\d\W]+")
_WORD_TITLE = re.compile(r"(?:word|term|token|lemma|concept|w) ?([1-4a-d])|([a-d])")
_ANSWER_TITLE = re.compile(r"target|answer|expected|gold|solution")
# The likeliest first.
_RATING_TITLES = (
    r"sim(?:ilarity|lex ?\d*)?\b|related",
    r"score|rating|gold|human",
    r"mean|av(?:g|er)",
)
_OTHER_NUMBERS = re.compile(
    r"\b(?:id|idx|index|no|nr|number|item|pair|row|unnamed|sd|std|stdev|variance|n|count|freq\w*"
    r"|year|fold|raters?)\b|^#$"
)
SECTION_TITLE = re.compile(r"type|category|relation|section|group")
_TAG = re.compile(r"[nvarjs]|noun|verb|adj|adv|[A-Z$]{1,5}(?:_[A-Z$]+)*")
_SAMPLE = 200


@dataclass(frozen=True)
class QuestionTable:
    rows: list[ListLine]
    """Without titles and the header."""
    names: list[str]
    places: tuple[int, ...]
    """The columns of two words and a rating, or of four words."""
    section: int | None = None

    @property
    def roles(self) -> tuple[str, ...]:
        return RATING_ROLES if len(self.places) == 3 else ANALOGY_ROLES

    @property
    def columns(self) -> tuple[FileColumn, ...]:
        roles = dict(zip(self.places, self.roles, strict=True))
        return tuple(
            FileColumn(
                name, roles.get(i, IGNORED), first_cells([cell(row, i) for row in self.rows[:9]])
            )
            for i, name in enumerate(self.names)
        )

    @property
    def note(self) -> str:
        """Empty if there was nothing to choose."""
        if self.places == tuple(range(len(self.names))):
            return ""
        *words, last = (quoted(self.names[place]) for place in self.places)
        return f"The words are from {', '.join(words)} and the {self.roles[-1]}s from {last}."


def cell(row: ListLine, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def number(row: ListLine, column: int) -> float | None:
    text = unicodedata.normalize("NFKC", cell(row, column).replace("−", "-"))
    value = float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else math.nan
    return value if math.isfinite(value) else None


def question_table(
    rows: Sequence[ListLine], origin: str, chosen: Sequence[str] = ()
) -> QuestionTable | None:
    """None for a list of pairs, and for plain lines of four words."""
    rows = _with_gaps(rows)
    width = min(usual_width(rows), 50)
    if width < 3:
        if chosen:
            raise InputError(f"{origin} has too few columns to choose {len(chosen)} of them.")
        return None
    sample = rows[:_SAMPLE]
    numeric = [
        i for i in range(width) if 2 * sum(number(r, i) is not None for r in sample) >= len(sample)
    ]
    titles, rows = _split_header(rows, width, numeric, chosen)
    if not (sample := rows[:_SAMPLE]):
        return None
    names = [title or f"column {i + 1}" for i, title in enumerate(titles)]
    titles = [_plain(title) for title in titles]
    cells = [[cell(row, i) for row in sample] for i in range(width)]
    textual = [i for i in range(width) if i not in numeric]
    section = next((i for i in textual if SECTION_TITLE.fullmatch(titles[i])), None)
    if chosen:
        places = _chosen(origin, names, chosen)
        return QuestionTable(rows, names, places, None if section in places else section)

    words = [i for i in textual if _WORD_TITLE.fullmatch(titles[i])]
    words.sort(key=lambda i: titles[i][-1])
    if len(words) == 3:
        words += [i for i in textual if _ANSWER_TITLE.fullmatch(titles[i])][:1]
    if is_titled := len(words) in (2, 4):
        tags = []
    else:
        tags = [
            i for i in textual if all(map(_TAG.fullmatch, cells[i])) and len(set(cells[i])) <= 20
        ]
        prose = [i for i in textual if 2 * sum(c.count(" ") > 2 for c in cells[i]) > len(sample)]
        words = [i for i in textual if i not in (*tags, *prose, section)]
        words = words if len(words) >= 2 else textual
    rating = _rating(titles, sample, numeric, words) if len(words) >= 2 else None
    if rating is not None and not (
        len(words) == 4 and (is_titled or _numbers_rows(sample, rating))
    ):
        return QuestionTable(rows, names, (words[0], words[1], rating))
    if len(words) == 5 and not any(titles):
        kinds = sorted(words, key=lambda i: len(set(cells[i])))
        if len(set(cells[kinds[0]])) < len(set(cells[kinds[1]])):
            words.remove(section := kinds[0])
    if (
        len(words) != 4
        or (any(titles) and not is_titled and section is None)
        or (width == 4 and not is_titled)
    ):
        return None
    return QuestionTable(
        rows, names, tuple(words), tags[0] if section is None and tags else section
    )


def _with_gaps(rows: Sequence[ListLine]) -> list[ListLine]:
    """Tabs that line columns up count as one, but in a short row each one parts two cells."""
    width = max((len(row.cells) for row in rows[:_SAMPLE] if row.separator == "\t"), default=0)
    return [
        row._replace(cells=[part.strip() for part in row.text.split("\t")])
        if len(row.cells) < width and "\t\t" in row.text and row.text.count("\t") < width
        else row
        for row in rows
    ]


def _split_header(
    rows: list[ListLine], width: int, numeric: list[int], chosen: Sequence[str]
) -> tuple[list[str], list[ListLine]]:
    """Titles and one header may come first; a broken first row must not pass for either."""
    for i, row in enumerate(rows[:20]):
        has_numbers = any(number(row, column) is not None for column in numeric)
        if not has_numbers and (row.separator != rows[-1].separator or len(row.cells) < width - 1):
            continue
        below = [title for each in rows[i + 1 : i + 2] for title in each.cells if len(title) > 1]
        if not has_numbers and sum(bool(_WORD_TITLE.fullmatch(_plain(t))) for t in below) > 1:
            continue
        # R and pandas give the column of row numbers no title.
        titles = [""] * (width - len(row.cells)) + row.cells if 0 in numeric else row.cells
        named = sum(bool(_WORD_TITLE.fullmatch(_plain(title))) for title in titles)
        has_fraction = any((number(row, column) or 0) % 1 for column in numeric)
        is_header = named > 1 and not has_fraction and any(len(t) > 1 for t in titles[:-1])
        is_header |= any(name in titles for name in chosen if not name.isdecimal())
        if numeric and not has_numbers:
            last = titles[numeric[-1]] if numeric[-1] < len(titles) else None
            if last is None and i + 1 < len(rows) and not is_header:
                continue
            is_header |= not _NO_NUMBER.fullmatch(last or "")
        elif not numeric and len(titles) < width:
            continue
        if is_header:
            return (titles + [""] * width)[:width], rows[i + 1 :]
        return [""] * width, rows[i:]
    return [""] * width, rows


def _rating(
    titles: list[str], rows: list[ListLine], numeric: list[int], words: list[int]
) -> int | None:
    named = [i for i in numeric if not _OTHER_NUMBERS.search(titles[i])]
    for pattern in _RATING_TITLES:
        for column in named:
            if re.search(pattern, titles[column]):
                return column
    after = [i for i in named if i > words[1]]
    before = [i for i in named if i < words[0] and not _numbers_rows(rows, i)]
    # Ratings in rising order look like row numbers, so those are the last resort.
    return min(after + before[::-1], key=lambda i: _numbers_rows(rows, i), default=None)


def _numbers_rows(rows: list[ListLine], column: int) -> bool:
    """Whether these are whole numbers that only rise, or the rows' numbers in another order."""
    values = [value for row in rows if (value := number(row, column)) is not None]
    if not values or any(value % 1 for value in values) or len(set(values)) < len(values):
        return False
    return values == sorted(values) or (len(values) > 11 and max(values) >= len(values) - 1)


def _chosen(origin: str, names: list[str], chosen: Sequence[str]) -> tuple[int, ...]:
    places: list[int] = []
    for wanted in chosen:
        if not (found := pick(names, wanted)):
            raise InputError(f"{origin} has no column '{wanted}', only {listed(names)}.")
        places += found
    if len(set(places)) != len(places) or len(places) not in (3, 4):
        raise InputError(
            "Choose different columns: two of words and one of ratings, or four of words."
        )
    return tuple(places)


def _plain(title: str) -> str:
    return title.lower().replace("_", " ").replace(".", " ").strip()
