"""The table of corpus formats."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from wvexplorer.formats.files import markup, tables
from wvexplorer.formats.files.text import TextFile
from wvexplorer.model.text.document import EncodedText


class Reader(NamedTuple):
    read: Callable[[TextFile], Iterable[str | EncodedText | tables.Table]]
    """Gives the file in one part or many. A text is a document, and so is a table's row."""
    suffixes: tuple[str, ...]
    knows: Callable[[TextFile], bool] = lambda _: False
    """Whether a file with another suffix is of this format."""


# The first that fits reads the file. Binary formats go on top: `start` refuses what is not text.
READERS = (
    Reader(
        lambda file: [tables.read_json(file)],
        (".jsonl", ".ndjson", ".json"),
        lambda file: file.start.startswith('{"') and '}\n{"' in file.start,
    ),
    Reader(
        lambda file: [tables.read_delimited(file, "," if file.member.suffix == ".csv" else "\t")],
        (".csv", ".tsv", ".tab"),
        # A table saved as .txt gives itself away by having the column that was asked for.
        lambda file: bool(file.wanted) and tables.has_header(file.start, file.wanted[0]),
    ),
    Reader(
        lambda file: [markup.html_text(file.text(), file.parsing)],
        markup.HTML_SUFFIXES,
        lambda file: markup.is_html(file.start[:2000]),
    ),
    Reader(lambda file: [markup.markdown_text(file.text(), file.parsing)], (".md", ".markdown")),
    Reader(lambda file: [file.content], (), lambda _: True),
)


def reader_for(file: TextFile) -> Reader:
    return next(row for row in READERS if file.member.suffix in row.suffixes or row.knows(file))
