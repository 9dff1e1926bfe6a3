"""Formats that wrap text in lines of their own: subtitles, CoNLL and WikiExtractor's output."""

import html
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from wvexplorer.formats.files import tables
from wvexplorer.formats.files.packing import FileError
from wvexplorer.formats.files.text import TextFile

MAX_SUBTITLE_BYTES, MAX_CONLL_BYTES = 20 * 2**20, 2**30
_TIME = r"\d{1,2}:\d\d(?::\d\d)?[.,]\d{1,3}"
_SUBTITLES = {
    "vtt": re.compile(r"\s*WEBVTT"),
    "srt": re.compile(rf"\s*(?:\d+\s+)?{_TIME}(?: *--> *|,){_TIME}"),
    "ass": re.compile(r"\s*\[Script Info\]"),
    "microdvd": re.compile(r"\s*\{\d+\}\{\d+\}"),
}
_FIRST_WORD = r"\s*+(?:#.*+\s++)*+1(?:-\d+)?"
_CONLL_U = re.compile(_FIRST_WORD + r"(?:\t[^\t\r\n]+){9}\s*$", re.MULTILINE)
# The library would take the times of single words for those of a cue, and is slow on a tag or a
# style that is left open.
_NOT_FOR_LIBRARY = re.compile(rf"<{_TIME}>|<(?![^<>]+>)|\{{(?![^{{}}]*\}})")
_WIKI_ARTICLE = re.compile(r'^<doc id="[^\n]{0,2000}>[ \t\r]*$', re.MULTILINE)
_ROWS_AT_ONCE = 1000


def subtitle_format(file: TextFile) -> str | None:
    return next((name for name, mark in _SUBTITLES.items() if mark.match(file.start[:200])), None)


def read_subtitles(file: TextFile) -> Iterator[str]:
    """A cue is a line, since a sentence often runs through several."""
    import pysubs2

    file.require_at_most(MAX_SUBTITLE_BYTES, "subtitles")
    kind = subtitle_format(file) or file.member.suffix[1:]
    lines = (_NOT_FOR_LIBRARY.sub("", line) for line in file.text().splitlines())
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(lines))
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about margins and colours.
            cues = pysubs2.SSAFile.from_string(text, kind, fps=25).get_text_events()
    except (pysubs2.Pysubs2Error, ValueError, LookupError, TypeError, OverflowError) as error:
        raise FileError(file.member.name, f"has subtitles that cannot be read ({error})") from error
    if not cues:
        raise FileError(file.member.name, "has no subtitles: keep the markup to read it as text")
    spoken = [""]
    for number, cue in enumerate(cues):
        if number % 1000 == 0:
            file.parsing(number / len(cues))
        # After WebVTT's empty line come notes and the next cue's name.
        words = cue.plaintext.partition("\n\n")[0] if kind == "vtt" else cue.plaintext
        new = [line.strip() for line in html.unescape(words).splitlines() if line.strip()]
        # Automatic captions scroll, and so repeat the line before.
        scrolls = kind == "vtt" and (len(new) > 1 or cue.duration < 100)
        spoken += new[1:] if scrolls and new[:1] == spoken[-1:] else new
    said = "\n".join(spoken).strip()
    file.markup["the numbers, times and styles of subtitles"] += len(text) - len(said)
    yield said


def is_conll(file: TextFile) -> bool:
    start = _with_line_feeds(file.start[:5000])
    return start.startswith("-DOCSTART-") or ("\t" in start and bool(_CONLL_U.match(start)))


def read_conll(file: TextFile) -> Iterator[str]:
    """The words as written, a paragraph for each sentence and a text for each document."""
    import conllu

    file.require_at_most(MAX_CONLL_BYTES, "CoNLL")
    text = _with_line_feeds(file.text())
    text = text.rpartition("\n")[0] if file.cut else text
    # The shared tasks before CoNLL-X had no column of numbers.
    numbered = bool(re.match(_FIRST_WORD + r"[\t ]", text[: 2**16]))
    text = text if "\t" in text[: 2**16] else text.replace(" ", "\t")
    stream = io.StringIO(text)
    sentences: list[str] = []
    file.markup["CoNLL's tags and comments"] += len(text)
    try:
        for number, sentence in enumerate(conllu.parse_incr(stream, ["id"] * numbered + ["form"])):
            if number % 200 == 0:
                file.parsing(stream.tell() / len(text))
            words = " ".join(_written(sentence))
            file.markup["CoNLL's tags and comments"] -= len(words)
            if words == "-DOCSTART-" or any(key.startswith("newdoc") for key in sentence.metadata):
                yield "\n\n".join(sentences)
                sentences = []
            sentences += [words] if words and words != "-DOCSTART-" else []
    except (conllu.exceptions.ParseException, ValueError) as error:
        line = text.count("\n", 0, stream.tell())
        raise FileError(
            file.member.name, f"is not valid CoNLL in the sentence that ends near line {line}"
        ) from error
    yield "\n\n".join(sentences)


def _written(sentence: Iterable[dict[str, Any]]) -> Iterator[str]:
    """French du is given as 3-4, and then as de and le. A word numbered 5.1 is only understood."""
    covered = 0
    for token in sentence:
        number = token.get("id")
        if isinstance(number, tuple) and number[1] == "-":
            covered = number[2]
        elif isinstance(number, tuple) or (number and number <= covered):
            continue
        yield token.get("form", "")


def is_wiki(file: TextFile) -> bool:
    start = _with_line_feeds(file.start[:2000]).lstrip()
    return bool(_WIKI_ARTICLE.match(start)) and " title=" in start


def read_wiki(file: TextFile) -> Iterator[tables.Table]:
    """It looks like XML, but older versions leave & and < as they are."""
    rows: list[list[str]] = []
    article: list[str] | None = None
    for piece in chain(map(_with_line_feeds, file.pieces()), ['\n<doc id="">']):
        file.markup["WikiExtractor's <doc> lines"] += sum(map(len, _WIKI_ARTICLE.findall(piece)))
        for number, text in enumerate(_WIKI_ARTICLE.split(piece)):
            if number and article is not None:
                rows.append(["".join(article).strip().removesuffix("</doc>")])
            if number:
                article = []
            if article is not None:
                article.append(text)
            if len(rows) == _ROWS_AT_ONCE:
                yield tables.Table(file.member.name, ["text"], rows)
                rows = []
    yield tables.Table(file.member.name, ["text"], rows)


def _with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
