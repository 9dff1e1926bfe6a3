"""The text that a reader of a web page or a Markdown file sees."""

import re
from collections.abc import Callable
from html.parser import HTMLParser

_STEP = 2**17
# Ends a tag, quotation or comment left open, which the parser would scan again from each "<" in it.
_CLOSER = "<!--\"'-->"
_UNSEEN = {"script", "style", "title", "template", "noscript", "svg"}
BLOCKS = set(
    re.findall(
        r"\w+",
        """address article aside blockquote body button caption dd details div dl dt fieldset
        figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p
        pre section summary table td th tr ul""",
    )
)
_FRONT_MATTER = re.compile(r"\A---\r?\n\w[\w-]*:.*?\n---\r?\n", re.S)


def html_text(html: str, keep_in_touch: Callable[[], None]) -> str:
    """Blocks are set apart by blank lines, so that no window runs from a heading into the text."""
    parser = _VisibleText()
    for start in range(0, len(html), _STEP):
        parser.feed(html[start : start + _STEP])
        keep_in_touch()
    parser.feed(_CLOSER)
    parser.close()
    return re.sub(r" ?\n(?: ?(\n))?\s*", r"\n\1", "".join(parser.pieces)).strip()


def markdown_text(markdown: str, keep_in_touch: Callable[[], None]) -> str:
    from markdown_it import MarkdownIt

    renderer = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    # The parser takes no callback, but it tries its rules in turn on every block and span.
    steps = 0

    def rule(*_: object) -> bool:
        nonlocal steps
        steps += 1
        if steps % 1000 == 0:
            keep_in_touch()
        return False

    renderer.block.ruler.before("table", "progress", rule)
    renderer.inline.ruler.before("text", "progress", rule)
    return html_text(renderer.render(_FRONT_MATTER.sub("", markdown)), keep_in_touch)


class _VisibleText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._unseen: str | None = None
        self._preformatted = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _UNSEEN:
            self._unseen = self._unseen or tag
        self._preformatted |= tag == "pre"
        if tag in BLOCKS or tag == "br":
            self.pieces.append("\n" if tag == "br" else "\n\n")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._unseen:
            self._unseen = None
        self._preformatted &= tag != "pre"
        if tag in BLOCKS:
            self.pieces.append("\n\n")

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self.pieces.append(data if self._preformatted else re.sub(r"[ \t\r\n]+", " ", data))

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        # Browsers take "<![...>" for a comment; the base class fails an assertion on most.
        return self.parse_bogus_comment(i)
