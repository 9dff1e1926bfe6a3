"""A file's columns with their first rows and their roles, which the user can change."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from wvexplorer.formats.files import columns as files
from wvexplorer.gui.widgets.basic import button, column, label, row
from wvexplorer.gui.widgets.table import TableColumn, TableRow, TableView

_HEADER = (
    TableColumn("Column"),
    TableColumn("Role"),
    *(TableColumn(f"Row {number + 1}") for number in range(files.SHOWN_ROWS)),
)


class ColumnRoles(QWidget):
    """One line for each column, since a table of vectors has hundreds."""

    def __init__(
        self,
        columns: Sequence[files.FileColumn],
        roles: Sequence[str],
        single: Collection[str],
        spare: str,
    ) -> None:
        """Only one column can have a `single` role; the one that loses it gets `spare`."""
        super().__init__()
        self.columns, self._single, self._spare = list(columns), single, spare
        self.table = TableView("columns", "Select one column or several, then choose a role below.")
        self.buttons = {
            role: button(
                role.capitalize(), "Give this role to the selection.", partial(self._give, role)
            )
            for role in roles
        }
        for each in self.buttons.values():
            each.setAutoDefault(False)
        hint = label("Use the selection as", wrap=False)
        self.setLayout(column(self.table, row(hint, *self.buttons.values(), None)))
        self.table.selectionModel().selectionChanged.connect(self._enable)
        self._show([0])

    def _give(self, role: str) -> None:
        chosen = self.table.selected_keys()
        for place, old in enumerate(self.columns):
            if place in chosen and old.role != role:
                self.columns[place] = replace(old, role=role, reason="")
            elif place not in chosen and old.role == role in self._single:
                self.columns[place] = replace(old, role=self._spare, reason="")
        self._show(chosen)

    def _show(self, selected: Sequence[int]) -> None:
        rows = []
        for place, each in enumerate(self.columns):
            cells = (*each.first_cells, *[""] * files.SHOWN_ROWS)[: files.SHOWN_ROWS]
            tip = each.reason and f"{each.role.capitalize()}: {each.reason}"
            rows.append(TableRow((each.name, each.role.capitalize(), *cells), place, tip=tip))
        scrolled = self.table.verticalScrollBar().value()
        self.table.show_rows(_HEADER, rows)
        self.table.select_keys(selected)
        self.table.verticalScrollBar().setValue(scrolled)
        self._enable()

    def _enable(self) -> None:
        count = len(self.table.selected_keys())
        for role, each in self.buttons.items():
            each.setEnabled(count == 1 if role in self._single else count > 0)
