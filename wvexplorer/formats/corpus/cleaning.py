"""Markup inside a text that is otherwise plain, and the damage that an earlier export did."""

import html.entities
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from wvexplorer.formats.corpus.html import BLOCKS, html_text
from wvexplorer.formats.files.text import TextFile

_SAMPLE_CHARACTERS = 20_000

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
HTML_TAG = re.compile(
    rf"</?(?:({_INLINE})|br|{'|'.join(sorted(BLOCKS))}|html|tbody|thead)"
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


_TREE_NODE = re.compile(r"\((?:[A-Z-][\w$=|-]{0,15}|[.,:`'$#]{1,2}(?= [^()\s]))(?=[\s(])|\)")
_ESCAPE = re.compile(
    r"(?P<bytes>(?:\\x[0-9a-f]{2}|<[0-9a-f]{2}>(?=<[89ab][0-9a-f]>)|(?<=[0-9a-f]>)<[89ab][0-9a-f]>)+)"
    r"|(?P<units>(?:\\u[0-9a-fA-F]{4})+)|(?P<point>\\U000[0-9a-fA-F]{5}|<U\+[0-9A-F]{4,8}>|_x00[0-1][0-9A-F]_)"
    r"|\\{1,2}(?P<letter>[nrt'\"/])"
)
# Unlike the \n of C:\new and of \newline.
_SURE_ESCAPE = re.compile(r"\\[xuU][0-9a-fA-F]{2}|\\n(?![a-z])|[.!?,]\\n|\\r\\n")
_OTHER_ESCAPE = re.compile(r"<U\+[0-9A-F]{4}|<[c-f][0-9a-f]><[89ab]|_x000D_")
_BYTES_LITERAL = re.compile(r"""(?m)^b(['"])(.*)\1$""")
# UTF-8 that was taken for Western, Cyrillic or Mac text. Only a hint: ftfy decides.
_MOJIBAKE = re.compile("[Â-ð][\x80-¿ŒœŠšŸŽžƒˆ˜–-›€™]|[РС][ђ-џЂ-Џ°-»]|вЂ|√[^\\d (]|‚Ä")
_HAN = "[\u3040-\u30ff\u3400-\u9fff]"


@dataclass
class Cleaner:
    """Decided once for a file, and then applied to each of its texts."""

    file: TextFile
    mends: dict[str, Callable[[str], str]]
    """By what they mend."""
    cuts: dict[str, Callable[[str], str]]
    """By what they leave out."""

    @classmethod
    def suited_to(cls, start: str, file: TextFile, are_cells: bool = False) -> "Cleaner":
        cleaner, sample = cls(file, {}, {}), start[:_SAMPLE_CHARACTERS]
        if file.keep_markup:
            return cleaner
        if _is_escaped(sample):
            cleaner.mends["escapes such as \\n and \\u2019"] = _unescaped
        if are_cells or cleaner.mends or (not sample.isascii() and _MOJIBAKE.search(sample)):
            cleaner.mends["characters that were encoded twice, such as Ã©"] = decoded_once
        if _is_letter_spaced(sample):
            cleaner.mends["spaces between all characters"] = partial(
                re.compile(f"(?<={_HAN}) (?={_HAN})").sub, ""
            )
        words = len(sample.split()) - 2 * sample.count("[ ")
        if word_tag := _word_tag(sample, words):
            cleaner.cuts["word tags such as /NN"] = partial(word_tag.sub, "")
        marks = (_ENTITY, HTML_TAG, _LINK) if any(hint in sample for hint in _WEB_HINTS) else ()
        if are_cells or sum(len(mark.findall(sample)) for mark in marks) >= max(
            2, words / _WORDS_PER_MARK
        ):
            cleaner.cuts["HTML tags, entities and links"] = _without_web_marks
        return cleaner

    @property
    def changes(self) -> bool:
        return bool(self.mends or self.cuts)

    def needs_whole(self, start: str) -> bool:
        """Whether what stands here changes how the rest of a text is cleaned."""
        is_page = self.changes and _SCRIPT_END.search(start)
        return not self.file.keep_markup and bool(is_page or _GUTENBERG.search(start))

    def clean(self, text: str) -> str:
        for what, mend in self.mends.items():
            if (mended := mend(text)) != text:
                self.file.note(f"{self.file.name} had {what}, which were mended.")
                text = mended
        if "*" in text and not self.file.keep_markup:
            text = self._counted("Project Gutenberg's header and licence", text, _books(text))
        for what, cut in self.cuts.items():
            text = self._counted(what, text, cut(text))
        return text

    def _counted(self, what: str, before: str, after: str) -> str:
        if after != before:
            self.file.left_out[what] += len(before) - len(after)
        return after


def _is_escaped(sample: str) -> bool:
    if sample[:2] in ("b'", 'b"') and _BYTES_LITERAL.match(sample):
        return True
    if ("<" in sample or "_x" in sample) and _OTHER_ESCAPE.search(sample):
        return True
    if "\\" not in sample or not _SURE_ESCAPE.search(sample):
        return False
    rest = _ESCAPE.sub("", sample).replace("\\\\", "")
    return 5 * rest.count("\\") < sample.count("\\")


def _unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        if escape["letter"]:
            return {"n": "\n", "r": "\r", "t": "\t"}.get(escape["letter"], escape["letter"])
        code = bytes.fromhex(
            re.sub("[^0-9a-fA-F]", "", escape[0]).zfill(8 if escape["point"] else 0)
        )
        if not escape["bytes"]:
            return code.decode("utf-16-be" if escape["units"] else "utf-32-be", "replace")
        # A lone one is a character, as Python prints \xa0.
        return code.decode("utf-8" if len(code) > 1 else "latin-1", "replace")

    return _ESCAPE.sub(character, _BYTES_LITERAL.sub(r"\2", text))


def decoded_once(text: str) -> str:
    if text.isascii() or not _MOJIBAKE.search(text):
        return text
    import ftfy

    return "\n".join(
        ftfy.fix_encoding(line) if _MOJIBAKE.search(line) else line for line in text.split("\n")
    )


def _is_letter_spaced(sample: str) -> bool:
    """As from a PDF. Whoever parts characters on purpose parts the punctuation from them too."""
    if sample.isascii() or len(re.findall(f"{_HAN} (?={_HAN})", sample)) < 20:
        return False
    return not re.search(_HAN * 2, sample) and bool(re.search(f"{_HAN}[。，、]", sample))


def _word_tag(sample: str, words: int) -> re.Pattern[str] | None:
    """Nearly every word ends in a tag, and tags recur or are capitals, unlike halves of phrases."""
    if sample.lstrip().startswith("(") and len(_TREE_NODE.findall(sample)) > 0.8 * words:
        return _TREE_NODE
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


def _without_web_marks(text: str) -> str:
    if "&" in text:
        text = _ENTITY.sub(_character, text)
    if "<" in text and _SCRIPT_END.search(text):
        text = html_text(text, lambda: None)
    elif "<" in text:
        text = HTML_TAG.sub(
            lambda tag: "" if tag[1] else "\n" if tag[0][1:3] == "br" else "\n\n", text
        )
    return _LINK.sub(" ", text) if "/" in text or "www." in text else text
