"""The files of a model that is to be run, and what they say about how to run it."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wvexplorer.formats.files.packing import file_member
from wvexplorer.formats.hub import download, safetensors
from wvexplorer.formats.hub.token_table import weight_files
from wvexplorer.formats.hub.tokenizer import load_tokenizer
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import require_memory
from wvexplorer.model.progress import Progress, silent

Json = dict[str, Any]


class ModelFiles:
    """Each is downloaded when it is first asked for. `location` is `hf:ORG/MODEL` or a folder."""

    def __init__(self, location: str, progress: Progress = silent) -> None:
        self.origin, self._progress = location, progress
        self._folder: Path | None = Path(location)
        self._digest = hashlib.sha256()
        if location.startswith(download.PREFIX):
            self.origin, self._folder = download.split_location(location)[0], None
        elif not Path(location).is_dir():
            raise InputError(
                f"There is no model folder at {location}. A model on Hugging Face is hf:ORG/MODEL."
            )
        if not self.first_of(["config.json"]):
            raise InputError(f"{self.origin} has no config.json, so it is no transformer to run.")
        self.config: Json = self.settings("config.json")

    @property
    def revision(self) -> str:
        """Of all that has been read. It goes by content, so a copy has the same."""
        return self._digest.hexdigest()

    def first_of(self, names: Sequence[str]) -> Path | None:
        if self._folder is None:
            return download.fetch_first(self.origin, names, self._progress)
        return next((file for name in names if (file := self._folder / name).is_file()), None)

    def optional(self, name: str) -> Path | None:
        if not all(map(download.is_plain_name, name.split("/"))):
            raise InputError(f"{self.origin} names {name}, which lies outside it.")
        if self._folder is None:
            return download.fetch_optional(self.origin, name, self._progress)
        return self.first_of([name])

    def read(self, path: Path) -> bytes:
        data = file_member(path).read()
        self._digest.update(data)
        return data

    def settings(self, name: str, kind: type = dict) -> Any:
        """A JSON file's, which are empty if there is no such file."""
        path = self.optional(name)
        try:
            found = json.loads(self.read(path)) if path else kind()
        except (ValueError, RecursionError):
            found = None
        if not isinstance(found, kind):
            raise InputError(f"{path} is damaged: delete it and download it again.")
        return found

    def tokenizer(self) -> Any:
        path = self.first_of(["tokenizer.json", "vocab.txt"])
        if path is None:
            raise InputError(f"{self.origin} has no tokenizer.json or vocab.txt to cut texts with.")
        self.read(path)
        settings = self.settings("tokenizer_config.json") if path.name == "vocab.txt" else {}
        return load_tokenizer(path, self.revision, bool(settings.get("do_lower_case", True)))

    def tensors(self, paths: Sequence[Path] = ()) -> dict[str, safetensors.Tensors]:
        """The file that holds each, of these or of the model's weights."""
        paths = paths or weight_files(self.first_of, self.origin)
        files = [safetensors.Tensors(path, self.origin) for path in paths]
        needed = 4 * sum(file.numbers for file in files)
        require_memory(needed, f"Running {self.origin}", "choose a smaller model")
        for file in files:
            for sample in file.samples():
                self._digest.update(sample)
        return {name: file for file in files for name in file.header}
