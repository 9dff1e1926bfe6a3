"""A text's documents as a space of their own."""

from dataclasses import dataclass
from typing import cast, get_args

from wvexplorer.model.analysis.documents import map_documents, reading_unit
from wvexplorer.model.build.plan import Plan, make_plan
from wvexplorer.model.errors import InputError
from wvexplorer.model.text.tokens import Tokens
from wvexplorer.model.text.units import DocumentUnit
from wvexplorer.spaces.key import Step
from wvexplorer.spaces.space import Making, Space


@dataclass(frozen=True)
class Documents(Step):
    unit: str

    def derive(self, parent: Space, making: Making) -> Space:
        """A row for each document, made from the vectors of its words."""
        tokens, plan = _text_of(parent)
        units = get_args(DocumentUnit)
        if self.unit not in units:
            raise InputError(f"A document is one of {', '.join(units)}, not '{self.unit}'.")
        unit, held = cast(DocumentUnit, self.unit), parent.build.held_bytes if parent.build else 0
        rows, columns = map_documents(tokens, plan, parent.embedding, unit, making.progress, held)
        if not rows.usable.any():
            raise InputError(
                "These documents all have the same vector, so a map would be one point."
            )
        return parent.with_rows(self, rows, columns, "document")


def usual_unit(space: Space) -> DocumentUnit:
    """What counts as one document of a space that has its text, unless the user says."""
    if space.recipe.document != "auto":
        return space.recipe.document
    tokens, plan = _text_of(space)
    return space.memo.get("reading unit", tokens, lambda: reading_unit(tokens, plan.counting))


def _text_of(space: Space) -> tuple[Tokens, Plan]:
    if space.tokens is None:
        raise InputError(f"{space.source.title} has no text behind it, so there are no documents.")
    return space.tokens, space.build.plan if space.build else make_plan(space.recipe, space.tokens)
