"""Telling vectors in JSON and JSON Lines from texts, and reading them."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

from wvexplorer.formats.files.packing import CHUNK, HEAD, FileError, Member
from wvexplorer.formats.files.text import TextFile
from wvexplorer.formats.vectors.batches import batches_of, read_batches
from wvexplorer.formats.vectors.json_shapes import from_records, from_value
from wvexplorer.formats.vectors.lines import line_blocks
from wvexplorer.formats.vectors.roles import PROSE_DIMENSIONS
from wvexplorer.formats.vectors.rows import STAGE, Match, Options, Rows
from wvexplorer.model import limits
from wvexplorer.model.progress import Progress

MAX_BYTES = 2**30
"""Of one JSON value, which has to be parsed whole. JSON Lines has no such limit."""
_LOOKED_AT = 16 * CHUNK
_START = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:(?://|```)[^\n]*+\n)?"  # A comment on top is refused by its line.
    rb'\s*+(?:(?:\[\s*+)?\{\s*+"|\[\s*+\[\s*+["\d-])'
)
_STRING = re.compile(rb'"((?:[^"\\]|\\.)*+)(?:"(\s*+:)?|\\?\Z)', re.S)
_FRACTION = rb"-?\d++[.e][-+\de]++"
_VALUE = re.compile(rb"[:,\[]\s*+%s" % _FRACTION)
_EMBEDDING = re.compile(rb"\[(?:\s*+%s\s*+,){%d}" % (_FRACTION, PROSE_DIMENSIONS - 1))


def match(member: Member, has_word_list: bool) -> Match | None:
    if not _START.match(member.head):
        return None
    convincing = _is_numbers(member.head)
    if not convincing and len(member.head) == HEAD and not _is_lines(member.head):
        # The words may all come first.
        later = member.read(_LOOKED_AT)[-HEAD:]
        convincing = 3 * sum(map(len, _VALUE.findall(later))) > len(later)
    return Match(partial(_read, has_word_list), convincing)


def _is_numbers(head: bytes) -> bool:
    head = re.sub(rb'"(-?\d++\.[-+\de]++)"(?!\s*+:)', rb"\1", head)
    texts = [text for text, colon in _STRING.findall(head) if not colon]
    rest = _STRING.sub(b":", head)
    fractions, lengths = len(_VALUE.findall(rest)), [len(text.split()) for text in texts]
    if not texts and re.search(rb":\s*\[\s*-?\d+\s*,", rest):
        return True
    if fractions and re.search(rb'"(variable|dimension)"', head) and b'"value"' in head:
        return True  # A long table.
    is_prose = 2 * sum(length > 3 for length in lengths) > len(lengths)
    return bool(_EMBEDDING.search(rest)) or fractions >= max(2, sum(lengths) * (1 + is_prose))


def _is_lines(start: bytes) -> bool:
    return bool(re.match(rb"\s*+[^\n]+[\]}][ \r]*+\n\s*+[\[{]", start))


def _read(has_word_list: bool, member: Member, options: Options, progress: Progress) -> Rows:
    notes: list[str] = []
    if _is_lines(member.read(4 * CHUNK)):
        titles, rows = from_records(member.name, _lines(member, options.encoding))
    else:
        with member.open() as stream:
            stream.read(2 * CHUNK)
            if (size := stream.size) > MAX_BYTES:
                raise FileError(
                    member.name,
                    f"is past the limit of {MAX_BYTES >> 30} GB for JSON: save it as JSON Lines",
                )
        limits.require_memory(8 * size, f"Opening {member.name}", "save it as JSON Lines")
        file = TextFile(member, None, partial(progress, STAGE), options.encoding, notes=notes)
        titles, rows = from_value(member.name, _parsed(member.name, file.text(), 0), notes)
    batches = batches_of(rows)
    found = read_batches(member.name, "JSON", titles, batches, has_word_list, options, progress)
    found.notes += notes
    return found


def _parsed(name: str, text: str, lines_above: int) -> Any:
    try:  # Python writes NaN, which msgspec refuses.
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line = lines_above + getattr(error, "lineno", 1)
        raise FileError(name, f"is cut off or not valid JSON on line {line}: mend it") from error


def _lines(member: Member, encoding: str | None) -> Iterator[tuple[Any, float]]:
    with member.open() as stream:
        for number, line in enumerate(chain.from_iterable(line_blocks(stream, CHUNK, encoding))):
            if line.strip():
                yield _parsed(member.name, line.decode(errors="replace"), number), stream.done
