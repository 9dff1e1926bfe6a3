"""The dialog in which one column's filter is set: by a range, by categories or by text."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from wvexplorer.gui.context import Context
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.basic import boxed, column, form, label
from wvexplorer.model.columns import Column
from wvexplorer.model.errors import InputError
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.scene.colours import FEW_CATEGORIES
from wvexplorer.workspace.scene.filters import matching
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.state import Filter

_MOST_LISTED = 500
Form = tuple[QWidget, Callable[[], Filter]]


def ask_for_filter(context: Context, space: Space, name: str) -> None:
    values, store = space.column(name), context.store
    now = next((each for each in store.state.filters if each.column == name), Filter(name))
    if values.kind != "text" and len(values.distinct) > FEW_CATEGORIES:
        controls, wanted = _range(values, now)
    elif len(values.distinct) <= _MOST_LISTED and values.values is not space.texts:
        controls, wanted = _categories(values, now)
    else:
        controls, wanted = _text(now)

    def take() -> None:
        if wanted() != Filter(name) and not matching(space, wanted()).any():
            raise InputError(f"No {space.noun} has such a value in the column '{name}'.")
        store.edit("filter", lambda state: edits.set_filter(state, wanted()))

    remarks = [label(values.remark, "warning")] if values.remark else []
    content = boxed(column(controls, *remarks))
    dialog = dialogs.FormDialog(context.parent, f"Filter by {name}", content, take, "Filter")
    dialog.setMinimumWidth(360)
    dialog.open()


def _range(values: Column, now: Filter) -> Form:
    low = QLineEdit(now.low, placeholderText=values.show(float(np.nanmin(values.numbers))))
    high = QLineEdit(now.high, placeholderText=values.show(float(np.nanmax(values.numbers))))
    boxes = boxed(form(("&From", low), ("&To", high)))
    return boxes, lambda: Filter(now.column, low=low.text().strip(), high=high.text().strip())


def _categories(values: Column, now: Filter) -> Form:
    listing, items = QListWidget(), {}
    listing.setAccessibleName(f"Values of {now.column}")
    for place in np.argsort(-values.counts, kind="stable").tolist():
        value = values.distinct[place]
        item = items[value] = QListWidgetItem(f"{value or 'no value'}  ({values.counts[place]:,})")
        item.setCheckState(
            Qt.CheckState.Checked if value in now.values else Qt.CheckState.Unchecked
        )
        listing.addItem(item)
    listing.itemPressed.connect(_toggle)  # a press on the box itself is not reported

    def wanted() -> Filter:
        ticked = (v for v, item in items.items() if item.checkState() == Qt.CheckState.Checked)
        return Filter(now.column, values=tuple(ticked))

    return boxed(column(label("Tick those to show. With none, all are.", "hint"), listing)), wanted


def _toggle(item: QListWidgetItem) -> None:
    is_ticked = item.checkState() == Qt.CheckState.Checked
    item.setCheckState(Qt.CheckState.Unchecked if is_ticked else Qt.CheckState.Checked)


def _text(now: Filter) -> Form:
    box = QLineEdit(now.text)
    return boxed(form(("&Contains", box))), lambda: Filter(now.column, box.text().strip())
