"""Unsaved work, kept on disk so that it can be offered back after a crash.

Each window has a folder named after its process, so a running copy's work is never taken for
abandoned. The state and the spaces are written apart, since only the state changes often.
"""

import json
import os
import shutil
import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from wvexplorer.formats.files.atomic import atomic_write
from wvexplorer.formats.files.folders import settings_folder
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.spaces.gate import Gate
from wvexplorer.spaces.key import locations_in
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.state.state import State
from wvexplorer.workspace.storage.contents import Contents
from wvexplorer.workspace.storage.state_json import state_from_json, state_to_json
from wvexplorer.workspace.storage.wvx import VERSION, read_workspace, save_workspace

_STATE, _VECTORS = "state.json", "vectors.wvx"


class AutosaveFolder:
    def __init__(self) -> None:
        name = f"{os.getpid()}-{_started(os.getpid())}-{uuid.uuid4().hex[:8]}"
        self.path = settings_folder() / "unsaved" / name

    def keep_state(self, state: State, lesson: object = None, is_unsaved: bool = True) -> None:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot write {settings_folder()}: {error.strerror}.") from error
        kept = {"version": VERSION, "state": state_to_json(state), "lesson": lesson}
        kept |= {"unsaved": is_unsaved, "title": "a lesson" if lesson else state.source.title}
        with atomic_write(self.path / _STATE) as file:
            file.write(json.dumps(kept).encode())

    def keep_spaces(self, spaces: Sequence[Space], progress: Progress = silent) -> None:
        first, *others = spaces
        save_workspace(self.path / _VECTORS, State(*first.key), first, True, progress, others)


def abandoned() -> list[Path]:
    """The folders of windows whose process has gone, newest first."""
    found = []
    for folder in (settings_folder() / "unsaved").glob("*-*-*"):
        if not _is_in_use(folder):
            try:
                found.append(((folder / _STATE).stat().st_mtime, folder))
            except FileNotFoundError:  # its window was killed while it tidied up
                discard(folder)
            except OSError:
                continue
    return [folder for _, folder in sorted(found, reverse=True)]


def described(folder: Path) -> str:
    """Such as " on alice.txt, from 3 May at 14:05"; empty if that cannot be told."""
    with suppress(OSError, ValueError, TypeError, KeyError):
        title = json.loads((folder / _STATE).read_bytes())["title"]
        when = time.localtime((folder / _STATE).stat().st_mtime)
        return f" on {title}, from {when.tm_mday} {time.strftime('%B at %H:%M', when)}"
    return ""


def recover(folder: Path, progress: Progress = silent) -> Contents:
    try:
        data = json.loads((folder / _STATE).read_bytes())
        saved = data if "version" in data else {"version": 1, "state": data}
        if saved["version"] > VERSION:
            raise InputError("it is from a newer wvexplorer.")
        state = state_from_json(saved["state"], saved["version"])
    except FileNotFoundError as error:
        raise InputError("That work has been restored or discarded in another window.") from error
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise InputError(f"The unsaved work in {folder} cannot be read: {error}") from error
    spaces: tuple[Space, ...] = ()
    gate = Gate(allowed=set(locations_in(state)))
    with suppress(InputError):  # they are loaded from their sources again
        spaces = read_workspace(folder / _VECTORS, progress, gate=gate).spaces
    spaces = tuple(each for each in spaces if each.key in state.keys)
    return Contents(
        state, spaces, lesson=saved.get("lesson"), is_unsaved=saved.get("unsaved", True)
    )


def discard(folder: Path) -> None:
    with suppress(OSError):  # first, so that a kill cannot leave work without its vectors
        (folder / _STATE).unlink()
    shutil.rmtree(folder, ignore_errors=True)


def _started(pid: int) -> int:
    return round(psutil.Process(pid).create_time())


def _is_in_use(folder: Path) -> bool:
    try:
        pid, started = map(int, folder.name.split("-")[:2])
        return abs(_started(pid) - started) <= 2  # a process number is used again in time
    except (ValueError, psutil.Error):
        return False
