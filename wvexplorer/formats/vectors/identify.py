"""Telling from a file's first bytes which kind of vectors it holds, or why it cannot be read."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from wvexplorer.formats.corpus.markup import HTML_SUFFIXES, is_html
from wvexplorer.formats.files.decoding import known_binary
from wvexplorer.formats.files.packing import FileError, Member, file_member, is_hidden
from wvexplorer.formats.vectors import binary, npy, one_cell, word_lists
from wvexplorer.formats.vectors.layout import Layout, find_layout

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
    rb'....\0\0\0\0\{"': "is a safetensors file: open the model's folder, with its tokenizer",
    rb'\s*\{(\s*"[^"]*":\s*\[\s*-?\d+\.\d[^]]*\]\s*[,}]){2}': (
        "is a JSON map from words to vectors: save it with a word and its numbers on each line"
    ),
}
_VECTOR_SUFFIXES = (".vec", ".glove", ".npy", ".npz")
_DOWNLOAD_NAME = re.compile(
    r"glove|vec|w2v|embed|\d+d\b|\.(bin|np[yz]|zip|model|kv|[ct]sv)\b", re.IGNORECASE
)
_REFUSAL = (
    r"\s*(?:(?:error |http )?[45]\d\d\b|(?:page |entry |file )?not found|access ?denied|nosuchkey"
    r"|forbidden|sign.?in|log.?in|just a moment|google drive)"
)
_ERROR_PAGE = re.compile(rf"<(?:title|h1|code)>{_REFUSAL}", re.IGNORECASE)
_ERROR_LINE = re.compile(rf"{_REFUSAL}[:a-z .]{{0,30}}\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Identity:
    kind: Literal["text", "cells", "binary", "array", "archive", "unreadable"]
    convincing: bool
    """Whether the file is meant as vectors. If not, it is read as such only on request."""
    layout: Layout | None = None
    reason: str = ""

    @property
    def is_bare(self) -> bool:
        """Whether its words are in another file."""
        is_bare_text = self.layout is not None and self.layout.word is None
        return self.convincing and (self.kind == "array" or is_bare_text)


def identify(member: Member, neighbours: Iterable[str]) -> Identity:
    """`neighbours` are the names in the same folder or archive."""
    head = member.head()
    if head.startswith(npy.MAGIC):
        return Identity("array", not npy.array_header(member).is_word_list)
    if head.startswith(b"PK\x03\x04"):
        return Identity("archive", b".npy" in head[:300])
    for mark, reason in _UNREADABLE.items():
        if re.match(mark, head, re.S):
            return Identity("unreadable", True, reason=reason)
    if binary.is_binary(head):
        return Identity("binary", True)
    meant = member.suffix in _VECTOR_SUFFIXES
    if what := known_binary(head):
        return Identity("unreadable", False, reason=f"is {re.split('[,:]', what)[0]}, not vectors")
    if not head.strip():
        return Identity("unreadable", meant, reason="is empty")
    if re.fullmatch(rb"\s*\d+ \d+\s*(\n\S*)?", head):
        return Identity("unreadable", True, reason="ends after its header: download it again")
    if one_cell.has_vector_cells(member, head):
        return Identity("cells", True)
    layout = find_layout(member, bool(word_lists.word_list_names(member.name, neighbours)))
    start = head[:2000].decode("utf-8-sig", "replace")
    is_download = bool(_DOWNLOAD_NAME.search(member.name))
    is_answer = is_html(start) or start.startswith("<?xml")
    is_answer |= is_download and bool(_ERROR_LINE.fullmatch(start))
    if is_answer and not (layout and layout.convincing):
        is_page = member.suffix in (*HTML_SUFFIXES, ".xml")
        return Identity(
            "unreadable",
            not is_page and (is_download or bool(_ERROR_PAGE.search(start))),
            reason="is a web page, probably an error or sign-in page saved in place of the "
            "download: open the link in a browser and download the file again",
        )
    if layout:
        return Identity("text", layout.convincing or meant, layout)
    return Identity(
        "unreadable",
        meant,
        reason="does not hold word vectors, which are a word and its numbers on each line: "
        "if it is a text, open it as a corpus",
    )


def names_in(folder: Path) -> list[str]:
    try:
        return sorted(entry.name for entry in folder.iterdir() if not is_hidden(entry.name))
    except OSError:
        return []


def matrix_for(path: Path) -> Path:
    """The bare matrix that a word list or a Projector folder stands for; else `path` itself."""
    is_folder = path.is_dir()
    if not is_folder and not word_lists.is_named_as_word_list(path.name):
        return path
    folder = path if is_folder else path.parent
    names = names_in(folder)
    lists = [name for name in names if word_lists.is_named_as_word_list(name)]
    if is_folder and len(names) > 6:
        return path
    for name in names:
        if word_lists.word_list_names(name, lists if is_folder else [path.name]):
            try:
                if identify(file_member(folder / name), lists).is_bare and (
                    is_folder or not identify(file_member(path), []).convincing
                ):
                    return folder / name
            except FileError:
                continue
    return path
