"""Reading a file the same way whether it is plain, compressed or one of many in an archive."""

import bz2
import gzip
import io
import lzma
import os
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

from wvexplorer.formats.files import workbooks
from wvexplorer.formats.files.inputs import is_hidden
from wvexplorer.formats.files.remote import Remote, is_address, look_up
from wvexplorer.model import limits
from wvexplorer.model.cached import cached_property
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent

CHUNK = 2**20
HEAD = 2**16

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
DAMAGE = (
    EOFError,
    OSError,
    OverflowError,
    ValueError,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)


class MemberChoiceError(InputError):
    """An archive holds several vector files, and the user has to pick one of `members`."""

    def __init__(self, message: str, members: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.members = tuple(members)


class FileError(InputError):
    """A problem with one file: its name, then a `reason` such as "is empty". Unlike any other
    `InputError`, it only skips that file in a folder."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(name, reason)
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.args[0]} {self.reason}."


class Stream:
    """A member's unpacked bytes. Whatever goes wrong in reading them is an `InputError`."""

    def __init__(self, member: "Member", stored: IO[bytes], unpacked: IO[bytes]) -> None:
        self.name = member.name
        self.position = 0
        self._stored_size = member.stored_size
        self._stored = stored
        self.unpacked, self.is_compressed = unpacked, unpacked is not stored

    def read(self, size: int = CHUNK, /) -> bytes:
        with _explained(self.name):
            data = self.unpacked.read(size)
        self.position += len(data)
        check_unpacked_size(self.name, self.position)
        return data

    def skip_to(self, position: int) -> None:
        with _explained(self.name):
            self.position = self.unpacked.seek(position)

    @property
    def done(self) -> float:
        """The share of the file that has been read."""
        return min(1.0, self._stored.tell() / max(1, self._stored_size))

    @property
    def size(self) -> int:
        """The unpacked size: for a compressed file, an estimate from what has been read so far."""
        if not (self.is_compressed and self.done):
            return self._stored_size
        return round(self.position / self.done)


@dataclass(frozen=True)
class Member:
    """A file on disk, at an address or in an archive."""

    name: str
    stored_size: int
    open_stored: Callable[[], IO[bytes]]
    archived: bool = False
    parts: frozenset[str] = frozenset()
    """The names inside an office document, which is a zip but counts as one file."""
    is_sheet: bool = False
    """Whether this is a workbook's sheet, which reads as CSV."""
    path: str = ""
    """Of a file on a disk."""

    @property
    def suffix(self) -> str:
        """In lower case and without the packing: ".csv" for "Reviews.CSV.gz"."""
        return ".csv" if self.is_sheet else PurePosixPath(unpacked_name(self.name)).suffix.lower()

    @contextmanager
    def open(self) -> Iterator[Stream]:
        with ExitStack() as stack:
            with _explained(self.name):
                stored = stack.enter_context(self.open_stored())
                start = cast(io.BufferedReader, stored).peek(10)
                unpacked = stored
                for signature, decompress in _DECOMPRESSORS.items():
                    if re.match(signature, start):
                        unpacked = stack.enter_context(decompress(stored))
            yield Stream(self, stored, unpacked)

    @cached_property
    def _first_look(self) -> tuple[bytes, bool]:
        with self.open() as stream:
            return stream.read(HEAD), stream.is_compressed

    @property
    def head(self) -> bytes:
        """The first bytes, by which every format is recognised."""
        return self._first_look[0]

    @property
    def is_compressed(self) -> bool:
        return self._first_look[1]

    @property
    def is_zip(self) -> bool:
        return self.head.startswith((b"PK\x03\x04", b"PK\x05\x06"))

    def read(self, at_most: int | None = None, progress: Progress = silent) -> bytes:
        if len(self.head) < HEAD:
            return self.head[:at_most]
        data = io.BytesIO()
        with self.open() as stream:
            while chunk := stream.read(
                CHUNK if at_most is None else min(CHUNK, at_most - stream.position)
            ):
                data.write(chunk)
                progress("Reading", stream.done)
                if at_most is None and stream.position % (16 * CHUNK) == 0:
                    # The bytes, and the text at up to two bytes a character.
                    needed = 3 * stream.size - stream.position
                    limits.require_memory(needed, f"Reading {self.name}", "open a part of it")
        return data.getvalue()


def unpacked_name(name: str) -> str:
    return re.sub(r"\.(gz|bz2|xz)$", "", name, flags=re.IGNORECASE)


def check_unpacked_size(name: str, size: int) -> None:
    if size > limits.MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name} unpacks to more than the limit of {limits.MAX_UNPACKED_BYTES / 2**30:g} GB: "
            "open a part of it."
        )


def names_in(folder: Path) -> list[str]:
    try:
        return sorted(entry.name for entry in folder.iterdir() if not is_hidden(entry.name))
    except OSError:
        return []


def stored_size(path: Path) -> int:
    """0 for a folder, and for a file that cannot be reached: reading it will say what is wrong."""
    return path.stat().st_size if os.path.isfile(path) else 0  # noqa: PTH113 (never raises)


def file_member(location: str | Path, size: int | None = None) -> Member:
    """From a path or an address. The `size` that a probe found saves a request."""
    if is_address(address := str(location)):
        with _explained(address):
            remote = look_up(address) if size is None else Remote(address, size)
        return Member(remote.name, remote.size, remote.open)
    path = Path(location)
    with _explained(str(path)):
        status = path.stat()
    if stat.S_ISDIR(status.st_mode):
        raise FileError(str(path), "is a folder: choose a file in it")
    if not stat.S_ISREG(status.st_mode):
        raise FileError(str(path), "is a pipe or a device: save its contents to a file first")
    return Member(path.name, status.st_size, lambda: path.open("rb"), path=str(path.absolute()))


def in_memory(name: str, data: bytes) -> Member:
    return Member(name, len(data), lambda: io.BufferedReader(io.BytesIO(data)))


@contextmanager
def unpack(whole: Member) -> Iterator[Iterable[Member]]:
    """An archive's files, a workbook's sheets, or the file itself; readable within the block."""
    if workbooks.is_workbook(whole.suffix, whole.head, whole.parts):
        yield _sheets(whole)
        return
    if not whole.is_zip and whole.head[257:263] not in (b"ustar\0", b"ustar "):
        yield [whole]
        return
    with whole.open() as stream:
        with _explained(whole.name):
            members = (_zip_members if whole.is_zip else _tar_members)(whole, stream.unpacked)
        yield members


def _zip_members(whole: Member, file: IO[bytes]) -> Iterable[Member]:
    archive = zipfile.ZipFile(file)
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
    names = frozenset(entry.filename for entry in entries)
    if "[Content_Types].xml" in names or {"mimetype", "content.xml"} <= names:
        if not workbooks.is_workbook(whole.suffix, whole.head, names):
            return [replace(whole, parts=names)]
        if sum(entry.file_size for entry in entries) > workbooks.MAX_UNPACKED_BYTES:
            raise workbooks.too_large(whole.name)
        return _sheets(whole)
    if any(entry.endswith("/data.pkl") for entry in names):
        raise FileError(
            whole.name,
            "is a PyTorch pickle, which is never opened because it can run code: "
            "open the model's folder with its safetensors file, or save the vectors as .npy",
        )
    if "META-INF/container.xml" in names:  # An EPUB book, whose other files are its wrapping.
        entries = [entry for entry in entries if entry.filename.endswith(("html", "htm"))]
    return [
        Member(entry.filename, entry.file_size, partial(archive.open, entry), archived=True)
        for entry in sorted(entries, key=lambda entry: entry.filename)
    ]


def _sheets(whole: Member) -> list[Member]:
    if whole.stored_size > workbooks.MAX_BYTES:
        raise workbooks.too_large(whole.name)
    with _explained(whole.name):
        sheets = workbooks.sheets_as_csv(whole.name, whole.read(workbooks.MAX_BYTES))
    if not sheets:
        raise FileError(whole.name, "is empty")
    several = len(sheets) > 1
    return [
        replace(in_memory(title if several else whole.name, data), archived=several, is_sheet=True)
        for title, data in sheets.items()
    ]


def _tar_members(whole: Member, file: IO[bytes]) -> Iterable[Member]:
    # Listed as they are read, since listing a compressed tar file means unpacking all of it.
    with _explained(whole.name):
        tape = tarfile.TarFile(fileobj=file)
    while True:
        with _explained(whole.name):
            entry = tape.next()
        if entry is None:
            return
        if entry.isfile():
            opener = cast(Callable[[], IO[bytes]], partial(tape.extractfile, entry))
            yield Member(entry.name.removeprefix("./"), entry.size, opener, archived=True)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise FileError(name, "does not exist") from error
    except InputError:
        raise
    except RuntimeError as error:  # zipfile's word for a password or an unknown method.
        raise FileError(
            name, "has a password or a compression that cannot be read: unpack it first"
        ) from error
    except DAMAGE as error:
        if isinstance(error, OSError) and error.errno:
            raise FileError(name, f"cannot be read: {error.strerror}") from error
        raise FileError(
            name, f"is cut off or damaged ({error}): download or copy it again"
        ) from error
