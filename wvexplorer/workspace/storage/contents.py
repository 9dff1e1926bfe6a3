"""What a workspace or a copy of unsaved work holds, once it has been read."""

import hashlib
import json
from dataclasses import dataclass, field, replace

import numpy as np

from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress
from wvexplorer.model.transformer import Encoded
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces.gate import WithheldError, released, wanted
from wvexplorer.spaces.key import Relocation, is_missing, relocated
from wvexplorer.spaces.resolver import resolve
from wvexplorer.spaces.space import Held, Space
from wvexplorer.workspace.state.state import State

Checksums = tuple[tuple[str, int], ...]
"""Of a file's members: they change when it is saved anew, but not when it is copied or touched."""


@dataclass(frozen=True)
class Contents:
    state: State
    spaces: tuple[Space, ...] = ()
    link: str = ""
    """The fingerprint of active vectors that were named and not copied."""
    checksums: Checksums = ()
    digest: str = ""
    """By which its gate knows the file."""
    linked_maps: tuple[tuple[str, np.ndarray], ...] = ()
    """The neighbour maps of those vectors."""
    linked_encoded: dict[Held, Encoded] = field(default_factory=dict)
    lesson: object = None
    """In unsaved work, the JSON of a lesson that was being written."""
    is_unsaved: bool = True
    """There, False if only that lesson was."""

    @property
    def active(self) -> Space | None:
        return next((each for each in self.spaces if each.key == self.state.key.origin), None)

    @property
    def needs_missing_files(self) -> bool:
        return not self.active and is_missing(self.state.source.locations)

    def relocated(self, move: Relocation) -> "Contents":
        spaces = tuple(space.relocated(move) for space in self.spaces)
        return replace(self, state=relocated(self.state, move), spaces=spaces)

    def with_active(self, progress: Progress) -> "Contents":
        """With the active space loaded from its source, if it is not held."""
        source = self.state.source
        if self.active:
            return self
        if withheld := wanted(source.locations):
            raise WithheldError(withheld)
        if self.needs_missing_files:
            raise InputError(
                f"The workspace links to {released(source.locations)[0]}, which is not there: "
                "put it beside the workspace."
            )
        space = resolve(self.state.key.origin, {}, progress)
        if self.link and not _is_as_linked(space, self.link):
            note = f"{source.title} has changed since this workspace was saved."
            space = replace(space, change=note)
        else:
            space.neighbour_maps.update(self.linked_maps)
        space.encoded.update(self.linked_encoded)
        return replace(self, spaces=(space, *self.spaces))


def _is_as_linked(space: Space, fingerprint: str) -> bool:
    """Version 1 knew only the first row of each label."""
    words, vectors = space.embedding.words, space.embedding.vectors
    if vectors_fingerprint(space.embedding) == fingerprint:
        return True
    rows = [row for row, name in enumerate(words) if space.label(row) == name]
    firsts = [words[row] for row in rows], vectors[rows] if len(rows) < len(words) else vectors
    return vectors_fingerprint(Embedding(*firsts)) == fingerprint


def vectors_fingerprint(embedding: Embedding) -> str:
    digest = hashlib.sha256(json.dumps(list(embedding.words)).encode())
    digest.update(np.ascontiguousarray(embedding.vectors, "<f4").data)
    return digest.hexdigest()
