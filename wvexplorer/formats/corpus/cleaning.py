"""Markup inside a text that is otherwise plain."""

import html.entities
import re
from collections import Counter
from dataclasses import dataclass

from wvexplorer.formats.files import markup

SAMPLE_CHARACTERS = 20_000

_GUTENBERG = re.compile(
    r"\*\*\* ?(START|END) OF TH(?:E|IS) (?:COPYRIGHTED )?PROJECT GUTENBERG[^*]{0,400}\*{0,3}"
    r"|\*END[* ]THE SMALL PRINT![^\r\n]*",
    re.IGNORECASE,
)
_BOILERPLATE = re.compile(r"Gutenberg|\be-?(?:book|text)|\A\W*(?:\w+ ){0,3}licen[cs]e", re.I)
# The licence never goes on for this long without naming the project or its eBooks.
_LONGEST_GAP, _LONGEST_TITLE_PAGE = 3_000, 1_000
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

    found: Counter[str]
    """The characters that have been left out, by their kind."""
    web: bool
    word_tag: re.Pattern[str] | None

    @classmethod
    def suited_to(cls, sample: str, found: Counter[str], cells: bool = False) -> "Cleaner":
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
        if "*" in text:
            text = self._note("Project Gutenberg's header and licence", text, _books(text))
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
            self.found[what] += len(before) - len(after)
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


def _books(text: str) -> str:
    """Without Project Gutenberg's wrapping. Other texts may have been joined on, on either side."""
    marks = list(_GUTENBERG.finditer(text))
    if not marks:
        return text
    kept = []
    for before, after in zip([None, *marks], [*marks, None], strict=True):
        part = text[before.end() if before else 0 : after.start() if after else None]
        if before and _is_end(before):
            part = part[_licence_end(part) :]
        if after and not _is_end(after):
            part = part[: _header_start(part)]
            if len(part) < _LONGEST_TITLE_PAGE and (not before or _is_end(before)):
                continue
        kept.append(_without_credits(part))
    return "\n\n".join(filter(None, kept))


def _is_end(mark: re.Match[str]) -> bool:
    return (mark[1] or "").upper() == "END"


def _licence_end(text: str) -> int:
    end = 0
    while mention := _BOILERPLATE.search(text, end, end + _LONGEST_GAP):
        end = mention.end() + len(re.split(r"[\r\n]", text[mention.end() : mention.end() + 200])[0])
    return end


def _header_start(text: str) -> int:
    start = len(text)
    while mention := _BOILERPLATE.search(text, max(0, start - _LONGEST_GAP), start):
        line = re.split(r"[\r\n]", text[max(0, mention.start() - 200) : mention.start()])[-1]
        start = mention.start() - len(line)
    return start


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
