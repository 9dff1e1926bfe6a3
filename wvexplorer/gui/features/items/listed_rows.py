"""A dataset's rows for a table, made only as they come into sight."""

from collections.abc import Iterator

import numpy as np

from wvexplorer.gui.widgets.table import Cell, Column, LazyRows, Row
from wvexplorer.model.arrays import Ints
from wvexplorer.model.progress import Progress
from wvexplorer.workspace.loading.dataset import Dataset


class ListedRows(LazyRows):
    """Each carries its row of the embedding as its key."""

    def __init__(self, dataset: Dataset, rows: Ints) -> None:
        self.dataset, self.rows = dataset, rows
        is_quoted = dataset.rows_are == "use" and dataset.texts is not dataset.embedding.words
        self._names: list[str | None] = [*[None] * (not is_quoted), *dataset.metadata]
        """None is the label. One that we cut from a column's text would say nothing more."""

    @property
    def columns(self) -> list[Column]:
        title = "Word" if self.dataset.noun == "word" else "Label"
        texts, columns = self.dataset.texts, self.dataset.metadata
        words = self.dataset.embedding.words
        return [
            Column(name or title, wide=(words if name is None else columns[name]) is texts)
            for name in self._names
        ]

    def __len__(self) -> int:
        return len(self.rows)

    def row_at(self, place: int) -> Row:
        row, dataset = int(self.rows[place]), self.dataset
        cells = [dataset.label(row) if n is None else dataset.metadata[n][row] for n in self._names]
        return Row(cells, row)

    def ordered(self, column: int, descending: bool) -> "ListedRows":
        """Missing values come last either way."""
        if not 0 <= column < len(self._names):
            return self
        name = self._names[column]
        chosen = self.dataset.label_column if name is None else self.dataset.column(name)
        keys = chosen.sort_keys[self.rows]
        order = np.argsort(-keys if descending else keys, kind="stable")
        return ListedRows(self.dataset, self.rows[order])

    def cells(self, progress: Progress) -> Iterator[list[Cell]]:
        """With the header. Numbers go as numbers, or a spreadsheet would take -1 for a formula."""
        yield [column.title for column in self.columns]
        columns = [None if name is None else self.dataset.column(name) for name in self._names]
        numeric = {n: c.numbers for n, c in enumerate(columns) if c and c.kind == "number"}
        for place, row in enumerate(self.rows.tolist()):
            if place % 5_000 == 0:
                progress("Writing the table", place / len(self))
            cells = list(self.row_at(place).cells)
            for n, numbers in numeric.items():
                if (number := float(numbers[row])) < 0:
                    cells[n] = int(number) if number.is_integer() else number
            yield cells
