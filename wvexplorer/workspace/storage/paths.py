"""Paths as a workspace holds them: so that it can move with its files, and names no user."""

import os
from pathlib import Path, PurePath, PureWindowsPath

from wvexplorer.spaces.gate import Gate, released, wanted
from wvexplorer.spaces.key import Paths, has_scheme, is_missing


def without_home(path: Path) -> str:
    home = Path.home()
    at_home = path.is_relative_to(home) and home != home.parent
    return (PurePath("~", path.relative_to(home)) if at_home else path).as_posix()


def portable(folder: Path, paths: Paths) -> Paths:
    """Relative to `folder`, unless the way there leads through the root or into the home."""

    def one(path: Path) -> str:
        name = without_home(path)
        enters_home = name.startswith("~") and not without_home(folder).startswith("~")
        if enters_home or path.parts[:2] != folder.parts[:2]:
            return name
        return "./" + Path(os.path.relpath(path, folder)).as_posix()

    return tuple(path if has_scheme(path) else one(Path(path)) for path in released(paths))


def found(folder: Path, saved_in: str, gate: Gate, paths: Paths) -> Paths:
    """From the file's folder, from the folder it was saved in, or beside it, as `gate` allows."""
    starts = filter(None, (str(folder), saved_in))
    named = [tuple(_absolute(start, path) for path in paths) for start in starts]
    if not any(map(has_scheme, paths)):
        named.append(beside(folder, paths))
    tries = list(map(gate, named))
    at_hand = [each for each in tries if not is_missing(each)]
    return (at_hand or list(filter(wanted, tries)) or tries)[0]


def beside(folder: Path, paths: Paths) -> Paths:
    return tuple(str(folder / file_name(path)) for path in paths)


def file_name(path: str) -> str:
    """The path may come from a system with the other kind of slash."""
    return PureWindowsPath(path).name


def _absolute(start: str | Path, path: str) -> str:
    if has_scheme(path):
        return path
    if not path.startswith(("./", "~")):
        return os.path.normpath(path) if Path(path).is_absolute() else path
    start, path = (os.path.expanduser(each) for each in (start, path))  # noqa: PTH111
    return os.path.normpath(Path(start, path))
