"""Where words come from, and how to read it."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from wvexplorer.formats.examples.catalogue import EXAMPLES
from wvexplorer.model.recipe import Recipe, recipe_from

EXAMPLE, HUB, MEMORY = "example:", "hf:", "memory:"


@dataclass(frozen=True)
class Source:
    locations: tuple[str, ...] = ()
    """Absolute paths, or one of `example:NAME`, `hf:ORG/MODEL` and `memory:TITLE`."""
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
    old_readers: bool = False
    """Read as for a workspace of version 1: no PDF, Word, workbook or reshaped JSON."""
    columns: tuple[tuple[str, str], ...] = ()
    """Columns of a table of vectors, each with the role that the user gave it."""

    def named(self, scheme: str) -> str | None:
        """What follows `scheme` in the location, if it is of that kind."""
        first = self.locations[0] if self.locations else ""
        return first.removeprefix(scheme) if first.startswith(scheme) else None

    @property
    def paths(self) -> list[Path]:
        return [Path(location) for location in self.locations if not has_scheme(location)]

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
        name = self.named(MEMORY) or Path(self.named(HUB) or self.locations[0]).name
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


Key = tuple[Source, Recipe]
"""What names a space."""


def source_at(locations: Iterable[str | os.PathLike[str]], **options: Any) -> Source:
    """A source from locations as the user gave them."""
    names = (os.fspath(location) for location in locations)
    absolute = (
        name if has_scheme(name) else os.path.abspath(Path(name).expanduser())  # noqa: PTH100
        for name in names
    )
    return Source(tuple(absolute), **options)


def has_scheme(location: str) -> bool:
    return location.startswith((EXAMPLE, HUB, MEMORY))


Paths = tuple[str, ...]
"""The files of one source, or a single file."""
Relocation = Callable[[Paths], Paths]


def relocated_source(source: Source, move: Relocation) -> Source:
    if not source.locations or has_scheme(source.locations[0]):
        return source
    return replace(source, locations=move(source.locations))


def is_missing(paths: Paths) -> bool:
    return not all(has_scheme(path) or os.path.exists(path) for path in paths)  # noqa: PTH110
