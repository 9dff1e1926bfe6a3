"""Word documents: the body with its tables and text boxes, then the notes."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

from wvexplorer.formats.files.packing import FileError
from wvexplorer.formats.files.text import TextFile, too_large

MAX_BYTES, MAX_XML_BYTES = 500 * 2**20, 200 * 2**20
_KIND = "a Word document"
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "p": "\n\n"}
# A second copy of a text box, text that was moved away or deleted, and the reading above a kanji.
_UNREAD = ("Fallback", "moveFrom", "del", "rt", "pPr")


def is_word(file: TextFile) -> bool:
    return any(part.startswith("word/document") for part in file.member.parts)


def read_word(file: TextFile) -> Iterator[str]:
    from docx.opc.package import OpcPackage
    from docx.oxml.parser import parse_xml

    name, data = file.member.name, file.whole(MAX_BYTES, _KIND)
    try:
        entries = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(entry.file_size for entry in entries) > MAX_BYTES:
            raise too_large(name, MAX_BYTES, _KIND)
        if sum(e.file_size for e in entries if e.filename.endswith(".xml")) > MAX_XML_BYTES:
            raise too_large(name, MAX_XML_BYTES, f"the text of {_KIND}")
        main = OpcPackage.open(io.BytesIO(data)).main_document_part
        notes = (r.target_part for r in main.rels.values() if r.reltype.endswith("notes"))
        roots = [parse_xml(part.blob) for part in (main, *notes)]
    except FileError:
        raise
    except Exception as error:  # The library lets through whatever zipfile and lxml raise.
        raise FileError(name, f"is {_KIND} that is damaged: save it again in Word") from error
    text = "".join(piece for root in roots for piece in _pieces(root, file)).strip()
    file.size = len(text)
    yield text[: file.at_most]


def _pieces(root: Any, file: TextFile) -> Iterator[str]:
    """The library's own `text` leaves out text boxes, form fields and tracked insertions."""
    stack, count = [root], 0
    while stack:
        if (count := count + 1) % 10_000 == 0:
            file.report(0.5)
        if isinstance(element := stack.pop(), str):
            yield element
        elif (tag := str(element.tag).rpartition("}")[2]) == "t":
            yield element.text or ""
        elif tag not in _UNREAD:
            stack += [_CHARACTERS.get(tag, ""), *reversed(element)]
            if tag == "txbxContent":
                yield "\n\n"
