"""XML: Word, TEI, OCR, lists of records and the rest. Expat reads no entity or DTD from outside."""

import html.entities
import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser, fromstring
from xml.parsers.expat import ErrorString

from wvexplorer.formats.files.columns import Table
from wvexplorer.formats.files.packing import DAMAGE, FileError
from wvexplorer.formats.files.records import tables_of
from wvexplorer.formats.files.text import TextFile, too_large

MAX_BYTES, MAX_WORD_BYTES = 200 * 2**20, 500 * 2**20
_STEP = 2**18
_DECLARATION = re.compile(r"<\?xml\s[^<>]*>")
_TEI = ("TEI", "TEI.2", "teiCorpus", "bncDoc")
_APPARATUS = {"teiHeader", "facsimile", "standOff", "fw", "note", "del", "figDesc", "desc", "rdg"}
_CHOICES = {"choice", "subst", "app"}
_SUPERSEDED = {"sic", "orig", "abbr", "am"}
# What lies in these runs on, unless it is a block itself.
_RUNNING = {"p", "para", "l", "s", "ab", "head", "seg", "hi", "w", "u", *_CHOICES}
_JOIN, _BLOCK, _SPEAKER = "\0", "\f", "\2"  # which no XML can hold
_SPEECHES = {"sp", "u", "SPEECH", "speech", "Turn"}
_WORD_ELEMENTS, _WORD_ATTRIBUTES = (
    ("w", "word", "tok", "token", "t"),
    ("form", "word", "orth", "text"),
)
_NOT_READ = {
    "mediawiki": "a MediaWiki dump: run WikiExtractor on it first",
    "mets": "a METS list of scanned pages: open the ALTO or PAGE files that it names",
    "DjVuXML": "DjVu's OCR: export it as plain text with djvutxt",
    "ANNOTATION_DOCUMENT": "an ELAN file: export its tiers from ELAN as tab-delimited text",
}
_IN_WORD = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "p": "\n\n"}
# A second copy of a text box, text that was moved away or deleted, and the reading above a kanji.
_UNREAD_IN_WORD = ("Fallback", "moveFrom", "del", "rt", "pPr")
_WORD_PART = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
_APART = {
    **dict.fromkeys(("p", "ab", "head", "div", "lg", "sp", "speaker", "item", "note"), _BLOCK),
    **dict.fromkeys(("title", "para", "cell", "td", "li", "list", "stage", "STAGEDIR"), _BLOCK),
    **dict.fromkeys(("l", "line", "LINE", "s", "lb", "br", "pb", "cb"), "\n"),
    **dict.fromkeys(("w", "word", "tok", "token", "pc", "gap"), " "),
}


def is_xml(file: TextFile) -> bool:
    start = file.start[:2000].lstrip()
    return bool(_DECLARATION.match(start) or re.match(r"<(TEI|teiCorpus)\b", start))


def is_word(file: TextFile) -> bool:
    return any(part.startswith("word/document") for part in file.member.parts)


def read_word(file: TextFile) -> str:
    """The body with its tables and text boxes, then the notes."""
    kind, pieces = "a Word document", list[str]()
    data = file.whole(MAX_WORD_BYTES, kind)
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        parts = [entry for entry in archive.infolist() if _WORD_PART.fullmatch(entry.filename)]
        if sum(entry.file_size for entry in parts) > MAX_BYTES:
            raise too_large(file.name, MAX_BYTES, f"the text of {kind}")
        parts.sort(key=lambda entry: ("notes" in entry.filename, "end" in entry.filename))
        stack: list[Element | str] = [
            fromstring(archive.read(entry), XMLParser(target=_Builder()))
            for entry in reversed(parts)
        ]
    except FileError:
        raise
    except (*DAMAGE, ParseError, RuntimeError, LookupError) as error:
        raise FileError(file.name, f"is {kind} that is damaged: save it again in Word") from error
    while stack:
        if isinstance(element := stack.pop(), str):
            pieces.append(element)
            if len(pieces) % 10_000 == 0:
                file.keep_in_touch()
        elif element.tag == "t":
            pieces.append(element.text or "")
        elif element.tag not in _UNREAD_IN_WORD:
            stack += [_IN_WORD.get(element.tag, ""), *reversed(element)]
            if element.tag == "txbxContent":
                pieces.append("\n\n")
    text = "".join(pieces).strip()
    file.size = len(text)
    return text[: file.at_most]


def read_xml(file: TextFile) -> Iterator[str | Table]:
    source = file.text(MAX_BYTES, "XML")
    root = _parse(file, source)
    if root.find(".//charParams") is not None:
        raise FileError(file.name, "is FineReader's OCR: export it as plain text, ALTO or PDF")
    if root.tag in _NOT_READ:
        raise FileError(file.name, f"is {_NOT_READ[root.tag]}")
    file.left_out["XML tags"] += len(source) - sum(map(len, root.itertext()))
    for word in [each for each in root.iter() if each.tag in _WORD_ELEMENTS]:
        form = next(filter(None, map(word.get, _WORD_ATTRIBUTES)), None)
        if form and not (word.text or "").strip():
            word.text, word[:], word.tag = form, [], "w"
    is_tei = root.tag in _TEI or root.find(".//teiHeader") is not None
    if root.tag in ("alto", "PcGts"):
        yield _scanned(root)
    elif not is_tei and (records := _records(root)):
        yield from tables_of(file, records)
    else:
        texts = [_text(work, file, is_tei) for work in root.findall(".//TEI") or [root]]
        if any(_SPEAKER in text for text in texts):
            yield from tables_of(file, _speeches(texts))
        else:
            yield from texts


def _scanned(root: Element) -> str:
    """OCR's lines. ALTO has their words in attributes, and PAGE repeats them at every level."""

    def line_text(line: Element) -> str:
        parts = [each.text or "" for each in line.iterfind("Word/TextEquiv[1]/Unicode")]
        for part in line:  # A hyphen is a part of its own.
            parts += [" " if part.tag == "String" else "", part.get("CONTENT", "")]
        gap = " " if root.tag == "PcGts" else ""
        return line.findtext("TextEquiv/Unicode") or gap.join(parts).strip()

    blocks = []
    for block in (each for each in root.iter() if each.tag in ("TextBlock", "TextRegion")):
        lines = "\n".join(map(line_text, block.iterfind("TextLine"))).strip()
        blocks.append(lines or block.findtext("TextEquiv/Unicode", ""))
    return "\n\n".join(blocks)


def _speeches(texts: list[str]) -> Iterator[dict[str, str]]:
    for text in texts:
        parts = ["", *text.split(_SPEAKER)]
        for speaker, said in zip(parts[::2], parts[1::2], strict=True):
            if said.strip():
                yield {"speaker": speaker.strip(" .:#\n"), "text": said}


class _Builder(TreeBuilder):
    """Drops namespaces, and knows the root before its end, which a sample lacks."""

    root: Element | None = None

    def start(self, tag: str, attrs: dict[str, str]) -> Element:
        element = super().start(tag.rpartition("}")[2], attrs)
        self.root = element if self.root is None else self.root
        return element


def _parse(file: TextFile, text: str) -> Element:
    text = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), text)
    # Corpora often lack a root. Naming a DTD, which is never read, lets &mdash; be looked up.
    wrapped = "<!DOCTYPE" not in text[:_STEP]
    if wrapped:
        text = f'<!DOCTYPE all SYSTEM "none"><all>{text}{"" if file.is_cut else "</all>"}'
    builder = _Builder()
    parser = XMLParser(target=builder)
    parser.entity.update({name.rstrip(";"): c for name, c in html.entities.html5.items()})
    try:
        for start in range(0, len(text), _STEP):
            parser.feed(text[start : start + _STEP])
            file.keep_in_touch()
        if not file.is_cut:
            parser.close()
    except ParseError as error:
        raise FileError(
            file.name,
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
            file.keep_in_touch()
        element, runs_on = item
        tag = element.tag
        edge = _APART.get(tag, "" if runs_on else _BLOCK)
        if element.get("break") == "no":
            edge = _JOIN
        elif runs_on and tag == "title":
            edge = ""
        is_choice = is_tei and tag in _CHOICES
        inside = (runs_on and not edge) or tag in _RUNNING or _has_own_text(element)
        if tag in _SPEECHES and (speaker := _taken_speaker(element, file)):
            pieces.append(f"{_SPEAKER}{speaker}{_SPEAKER}")
            stack.append(_SPEAKER * 2)
        stack.append(edge)
        for child in reversed(element):
            stack.append("" if is_choice else _spaced(child.tail))
            is_superseded = is_choice and child.tag in _SUPERSEDED
            if not (is_superseded or (is_tei and child.tag in _APPARATUS)):
                stack.append((child, inside))
            elif size := sum(map(len, child.itertext())):
                file.left_out["TEI's header, notes and variant readings"] += size
        stack.append("" if is_choice else _spaced(element.text))
        pieces.append(edge)
    text = re.sub(r"\s{2,}|\f", _widest_gap, "".join(pieces))
    return re.sub(r"[-¬]?\s{0,2}\x00[\x00\s]*", "", text).strip()


def _taken_speaker(speech: Element, file: TextFile) -> str:
    names = []
    for child in (each for each in speech if each.tag.lower() == "speaker"):
        names.append("".join(child.itertext()))
        file.left_out["speakers"] += len(names[-1])
        child.text, child[:] = "", []
    return " & ".join(names) or speech.get("who") or speech.get("speaker", "")


def _spaced(text: str | None) -> str:
    return re.sub(r"\s+", " ", text) if text else ""


def _widest_gap(gap: re.Match[str]) -> str:
    return "\n\n" if _BLOCK in gap[0] else "\n" if "\n" in gap[0] else " "
