"""The table of analyses. Each is a function in a file of this folder, marked with `@command`.

Its command, its function in `wv`, its live numbers and its line in Copy as Python are made from
that. `wvexplorer --help` reads every file here, so they import numpy, and whatever needs it, only
inside their functions.
"""

from __future__ import annotations

import math
import pkgutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

from wvexplorer.formats.files.inputs import Location
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.wording import listed

if TYPE_CHECKING:
    from wvexplorer.model.text.tokens import Tokens
    from wvexplorer.model.vector_table import VectorTable
    from wvexplorer.spaces.key import Key
    from wvexplorer.spaces.memo import Memo
    from wvexplorer.spaces.space import Space

Corpus: TypeAlias = Location | Iterable[Location] | Iterable[Iterable[str]]
"""A path, several paths, `example:NAME`, texts, a data frame, or lists of tokens."""
Settings: TypeAlias = Mapping[str, Any]
Function = TypeVar("Function", bound=Callable[..., Any])

_MOST_NAMED = 20


class Argument:
    """A parameter on the command line, written as in a line of usage.

    `WORD` is positional, `--fine` a switch, `--top N` a whole number from 1, `--only VALUE...`
    one or more, and `--metric cosine|euclidean` a choice. The parameter has the same name unless
    `dest` gives another, and its default is the function's.
    """

    def __init__(
        self,
        usage: str,
        help: str = "",
        dest: str = "",
        needs: str = "",
        bare: bool = False,
        **more: Any,
    ) -> None:
        """`needs` names a flag without which it means nothing. With `bare`, one value of a list
        comes by itself, as text to be split. `more` goes to argparse."""
        self.usage, self.help, self.needs, self.bare, self.more = usage, help, needs, bare, more
        self.dest = dest or usage.split()[0].strip("-.").replace("-", "_").lower()


ANY_SOURCE = "a corpus (file or folder), a vector file, a .wvx file, example:NAME or hf:ORG/MODEL"
SOURCE = Argument("SOURCE", ANY_SOURCE, dest="vectors")
CORPUS = Argument("CORPUS", "a text file, a folder or example:NAME")
CORPORA = Argument("CORPUS...", "text files, folders or example:NAME")
LAYER = Argument("--layer N", "the model's layer, from 0 for its input (the last)", type=int)


class LiveNumber(NamedTuple):
    """What a lesson's text asks for between braces."""

    title: str
    show: Callable[..., str]
    """Takes the result, and then any further words between the braces."""


class Command(NamedTuple):
    function: Callable[..., Any]
    purpose: str
    arguments: tuple[Argument, ...]
    output: Callable[..., Any] | None
    numbers: Mapping[str, LiveNumber]
    tab: str | None

    @property
    def words(self) -> list[str]:
        """The positional arguments after the source."""
        return [each.usage for each in self.arguments[1:] if not each.usage.startswith("-")]


COMMANDS: dict[str, Command] = {}
"""Those of the modules that have been imported."""


def command(
    purpose: str,
    *arguments: Argument,
    output: Callable[..., Any] | None = None,
    numbers: Mapping[str, LiveNumber] | None = None,
    tab: str | None = None,
) -> Callable[[Function], Function]:
    """Enter a function in the table. It takes a `Run`, then its arguments, then `**settings`.

    `output` turns its result into the dicts and lists that are printed, as JSON or as tables.
    It gets `run`, `json` and any of the `arguments` if it has a parameter of that name.
    `numbers` are for lessons. While the window's `tab` is in view, Copy as Python calls the
    function on the selected words.
    """

    def enter(function: Function) -> Function:
        COMMANDS[function.__name__] = Command(
            function, purpose, arguments, output, numbers or {}, tab
        )
        return function

    return enter


def analyses() -> dict[str, Command]:
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return {name: each for name, each in COMMANDS.items() if __name__ in each.function.__module__}


class Text(NamedTuple):
    """A corpus that has been read, but need not have been counted."""

    key: Key
    tokens: Tokens
    memo: Memo


def text_of(space: Space) -> Text:
    if not space.tokens:
        raise InputError("There is no text behind these vectors.")
    return Text(space.origin.key, space.tokens, space.origin.memo)


class Run:
    """What an analysis works with: it opens the sources, and takes the progress and the notes.

    The window hands over spaces that are open already. For a program or a command, `api.sources`
    has a `Run` that opens whatever they name.
    """

    def __init__(self, progress: Progress = silent) -> None:
        self.progress = progress
        self.notes: list[str] = []

    def note(self, *notes: str) -> None:
        self.notes += [note for note in dict.fromkeys(notes) if note not in self.notes]

    def note_missing(self, words: Sequence[str]) -> None:
        if words:
            self.note(f"No vector for {abridged(words)}.")

    def note_replaced(self, table: VectorTable, replaced: Mapping[str, str]) -> None:
        from wvexplorer.model.vectors.spelling import replaced_note

        if note := replaced_note(table, replaced):
            self.note(note)

    def open(self, given: Any, settings: Settings) -> Space:
        space: Space = given
        return space

    def open_corpus(self, given: Any, settings: Settings) -> Space:
        """A space that has its `build`."""
        space: Space = given
        text_of(space)
        return space

    def read(self, given: Any, settings: Settings) -> Text:
        return text_of(given)

    def read_or_open_each(self, given: Any, settings: Settings) -> Text | list[Space]:
        """One corpus, or several sets of vectors."""
        return given if isinstance(given, list) else self.read(given, settings)


def pick(found: Any, names: str, **tables: str) -> Any:
    """The named attributes of a result or of each row, and of the rows in the named `tables`.

    Nothing else becomes output, since every key is a promise.
    """
    if isinstance(found, list):
        return [pick(row, names) for row in found]
    picked = {name: getattr(found, name) for name in names.split()}
    return picked | {name: pick(getattr(found, name), keys) for name, keys in tables.items()}


def abridged(items: Sequence[str], separator: str = ", ") -> str:
    return listed(items, _MOST_NAMED, separator)


def shown(value: float | None, pattern: str = ",.2f") -> str:
    """A live number as it stands in a lesson."""
    if value is None or not math.isfinite(value):
        raise InputError("This figure is undefined here.")
    return format(value, f"z{pattern}").replace("-", "−")


def from_one(written: str, most: int) -> int:
    """A place that a lesson's author wrote."""
    if not (written.isdecimal() and len(written) < 9 and 1 <= int(written) <= most):
        raise InputError(f"'{written}' must be a whole number from 1 to {most:,}.")
    return int(written)
