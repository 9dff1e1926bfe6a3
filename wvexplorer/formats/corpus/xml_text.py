"""XML: TEI, lists of records, and any other kind. Expat reads no entity or DTD from outside."""

import html.entities
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser
from xml.parsers.expat import ErrorString

from wvexplorer.formats.files import tables
from wvexplorer.formats.files.packing import FileError
from wvexplorer.formats.files.text import TextFile

MAX_BYTES = 200 * 2**20
_STEP = 2**18
_DECLARATION = re.compile(r"<\?xml\s[^<>]*>")
_TEI = ("TEI", "TEI.2", "teiCorpus", "bncDoc")
_APPARATUS = {"teiHeader", "facsimile", "standOff", "fw", "note", "del", "figDesc", "desc", "rdg"}
_CHOICES = {"choice", "subst", "app"}
_SUPERSEDED = {"sic", "orig", "abbr", "am"}
# What lies in these runs on, unless it is a block itself.
_RUNNING = {"p", "para", "l", "s", "ab", "head", "seg", "hi", "w", "u", *_CHOICES}
_JOIN, _BLOCK = "\0", "\f"  # which no XML can hold
_APART = {
    **dict.fromkeys(("p", "ab", "head", "div", "lg", "sp", "speaker", "item", "note"), _BLOCK),
    **dict.fromkeys(("title", "para", "cell", "td", "li", "list", "stage", "STAGEDIR"), _BLOCK),
    **dict.fromkeys(("l", "line", "LINE", "s", "lb", "br", "pb", "cb"), "\n"),
    **dict.fromkeys(("w", "word", "tok", "token", "pc", "gap"), " "),
}


def is_xml(file: TextFile) -> bool:
    start = file.start[:2000].lstrip()
    return bool(_DECLARATION.match(start) or re.match(r"<(TEI|teiCorpus)\b", start))


def read_xml(file: TextFile) -> Iterator[str | tables.Table]:
    file.require_at_most(MAX_BYTES, "XML")
    root = _parse(file)
    file.markup["XML tags"] += len(file.text()) - sum(map(len, root.itertext()))
    if root.tag == "mediawiki":
        raise FileError(file.member.name, "is a MediaWiki dump: run WikiExtractor on it first")
    if root.tag in _TEI or root.find(".//teiHeader") is not None:
        for work in root.findall(".//TEI") or [root]:
            yield _text(work, file, is_tei=True)
    elif records := _records(root):
        yield tables.table_of(file.member.name, records)
    else:
        yield _text(root, file, is_tei=False)


class _Builder(TreeBuilder):
    """Drops namespaces, and knows the root before its end, which a sample lacks."""

    root: Element | None = None

    def start(self, tag: str, attrs: dict[str, str]) -> Element:
        element = super().start(tag.rpartition("}")[2], attrs)
        self.root = element if self.root is None else self.root
        return element


def _parse(file: TextFile) -> Element:
    text = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), file.text())
    # Corpora often lack a root. Naming a DTD, which is never read, lets &mdash; be looked up.
    wrapped = "<!DOCTYPE" not in text[:_STEP]
    text = (
        f'<!DOCTYPE all SYSTEM "none"><all>{text}' + "</all>" * (not file.cut) if wrapped else text
    )
    builder = _Builder()
    parser = XMLParser(target=builder)
    parser.entity.update({name.rstrip(";"): c for name, c in html.entities.html5.items()})
    try:
        for start in range(0, len(text), _STEP):
            parser.feed(text[start : start + _STEP])
            file.parsing(start / len(text) / 2)
        if not file.cut:
            parser.close()
    except ParseError as error:
        raise FileError(
            file.member.name,
            f"is not XML that can be read ({ErrorString(error.code)} on line "
            f"{error.position[0]}): mend it, or keep the markup to read it as plain text",
        ) from error
    root = Element("all") if builder.root is None else builder.root
    return root[0] if wrapped and len(root) == 1 and not _has_own_text(root) else root


def _has_own_text(element: Element) -> bool:
    return any(text and not text.isspace() for text in (element.text, *(c.tail for c in element)))


def _records(root: Element) -> list[dict[str, str]]:
    """The rows, if this is a table: elements of one kind that hold only fields."""
    while len(root) == 1 and not _has_own_text(root):
        root = root[0]
    if len(root) < 2 or len({row.tag for row in root}) > 1 or _has_own_text(root):
        return []
    for row in root:
        tags = {field.tag for field in row}
        if _has_own_text(row) or len(tags) < len(row) or any(map(len, row)) or "p" in tags:
            return []
    return [row.attrib | {field.tag: field.text or "" for field in row} for row in root]


def _text(root: Element, file: TextFile, is_tei: bool) -> str:
    """An element among words runs on, as <hi> does. Any other is a block of its own."""
    pieces: list[str] = []
    stack: list[str | tuple[Element, bool]] = [(root, False)]
    while stack:
        if isinstance(item := stack.pop(), str):
            pieces.append(item)
            continue
        if len(pieces) % 1000 < 3:
            file.parsing(0.75)
        element, runs_on = item
        tag = element.tag
        edge = _APART.get(tag, "" if runs_on else _BLOCK)
        if element.get("break") == "no":
            edge = _JOIN
        elif runs_on and tag == "title":
            edge = ""
        is_choice = is_tei and tag in _CHOICES
        inside = (runs_on and not edge) or tag in _RUNNING or _has_own_text(element)
        stack.append(edge)
        for child in reversed(element):
            stack.append("" if is_choice else _spaced(child.tail))
            if not (is_tei and child.tag in _APPARATUS) and not (
                is_choice and child.tag in _SUPERSEDED
            ):
                stack.append((child, inside))
            elif size := sum(map(len, child.itertext())):
                file.markup["TEI's header, notes and variant readings"] += size
        stack.append("" if is_choice else _spaced(element.text))
        pieces.append(edge)
    text = re.sub(r"\s{2,}|\f", _widest_gap, "".join(pieces))
    return re.sub(r"[-¬]?\s{0,2}\x00[\x00\s]*", "", text).strip()


def _spaced(text: str | None) -> str:
    return re.sub(r"\s+", " ", text) if text else ""


def _widest_gap(gap: re.Match[str]) -> str:
    return "\n\n" if _BLOCK in gap[0] else "\n" if "\n" in gap[0] else " "
