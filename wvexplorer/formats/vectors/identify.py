"""Which format of vectors a file has, or what it is that was brought in their place."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np

from wvexplorer.formats.files.packing import CHUNK, HEAD, FileError, Member
from wvexplorer.formats.files.tables import is_parquet, read_table
from wvexplorer.formats.files.text import HTML_SUFFIXES, WIDE_MARKS, TextFile, is_html, known_binary
from wvexplorer.formats.vectors import binary, npy, table, text
from wvexplorer.formats.vectors.roles import PROSE_DIMENSIONS
from wvexplorer.formats.vectors.rows import Match

_JSON = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:(?://|```)[^\n]*+\n)?"  # A comment on top is refused by its line.
    rb'\s*+(?:(?:\[\s*+)?\{\s*+"|\[\s*+\[\s*+["\d-])'
)
_STRING = re.compile(rb'"((?:[^"\\]|\\.)*+)(?:"(\s*+:)?|\\?\Z)', re.S)
_FRACTION = rb"-?\d++[.e][-+\de]++"
_VALUE = re.compile(rb"[:,\[]\s*+%s" % _FRACTION)
_EMBEDDING = re.compile(rb"\[(?:\s*+%s\s*+,){%d}" % (_FRACTION, PROSE_DIMENSIONS - 1))
_UNREADABLE = {
    rb"\x80[\x02-\x05]|ccopy_reg\n|\(dp\d\n": (
        "is a pickle, such as gensim's save() writes, and is never opened because it can run code: "
        "load it in gensim and export it with save_word2vec_format()"
    ),
    rb"\xba\x16\x4f\x2f": (
        "is a native fastText model, which holds character n-grams: open the .vec file that is "
        "published with it, or export one with gensim's load_facebook_vectors()"
    ),
    rb"version https://git-lfs": (
        "is a Git LFS pointer, not the file it stands for: run git lfs pull, or download the file"
    ),
    rb"\s*\d+ \d+\s*(\n[!-~]*)?\Z": "ends after its header: download it again",
    rb'....\0\0\0\0\{"': "is a safetensors file: open the model's folder, with its tokenizer",
    rb"\x89HDF\r\n": (
        "is an HDF5 file, which is not read: load it with pandas or h5py, and save the table as "
        "CSV or Parquet"
    ),
    rb"ARROW1|FEA1": (
        "is an Arrow (Feather) file, which is not read: load it with pandas or R, and save the "
        "table as Parquet or CSV"
    ),
    rb"GGUF[\1-\3]\0": "is a GGUF model, which is not read: open its safetensors version",
    rb"SQLite format 3\0": (
        "is an SQLite database, as Magnitude and Chroma write: export the vectors as CSV"
    ),
    rb"(?:RD[XA]\d\n)?X\n\0\0\0[\2\3]": "is an R data file: load it in R and use write.csv()",
    rb"MATLAB \d\.\d MAT": "is a MATLAB file: export the words and the matrix as CSV",
}
_DOWNLOAD_NAME = re.compile(
    r"glove|vec|w2v|embed|\d+d\b|\.(bin|np[yz]|zip|model|kv|[ct]sv)\b", re.IGNORECASE
)
_REFUSAL = (
    r"\s*(?:(?:error |http )?[45]\d\d\b|(?:page |entry |file )?not found|access ?denied|nosuchkey"
    r"|forbidden|sign.?in|log.?in|just a moment|google drive)"
)
_ERROR_PAGE = re.compile(rf"<(?:title|h1|code)>{_REFUSAL}", re.IGNORECASE)
_ERROR_LINE = re.compile(rf"{_REFUSAL}[:a-z .]{{0,30}}\s*", re.IGNORECASE)
_WEB_PAGE = (
    "is a web page, probably an error or sign-in page saved in place of the download: "
    "open the link in a browser and download the file again"
)
_RAW = (
    "holds raw numbers without words, as GloVe's binary output does: open the vectors.txt that "
    "GloVe writes with -binary 2, or save the matrix as .npy with a word list beside it"
)
_OTHER = (
    "does not hold word vectors, which are a word and its numbers on each line: "
    "if it is a text, open it as a corpus"
)


def _unreadable(member: Member, _: bool) -> Match | None:
    for mark, reason in _UNREADABLE.items():
        if re.match(mark, member.head, re.S):
            return Match(reason)
    if what := known_binary(member):
        return Match(f"is {re.split('[,:]', what)[0]}, not vectors", is_npz(member))
    return _raw_numbers(member)


def _raw_numbers(member: Member) -> Match | None:
    """These have no signature, but few other bytes read as nothing but moderate numbers."""
    start = member.head[: min(4096, len(member.head) // 8 * 8)]
    if len(start) < 64 or start.isascii() or not re.search(rb"[\0-\x08\x0e-\x1a]", start):
        return None
    for kind in ("<f8", "<f4"):
        with np.errstate(invalid="ignore"):
            sizes = np.abs(np.frombuffer(start, kind))
            if np.all((sizes == 0) | ((sizes > 1e-12) & (sizes < 1e4))):
                return Match(_RAW)
    return None


def _parquet(member: Member, has_word_list: bool) -> Match | None:
    if not is_parquet(member):
        return None
    try:
        first = next(read_table(TextFile(member)), None)
    except FileError as error:
        return Match(error.reason, convincing=False)
    roles = table.roles_of(first, has_word_list) if first else None
    if not roles:
        return Match("has no rows", convincing=False)
    is_bare = roles.convincing and roles.label is None and not roles.words_across
    return Match(partial(table.read_any_table, "Parquet", has_word_list), roles.convincing, is_bare)


def _json(member: Member, has_word_list: bool) -> Match | None:
    """It goes by the share of numbers, since no part of one large value can be parsed."""
    head = member.head
    head = head[2:].replace(b"\0", b"") if head.startswith(WIDE_MARKS) else head
    if not _JSON.match(head):
        return None
    convincing = _is_numbers(head)
    is_lines = re.match(rb"\s*+[^\n]+[\]}][ \r]*+\n\s*+[\[{]", member.head)
    if not (convincing or is_lines) and len(member.head) == HEAD:
        later = member.read(16 * CHUNK)[-HEAD:]  # The words may all come first.
        convincing = 3 * sum(map(len, _VALUE.findall(later))) > len(later)
    return Match(partial(table.read_any_table, "JSON", has_word_list), convincing)


def _is_numbers(head: bytes) -> bool:
    head = re.sub(rb'"(-?\d++\.[-+\de]++)"(?!\s*+:)', rb"\1", head)
    texts = [text for text, colon in _STRING.findall(head) if not colon]
    rest = _STRING.sub(b":", head)
    fractions, lengths = len(_VALUE.findall(rest)), [len(text.split()) for text in texts]
    if not texts and re.search(rb":\s*\[\s*-?\d+\s*,", rest):
        return True
    if fractions and re.search(rb'"(variable|dimension)"', head) and b'"value"' in head:
        return True  # A long table.
    is_prose = 2 * sum(length > 3 for length in lengths) > len(lengths)
    return bool(_EMBEDDING.search(rest)) or fractions >= max(2, sum(lengths) * (1 + is_prose))


def _web_page(member: Member, has_word_list: bool) -> Match | None:
    start = member.head[:2000].decode("utf-8-sig", "replace")
    is_download = bool(_DOWNLOAD_NAME.search(member.name))
    if (
        is_html(start)
        or start.startswith("<?xml")
        or (is_download and _ERROR_LINE.fullmatch(start))
    ):
        if (vectors := text.match(member, has_word_list)) and vectors.convincing:
            return vectors
        is_page = member.suffix in (*HTML_SUFFIXES, ".xml")
        return Match(_WEB_PAGE, not is_page and (is_download or bool(_ERROR_PAGE.search(start))))
    return None


# Each is told whether a word list lies beside the file. The first to know the file reads it.
_FORMATS: tuple[Callable[[Member, bool], Match | None], ...] = (
    npy.match,
    binary.match,
    _parquet,
    _unreadable,
    _json,
    _web_page,
    text.match,
)


def identify(member: Member, has_word_list: bool) -> Match:
    other = Match(_OTHER if member.head.strip() else "is empty", member.suffix in text.SUFFIXES)
    return next(filter(None, (match(member, has_word_list) for match in _FORMATS)), other)


def is_npz(member: Member) -> bool:
    return member.is_zip and b".npy" in member.head[:300]
