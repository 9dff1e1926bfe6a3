"""word2vec's binary format: a header line, then each word, a space and its float32 values."""

import re
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wvexplorer.formats.files.packing import FileError, Member
from wvexplorer.formats.vectors.rows import (
    GrowingMatrix,
    Match,
    Options,
    RawVectors,
    check_shape,
    decode_words,
    guessed_encoding,
    too_few,
)
from wvexplorer.model.arrays import Floats
from wvexplorer.model.progress import Progress
from wvexplorer.model.wording import counted

_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?[ \t]*(\d{1,15})[ \t]+(\d{1,15})[ \t\r]*\n")
_LONGEST_WORD = 4096
_WORD = re.compile(rb"(?:\r?\n)?([^ ]{0,%d}) " % _LONGEST_WORD)
_LINE_END = re.compile(rb" \r?\n")
_MORE_WORD = re.compile(rb"[^\x00-\x20]{1,60} ")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a]")


def match(member: Member, _: bool) -> Match | None:
    header = _HEADER.match(member.head)
    if header and int(header[2]) and _is_binary(header, member.head):
        return Match(partial(_read, header))
    return None


def _is_binary(header: re.Match[bytes], head: bytes) -> bool:
    """Whether what follows the header is not lines of numbers or of prose."""
    body = head[header.end() :]
    if re.match(rb"\s*[^\n]+?(?:[ \t]++[-+.,\deEnaNif]++)+[ \t\r]*\n", body[:2000]) and (
        len(_CONTROL.findall(body)) <= len(body) / 200
    ):
        return False
    count, size = int(header[1]), 4 * int(header[2])
    word = _WORD.match(body)
    values = body[word.end() :][:size] if word else b""
    if _CONTROL.search(body) or "\ufffd" in values.decode(errors="replace")[:-1]:
        return True
    # In a tiny file every byte may happen to be printable, but then the sizes add up.
    records = rb"(?:[^ \n]+ .{%d}\n?){%d}" % (size, count)
    return 0 < count * size < 200 and bool(re.fullmatch(records, body, re.S))


def _read(
    header: re.Match[bytes], member: Member, options: Options, progress: Progress
) -> RawVectors:
    name, limit = member.name, options.limit
    words: list[bytes] = []
    notes: list[str] = []
    with member.open() as stream:
        data = stream.read()
        promised, dim, position = int(header[1]), int(header[2]), header.end()
        wanted, size = min(promised, limit or promised), 4 * dim
        check_shape(name, wanted, dim)
        matrix = GrowingMatrix(name, dim, limit, progress)
        matrix.reserve(min(wanted, member.stored_size // size))
        has_line_ends = True
        while len(words) < wanted:
            more = stream.read()
            data, position = data[position:] + more, 0
            # Until the file ends, stay a whole record clear of the end of what has been read.
            safe = len(data) - (size + 2 * _LONGEST_WORD if more else 0)
            first, vectors = len(words), []
            if more and (plain := _plain_records(data, dim, wanted - first, has_line_ends)):
                found, rows, position = plain
                words += found
                has_line_ends = data.startswith(b"\n", position)
                matrix.extend(rows, stream.done)
            while position < safe and len(words) < wanted:
                word = _WORD.match(data, position)
                if not word or word.end() + size > len(data):
                    if more:
                        raise _damaged(name, len(words) + 1)
                    break
                start = word.end()
                if not (has_line_ends and data.startswith(b"\n", start + size)):
                    if _MORE_WORD.match(data, start):
                        start = _past_spaces(data, start, dim)
                    has_line_ends = data.startswith(b"\n", start + size)
                words.append(data[word.start(1) : start - 1])
                position = start + size
                vectors.append(data[start:position])
            matrix.extend(b"".join(vectors), stream.done)
            _check_words(name, words, first)
            if not more and len(words) < wanted:
                raise too_few(name, promised, len(words))
        if wanted == promised and (data[position:] + stream.read(64)).strip():
            raise FileError(
                name,
                f"is word2vec binary, but goes on after the {counted(promised, 'word')} of "
                f"{dim} float32 values in its header: correct the header or download it again",
            )
    encoding = options.encoding or guessed_encoding(name, words, notes) or "utf-8"
    return RawVectors(
        "word2vec binary", matrix.array(), decode_words(words, notes, encoding), notes
    )


def _plain_records(
    data: bytes, dim: int, most: int, has_line_ends: bool
) -> tuple[list[bytes], Floats, int] | None:
    """The words and rows that `data` starts with, and where they end, all in one go.

    None if a word may hold a space, which takes a look at each record.
    """
    size = 4 * dim
    # The second branch swallows whatever does not fit, so that no record is searched for.
    records = re.compile(rb"([^ ]{1,%d}+) .{%d}(?=.)|.+" % (_LONGEST_WORD, size), re.S)
    words = records.findall(data)[:-1][:most]
    if not words:
        return None
    ends = np.cumsum(np.fromiter(map(len, words), np.intp, len(words)) + (1 + size))
    stored = np.frombuffer(data, np.uint8)
    rows = sliding_window_view(stored, size)[ends - size].view("<f4")
    if not ((has_line_ends and (stored[ends] == ord("\n")).all()) or _are_sensible(rows)):
        return None
    joined = b" " + b" ".join(words)
    joined = _LINE_END.sub(b" ", joined) if b"\r" in joined else joined.replace(b" \n", b" ")
    return joined.split(b" ")[1:], rows, int(ends[-1])


def _are_sensible(values: Floats) -> bool:
    """Whether each is about zero, or else between 2**-39 and 2**24 in size."""
    exponents = (values.view("<u4") >> 23).astype(np.uint8)
    # Zero goes round to the top.
    return bool(exponents.max() < 127 + 24 and (exponents - np.uint8(1)).min() >= 127 - 40)


def _past_spaces(data: bytes, start: int, dim: int) -> int:
    """Where a vector starts. The format has no way to mark a space inside a word, yet gensim
    writes such words; text read as float32 gives absurd sizes, and that tells the two apart."""
    candidate = start
    while candidate + 4 * dim <= len(data) and candidate - start < _LONGEST_WORD // 2:
        if _are_sensible(np.frombuffer(data, "<f4", dim, candidate)):
            return candidate
        if not (part := _MORE_WORD.match(data, candidate)):
            break
        candidate = part.end()
    return start


def _check_words(name: str, words: list[bytes], first: int) -> None:
    """A wrong size in the header, or a lost byte, turns the words after it into noise."""
    if _CONTROL.search(b"".join(words[first:])):
        noisy = [row for row in range(first, len(words)) if _CONTROL.search(words[row])]
        # Vocabularies from the web do hold a control character here and there.
        if len(noisy) > (len(words) - first) / 10:
            raise _damaged(name, noisy[0] + 1)


def _damaged(name: str, number: int) -> FileError:
    return FileError(
        name,
        f"is word2vec binary, but from word {number:,} on it does not fit its header: "
        "download it again, or save it again with float32 values",
    )
