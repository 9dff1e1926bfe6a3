"""Opening a file of vectors, whichever format and packing it has."""

from contextlib import suppress
from pathlib import Path

from wvexplorer.formats.files.packing import (
    FileError,
    Member,
    MemberChoiceError,
    file_member,
    is_hidden,
    names_in,
    unpack,
    unpacked_name,
)
from wvexplorer.formats.vectors import cache
from wvexplorer.formats.vectors.readers import identify, is_npz
from wvexplorer.formats.vectors.rows import Rows, VectorFile, finish
from wvexplorer.formats.vectors.word_lists import add_words, is_named_as_word_list, word_list_names
from wvexplorer.model.arguments import positive
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent


def read_vectors(
    path: Path, *, limit: int | None = None, member: str | None = None, progress: Progress = silent
) -> VectorFile:
    """Read the first `limit` words of a file, or of the `member` of an archive."""
    if limit is not None:
        positive("limit", limit)
    path = matrix_for(path)
    whole = file_member(path)
    entry = _cache_entry(path, limit, member)
    if entry and (cached := cache.load(entry)):
        return cached
    lists = [file_member(found) for found in lists_beside(path) if found.is_file()]
    result = finish(path.name, _read(whole, lists, member, limit, progress), progress)
    is_large = max(whole.stored_size, result.embedding.vectors.nbytes) >= cache.SMALLEST_BYTES
    if entry and is_large and entry == _cache_entry(path, limit, member):
        cache.store(entry, result, progress)
    return result


def is_cached(path: Path, *, limit: int | None = None, member: str | None = None) -> bool:
    """Whether `read_vectors` will find this in the cache. Small files are never put there."""
    with suppress(OSError, InputError):
        entry = _cache_entry(matrix_for(path), limit, member)
        return entry is not None and entry.is_file()
    return False


def matrix_for(path: Path) -> Path:
    """The bare matrix that a word list or a Projector folder stands for; else `path` itself."""
    is_folder = path.is_dir()
    if not is_folder and (
        not is_named_as_word_list(path.name) or identify(file_member(path), False).convincing
    ):
        return path
    folder = path if is_folder else path.parent
    names = names_in(folder)
    if is_folder and len(names) > 6:
        return path
    lists = list(filter(is_named_as_word_list, names)) if is_folder else [path.name]
    for name in (name for name in names if word_list_names(name, lists)):
        with suppress(FileError):
            found = identify(file_member(folder / name), True)
            if found.bare and found.convincing:
                return folder / name
    return path


def lists_beside(path: Path) -> list[Path]:
    return [path.parent / name for name in word_list_names(path.name, names_in(path.parent))]


def _cache_entry(path: Path, limit: int | None, member: str | None) -> Path | None:
    return cache.entry_for([path, *lists_beside(path)], (limit, member))


def _read(
    whole: Member, lists: list[Member], wanted: str | None, limit: int | None, progress: Progress
) -> Rows:
    """Unpack, recognise, read. `lists` may hold the words of a bare matrix."""
    with unpack(whole) as found:
        members, single = {}, None
        for member in found:
            progress("Looking for vectors", 0)
            if member.open_stored is whole.open_stored:
                single = member
            elif not is_hidden(member.name):
                members[member.name] = member
        if single is None:
            chosen = _choose(whole.name, list(members.values()), wanted, progress)
            lists = [members[name] for name in word_list_names(chosen.name, members)]
            if only_arrays := all(m.suffix == ".npy" for m in members.values()):
                # In an .npz the words may go by any name.
                lists += [m for m in members.values() if not identify(m, False).convincing]
            rows = _read(chosen, lists, None, limit, progress)
            rows.format = "NumPy .npz" if only_arrays else rows.format
            return rows
    read = identify(single, bool(lists)).read
    if isinstance(read, str):
        raise FileError(whole.name, read)
    rows = read(single, limit, progress)
    if not rows.words and len(rows.vectors):
        add_words(rows, whole.name, lists, progress)
    if wanted:
        rows.notes.append(f"{whole.name} is not an archive, so member had no effect.")
    return rows


def _choose(name: str, members: list[Member], wanted: str | None, progress: Progress) -> Member:
    if wanted is not None:
        for spelling in (str, lambda text: unpacked_name(text).lower().rpartition("/")[2]):
            matches = [
                m for m in members if spelling(m.name) in (spelling(wanted), f"{wanted}.npy")
            ]
            if len(matches) == 1:
                return matches[0]
    if len(members) == 1 and wanted is None:
        return members[0]
    lists = [member.name for member in members if is_named_as_word_list(member.name)]
    readable: list[Member] = []
    unreadable: list[Member] = []
    for member in members:
        progress("Looking for vectors", 0)
        match = identify(member, bool(word_list_names(member.name, lists)))
        if match.convincing:
            (readable if callable(match.read) or is_npz(member) else unreadable).append(member)
    # Metadata with columns of numbers can pass for vectors.
    companions = {found for m in readable for found in word_list_names(m.name, lists)}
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
