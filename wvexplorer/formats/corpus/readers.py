"""The table of corpus formats."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from wvexplorer.formats.corpus import lines, pdf, records, word, xml_text
from wvexplorer.formats.corpus.rows import without_orange_header
from wvexplorer.formats.files import markup, parquet, tables
from wvexplorer.formats.files.text import TextFile
from wvexplorer.model.text.document import EncodedText


class Reader(NamedTuple):
    read: Callable[[TextFile], Iterable[str | EncodedText | tables.Table]]
    """Gives the file in one part or many. A text is a document, and so is a table's row."""
    suffixes: tuple[str, ...]
    knows: Callable[[TextFile], bool] = lambda _: False
    """Whether a file with another suffix is of this format."""
    is_markup: bool = False
    """Whether it is plain text to those who keep the markup."""


def _delimited(file: TextFile) -> Iterator[tables.Table]:
    return tables.delimited_batches(file, "," if file.member.suffix == ".csv" else "\t")


def _read_table(file: TextFile) -> Iterator[tables.Table]:
    batches = _delimited(file)
    yield without_orange_header(next(batches), file)
    yield from batches


_JSON = Reader(
    records.read_json,
    (".jsonl", ".ndjson", ".json"),
    lambda file: file.start.startswith('{"') and '}\n{"' in file.start,
)
_TABLE = Reader(
    _read_table,
    (".csv", ".tsv", ".tab"),
    # A table saved as .txt gives itself away by having the column that was asked for.
    lambda file: bool(file.wanted) and tables.has_header(file.start, file.wanted[0]),
)
_HTML = Reader(
    lambda file: [markup.html_text(file.text(), file.parsing)],
    markup.HTML_SUFFIXES,
    lambda file: markup.is_html(file.start[:2000]),
)
_MARKDOWN = Reader(
    lambda file: [markup.markdown_text(file.text(), file.parsing)], (".md", ".markdown")
)
_PLAIN = Reader(lambda file: [file.content], (), lambda _: True)

# The first that fits reads the file. Binary formats go on top: `start` refuses what is not text.
READERS = (
    Reader(pdf.read_pdf, (), pdf.is_pdf),
    Reader(word.read_word, (), word.is_word),
    Reader(records.read_parquet, (), lambda file: parquet.is_parquet(file.member)),
    _JSON,
    Reader(lines.read_conll, (".conllu", ".conll"), lines.is_conll, True),
    _TABLE,
    _HTML,
    _MARKDOWN,
    Reader(
        lines.read_subtitles,
        (".srt", ".vtt", ".ass", ".ssa"),
        lambda file: bool(lines.subtitle_format(file)),
        True,
    ),
    Reader(lines.read_wiki, (), lines.is_wiki, True),
    Reader(xml_text.read_xml, (".xml", ".tei"), xml_text.is_xml, True),
    _PLAIN,
)
# What read the text behind a workspace of version 1.
_OLD_READERS = (
    _JSON._replace(read=lambda file: [tables.read_json(file)]),
    _TABLE._replace(read=_delimited),
    _HTML,
    _MARKDOWN,
    _PLAIN,
)


def reader_for(file: TextFile) -> Reader:
    return next(
        row
        for row in (_OLD_READERS if file.old_readers else READERS)
        if not (row.is_markup and file.keep_markup)
        and (file.member.suffix in row.suffixes or row.knows(file))
    )
