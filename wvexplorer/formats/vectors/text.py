"""Vectors written as text: GloVe, word2vec, fastText, CSV, TSV and the Projector's matrix."""

import re
from dataclasses import replace
from functools import partial
from itertools import chain

from wvexplorer.formats.files.columns import DIMENSION
from wvexplorer.formats.files.packing import CHUNK, FileError, Member
from wvexplorer.formats.vectors.layout import Layout, find_layout
from wvexplorer.formats.vectors.line_parser import LineParser
from wvexplorer.formats.vectors.lines import (
    cells,
    decimals,
    is_blank,
    row_blocks,
)
from wvexplorer.formats.vectors.reshape import by_word, rows_to_read
from wvexplorer.formats.vectors.rows import (
    GrowingMatrix,
    Match,
    Options,
    Rows,
    check_shape,
    counted,
    decode_words,
    guessed_encoding,
    too_few,
    trimmed,
)
from wvexplorer.model.progress import Progress

SUFFIXES = (".vec", ".glove", ".npy", ".npz")
"""A file with one of these is meant as vectors, whatever it holds."""


def match(member: Member, has_word_list: bool) -> Match | None:
    if (layout := find_layout(member, has_word_list)) is None:
        return None
    roles = layout.roles
    convincing = roles.convincing or member.suffix in SUFFIXES
    bare = convincing and roles.label is None and not roles.words_across
    return Match(partial(_read, layout, has_word_list), convincing, bare)


def _read(
    layout: Layout, has_word_list: bool, member: Member, options: Options, progress: Progress
) -> Rows:
    if options.encoding:
        layout = find_layout(member, has_word_list, options.encoding) or layout
    name, promised, notes = member.name, layout.promised, list(layout.notes)
    if promised is not None and layout.promised_dim != layout.dim:
        raise FileError(
            name,
            f"promises {layout.promised_dim} dimensions in its header, but line {layout.skip + 1} "
            f"starts rows of {counted(layout.dim, 'number')}: correct the header or remove it",
        )
    roles = layout.roles.overruled(name, options.columns)
    layout, limit = replace(layout, roles=roles), rows_to_read(name, roles, options.limit)
    check_shape(name, min(promised or 0, limit or promised or 0), layout.dim)
    matrix = GrowingMatrix(name, layout.dim, limit, progress)
    parser = LineParser(name, layout)
    with member.open() as stream:
        seen, last = 0, b""
        for block in row_blocks(stream, CHUNK, options.encoding):
            lines = [
                (number, line)
                for number, line in enumerate(block, seen + 1)
                if number > layout.skip and not is_blank(line)
            ][: matrix.room]
            seen, last = seen + len(block), block[-1]
            is_end = len(block) == 1 and stream.done == 1
            matrix.extend(parser.parse(lines, is_end) if lines else b"", stream.done)
            if not matrix.room:
                break
    if promised is not None and len(matrix) < promised and matrix.room:
        raise too_few(name, promised, len(matrix))
    if promised is not None and len(matrix) > promised:
        notes.append(
            f"The header promises only {counted(promised, 'word')}; the rest were read too."
        )
    if matrix.room and _ends_mid_number(last, layout):
        notes.append("The file may be cut off: its last number is short and has no line end.")
    if parser.spaced:
        example = parser.spaced[0].decode(errors="replace")
        notes.append(
            f"Read {counted(len(parser.spaced), 'word')} with a space, such as '{example}'."
        )

    texts = chain(parser.words, *parser.extras.values())
    if roles.words_across and "\ufffd" in "".join(roles.words_across):
        texts = chain(member.head.split())
    guesses: list[str] = []
    if not options.encoding and (encoding := guessed_encoding(name, texts, guesses)):
        rows = _read(layout, has_word_list, member, replace(options, encoding=encoding), progress)
        rows.notes += guesses
        return rows
    words = decode_words(parser.words, notes)
    if len(words) > 2 and all(re.search(r"\w[,;|]-?\d+\.\d+\Z", word) for word in words[:9]):
        raise FileError(
            name, f"has two separators, as in '{words[0][-40:]}': use one for words and numbers"
        )
    words = trimmed(words) if layout.delimiter and promised is None else words
    metadata = {title: decode_words(raw, []) for title, raw in parser.extras.items()}
    total = len(matrix) if matrix.room else None
    rows = Rows(_format(member, layout), matrix.array(), words, notes, metadata, total)
    return by_word(name, rows, roles, options.limit)


def _format(member: Member, layout: Layout) -> str:
    if member.is_sheet:
        return "Spreadsheet"
    if layout.roles.label is None and not layout.roles.words_across:
        return "Projector TSV" if layout.delimiter == b"\t" else "Text matrix"
    if layout.promised is not None:
        return "fastText text" if member.suffix == ".vec" else "word2vec text"
    return {None: "GloVe text", b"\t": "TSV", b" ": "Text table"}.get(layout.delimiter, "CSV")


def _ends_mid_number(last_line: bytes, layout: Layout) -> bool:
    lengths = [decimals(cell) for cell in cells(last_line, layout.delimiter)[-layout.dim :]]
    if layout.roles.columns[-1].role != DIMENSION:
        return False
    return len(lengths) > 4 and lengths[-1] < min(lengths[:-1])
