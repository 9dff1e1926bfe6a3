"""From bytes to text."""

import codecs
import re

from wvexplorer.formats.files.packing import FileError, Member
from wvexplorer.model.errors import InputError
from wvexplorer.model.text.document import EncodedText

# Left to choose among all that it knows, the library misreads Western text with few accents.
_FIRST_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252", "cp1251"]
_LIKELY_ENCODINGS = [
    *_FIRST_ENCODINGS,
    *("cp1250", "iso8859-2", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874", "koi8-r"),
    *("cp932", "euc_jis_2004", "gb18030", "big5hkscs", "cp949"),
]
_KINDS_OF_UTF8 = ("ascii", "utf-8-sig")
WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)

_OFFICE = "an office document: save it as DOCX, XLSX, PDF or plain text first"
_NOT_TEXT = {
    rb"%PDF-": "a PDF, which opens only as a corpus",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP": "an image, not text",
    rb"\xd0\xcf\x11\xe0|\{\\rtf": _OFFICE,
    rb"PAR1\x15": "a Parquet table: save it as CSV or JSON Lines first",
    rb"PK\x03\x04|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "an archive that must be unpacked first",
}
_CONTROL_CODES = re.compile(rb"[\x00-\x08\x0e-\x19]")


def known_binary(member: Member) -> str | None:
    """What this file is, if it is of a kind that people open by mistake."""
    kinds = (kind for mark, kind in _NOT_TEXT.items() if re.match(mark, member.head, re.S))
    return _OFFICE if member.parts else next(kinds, None)


def require_text(member: Member, encoding: str | None) -> None:
    name, head = member.name, member.head[:4096]
    if kind := known_binary(member):
        raise FileError(name, f"is {kind}")
    wide = head.startswith(WIDE_MARKS) or (encoding or "").startswith(("utf-16", "utf-32"))
    if not wide and len(_CONTROL_CODES.findall(head)) > 2 + len(head) / 200:
        raise FileError(
            name, "is not text (or it is UTF-16 without a byte-order mark: set the encoding)"
        )


def standard_name(encoding: str) -> str:
    try:
        b"text".decode(encoding, "replace")
        return codecs.lookup(encoding).name
    except (LookupError, ValueError) as error:
        raise InputError(
            f"'{encoding}' is not a known encoding: try utf-8, utf-16, cp1252 or cp1251."
        ) from error


def detect(name: str, data: bytes, as_version_1: bool = False) -> str:
    import chardet

    # The space keeps the library from taking a text that starts with "BMW" for a bitmap.
    found = chardet.detect(
        b" " + data if data[:1].isalpha() else data,
        max_bytes=len(data) + 1,
        include_encodings=_FIRST_ENCODINGS if as_version_1 else _LIKELY_ENCODINGS,
        compat_names=False,
    )["encoding"]
    if found is None:
        raise FileError(name, "is not text in any usual encoding")
    return "utf-8" if found in _KINDS_OF_UTF8 else found


def decode(name: str, data: bytes) -> tuple[str, str]:
    """The text and its encoding."""
    encoding = detect(name, data)
    return EncodedText(data, encoding).decoded(), encoding


def whole_characters(start: bytes) -> bytes:
    """The start of a file without its last character, which may have been cut in two."""
    if not start.startswith(WIDE_MARKS):
        return start[:-4] + re.sub(rb"[\xc0-\xff][\x80-\xbf]*\Z", b"", start[-4:])
    start = start[: len(start) // 4 * 4]
    high_byte = start[-1:] if start.startswith(codecs.BOM_UTF16_LE) else start[-2:-1]
    return start[:-2] if b"\xd8" <= high_byte <= b"\xdb" else start
