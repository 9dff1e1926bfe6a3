"""Opening a file of vectors, whichever format and packing it has."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from wvexplorer.formats.files.inputs import Probe, is_hidden
from wvexplorer.formats.files.packing import (
    FileError,
    Member,
    MemberChoiceError,
    file_member,
    names_in,
    unpack,
    unpacked_name,
)
from wvexplorer.formats.files.text import standard_name
from wvexplorer.formats.vectors import binary, cache
from wvexplorer.formats.vectors.folder import PROJECTOR_CONFIG, lists_beside, offered_in
from wvexplorer.formats.vectors.identify import identify, is_npz
from wvexplorer.formats.vectors.roles import Chosen, require_columns
from wvexplorer.formats.vectors.rows import Options, RawVectors, VectorFile, finish
from wvexplorer.formats.vectors.word_lists import (
    add_arrays,
    add_words,
    is_named_as_word_list,
    tables_beside,
    word_list_names,
)
from wvexplorer.model.arguments import positive
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent


def probe_vectors(path: Path, opened: Callable[[Path], Member] = file_member) -> Probe:
    """The files to choose among in a folder, or the matrix of a word list, or the file itself."""
    if path.is_dir() or path.name == PROJECTOR_CONFIG:
        folder = path if path.is_dir() else path.parent
        files = {file.relative_to(folder).as_posix(): str(file) for file in offered_in(folder)}
        return Probe("vectors", (str(folder),), files)
    path = matrix_for(path)
    is_quick = bool(binary.match(opened(path), False)) and not opened(path).is_compressed
    return Probe("vectors", (str(path),), {path.name: str(path)}, is_quick=is_quick)


def read_vectors(
    source: Probe | Path,
    *,
    limit: int | None = None,
    member: str | None = None,
    encoding: str | None = None,
    columns: Chosen = (),
    progress: Progress = silent,
) -> VectorFile:
    """Read the first `limit` words of a file, or of the `member` of an archive or a folder."""
    if limit is not None:
        positive("limit", limit)
    options = Options(limit, encoding and standard_name(encoding), tuple(columns))
    found = source if isinstance(source, Probe) else probe_vectors(source)
    path, notes = Path(found.paths[0]), []
    if path.is_dir():
        name = _choose_file(path, list(found.members), member)
        path, member = Path(found.members[name]), None
        notes.append(f"The vectors are from {name}.")
    whole = file_member(path)
    entry = None if found.is_quick else _cache_entry(path, options, member)
    beside = lists_beside(path)
    content = cache.content_of([path, *beside]) if entry else []
    if not (result := entry and cache.load(entry, content)):
        lists = [file_member(each) for each in beside if each.is_file()]
        rows = _read(whole, lists, member, options, progress)
        if rows.columns:
            require_columns(path.name, rows.columns, columns)
        elif columns:
            rows.notes.append(f"{path.name} is no table, so the choice of columns had no effect.")
        result = finish(path.name, rows, progress)
        is_large = max(whole.stored_size, result.embedding.vectors.nbytes) >= cache.SMALLEST_BYTES
        if entry and is_large and entry == _cache_entry(path, options, member):
            cache.store(entry, content, result, progress)
    return replace(result, notes=(*notes, *result.notes))


def is_cached(
    source: Probe | Path,
    *,
    limit: int | None = None,
    member: str | None = None,
    encoding: str | None = None,
    columns: Chosen = (),
) -> bool:
    """Whether `read_vectors` will find this in the cache. Small files are never put there."""
    with suppress(OSError, InputError):
        options = Options(limit, encoding and standard_name(encoding), tuple(columns))
        found = source if isinstance(source, Probe) else probe_vectors(source)
        entry = _cache_entry(Path(found.paths[0]), options, member)
        return entry is not None and entry.is_file()
    return False


def matrix_for(path: Path) -> Path:
    """The bare matrix that a word list stands for; else `path` itself."""
    if not is_named_as_word_list(path.name):
        return path
    own = identify(file_member(path), False)
    for name in names_in(path.parent) if not (own.convincing and callable(own.read)) else ():
        with suppress(FileError):
            if word_list_names(name, [path.name]):
                found = identify(file_member(path.parent / name), True)
                if found.bare and found.convincing:
                    return path.parent / name
    return path


def _cache_entry(path: Path, options: Options, member: str | None) -> Path | None:
    return cache.entry_for([path, *lists_beside(path)], (options, member))


def _choose_file(folder: Path, files: list[str], wanted: str | None) -> str:
    if not files:
        raise FileError(str(folder), "is a folder that is not mostly vectors: choose a file in it")
    if any(name.endswith(PROJECTOR_CONFIG) for name in files):
        raise FileError(
            folder.name,
            "is a TensorBoard log whose vectors are missing or in a TensorFlow checkpoint, which "
            "is not read: save the matrix as vectors.tsv or vectors.npy beside its metadata",
        )
    if name := _named(files, wanted):
        return name
    raise _which(folder.name, files, wanted)


def _read(
    whole: Member, lists: list[Member], wanted: str | None, options: Options, progress: Progress
) -> RawVectors:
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
            if all(member.suffix == ".npy" for member in members.values()):
                arrays = [each for each in members.values() if not identify(each, False).convincing]
                if arrays:
                    rows = _read_one(chosen, True, options, progress)
                    rows = add_arrays(rows, chosen.name, arrays, options, progress)
                    return replace(rows, format="NumPy .npz")
            elif not chosen.is_sheet:
                names = word_list_names(chosen.name, members) or tables_beside(chosen.name, members)
                lists = [members[name] for name in names]
            return _read(chosen, lists, None, options, progress)
    rows = _read_one(single, bool(lists), options, progress)
    if not rows.words and len(rows.vectors):
        rows = add_words(rows, whole.name, lists, options, progress)
    if wanted:
        rows.notes.append(f"{whole.name} is not an archive, so member had no effect.")
    return rows


def _read_one(
    member: Member, has_word_list: bool, options: Options, progress: Progress
) -> RawVectors:
    read = identify(member, has_word_list).read
    if isinstance(read, str):
        raise FileError(member.name, read)
    return read(member, options, progress)


def _choose(name: str, members: list[Member], wanted: str | None, progress: Progress) -> Member:
    names = [member.name for member in members]
    if found := _named(names, wanted):
        return members[names.index(found)]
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
    raise _which(name, [member.name for member in offered], wanted)


def _named(names: Sequence[str], wanted: str | None) -> str | None:
    """The one that is `wanted`, or the only one."""
    if wanted is None:
        return names[0] if len(names) == 1 else None
    for spelling in (str, lambda text: unpacked_name(text).lower().rpartition("/")[2]):
        matches = [name for name in names if spelling(name) in (spelling(wanted), f"{wanted}.npy")]
        if len(matches) == 1:
            return matches[0]
    return None


def _which(name: str, choices: Sequence[str], wanted: str | None) -> MemberChoiceError:
    problem = "holds several vector files" if wanted is None else f"has no member '{wanted}'"
    return MemberChoiceError(
        f"{name} {problem}: choose one of {', '.join(choices[:20])} with --member.", choices
    )
