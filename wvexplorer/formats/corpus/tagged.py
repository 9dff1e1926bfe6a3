"""One token to a line with its tags beside it: CoNLL, BIO, TreeTagger, VRT, udpipe's table."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, pairwise
from operator import attrgetter
from statistics import multimode
from typing import NamedTuple

from wvexplorer.formats.corpus.fields import ATTRIBUTE
from wvexplorer.formats.files.columns import Table, is_number, pick
from wvexplorer.formats.files.delimited import SPACES, split_cells
from wvexplorer.formats.files.packing import FileError
from wvexplorer.formats.files.records import tables_of
from wvexplorer.formats.files.text import TextFile, too_large

MAX_BYTES = 2**30
SUFFIXES = (".conllu", ".conll", ".vrt")
_SAMPLE = 300
_NUMBER = re.compile(r"\d+(?:[-.]\d+)?")
_TAG = re.compile(r"[A-Z][A-Z\d$_+|=:.,-]*|[BIESLU]-\S+|[_*-]")
_STRUCTURE = re.compile(r"</?(\w+)[^\t]*>\s*|#(?: [^\t]*|[^\t ]*|begin .*|end .*)|EOS|-DOCSTART-.*")
_NEW_DOCUMENT = re.compile(r"-DOCSTART-|# ?(?:newdoc|begin document)|<(?:text|doc|article)\b")
_SEVERAL_WORDS = re.compile(r"\S +\S|[\u3040-\u9fff]{8}")
TOKEN_TITLES = ("token", "form", "word", "tokens", "words")
_DOCUMENT_TITLE = re.compile(r"(?:doc(?:ument)?|book|file|article)[\W_]*(?:id|name)?|title")
_SENTENCE_TITLE = re.compile(
    r"(?:sent(?:ence)?|par(?:agraph)?|line|s)[\W_]*(?:id|idx|n[or]|num\w*)?"
)


class _Token(NamedTuple):
    document: tuple[tuple[str, str], ...]
    """Its metadata. What has no title only tells documents apart."""
    sentence: object
    number: str
    form: str


def token_place(file: TextFile) -> tuple[str, int] | None:
    """What parts the cells of a line, and which of them is the token."""
    lines = file.start[:8_000].split("\n")[:_SAMPLE]
    filled = [line for line in lines if line.strip() and not _STRUCTURE.fullmatch(line)]
    delimiter = "\t" if 2 * sum("\t" in line for line in filled) > len(filled) else SPACES
    rows = [split_cells(line, delimiter) for line in filled]
    width = max(multimode(map(len, rows)), default=0)
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    place = 0
    # The token may follow its number, and that the name of its document.
    for number, cells in enumerate(columns[: min(3, width - 1)]):
        are_numbers = cells[0] in ("0", "1", "1-2") and _most(map(_NUMBER.fullmatch, cells[::2]))
        if are_numbers and (not number or len(set(columns[0])) < len(cells) / 9):
            place = number + 1
    if file.member.suffix in SUFFIXES or file.start.startswith("-DOCSTART-"):
        return delimiter, place
    if width < place + 2 or len(columns[0]) < max(3, 0.9 * len(rows)):
        return None
    tokens, others = columns[place], columns[place + 1 :]
    is_header = any(cell.lower() in TOKEN_TITLES for cell in rows[0]) and not rows[0][-1].isupper()
    if is_header or any(map(is_prose, columns)) or not _are_tokens(tokens):
        return None
    # A lexicon has tags too, but no sentences.
    breaks = sum(a.strip() != "" and b[:1] in ("", "<") for a, b in pairwise(lines[:-1]))
    has_sentences = 0 < breaks <= len(rows) / 2 or not set(".。?!").isdisjoint(tokens)
    tags, types = sum(map(_are_tags, others)), len(set(tokens))
    if delimiter == "\t":
        has_tags = tags or any(2 * len({c[:2] for c in cells}) <= types for cells in others)
        is_tagged = has_tags and (has_sentences or width == 10 or types < 0.9 * len(rows))
    else:  # Short lines of prose are parted by spaces too, so all else must be tags or the lemma.
        lemmas = sum(_most(map(_start_alike, cells, tokens)) for cells in others)
        is_tagged = tags and has_sentences and 2 * (tags + lemmas) > len(others)
    return (delimiter, place) if is_tagged else None


def _are_tokens(cells: Sequence[str]) -> bool:
    is_other = is_prose(cells) or "".join(cells).isupper() or _most(map(is_number, cells))
    return not is_other and _changes(cells) >= 0.6 * len(cells)


def _are_tags(cells: Sequence[str]) -> bool:
    return _most(map(_TAG.fullmatch, cells))


def _most(tests: Iterable[object]) -> bool:
    passed = list(map(bool, tests))
    return sum(passed) > 0.7 * len(passed)


def _start_alike(first: str, second: str) -> bool:
    return first[0].lower() == second[0].lower()


def read_tagged(file: TextFile) -> Iterator[str | Table]:
    delimiter, place = token_place(file) or ("\t", 0)

    def tokens() -> Iterator[_Token]:
        document: tuple[tuple[str, str], ...] = ()
        sentence = 0
        for number, line in enumerate(file.lines(), 1):
            cells = split_cells(line, delimiter)
            if not line.strip() or _STRUCTURE.fullmatch(line):
                if _NEW_DOCUMENT.match(line):
                    document = (("", str(number)), *ATTRIBUTE.findall(line))
                sentence += not line.startswith("<") or line.startswith(("</s", "</p"))
            elif len(cells) > place and (not place or _NUMBER.fullmatch(cells[place - 1])):
                yield _Token(document, sentence, cells[place - 1] if place else "", cells[place])
            elif not file.is_cut:
                raise FileError(file.name, f"has no numbered token on line {number}: mend it")

    return _documents(file, tokens())


def from_token_table(
    file: TextFile, first: Table, rest: Iterable[Table], chosen: str | None
) -> Iterator[str | Table] | None:
    """As udpipe, spacyr and tidytext write. None for any other table."""
    place = first.titled(TOKEN_TITLES)
    if not any(first.titles) and _are_tags(first.texts(-1, slice(_SAMPLE))):
        place = 0
    if place is None or file.keep_markup or len(first.titles) > 100:
        return None
    columns = [first.texts(i, slice(_SAMPLE)) for i in range(len(first.titles))]
    titles, count = [title.lower() for title in first.titles], len(columns[place])
    prose = [i for i, cells in enumerate(columns) if is_prose(cells) and "#" not in titles[i]]
    groups = [i for i, title in enumerate(titles) if _SENTENCE_TITLE.fullmatch(title)]
    named = [i for i, title in enumerate(titles) if _DOCUMENT_TITLE.fullmatch(title)]

    # The sentence and the document stay the same for several rows, and the token does not.
    steady = [i for i, cells in enumerate(columns) if 2 * _changes(cells) <= count]
    if not _are_tokens(columns[place]) or not {*prose} <= {*steady}:
        return None
    groups, named = [i for i in groups + prose if i in steady], [i for i in named if i in steady]
    if not (groups or named or len(set(columns[place])) < 0.9 * count):
        return None
    # Where there are documents, what never changes within one describes it.
    about = [
        i
        for i, cells in enumerate(columns if named else ())
        if _changes(list(zip(cells, columns[named[0]], strict=True))) == _changes(columns[named[0]])
        and (i in named or (i not in groups and _changes(cells)))
    ]
    if chosen and (picked := pick(first.names, chosen)) and picked[0] not in prose:
        place = picked[0]
    numbers = first.titled(["token_id"])
    names = first.names
    file.note(f"{file.name} has a token in each row, so '{names[place]}' was joined up.")

    def tokens() -> Iterator[_Token]:
        sentence: tuple[str, ...] = ()
        for table in chain([first], rest):
            wanted = [place, place if numbers is None else numbers, *about, *groups]
            for form, number, *cells in zip(*map(table.texts, wanted), strict=True):
                document = tuple(zip((names[i] for i in about), cells, strict=False))
                # Some name a sentence only in its first row.
                sentence = tuple(cells[len(about) :]) if any(cells[len(about) :]) else sentence
                yield _Token(document, sentence, "" if numbers is None else number, form)

    return _documents(file, tokens())


def _documents(file: TextFile, tokens: Iterator[_Token]) -> Iterator[str | Table]:
    """Each sentence is a paragraph."""

    def records() -> Iterator[dict[str, str]]:
        kept = 0
        for document, inside in groupby(tokens, attrgetter("document")):
            sentences = []
            for _, sentence in groupby(inside, attrgetter("sentence")):
                sentences.append(" ".join(_as_written(sentence)))
                if file.size > MAX_BYTES:
                    raise too_large(file.name, MAX_BYTES, "tagged text")
            kept += sum(map(len, sentences))
            about = {title: cell for title, cell in document if title}
            yield about | {"text": "\n\n".join(sentences)}
        file.left_out["the tags beside each token"] += max(0, file.characters - kept)

    found = records()
    first = next(found, {"text": ""})
    if len(first) > 1:
        yield from tables_of(file, chain([first], found))
    else:
        yield from (record["text"] for record in chain([first], found))


def _as_written(sentence: Iterable[_Token]) -> Iterator[str]:
    """French du is given as 3-4, and then as de and le. A word numbered 5.1 is only understood."""
    parts = 0
    for token in sentence:
        if "-" in token.number and _NUMBER.fullmatch(token.number):
            first, last = map(int, token.number.split("-"))
            parts = last - first + 1
        elif "." in token.number.removesuffix(".0"):
            continue
        elif parts > 0:
            parts -= 1
            continue
        yield token.form


def _changes(cells: Sequence[object]) -> int:
    return sum(a != b and b != "" for a, b in pairwise(cells))


def is_prose(cells: Sequence[str]) -> bool:
    return 2 * sum(bool(_SEVERAL_WORDS.search(cell)) for cell in cells) > len(cells)
