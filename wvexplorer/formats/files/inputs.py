"""The files that are read. Output replaces none of them, and never becomes one."""

import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import IO, Literal, TypeAlias

from wvexplorer.formats.files.remote import Remote, look_up, with_version
from wvexplorer.model.errors import InputError

Location: TypeAlias = str | os.PathLike[str]

OUTPUT_LIST = ".wvexplorer-output"
"""In a corpus's folder, the files that were written there: a name, a tab and its `_mark`."""
_ENDS = 2**16
_REQUESTS_AT_ONCE = 16

in_use: dict[int, tuple[str, ...]] = {}
"""The files and folders that each window or command reads, by its `id`."""


def local_path(location: Location) -> Path:
    """The file that a caller names."""
    name = os.fspath(location) if isinstance(location, os.PathLike) else location
    if not isinstance(name, str) or not name or "\0" in name:
        raise InputError(f"{location!r} is not the name of a file.")
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path's raises on "~draft.txt")


@dataclass(frozen=True)
class Probe:
    """What one look at a source found. It is plain data, so it can go to the worker process."""

    kind: Literal["corpus", "vectors", "model"]
    paths: tuple[str, ...]
    members: dict[str, str] = field(default_factory=dict)
    """Locations by short names: a corpus's files, or the files of vectors to choose among."""
    skipped: dict[str, str] = field(default_factory=dict)
    """Reasons by name, such as "is hidden"."""
    size: int = 0
    """An estimate of the members' unpacked bytes."""
    is_quick: bool = False
    """Plain word2vec binary, which is read in less time than a copy of it takes to write."""
    sizes: dict[str, int] = field(default_factory=dict)
    """The stored bytes of each member, by its name."""
    versions: dict[str, str] = field(default_factory=dict)
    """For each member at an address, by its name: what differs once the file does."""


def files_among(paths: Sequence[Path]) -> tuple[dict[str, str], dict[str, str]]:
    """A probe's `members` and `skipped`, for every file among and under `paths`."""
    chosen = sorted({Path(os.path.abspath(path)) for path in paths})  # noqa: PTH100 (keeps links)
    folders = [path if os.path.isdir(path) else path.parent for path in chosen]  # noqa: PTH112
    shared = _shared_levels(folder.parts for folder in folders)
    skipped: dict[str, str] = {}

    def name_of(path: Path) -> str:
        name = PurePosixPath(*path.parts[shared:]).as_posix()
        return name.encode(errors="replace").decode()

    def walk(path: Path, visited: set[Path]) -> Iterator[Path]:
        if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises without access)
            yield path
            return
        if path.resolve() in visited:
            return
        visited.add(path.resolve())
        try:
            entries = sorted(each for each in path.iterdir() if each.name != OUTPUT_LIST)
        except OSError as error:
            skipped[str(path)] = f"cannot be read: {error.strerror}"
            return
        outputs = outputs_in(path)
        for entry in entries:
            if reason := _reason_to_skip(entry.name, outputs):
                skipped[name_of(entry)] = reason
            else:
                yield from walk(entry, visited)

    found = sorted((name_of(file), str(file)) for path in chosen for file in walk(path, set()))
    return dict(found), skipped


def files_at(addresses: Sequence[str]) -> Probe:
    """What `files_among` finds in the same folders on a disk, with sizes and versions."""
    from concurrent.futures import ThreadPoolExecutor

    def name_of(entry: Remote) -> str:
        return "/".join(entry.parts[shared:])

    def described(entry: Remote) -> Remote | OSError:
        try:
            return with_version(entry)
        except OSError as error:
            return error

    def walk(folder: Remote) -> Iterator[Remote]:
        entries = {each.name: each for each in folder.entries()}
        outputs = _remote_outputs(entries.pop(OUTPUT_LIST, None), entries)
        reasons = {each: _reason_to_skip(each.name, outputs) for each in entries.values()}
        skipped.update({name_of(each): reason for each, reason in reasons.items() if reason})
        wanted = [each for each, reason in reasons.items() if not reason]
        for entry, found in zip(wanted, pool.map(described, wanted), strict=True):
            try:
                if isinstance(found, OSError):
                    raise found
                yield from walk(found) if found.is_folder else [found]
            except OSError as error:
                skipped[name_of(entry)] = f"cannot be read: {error.strerror}"

    skipped: dict[str, str] = {}
    try:
        chosen = [with_version(look_up(each)) for each in sorted(addresses)]
        shared = _shared_levels(each.parts[: None if each.is_folder else -1] for each in chosen)
        with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as pool:
            found = [file for each in chosen for file in (walk(each) if each.is_folder else [each])]
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error
    files = {name_of(file): file for file in sorted(found, key=name_of)}
    return Probe(
        "corpus",
        tuple(addresses),
        {name: file.address for name, file in files.items()},
        skipped,
        sizes={name: file.size for name, file in files.items()},
        versions={name: file.version for name, file in files.items()},
    )


def _shared_levels(folders: Iterable[Sequence[str]]) -> int:
    return len(list(takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False))))


def _reason_to_skip(name: str, outputs: set[str]) -> str:
    if name in outputs or is_workspace_name(Path(name)):
        return "is output of wvexplorer"
    return "is hidden" if is_hidden(name) else ""


def is_hidden(name: str) -> bool:
    """Whether this path in a folder or an archive is the system's own, not the user's."""
    return any(
        (part.startswith(".") and part != "..") or part in ("__MACOSX", "desktop.ini", "Thumbs.db")
        for part in PurePosixPath(name).parts
    )


def outputs_in(folder: Path) -> set[str]:
    """The names of the files that we wrote there, and that still hold what we wrote."""
    return {name for name, mark in _listed(folder).items() if mark in ("", _mark(folder / name))}


def _listed(folder: Path) -> dict[str, str]:
    try:
        return _marks_in((folder / OUTPUT_LIST).read_bytes())
    except OSError:
        return {}


def _remote_outputs(listing: Remote | None, entries: dict[str, Remote]) -> set[str]:
    outputs = set()
    with suppress(OSError):
        for name, mark in _marks_in(_opened(listing).read() if listing else b"").items():
            if name in entries and (not mark or mark == _mark_of(_opened(entries[name]))):
                outputs.add(name)
    return outputs


def _opened(entry: Remote) -> IO[bytes]:
    return look_up(entry.address).open()


def _marks_in(listing: bytes) -> dict[str, str]:
    lines = (line.decode(errors="surrogateescape") for line in listing.splitlines())
    entries = (line.partition("\t") for line in lines)
    return {name: mark for name, _, mark in entries if name and Path(name).name == name}


def _mark(path: Path) -> str:
    with suppress(OSError, ValueError):
        if path.is_file():
            return _mark_of(path.open("rb"))
    return "gone"


def _mark_of(file: IO[bytes]) -> str:
    """From the size and both ends, since dates change on copying and a file may be huge."""
    with file:
        start, size = file.read(_ENDS), file.seek(0, os.SEEK_END)
        file.seek(max(0, size - _ENDS))
        return f"{size} {zlib.crc32(start + file.read()):08x}"


def is_workspace_name(path: Path) -> bool:
    return path.suffix.lower() == ".wvx"


def refuse_input(path: Path) -> None:
    """Call this before replacing a file."""
    if path.exists():
        is_text = not is_workspace_name(path) and path.name not in outputs_in(path.parent)
        if _is_read([path]) or (is_text and _is_read(path.resolve().parents)):
            raise InputError(f"{path} is one of the inputs; write to another file.")


def mark_output(path: Path, written: Path) -> None:
    """`written` is about to become `path`. The list travels with the folder, so that the corpus is
    the same on every computer."""
    if path.name in _listed(path.parent) or (
        not is_workspace_name(path) and _is_read(path.parents)
    ):
        with (path.parent / OUTPUT_LIST).open("ab") as listing:
            listing.write(f"{path.name}\t{_mark(written)}\n".encode(errors="surrogateescape"))


def _is_read(places: Iterable[Path]) -> bool:
    inputs = [name for names in list(in_use.values()) for name in names]
    return not _identities(inputs).isdisjoint(_identities(places))


def _identities(paths: Iterable[str | Path]) -> set[tuple[int, int]]:
    """These are the same for every name of a file: a link, or another letter case."""
    found = set()
    for path in paths:
        with suppress(OSError, ValueError):
            facts = os.stat(path)  # noqa: PTH116
            if facts.st_ino:  # some network drives have none
                found.add((facts.st_dev, facts.st_ino))
    return found
