"""The files that a lesson names: those it carries under [files], and those beside it."""

import hashlib
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

import msgspec

from wvexplorer.formats.files.folders import cache_folder
from wvexplorer.model.errors import InputError
from wvexplorer.workspace.lessons.fields import about, typed


class _Binary(msgspec.Struct, forbid_unknown_fields=True):
    base64: bytes


@dataclass(frozen=True)
class Files:
    folder: Path
    carried: Path | None = None
    """Where the lesson's own files have been unpacked."""

    def path(self, name: str) -> Path:
        """Raises InputError if there is no such file."""
        for start in filter(None, (self.carried, self.folder)):
            try:
                (path := start / Path(name).expanduser()).stat()
            except (OSError, RuntimeError, ValueError):
                continue
            return path
        raise InputError(f"There is no file '{name}'; paths start from {self.folder}.")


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
