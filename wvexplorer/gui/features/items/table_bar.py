"""The bar under the map, with the filters, and the table that it opens."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QMenu, QSizePolicy

from wvexplorer.formats.files.spreadsheet import write_table
from wvexplorer.gui.context import Context
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.theme import MARGIN
from wvexplorer.gui.widgets.basic import (
    ElidedLabel,
    button,
    column,
    line_edit,
    menu_button,
    row,
    tool_button,
)
from wvexplorer.gui.widgets.table import Cell, LazyRows, TableColumn, TableRow, TableView
from wvexplorer.model.analysis.documents import TELLING
from wvexplorer.model.arrays import Ints
from wvexplorer.model.progress import Progress
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.scene.filters import describe_filters
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.state import Filter

_MAP_SHARE, _TABLE_SHARE = 2, 1
_WIDEST = 150
_MANY = 20_000
_REST_MS = 120
"""The table follows once the map has been still for so long, which keeps panning smooth."""


def title_of(space: Space, column: str) -> str:
    """Saved filters and programs know the documents' keywords by another name."""
    return "keywords" if space.noun == "document" and column == TELLING else column


class ListedRows(LazyRows):
    """Each carries its row of the embedding as its key."""

    def __init__(self, space: Space, rows: Ints) -> None:
        self.space, self.rows = space, rows
        is_quoted = space.rows_are == "use" and space.texts is not space.embedding.words
        self._names = [*space.metadata] if is_quoted else [None, *space.metadata]
        """None is the label. One that we cut from a column's text would say nothing more."""

    @property
    def columns(self) -> list[TableColumn]:
        title = "Word" if self.space.noun == "word" else "Label"
        texts, columns = self.space.texts, self.space.metadata
        words = self.space.embedding.words
        return [
            TableColumn(
                title_of(self.space, name) if name else title,
                wide=(words if name is None else columns[name]) is texts,
            )
            for name in self._names
        ]

    def __len__(self) -> int:
        return len(self.rows)

    def row_at(self, place: int) -> TableRow:
        row, space = int(self.rows[place]), self.space
        cells = [space.label(row) if n is None else space.metadata[n][row] for n in self._names]
        return TableRow(cells, row)

    def ordered(self, column: int, descending: bool) -> "ListedRows":
        """Missing values come last either way."""
        if not 0 <= column < len(self._names):
            return self
        name = self._names[column]
        chosen = self.space.label_column if name is None else self.space.column(name)
        keys = chosen.sort_keys[self.rows]
        order = np.argsort(-keys if descending else keys, kind="stable")
        return ListedRows(self.space, self.rows[order])

    def cells(self, progress: Progress) -> Iterator[list[Cell]]:
        """With the header. Numbers go as numbers, or a spreadsheet would take -1 for a formula."""
        yield [column.title for column in self.columns]
        columns = [None if name is None else self.space.column(name) for name in self._names]
        numeric = {n: c.numbers for n, c in enumerate(columns) if c and c.kind == "number"}
        for place, position in enumerate(self.rows.tolist()):
            if place % 5_000 == 0:
                progress("Writing the table", place / len(self))
            cells = list(self.row_at(place).cells)
            for n, numbers in numeric.items():
                if (number := float(numbers[position])) < 0:
                    cells[n] = int(number) if number.is_integer() else number
            yield cells


class RowTable(TableView):
    def __init__(self, context: Context) -> None:
        super().__init__("rows")
        self._context = context
        self._fitted_width = 0
        self.horizontalHeader().setStretchLastSection(True)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.width() != self._fitted_width:
            self._fitted_width = self.width()
            self._fit_columns()

    def _fit_columns(self) -> None:
        """The fullest text gets the room that the other columns leave, or else it scrolls."""
        header, columns, rows = self.horizontalHeader(), self._model.columns, self.rows[:40]
        advance, widths = self.fontMetrics().horizontalAdvance, []
        for place, each in enumerate(columns):
            texts = (each.title + "▾", *(str(row.cells[place])[:80] for row in rows))
            widths.append(min(max(map(advance, texts)) + 14, 2 * _WIDEST if each.wide else _WIDEST))
        room = self.width() - self.verticalScrollBar().sizeHint().width() - 2 * self.frameWidth()
        spare = max(room - sum(widths), 0)
        for place, (each, width) in enumerate(zip(columns, widths, strict=True)):
            header.resizeSection(place, width + spare if each.wide and width >= _WIDEST else width)

    def export(self) -> None:
        rows = self.rows
        if not isinstance(rows, ListedRows):  # it has only just been opened
            return
        self._context.export(
            "Export table", "rows.csv", lambda path, report: write_table(path, rows.cells(report))
        )


class TableBar(Panel):
    def __init__(self, main_map: MapView, map_column: QBoxLayout) -> None:
        super().__init__(main_map.context)
        self._map, self._column = main_map, map_column
        self.summary = ElidedLabel("hint")
        self.toggle = tool_button("", "List the rows that are in view or selected.", self.switch)
        self.toggle.setProperty("kind", "fold")
        tip = "Show only the rows with this in a label or a column."
        self.finder = line_edit("Find text in labels and columns", tip, "Find text")
        self.finder.setFixedWidth(130)
        self.finder.editingFinished.connect(self._find)
        self.filters = QMenu(self)
        self.filters.aboutToShow.connect(self._list_columns)
        self._filter = menu_button("Filter", "Show only some values of a column.", self.filters)
        self.show_all = button(
            "Show all", "Remove the filters.", lambda: self.store.set("show all", filters=())
        )
        self.table = RowTable(self.context)
        self.table.on_pick(self._select)
        self._export = button("Export…", "Save these rows as CSV.", self.table.export)
        line = row(
            self.toggle, self.summary, self.show_all, self.finder, self._filter, self._export
        )
        line.setContentsMargins(MARGIN, 2, MARGIN, 2)
        line.setStretch(1, 1)
        layout = column(line, self.table)
        layout.setSpacing(0)
        self.setLayout(layout)
        self.timer = QTimer(self, singleShot=True)
        self.timer.timeout.connect(self._list_rows)
        main_map.crowd_changed.connect(lambda: self.timer.start(_REST_MS))

    def switch(self) -> None:
        self.store.look(table_is_open=not self.store.state.table_is_open)

    def depends_on(self, scene: Scene) -> object:
        state = scene.state
        return scene.drawn.space, state.selection, state.filters, state.table_is_open

    def redraw(self, scene: Scene) -> None:
        state, space = scene.state, scene.drawn.space
        self.toggle.setText(f"{'▾' if state.table_is_open else '▸'} Table")
        self.table.setVisible(state.table_is_open)
        self._export.setVisible(state.table_is_open)
        self._filter.setVisible(bool(space.metadata))
        self.show_all.setVisible(bool(describe_filters(space, state.filters)))
        self.finder.setText(next((each.text for each in state.filters if not each.column), ""))
        self._column.setStretchFactor(self._map, _MAP_SHARE)
        self._column.setStretchFactor(self, _TABLE_SHARE if state.table_is_open else 0)
        if len(space.embedding) > _MANY and (state.table_is_open or space.holds_items):
            self.results.get("index the columns", space, partial(_index_columns, space))
        self.timer.start(0)

    def _list_rows(self) -> None:
        if not (self.store.scene and self.isVisible() and self._map.picture):
            return
        scene = self.store.scene.drawn
        space, rows, which = scene.space, _selected_rows(scene), "selected"
        if scene.passing is not None:
            rows = rows[scene.passing[rows]]
        focus = int(rows[0]) if len(rows) == 1 else None
        if len(rows) < 2:
            rows, which = self._map.renderer.crowd.rows, "in view"
        count = f"{len(rows):,} of {len(space.embedding):,} {space.noun}s {which}"
        filters = describe_filters(space, scene.state.filters)
        self.summary.setText(f"{count}: {filters}" if filters else count)
        if not scene.state.table_is_open:
            return
        listed, table = ListedRows(space, rows), self.table
        given = table.given
        if not (
            isinstance(given, ListedRows)
            and given.space is space
            and np.array_equal(given.rows, rows)
        ):
            table.show_rows(listed.columns, listed)
        assert isinstance(table.rows, ListedRows)
        if len(places := np.flatnonzero(table.rows.rows == focus)):
            table.selectRow(int(places[0]))
        else:
            table.clearSelection()

    def _select(self, row: int) -> None:
        assert isinstance(self.table.rows, ListedRows)
        name = self.table.rows.space.embedding.words[row]
        if len(self.store.state.selection) > 1:  # the table lists these, and must not collapse
            self.store.edit("select", lambda state: edits.add_to_selection(state, name))
        else:
            self.store.select(name)

    def _find(self) -> None:
        wanted = Filter(text=self.finder.text().strip())
        self.store.edit("find text", lambda state: edits.set_filter(state, wanted))

    def _list_columns(self) -> None:
        from wvexplorer.gui.features.items.filter_form import ask_for_filter

        assert self.store.scene
        space = self.store.scene.drawn.space
        self.filters.clear()
        for name in space.metadata:
            ask = partial(ask_for_filter, self.context, space, name)
            self.filters.addAction(f"{title_of(space, name).replace('&', '&&')}…", ask)


def _index_columns(space: Space, progress: Progress) -> None:
    """Ahead of the first sort or search, which would hold up the window."""
    for name in (None, *space.metadata):
        progress("Indexing the columns", 0)
        (space.label_column if name is None else space.column(name)).prepare()


def _selected_rows(scene: Scene) -> Ints:
    if scene.selected_in_crowd is not None:
        return np.flatnonzero(scene.selected_in_crowd)
    return np.array(sorted(term.row for term in scene.selected if term.row is not None), np.intp)
