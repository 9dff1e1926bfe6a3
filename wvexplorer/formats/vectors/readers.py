"""The table of vector formats, and of the files that are brought in their place."""

import re
from collections.abc import Callable

import numpy as np

from wvexplorer.formats.files.decoding import known_binary
from wvexplorer.formats.files.markup import HTML_SUFFIXES, is_html
from wvexplorer.formats.files.packing import Member
from wvexplorer.formats.vectors import binary, json_file, npy, one_cell, parquet, text
from wvexplorer.formats.vectors.rows import Match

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
READERS: tuple[Callable[[Member, bool], Match | None], ...] = (
    npy.match,
    binary.match,
    parquet.match,
    _unreadable,
    json_file.match,
    one_cell.match,
    _web_page,
    text.match,
)


def identify(member: Member, has_word_list: bool) -> Match:
    other = Match(_OTHER if member.head.strip() else "is empty", member.suffix in text.SUFFIXES)
    return next(filter(None, (match(member, has_word_list) for match in READERS)), other)


def is_npz(member: Member) -> bool:
    return member.is_zip and b".npy" in member.head[:300]
