"""What a workspace or a lesson may read, since it may come from someone else.

Every location that such a file names passes its `Gate` as the file is read. One that may not be
read becomes `withheld:LOCATION`, which no reader can open, and stays so until the user allows it.
"""

import json
import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import platformdirs

from wvexplorer.formats.files.folders import settings_folder
from wvexplorer.formats.files.remote import is_address
from wvexplorer.model.errors import InputError
from wvexplorer.spaces.key import EXAMPLE, HUB, MEMORY, WITHHELD, Paths

_trusted: set[tuple[Path, int]] = set()


class WithheldError(InputError):
    def __init__(self, locations: Iterable[str]) -> None:
        names = ", ".join(each.removeprefix(WITHHELD) for each in locations)
        super().__init__(
            f"The workspace or lesson is not allowed to use {names}, which did not come with it. "
            "Open it again and choose Allow, or give a command --trust (in Python, trust=True)."
        )


class _Allowance(msgspec.Struct):
    """A line of the file in which this machine remembers what its user allowed or saved."""

    digest: str
    locations: list[str]
    saved_in: str = ""


@dataclass
class Gate:
    digest: str = ""
    """Of the parts of the file that name locations, so that an altered copy is asked about anew."""
    folders: tuple[Path, ...] = ()
    """Resolved. What lies in or under them may be read, unless it is hidden."""
    allowed: set[str] = field(default_factory=set)
    is_open: bool = False
    saved_in: str = ""
    """Where the file was, if it was saved on this machine."""

    def __call__(self, paths: Paths) -> Paths:
        return tuple(
            path if self.is_open or self._admits(path) else WITHHELD + path.removeprefix(WITHHELD)
            for path in paths
        )

    def _admits(self, location: str) -> bool:
        if location in self.allowed or location.startswith((EXAMPLE, MEMORY)):
            return True
        path = Path(location)
        if not path.is_absolute():
            return False
        if _is_on_a_server(location) and path.drive not in (each.drive for each in self.folders):
            return False
        try:
            return self._stays_inside(path, set())
        except OSError:
            return False

    def _stays_inside(self, path: Path, seen: set[Path]) -> bool:
        """A folder is read with all that is in it, so none of its links may lead out."""
        real = Path(os.path.realpath(path))
        if not any(real.is_relative_to(top) and not _is_hidden(real, top) for top in self.folders):
            return False
        if real in seen or not real.is_dir():
            return True
        seen.add(real)
        with os.scandir(real) as entries:
            further = [each for each in entries if each.is_dir() or each.is_symlink()]
        names = (each.name for each in further if not each.name.startswith("."))
        return all(self._stays_inside(real / name, seen) for name in names)


def gate_of(folder: Path, digest: str, is_open: bool, carried: Path | None = None) -> Gate:
    """For a file in `folder`. `carried` is where a lesson's own files were unpacked."""
    folder = folder.resolve()
    folders = [] if _is_shared(folder) else [folder]
    if carried:
        folders.append(carried.resolve())
    gate = Gate(digest, tuple(folders), is_open=is_open)
    with suppress(OSError):
        for line in _allowances().read_bytes().splitlines():
            if digest.encode() in line:
                with suppress(ValueError):  # a line cut short by a full disk
                    known = msgspec.convert(json.loads(line), _Allowance)
                    gate.allowed.update(known.locations)
                    gate.saved_in = known.saved_in or gate.saved_in
    return gate


def trust(file: Path) -> None:
    """Let this file, as it is now, read whatever it names for as long as the program runs."""
    if identity := _identity(file):
        _trusted.add(identity)


def is_trusted(file: Path) -> bool:
    return _identity(file) in _trusted


def remember(digest: str, locations: Iterable[str], saved_in: str = "") -> None:
    """The file with this digest may read these from now on."""
    named = sorted({each for each in locations if not each.startswith((EXAMPLE, MEMORY, WITHHELD))})
    if named:
        with suppress(OSError):  # then the user is asked again
            _allowances().parent.mkdir(parents=True, exist_ok=True)
            with _allowances().open("a", encoding="ascii") as file:
                file.write(
                    "\n" + json.dumps(msgspec.to_builtins(_Allowance(digest, named, saved_in)))
                )


def wanted(locations: Iterable[str]) -> list[str]:
    """Those that were withheld and are worth asking about: downloads, and files that are there."""
    withheld = (each.removeprefix(WITHHELD) for each in locations if each.startswith(WITHHELD))
    return [
        location
        for location in dict.fromkeys(withheld)
        if location.startswith(HUB)
        or is_address(location)
        or _is_on_a_server(location)
        or os.path.exists(location)  # noqa: PTH110
    ]


def released(paths: Paths) -> Paths:
    """As they were named."""
    return tuple(path.removeprefix(WITHHELD) for path in paths)


def require_allowed(locations: Paths) -> None:
    if withheld := wanted(locations):
        raise WithheldError(withheld)
    if any(each.startswith(WITHHELD) for each in locations):
        raise InputError(f"{released(locations)[0]} does not exist.")


def _allowances() -> Path:
    return settings_folder() / "allowed.jsonl"


def _identity(file: Path) -> tuple[Path, int] | None:
    try:
        return file.resolve(), file.stat().st_mtime_ns
    except OSError:
        return None


def _is_shared(folder: Path) -> bool:
    """Whether files land there beside everything else that the user has."""
    home = Path.home()
    usual = home / "Downloads", home / "Desktop"
    named = platformdirs.user_downloads_path(), platformdirs.user_desktop_path()
    return any(folder == each.resolve() for each in (home, *home.parents, *usual, *named))


def _is_on_a_server(location: str) -> bool:
    """Windows signs in to a server merely to see whether such a path is there."""
    return os.name == "nt" and Path(location).drive.startswith("\\\\")


def _is_hidden(path: Path, top: Path) -> bool:
    """By its name or by Windows' attribute, or that of a folder between it and `top`."""
    for each in (path, *path.parents)[: len(path.parts) - len(top.parts)]:
        if each.name.startswith("."):
            return True
        with suppress(OSError):
            if getattr(each.stat(), "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN:
                return True
    return False
