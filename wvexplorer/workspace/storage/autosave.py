"""Unsaved work, kept on disk so that it can be offered back after a crash.

Each window has a folder named after its process, so a running copy's work is never taken for
abandoned. The state is written at each change; the vectors only when they change.
"""

import json
import os
import shutil
import threading
import uuid
import weakref
from contextlib import suppress
from pathlib import Path

import psutil

from wvexplorer.formats.files.atomic import atomic_write
from wvexplorer.formats.files.folders import settings_folder
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.workspace.loading.dataset import SAMPLE_NOTE, Dataset
from wvexplorer.workspace.state.state import State
from wvexplorer.workspace.storage.state_json import state_from_json, state_to_json
from wvexplorer.workspace.storage.wvx import can_link, open_workspace, save_workspace

_STATE, _VECTORS = "state.json", "vectors.wvx"


class AutosaveFolder:
    def __init__(self) -> None:
        self._root = settings_folder() / "unsaved"
        self._folder = self._new_folder()
        self._writing = threading.Lock()
        self._written: weakref.ref[Dataset] | None = None

    def keep(self, state: State, dataset: Dataset, progress: Progress = silent) -> None:
        with self._writing:
            progress("Keeping unsaved work", 0)  # a cancelled job must not undo `clear`
            with suppress(OSError):  # the write below says what is wrong
                self._folder.mkdir(parents=True, exist_ok=True)
            with atomic_write(self._folder / _STATE) as file:
                file.write(json.dumps(state_to_json(state)).encode())
            is_new = not (self._written and self._written() is dataset)
            if is_new and not can_link(dataset) and dataset.unfinished != SAMPLE_NOTE:
                save_workspace(self._folder / _VECTORS, state, dataset, progress=progress)
                self._written = weakref.ref(dataset)

    def clear(self) -> None:
        with self._writing:
            discard(self._folder)
            self._written = None

    def abandoned(self) -> list[Path]:
        """The folders of windows whose process has gone, newest first."""
        found = []
        for state in self._root.glob(f"*/{_STATE}"):
            with suppress(OSError):  # another copy has just taken it
                found.append((state.stat().st_mtime, state.parent))
        return [folder for _, folder in sorted(found, reverse=True) if not _is_in_use(folder)]

    def claim(self, folder: Path) -> Path:
        """Take abandoned work over. Of two copies that try, only one succeeds."""
        try:
            return folder.rename(self._new_folder())
        except OSError as error:
            raise InputError(
                "That work has been restored or discarded in another window."
            ) from error

    def _new_folder(self) -> Path:
        return self._root / f"{os.getpid()}-{_started(os.getpid())}-{uuid.uuid4().hex[:8]}"


def recover(folder: Path, progress: Progress = silent) -> tuple[State, Dataset | None]:
    """The dataset is None if it has to be loaded from its source again."""
    try:
        state = state_from_json(json.loads((folder / _STATE).read_bytes()))
    except (OSError, ValueError) as error:
        raise InputError(f"The unsaved work in {folder} cannot be read: {error}") from error
    with suppress(InputError):
        _, dataset = open_workspace(folder / _VECTORS, progress)
        if dataset.key == (state.source, state.recipe):
            return state, dataset
    return state, None


def discard(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


def _started(pid: int) -> int:
    return round(psutil.Process(pid).create_time())


def _is_in_use(folder: Path) -> bool:
    try:
        pid, started = map(int, folder.name.split("-")[:2])
        return abs(_started(pid) - started) <= 2  # a process number is used again in time
    except (ValueError, psutil.Error):
        return False
