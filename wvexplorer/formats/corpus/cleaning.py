"""Markup inside a text that is otherwise plain."""

import html.entities
import re
from dataclasses import dataclass

from wvexplorer.formats.files import markup

SAMPLE_CHARACTERS = 20_000

_GUTENBERG = re.compile(
    r"\*\*\* ?(START|END) OF TH(?:E|IS) (?:COPYRIGHTED )?PROJECT GUTENBERG[^*]{0,400}\*{0,3}"
    r"|\*END[* ]THE SMALL PRINT![^\r\n]*",
    re.IGNORECASE,
)
_CREDIT = re.compile(
    r"\s*(?:Produced by|E-?text prepared by)(?:[^\r\n]{1,200}(?>\r\n?|\n)){1,8}[\r\n]"
)
_FAREWELL = re.compile(r"[\r\n]End of (?:the |this )?Project Gutenberg", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:amp;){0,3}(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]\w{1,30});")
_INLINE = "[abiu]|abbr|big|center|cite|code|del|em|font|img|ins|ref|small|span|strike|strong|su[bp]"
# Only HTML's own tags, since <unk> and <s> are words to those who write them.
_TAG = re.compile(
    rf"</?(?:({_INLINE})|br|{'|'.join(sorted(markup.BLOCKS))}|html|tbody|thead)"
    r"(?:\s+[\w-]{1,40}\s?=[^<>]{0,2000})?\s?/?>",
    re.IGNORECASE,
)
_LINK = re.compile(r"(?:https?://|www\.(?=\w)|pic\.twitter\.com/)[!#-;=?-~]*[a-zA-Z0-9/=]")
_SCRIPT_END = re.compile("</(?:script|style)>", re.IGNORECASE)
_WEB_HINTS = ("&", "<", "/", "www.")
# One stray link does not make a book a web page.
_WORDS_PER_MARK = 100
_WORD_TAG = r"(?<=\S){0}([A-Za-z$.,:;()`'#*+-][A-Za-z0-9$.,:;()`'*+-]{{0,15}})(?!\S)"
_WORD_TAGS = [re.compile(_WORD_TAG.format(mark)) for mark in ("/", "_", r"\|")]


@dataclass
class Cleaner:
    """Decided once for a file, and then applied to each of its texts."""

    found: dict[str, None]
    """What has been left out, in order."""
    web: bool
    word_tag: re.Pattern[str] | None

    @classmethod
    def suited_to(cls, sample: str, found: dict[str, None], cells: bool = False) -> "Cleaner":
        words = sample.split()
        web = cells
        if not web and any(hint in sample for hint in _WEB_HINTS):
            marks = sum(len(pattern.findall(sample)) for pattern in (_ENTITY, _TAG, _LINK))
            web = marks >= max(2, len(words) / _WORDS_PER_MARK)
        return cls(found, web, _word_tag(sample, len(words)))

    def changes(self, start: str) -> bool:
        return self.web or bool(self.word_tag or _GUTENBERG.search(start))

    def reaches_far(self, piece: str) -> bool:
        """Whether what stands here changes how the rest of a text is cleaned."""
        return bool(
            ("*" in piece and _GUTENBERG.search(piece)) or (self.web and _SCRIPT_END.search(piece))
        )

    def clean(self, text: str) -> str:
        if "*" in text and (books := _without_gutenberg(text)) is not text:
            self.found["Project Gutenberg's header and licence"], text = None, books
        if self.word_tag:
            text = self._note("word tags such as /NN", text, self.word_tag.sub("", text))
        if self.web and "&" in text:
            text = self._note("entities such as &amp;", text, _ENTITY.sub(_character, text))
        if self.web and "<" in text:
            text = self._note("HTML tags", text, _without_tags(text))
        if self.web and ("/" in text or "www." in text):
            text = self._note("links", text, _LINK.sub(" ", text))
        return text

    def _note(self, what: str, before: str, after: str) -> str:
        if after != before:
            self.found[what] = None
        return after


def _word_tag(sample: str, words: int) -> re.Pattern[str] | None:
    """Nearly every word ends in a tag, and tags recur or are capitals, unlike halves of phrases."""
    for mark, pattern in zip("/_|", _WORD_TAGS, strict=True):
        if sample.count(mark) >= (least := max(3, 0.8 * words)):
            tags = pattern.findall(sample)
            capitals = all(tag == tag.upper() for tag in tags)
            if len(tags) >= least and (capitals or len(set(tags)) <= 0.7 * len(tags)):
                return pattern
    return None


def _without_gutenberg(text: str) -> str:
    """One book or several in a row. A page of an EPUB may have only one of the two marks."""
    books: list[str] = []
    start: int | None = 0
    for mark in _GUTENBERG.finditer(text):
        if (mark[1] or "").upper() == "END":
            books += [] if start is None else [text[start : mark.start()]]
            start = None
        elif mark[1] or start is not None:  # The small print is a header unless it follows a book.
            if start:
                books.append(text[start : mark.start()])
            elif not mark[1] and mark.start() > max(SAMPLE_CHARACTERS, len(text) / 2):
                break
            start = mark.end()
    if start == 0:
        return text
    books += [] if start is None else [text[start:]]
    return "\n\n".join(map(_without_credits, books))


def _without_credits(book: str) -> str:
    credit, farewell = _CREDIT.match(book), _FAREWELL.search(book, max(0, len(book) - 500))
    return book[credit.end() if credit else 0 : farewell.start() if farewell else None].strip()


def _character(entity: re.Match[str]) -> str:
    known = entity[1].startswith("#") or f"{entity[1]};" in html.entities.html5
    return html.unescape(f"&{entity[1]};") if known else entity[0]


def _without_tags(text: str) -> str:
    if _SCRIPT_END.search(text):
        return markup.html_text(text, lambda _: None)
    return _TAG.sub(lambda tag: "" if tag[1] else "\n" if tag[0][1:3] == "br" else "\n\n", text)
