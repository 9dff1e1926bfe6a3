"""Opening a file of vectors, whichever format and packing it has."""

from pathlib import Path

from wvexplorer.formats.files.packing import (
    FileError,
    Member,
    MemberChoiceError,
    file_member,
    is_hidden,
    open_members,
    open_nested_zip,
    unpacked_name,
)
from wvexplorer.formats.vectors import cache, npy, word_lists
from wvexplorer.formats.vectors.binary import read_binary
from wvexplorer.formats.vectors.file import VectorFile
from wvexplorer.formats.vectors.identify import identify, matrix_for, names_in
from wvexplorer.formats.vectors.one_cell import read_vector_cells
from wvexplorer.formats.vectors.rows import Rows, finish
from wvexplorer.formats.vectors.text import read_text
from wvexplorer.model.arguments import positive
from wvexplorer.model.progress import Progress, silent


def read_vectors(
    path: Path, *, limit: int | None = None, member: str | None = None, progress: Progress = silent
) -> VectorFile:
    """Read the first `limit` words of a file, or of the `member` of an archive."""
    if limit is not None:
        positive("limit", limit)
    size = 0 if path.is_dir() else file_member(path).stored_size
    path = matrix_for(path)
    entry = _cache_entry(path, limit, member)
    if entry and (cached := cache.load(entry)):
        return cached
    with open_members(path) as found:
        members = []
        for one in found:
            progress("Looking for vectors", 0)
            members.append(one)
        if members and not members[0].archived:
            beside = word_lists.word_list_names(path.name, names_in(path.parent))
            lists = [file_member(path.parent / n) for n in beside if (path.parent / n).is_file()]
            rows = _read(members[0], lists, member, limit, progress)
            if member and not members[0].head(2).startswith(b"PK"):
                rows.notes.append(f"{path.name} is not an archive, so member had no effect.")
        else:
            rows = _read_archive(path.name, members, member, limit, progress)
    result = finish(path.name, rows, progress)
    is_large = max(size, result.embedding.vectors.nbytes) >= cache.SMALLEST_BYTES
    if entry and is_large and entry == _cache_entry(path, limit, member):
        cache.store(entry, result, progress)
    return result


def is_cached(path: Path, *, limit: int | None = None, member: str | None = None) -> bool:
    """Whether `read_vectors` will find this in the cache. Small files are never put there."""
    try:
        entry = _cache_entry(matrix_for(path), limit, member)
        return entry is not None and entry.is_file()
    except OSError:
        return False


def _cache_entry(path: Path, limit: int | None, member: str | None) -> Path | None:
    lists = word_lists.word_list_names(path.name, names_in(path.parent))
    return cache.entry_for([path, *(path.parent / name for name in lists)], (limit, member))


def _read_archive(
    name: str, members: list[Member], wanted: str | None, limit: int | None, progress: Progress
) -> Rows:
    members = [member for member in members if not is_hidden(member.name)]
    chosen = _choose(name, members, wanted, progress)
    by_name = {member.name: member for member in members}
    lists = [by_name[found] for found in word_lists.word_list_names(chosen.name, by_name)]
    # In an .npz the words may go by any name.
    is_npz = all(member.suffix == ".npy" for member in members)
    if is_npz:
        lists += [member for member in members if npy.array_header(member).is_word_list]
    rows = _read(chosen, lists, None, limit, progress)
    if is_npz:
        rows.format = "NumPy .npz"
    return rows


def _choose(name: str, members: list[Member], wanted: str | None, progress: Progress) -> Member:
    names = [member.name for member in members]
    if wanted is not None:
        for spelling in (str, lambda text: unpacked_name(text).lower().rpartition("/")[2]):
            matches = [
                m for m in members if spelling(m.name) in (spelling(wanted), f"{wanted}.npy")
            ]
            if len(matches) == 1:
                return matches[0]
    if len(members) == 1 and wanted is None:
        return members[0]
    lists = [found for found in names if word_lists.is_named_as_word_list(found)]
    readable: list[Member] = []
    unreadable: list[Member] = []
    for member in members:
        progress("Looking for vectors", 0)
        identity = identify(member, lists)
        if identity.kind == "array" and not npy.array_header(member).is_matrix:
            unreadable += [member] * identity.convincing
        elif identity.convincing:
            (unreadable if identity.kind == "unreadable" else readable).append(member)
    # Metadata with columns of numbers can pass for vectors.
    companions = {found for m in readable for found in word_lists.word_list_names(m.name, lists)}
    offered = [member for member in readable if member.name not in companions] or readable
    if not offered and not unreadable:
        raise FileError(
            name, "holds no file of word vectors: if it holds texts, open it as a corpus"
        )
    if not offered or (len(offered) == 1 and wanted is None):
        return (offered or unreadable)[0]
    problem = "holds several vector files" if wanted is None else f"has no member '{wanted}'"
    choices = [member.name for member in offered]
    raise MemberChoiceError(
        f"{name} {problem}: choose one of {', '.join(choices[:20])} with --member.", choices
    )


def _read(
    member: Member, lists: list[Member], inner: str | None, limit: int | None, progress: Progress
) -> Rows:
    identity = identify(member, [found.name for found in lists])
    if identity.kind == "archive":
        with open_nested_zip(member) as members:
            return _read_archive(member.name, members, inner, limit, progress)
    if identity.kind == "binary":
        return read_binary(member, limit, progress)
    if identity.kind == "cells":
        return read_vector_cells(member, limit, progress)
    if identity.kind == "array":
        matrix, count = npy.read_matrix(member, limit, progress)
        rows = Rows("NumPy .npy", matrix)
        word_lists.add_words(rows, member.name, count, lists, progress)
        return rows
    if identity.layout is None:
        raise FileError(member.name, identity.reason)
    rows = read_text(member, identity.layout, limit, progress)
    if identity.layout.word is None:
        count = len(rows.vectors)
        word_lists.add_words(rows, member.name, None if count == limit else count, lists, progress)
    return rows
