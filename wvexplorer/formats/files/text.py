"""A file and how to read it. Its text is decoded when it is first asked for, and only once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from wvexplorer.formats.files import decoding
from wvexplorer.formats.files.packing import FileError, Member
from wvexplorer.model.cached import cached_property
from wvexplorer.model.text.document import EncodedText

LONG_BYTES = 2**25
_PIECE_BYTES = 2**22


@dataclass
class TextFile:
    member: Member
    at_most: int | None = None
    """The bytes to take for a sample."""
    report: Callable[[float], None] = lambda _: None
    encoding: str | None = None
    """The user's, and once the text is read, the one that was used."""
    wanted: Sequence[str] = ()
    """The columns that the user has named."""
    notes: list[str] = field(default_factory=list)
    size: int = 0
    keep_markup: bool = False
    markup: dict[str, None] = field(default_factory=dict)
    """The kinds that were left out."""
    old_readers: bool = False
    """Whether to read it as it was read for a workspace of version 1."""

    @property
    def cut(self) -> bool:
        """Whether this is a sample, which may end in the middle of a row."""
        return self.size == self.at_most

    @cached_property
    def content(self) -> str | EncodedText:
        """A long text stays bytes, to be decoded a piece at a time."""
        name, given = self.member.name, self.encoding
        decoding.require_text(self.member, given)
        data = self.member.read(self.at_most, lambda _, done: self.report(done / 2))
        self.size = len(data)
        data = decoding.whole_characters(data) if self.cut else data
        encoding = self.encoding = given or decoding.detect(name, data, self.old_readers)
        # Python reads these without a byte-order mark only all at once, not piece by piece.
        unmarked = encoding in ("utf-16", "utf-32") and not data.startswith(decoding.WIDE_MARKS)
        encoded = EncodedText(data, f"{encoding}-le" if unmarked else encoding)
        content = encoded if len(data) > LONG_BYTES else encoded.decoded()
        is_empty, is_valid = True, True
        for piece in [content] if isinstance(content, str) else content.pieces(_PIECE_BYTES):
            self.report(0.5)
            is_empty &= not piece or piece.isspace()
            is_valid &= "\ufffd" not in piece
        if is_empty:
            raise FileError(name, "is empty")
        if not is_valid:
            self.notes.append(f"{name} has characters that are not valid {encoding}.")
        if not given and not encoding.startswith("utf"):
            self.notes.append(
                f"{name} is not UTF-8 and was read as {encoding}; if letters look wrong, "
                "set the encoding (--encoding, or File > Preview the tokens)."
            )
        return content

    @cached_property
    def start(self) -> str:
        if self.at_most is None and self.member.stored_size > LONG_BYTES:  # It may be refused.
            return replace(self, at_most=2**20, notes=[]).start
        content = self.content
        return content[: 2**20] if isinstance(content, str) else next(content.pieces(2**20))

    def text(self) -> str:
        if not isinstance(self.content, str):
            self.content = self.content.decoded()
        return self.content

    def require_at_most(self, limit: int, kind: str) -> None:
        if self.member.stored_size > limit or len(self.content) > limit:
            raise too_large(self.member.name, limit, kind)

    def whole(self, limit: int, kind: str) -> bytes:
        """For a binary format, which even a sample needs all of."""
        member = self.member
        if member.stored_size > limit or len(data := member.read(limit + 1)) > limit:
            raise too_large(member.name, limit, kind)
        return data

    def parsing(self, done: float) -> None:
        self.report(0.5 + done / 2)


def too_large(name: str, limit: int, kind: str) -> FileError:
    return FileError(name, f"is past the limit of {limit >> 20:,} MB for {kind}: split it")
