"""A text's documents as a space of their own."""

from dataclasses import dataclass
from typing import cast, get_args

from wvexplorer.model.analysis.document_map import map_documents
from wvexplorer.model.errors import InputError
from wvexplorer.model.text.units import DocumentUnit
from wvexplorer.spaces.key import Step
from wvexplorer.spaces.space import Making, Space


@dataclass(frozen=True)
class Documents(Step):
    unit: str

    def derive(self, parent: Space, making: Making) -> Space:
        """A row for each document, made from the vectors of its words."""
        if parent.build is None:
            title = parent.source.title
            raise InputError(f"{title} has no text behind it, so there are no documents.")
        if self.unit not in (units := get_args(DocumentUnit)):
            raise InputError(f"A document is one of {', '.join(units)}, not '{self.unit}'.")
        unit = cast(DocumentUnit, self.unit)
        found = map_documents(parent.build, parent.embedding, unit, making.progress)
        if not found.embedding.usable.any():
            raise InputError(
                "These documents all have the same vector, so a map would be one point."
            )
        return parent.with_rows(self, found.embedding, found.columns, "document")
