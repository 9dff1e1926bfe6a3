"""Choosing the columns of a file of questions or ratings."""

from collections.abc import Sequence

from wvexplorer.formats.files.columns import IGNORED, Column
from wvexplorer.formats.lists.question_columns import ANALOGY_ROLES, RATING_ROLES
from wvexplorer.gui.context import Context
from wvexplorer.gui.widgets.column_roles import ColumnRoles
from wvexplorer.gui.widgets.dialogs import FormDialog
from wvexplorer.model.errors import InputError

_ROLES = tuple(dict.fromkeys(ANALOGY_ROLES + RATING_ROLES))


def choose_columns(context: Context, columns: Sequence[Column]) -> None:
    form = ColumnRoles(columns, (*_ROLES, IGNORED), _ROLES, IGNORED)

    def apply() -> None:
        names = {each.role: each.name for each in form.columns if each.role != IGNORED}
        roles = next((r for r in (RATING_ROLES, ANALOGY_ROLES) if set(r) == set(names)), None)
        if roles is None:
            raise InputError("Choose two words and a rating, or three words and an answer.")
        chosen = tuple(names[role] for role in roles)
        context.store.set_in("scoring", "choose columns", columns=chosen, section="")

    dialog = FormDialog(context.parent, "Columns", form, apply, "Use these")
    dialog.resize(720, 360)
    dialog.open()
