"""What names a space: its source, the recipe that makes it, and the steps that follow."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from typing import (
    Annotated,
    Any,
    ClassVar,
    Literal,
    NamedTuple,
    TypeVar,
    cast,
    get_args,
    get_type_hints,
)

from wvexplorer.formats.examples.catalogue import EXAMPLES
from wvexplorer.formats.files.remote import is_address, require_plain
from wvexplorer.model.recipe import Recipe, recipe_from

EXAMPLE, HUB, MEMORY, WITHHELD = "example:", "hf:", "memory:", "withheld:"
Location = Annotated[str, "location"]
"""Give this type to any field that names a file: it is then moved with its workspace, and gated."""


@dataclass(frozen=True)
class Source:
    locations: tuple[Location, ...] = ()
    """Absolute paths, addresses, or one of `example:NAME`, `hf:ORG/MODEL` and `memory:TITLE`."""
    text: str | None = None
    """Typed or pasted text, in place of locations."""
    kind: Literal["auto", "corpus", "vectors"] = "auto"
    limit: int | None = None
    member: str | None = None
    all_tokens: bool = False
    text_column: str | None = None
    label_column: str | None = None
    encoding: str | None = None
    keep_markup: bool = False
    columns: tuple[tuple[str, str], ...] = ()
    """Columns of a table of vectors, each with the role that the user gave it."""

    def __post_init__(self) -> None:
        for address in filter(is_address, (each.removeprefix(WITHHELD) for each in self.locations)):
            require_plain(address)

    def named(self, scheme: str) -> str | None:
        """What follows `scheme` in the location, if it is of that kind."""
        first = self.locations[0] if self.locations else ""
        return first.removeprefix(scheme) if first.startswith(scheme) else None

    @property
    def paths(self) -> list[Path]:
        return [Path(location) for location in self.locations if not has_scheme(location)]

    @property
    def files(self) -> list[str]:
        """Its paths and its addresses."""
        return [each for each in self.locations if is_address(each) or not has_scheme(each)]

    @property
    def roles(self) -> tuple[tuple[str, str], ...]:
        """In a table of vectors, `label_column` names the labels."""
        label = ((self.label_column, "label"),) if self.label_column else ()
        return label + self.columns

    @property
    def title(self) -> str:
        if not self.locations:
            return "Your text"
        if example := EXAMPLES.get(self.named(EXAMPLE) or ""):
            return example.title
        name = (
            self.named(MEMORY)
            or Path(self.locations[0].removeprefix(WITHHELD).removeprefix(HUB)).name
        )
        others = len(self.locations) - 1
        return self.member or (f"{name} and {others} more" if others else name)

    def starting_recipe(self, preset: Literal["default", "textbook"] = "default") -> Recipe:
        """A preset in the window. Whoever types a text will count it by hand."""
        is_typed = self.text is not None and preset == "default"
        return Recipe(preset=preset, decay="flat" if is_typed else None)

    def usual_recipe(self, **changes: object) -> Recipe:
        """The recipe it opens with: an example's own, unless a preset is asked for."""
        example = EXAMPLES.get(self.named(EXAMPLE) or "")
        given = {name: value for name, value in changes.items() if value is not None}
        return recipe_from(
            {**(example.recipe if example and "preset" not in given else {}), **given}
        )


class Step:
    """Derives one space from another. Each is a frozen dataclass in a file of `steps/`.

    One with a field `kind` can be among a state's `steps`, and is saved with all its fields.
    """

    is_instant: ClassVar[bool] = False
    """Whether it is quick enough for the window to take without a job."""
    family: ClassVar[str] = ""
    """Steps of one family share their place in a space's memo. By default a class is its own."""

    @property
    def parts(self) -> tuple["Step", ...]:
        """The steps of a key that it stands for."""
        return (self,)

    def joined_with(self, following: "Step") -> "Step | None":
        """One step that does the work of both, if there is one."""
        return None

    def derive(self, parent: Any, making: Any) -> Any:
        """From the parent `Space` and a `Making` to the new `Space`."""
        raise NotImplementedError


def joined(steps: Iterable[Step]) -> list[Step]:
    """The same work in as few steps as can do it."""
    fewest: list[Step] = []
    for step in steps:
        if fewest and (both := fewest[-1].joined_with(step)):
            fewest[-1] = both
        else:
            fewest.append(step)
    return fewest


class Key(NamedTuple):
    source: Source
    recipe: Recipe = Recipe()
    """How vectors are built from the source, if it is text."""
    steps: tuple[Step, ...] = ()

    @property
    def origin(self) -> "Key":
        """That of the space before any step."""
        return Key(self.source, self.recipe)

    @property
    def origins(self) -> list["Key"]:
        """Its own, and those of any other spaces that its steps need."""
        named = (value for step in self.steps for value in vars(step).values())
        return [self.origin, *(o for key in named if isinstance(key, Key) for o in key.origins)]

    def then(self, *steps: Step) -> "Key":
        return self._replace(steps=self.steps + steps)


def source_at(locations: Iterable[str | os.PathLike[str]], **options: Any) -> Source:
    """A source from locations as the user gave them."""
    names = (os.fspath(location) for location in locations)
    absolute = (
        name if has_scheme(name) else os.path.abspath(Path(name).expanduser())  # noqa: PTH100
        for name in names
    )
    return Source(tuple(absolute), **options)


def has_scheme(location: str) -> bool:
    return location.startswith((EXAMPLE, HUB, MEMORY, WITHHELD)) or is_address(location)


Paths = tuple[str, ...]
"""The files of one source, or a single file."""
Relocation = Callable[[Paths], Paths]
Value = TypeVar("Value")


def relocated(value: Value, move: Relocation) -> Value:
    """A state, a key or a part of one, with every `Location` in it moved."""
    moved: Any = value
    if isinstance(value, Key):
        moved = Key(relocated(value.source, move), value.recipe, relocated(value.steps, move))
    elif isinstance(value, tuple):
        moved = tuple(relocated(each, move) for each in value)
    elif is_dataclass(value) and not isinstance(value, type):
        changes = {}
        for name, kind in _fields_with_locations(type(value)).items():
            held = getattr(value, name)
            if kind not in (Location, tuple[Location, ...]):
                changes[name] = relocated(held, move)
            elif held and isinstance(value, Source):
                changes[name] = move(held)
            elif held and kind == Location:
                (changes[name],) = move((held,))
            elif held:
                changes[name] = tuple(move((path,))[0] for path in held)
        if any(new != getattr(value, name) for name, new in changes.items()):
            moved = replace(value, **changes)
    return cast(Value, moved)


def paths_in(value: object) -> list[Paths]:
    """In the order of the fields, so a state's active source comes first."""
    found: dict[Paths, Paths] = {}
    relocated(value, lambda paths: found.setdefault(paths, paths))
    return list(found)


def locations_in(value: object) -> list[str]:
    return [location for paths in paths_in(value) for location in paths]


@cache
def _fields_with_locations(record: type) -> dict[str, object]:
    """Those that may hold any, however deep. The rest, such as a long selection, are passed by."""

    def may_hold(kind: object) -> bool:
        return (
            kind in (Location, Key, Step)
            or is_dataclass(kind)
            or any(map(may_hold, get_args(kind)))
        )

    kinds = get_type_hints(record, include_extras=True)
    return {each.name: kinds[each.name] for each in fields(record) if may_hold(kinds[each.name])}


def is_missing(paths: Paths) -> bool:
    """What is withheld counts as missing. An address does not, since only a request could tell."""
    return not all(
        not path.startswith(WITHHELD) if has_scheme(path) else os.path.exists(path)  # noqa: PTH110
        for path in paths
    )
