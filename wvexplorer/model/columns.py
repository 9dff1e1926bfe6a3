"""A column of metadata, which is kept as text, read as numbers, dates or categories."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache, partial
from typing import Literal

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.cached import cached_property
from wvexplorer.model.errors import InputError

Kind = Literal["number", "date", "text"]

MISSING = frozenset(["", "na", "n/a", "nan", "nat", "null", "none", "-", "?", "unknown"])
MISSING |= {"n.d.", "n.d", "n. d.", "s.d.", "s.f.", "o.j.", "undated", "no date"}
_READABLE_SHARE = 0.9
_SAMPLE = 200
_EPOCH = datetime(1970, 1, 1)
_DECORATION = re.compile(r"[\s$€£¥%]")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_ZERO_PADDED = re.compile(r"0\d+")
_TIME = re.compile(r"\d\d?:\d\d(?::[\d.]+)?(?:\s?[ap]\.?m\.?)?(?:\s?[-+]\d\d:?\d\d)?", re.I)
_YEAR_LAST = re.compile(r"\s*(\d\d?)([./-]) ?(\d\d?)\2 ?(\d\d|\d{4})\b")
_HAS_YEAR = re.compile(r"\b\d{4}\b|\b\d\d[./-]\d\d[./-]\d\d\b|\d[/-]\w+[/-]\d\d\b")
_TITLE_OF_TIMES = re.compile(r"(?i)date|time|created|published|posted|epoch|utc|_at$|^ts$")
_UNIX_SECONDS = (2e8, 4e9)


class Column:
    """`codes` holds each row's place in `distinct`. A date's number is its days since 1970."""

    def __init__(self, name: str, values: Sequence[str]) -> None:
        self.name, self.values = name, values
        self.distinct = list(dict.fromkeys(values))
        place_of = {value: place for place, value in enumerate(self.distinct)}
        self.codes: Ints = np.fromiter(map(place_of.__getitem__, values), np.int32, len(values))
        filled = (value for value in self.distinct if value.strip().lower() not in MISSING)
        sample = [value for value, _ in zip(filled, range(_SAMPLE), strict=False)]
        self.kind: Kind
        self.kind, self._read, self._doubt = _recognise(name, sample, self.distinct)

    @cached_property
    def _distinct_numbers(self) -> Floats:
        numbers = np.array([self._read(value) for value in self.distinct], np.float64)
        return np.where(np.isfinite(numbers), numbers, np.nan)

    @cached_property
    def numbers(self) -> Floats:
        """For each row; NaN for what is missing or unreadable, and for all text."""
        return self._distinct_numbers[self.codes]

    @cached_property
    def remark(self) -> str:
        """Names what looks like a number or a date, but could not be read as one."""
        if self.kind == "text":
            return self._doubt and f"The column '{self.name}' is taken as text: {self._doubt}."
        places = np.flatnonzero(np.isnan(self._distinct_numbers)).tolist()
        odd = [place for place in places if self.distinct[place].strip().lower() not in MISSING]
        count = int(np.isin(self.codes, odd).sum())
        if not count:
            return ""
        return (
            f"In the column '{self.name}', {count:,} of {len(self.codes):,} values cannot be read "
            f"as a {self.kind} and count as missing, such as '{self.distinct[odd[0]][:40]}'."
        )

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.distinct))

    def commonest(self, most: int) -> list[str]:
        """Without the empty value."""
        order = np.argsort(-self.counts, kind="stable")[: most + 1].tolist()
        return [self.distinct[place] for place in order if self.distinct[place]][:most]

    @cached_property
    def _folded(self) -> list[str]:
        return [value.casefold() for value in self.distinct]

    @cached_property
    def sort_keys(self) -> Floats:
        """For each row, a number that sorts as its value does; NaN where that is missing."""
        if self.kind != "text":
            return self.numbers
        keys = np.empty(len(self.distinct))
        keys[sorted(range(len(keys)), key=self._folded.__getitem__)] = np.arange(len(keys))
        return np.where(self.among([""]), np.nan, keys[self.codes])

    def prepare(self) -> None:
        _ = self.sort_keys, self._folded

    def among(self, values: Sequence[str]) -> Mask:
        wanted = set(values)
        return np.array([value in wanted for value in self.distinct])[self.codes]

    def containing(self, text: str) -> Mask:
        """In any letter case."""
        needle = text.casefold()
        return np.array([needle in value for value in self._folded])[self.codes]

    def between(self, low: str, high: str) -> Mask:
        """Both ends count, and an empty one is open. `1861` as a last date is all of that year."""
        if self.kind == "text":
            raise InputError(self.remark or f"The column '{self.name}' has no numbers or dates.")
        first = self.number(low) if low.strip() else -np.inf
        last = self.number(high, is_end=True) if high.strip() else np.inf
        if first > last:
            raise InputError(f"The range of '{self.name}' runs backwards, from {low} to {high}.")
        return (self.numbers >= first) & (self.numbers <= last)

    def number(self, text: str, is_end: bool = False) -> float:
        """Of a value as the user typed it."""
        text = text.strip()
        if self.kind == "date" and re.fullmatch(r"\d{4}(-\d\d){0,2}", text):
            with suppress(ValueError):
                day = (np.datetime64(text) + is_end).astype("datetime64[D]")
                return float(day.astype(np.int64)) - 1e-6 * is_end
        if not np.isfinite(number := self._read(text)):
            wanted = "a date such as 1861-03-04" if self.kind == "date" else "a number"
            raise InputError(f"'{text}' is not {wanted}, as the column '{self.name}' needs.")
        return number

    def show(self, number: float) -> str:
        if self.kind == "date":
            return (_EPOCH + timedelta(days=number)).date().isoformat()
        return (
            f"{number:.0f}" if number == round(number) and abs(number) < 1e15 else f"{number:.6g}"
        )


def _recognise(
    name: str, sample: list[str], distinct: list[str]
) -> tuple[Kind, Callable[[str], float], str]:
    """The kind, how to read one value, and why it is text if it looks like something else."""

    def share(read: Callable[[str], float]) -> float:
        return float(np.isfinite([read(value) for value in sample]).mean()) if sample else 0

    if any(map(_ZERO_PADDED.fullmatch, sample)):  # postcodes and the like
        return "text", _nothing, ""
    has_decimal_commas = any("," in v and not _THOUSANDS.search(v) for v in sample)
    if share(number := partial(_number, has_decimal_commas)) >= _READABLE_SHARE:
        middle = np.nanmedian([number(value) for value in sample])
        for scale in (1, 1e3, 1e6, 1e9) if _TITLE_OF_TIMES.search(name) else ():
            if _UNIX_SECONDS[0] < middle / scale < _UNIX_SECONDS[1]:
                return "date", partial(_unix_time, scale), ""
        return "number", number, ""
    # Which of 3/4/1861 is the day shows only where it is over 12.
    found = (
        filter(None, map(_YEAR_LAST.match, distinct)) if any(map(_YEAR_LAST.match, sample)) else ()
    )
    pairs = {(int(each[1]), int(each[3])) for each in found}
    is_day_first, is_month_first = (any(pair[i] > 12 for pair in pairs) for i in (0, 1))
    date = partial(_date, is_day_first)
    if (readable := share(date)) < 0.3:
        return "text", _nothing, ""
    if readable < _READABLE_SHARE:
        odd = next(value for value in sample if np.isnan(date(value)))
        return "text", _nothing, f"too many of its dates cannot be read, such as '{odd[:40]}'"
    if is_day_first == is_month_first and any(first != second for first, second in pairs):
        doubt = f"in '{sample[0][:40]}' the day or the month could come first, so write 1861-03-04"
        return "text", _nothing, doubt
    return "date", date, ""


def _nothing(text: str) -> float:
    return np.nan


def _number(has_decimal_commas: bool, text: str) -> float:
    if not has_decimal_commas:
        with suppress(ValueError):
            return float(text)
    text = _DECORATION.sub("", text).replace("−", "-")
    text = text.replace(".", "").replace(",", ".") if has_decimal_commas and "," in text else text
    try:
        return float(text.replace(",", ""))
    except ValueError:
        return np.nan


def _unix_time(scale: float, text: str) -> float:
    seconds = _number(False, text) / scale
    return seconds / (24 * 60 * 60) if 0 < seconds < 2 * _UNIX_SECONDS[1] else np.nan


def _date(is_day_first: bool, text: str) -> float:
    """Only ISO 8601 keeps its time of day. Without theirs, the others are few and quick to read."""
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        return _day(is_day_first, _TIME.sub(" ", text)) if len(text) < 50 else np.nan
    return (moment.replace(tzinfo=None) - _EPOCH) / timedelta(days=1)


@lru_cache(maxsize=2**16)
def _day(is_day_first: bool, text: str) -> float:
    if not _HAS_YEAR.search(text):
        return np.nan
    from dateutil.parser import parse

    text = re.sub(r"\b(?:UTC?|GMT|Z|[A-Z]{1,2}[SD]T|CET)\b|[()]", " ", text).strip(" ,")
    is_day_first &= bool(_YEAR_LAST.match(text))
    try:
        day = parse(text, default=datetime(1, 1, 1), dayfirst=is_day_first, ignoretz=True)
        if day.year > datetime.now().year + 1 and str(day.year) not in text:
            day = day.replace(year=day.year - 100)  # A year of two digits is in the past.
    except (ValueError, ArithmeticError):
        return np.nan
    return (day.date() - _EPOCH.date()).days if day.year > 1 else np.nan
