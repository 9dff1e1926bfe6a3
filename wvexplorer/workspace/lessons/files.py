"""The files that a lesson names: those it carries under [files], and those beside it."""

import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

import msgspec

from wvexplorer.formats.files.folders import cache_folder
from wvexplorer.model.errors import InputError
from wvexplorer.spaces.gate import Gate, wanted
from wvexplorer.spaces.key import Paths, has_scheme, is_missing
from wvexplorer.workspace.lessons.fields import about, typed


class _Binary(msgspec.Struct, forbid_unknown_fields=True):
    base64: bytes


@dataclass(frozen=True)
class Files:
    folder: Path
    gate: Gate
    carried: Path | None = None
    """Where the lesson's own files have been unpacked."""
    named: dict[str, None] = field(default_factory=dict)
    """Every location so far, as the gate left it."""

    def locations(self, names: Paths) -> Paths:
        """Those of one source. Missing ones stay, and loading them will say so."""
        if all(name in self.named for name in names):
            return names
        return self.noted(self.gate(tuple(map(self._place, names))))

    def existing(self, names: Paths) -> Paths:
        found = self.locations(names)
        for name, location in zip(names, found, strict=True):
            if is_missing((location,)) and not wanted((location,)):
                raise InputError(f"There is no file '{name}'; paths start from {self.folder}.")
        return found

    def readable(self, name: str) -> Path | None:
        """None if it is withheld."""
        found = self.existing((name,))
        return None if is_missing(found) else Path(found[0])

    def noted(self, locations: Paths) -> Paths:
        self.named.update(dict.fromkeys(locations))
        return locations

    def _place(self, name: str) -> str:
        if has_scheme(name):
            return name
        if "\0" in name:
            raise InputError(f"{name!r} is not the name of a file.")
        if self.carried and not PureWindowsPath(name).anchor:
            own = os.path.normpath(self.carried / name)
            if Path(own).is_relative_to(self.carried) and not is_missing((own,)):
                self.gate.allowed.add(own)  # though its name be a hidden one
                return own
        return os.path.abspath(self.folder / os.path.expanduser(name))  # noqa: PTH100, PTH111


def unpack(table: object) -> Path | None:
    """Into the cache, in a folder named by their content, so they are read like any others."""
    contents: dict[str, bytes] = {}
    for name, value in typed(table, dict[str, object]).items():
        with about(name):
            # Windows' rules are the stricter, and know both slashes.
            path = PureWindowsPath(name)
            if path.anchor or ":" in name or not path.parts or ".." in path.parts:
                raise InputError("The name must be a path that stays inside the lesson.")
            given = typed(value, str | _Binary, 'text, or { base64 = "..." }')
            contents[path.as_posix()] = given.encode() if isinstance(given, str) else given.base64
    if not contents:
        return None
    digest = hashlib.sha256(msgspec.msgpack.encode(contents)).hexdigest()
    folder = cache_folder().absolute() / "lessons" / digest[:16]
    for name, content in contents.items():
        file = folder / name
        try:
            if not (file.is_file() and file.read_bytes() == content):
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
        except (OSError, ValueError) as error:
            raise InputError(f"'{name}' cannot be unpacked ({error}).") from error
    return folder
