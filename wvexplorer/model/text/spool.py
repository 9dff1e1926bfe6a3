"""Keeping texts between reading and tokenising: in memory while there is room, then in a file."""

import io
from collections.abc import Iterable
from typing import IO

from wvexplorer.model.text.document import EncodedText
from wvexplorer.model.work.scratch import Scratch
from wvexplorer.model.work.stored import Stored, writing
from wvexplorer.model.work.work import IN_MEMORY, Work


class Spool:
    def __init__(self, work: Work = IN_MEMORY) -> None:
        self._work, self._size = work, 0
        self._scratch: Scratch | None = None
        self._file: IO[bytes] | None = None

    def __enter__(self) -> "Spool":
        return self

    def __exit__(self, *_: object) -> None:
        if self._file and self._scratch:
            self._file.close()
            self._scratch.remove()

    def keep(self, text: str | EncodedText) -> str | EncodedText:
        if isinstance(text, EncodedText):
            return text
        if self._has_room(len(text)):
            self._size += len(text)
            return text
        return self.joined([text])

    def joined(self, pieces: Iterable[str]) -> EncodedText:
        held, start, stop = io.BytesIO(), None, 0
        for piece in pieces:
            data = piece.encode(errors="replace")
            if self._has_room(len(data)):
                held.write(data)
            elif start is None:
                start, stop = self._append(held.getvalue() + data)
                held = io.BytesIO()
            else:
                stop = self._append(data)[1]
            self._size += len(data)
        if start is None or not self._file:
            return EncodedText(held.getvalue(), "utf-8")
        return EncodedText(Stored(self._file.name, start, stop - start), "utf-8")

    def _has_room(self, size: int) -> bool:
        return not self._work.spills_text(self._size + size)

    def _append(self, data: bytes) -> tuple[int, int]:
        self._scratch = self._scratch or self._work.scratch("text", resumes=False)
        with writing(self._scratch.folder):
            # Unbuffered, since a text may be read back at once.
            self._file = self._file or (self._scratch.folder / "text").open("wb", 0)
            start, rest = self._file.tell(), memoryview(data)
            while rest:
                rest = rest[self._file.write(rest) :]
        return start, start + len(data)
