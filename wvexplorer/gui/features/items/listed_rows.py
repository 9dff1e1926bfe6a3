"""A space's rows for a table, made only as they come into sight."""

from collections.abc import Iterator

import numpy as np

from wvexplorer.gui.widgets.table import Cell, LazyRows, TableColumn, TableRow
from wvexplorer.model.arrays import Ints
from wvexplorer.model.progress import Progress
from wvexplorer.spaces.space import Space


class ListedRows(LazyRows):
    """Each carries its row of the embedding as its key."""

    def __init__(self, space: Space, rows: Ints) -> None:
        self.space, self.rows = space, rows
        is_quoted = space.rows_are == "use" and space.texts is not space.embedding.words
        self._names: list[str | None] = [*[None] * (not is_quoted), *space.metadata]
        """None is the label. One that we cut from a column's text would say nothing more."""

    @property
    def columns(self) -> list[TableColumn]:
        title = "Word" if self.space.noun == "word" else "Label"
        texts, columns = self.space.texts, self.space.metadata
        words = self.space.embedding.words
        return [
            TableColumn(name or title, wide=(words if name is None else columns[name]) is texts)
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
        for place, row in enumerate(self.rows.tolist()):
            if place % 5_000 == 0:
                progress("Writing the table", place / len(self))
            cells = list(self.row_at(place).cells)
            for n, numbers in numeric.items():
                if (number := float(numbers[row])) < 0:
                    cells[n] = int(number) if number.is_integer() else number
            yield cells
