"""How a file of vectors is read: its encoding, and the role of each column."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from wvexplorer.formats.files.columns import DIMENSION, LABEL, METADATA, ROLES
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.opening.preview import ENCODINGS
from wvexplorer.gui.widgets.basic import Choice, boxed, column, label, row
from wvexplorer.gui.widgets.column_roles import ColumnRoles
from wvexplorer.gui.widgets.dialogs import FormDialog
from wvexplorer.model.errors import InputError
from wvexplorer.spaces.space import Space

_HINT = "Labels name the points, dimensions place them, and metadata can colour them."


def show_columns(context: Context, space: Space) -> None:
    source, before = space.source, space.reading.roles
    roles = ColumnRoles(before, ROLES, [LABEL], METADATA) if before else None
    tip = "How the file's bytes become letters; change it if accents look wrong"
    encodings = [source.encoding]
    encoding = Choice(tip, encodings.append, ENCODINGS.items())
    encoding.show_value(source.encoding)
    encoding.setMinimumContentsLength(24)

    def apply() -> None:
        after = roles.columns if roles else []
        for role in (LABEL, DIMENSION):
            if role in {c.role for c in before} - {c.role for c in after}:
                raise InputError(f"Give at least one column the role {role.capitalize()}.")
        changes = [
            (new.name, new.role) for old, new in zip(before, after, strict=True) if old != new
        ]
        kept = [each for each in source.columns if each[0] not in dict(changes)]
        chosen = replace(source, encoding=encodings[-1], columns=(*kept, *changes))
        if chosen != source:
            context.store.switch("change the reading", (chosen, space.recipe))

    parts: list[QWidget] = [label(_HINT, "hint"), roles] if roles else []
    content = boxed(column(*parts, row(label("Encoding", wrap=False), encoding, None)))
    dialog = FormDialog(context.parent, "Columns and encoding", content, apply, "Use these")
    dialog.resize(720, 460 if roles else 0)
    dialog.open()
