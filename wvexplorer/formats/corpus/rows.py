"""From a table to documents."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from wvexplorer.formats.corpus.cleaning import SAMPLE_CHARACTERS, Cleaner
from wvexplorer.formats.files.tables import LABEL_NAMES, Table
from wvexplorer.formats.files.text import TextFile
from wvexplorer.model.text.document import (
    Document,
    EncodedText,
    RowCells,
    joined_cells,
    joined_rows,
)
from wvexplorer.model.text.spool import Spool
from wvexplorer.model.threads import blocks

# Scraped reviews are full of these, which would make "br" one of the commonest words.
_LINE_BREAK_TAG = re.compile(r"<br ?/?>", re.IGNORECASE)
ON_COLUMNS = ("The text was taken", "The labels were taken", "That is only")
"""How the notes on the choice of columns begin."""
_SAMPLE_ROWS, _ROWS_AT_ONCE = 200, 10_000
_MOST_COLUMNS, _LONGEST_CELL = 100, 200
_ORANGE_TYPES = re.compile(r"[dcst]|discrete|continuous|string|text|time|basket")
_ORANGE_FLAGS = re.compile(r"(?:(?:[cmiw]|class|meta|ignore|weight|[\w-]+=\S*)(?: +|$))*")


@dataclass
class Rows:
    """The rows of one file, which may come as several tables with the same columns."""

    columns: list[str]
    text: int
    label: int | None
    cleaner: Cleaner | None
    done: int = 0

    @classmethod
    def of(
        cls, table: Table, file: TextFile, text_column: str | None, label_column: str | None
    ) -> "Rows":
        text = table.find(text_column) if text_column else table.likely_text_column()
        label = table.find(label_column) if label_column else table.named(LABEL_NAMES)
        sample = table.rows[:: len(table.rows) // _SAMPLE_ROWS + 1]
        if not text_column and len(table.columns) > 1:
            file.notes.append(f"The text was taken from the column '{table.columns[text]}'.")
            file.notes += _on_other_text(table.columns, sample, text)
        if not label_column and label is not None:
            file.notes.append(f"The labels were taken from the column '{table.columns[label]}'.")
        cells = "\n".join(row[text][:1000] for row in sample)[:SAMPLE_CHARACTERS]
        cleaner = None if file.keep_markup else Cleaner.suited_to(cells, file.markup, cells=True)
        return cls(table.columns, text, label, cleaner)

    def documents(self, table: Table, whole: Document, spool: Spool) -> Iterator[Document]:
        """Runs of the rows that have text."""
        self.columns = table.columns  # Later records may have more.
        for part in blocks(len(table.rows), _ROWS_AT_ONCE):
            numbered = enumerate(table.rows[part], self.done + 1)
            self.done += part.stop - part.start
            if kept := [(n, text, row) for n, row in numbered if (text := self._text_of(row))]:
                numbers, texts, rows = zip(*kept, strict=True)
                yield replace(
                    whole,
                    text=spool.joined([joined_rows(texts)]),
                    category=whole.category if self.label is None else "",
                    rows=self._cells(numbers, rows, spool),
                )

    def _text_of(self, row: list[str]) -> str:
        cell = _LINE_BREAK_TAG.sub("\n", row[self.text])
        return (self.cleaner.clean(cell) if self.cleaner else cell).strip()

    def _cells(self, numbers: Sequence[int], rows: Sequence[list[str]], spool: Spool) -> RowCells:
        def kept(values: Iterable[str]) -> EncodedText:
            return spool.joined([joined_cells(values)])

        label = self.label
        labels = None if label is None else kept(row[label].strip() for row in rows)
        columns = {
            title: kept(_shortened(row[place]) for row in rows)
            for place, title in enumerate(self.columns[:_MOST_COLUMNS])
            if place != self.text
        }
        return RowCells(len(rows), kept(map(str, numbers)), labels, columns)


def cells_of(columns: list[str], row: list[str], without: int) -> dict[str, str]:
    """A row as metadata."""
    cells = enumerate(zip(columns[:_MOST_COLUMNS], row, strict=False))
    return {title: _shortened(cell) for place, (title, cell) in cells if cell and place != without}


def _shortened(cell: str) -> str:
    """Long cells are other texts, of which the start will do."""
    return cell.strip()[:_LONGEST_CELL]


def without_orange_header(table: Table, file: TextFile) -> Table:
    """Orange has a row of types and a row of roles under the names. An empty row is long gone."""
    types = [cell.strip() for cell in table.rows[0]] if table.rows else []
    named = sum(bool(_ORANGE_TYPES.fullmatch(cell)) for cell in types)
    # A category's type may be the list of its values, so in a .tab one "string" is proof enough.
    is_tab, filled = file.member.suffix == ".tab", len(list(filter(None, types)))
    has_string = "string" in types and (is_tab or 2 * named >= filled)
    if not has_string and not (is_tab and named == filled > 0):
        return table
    roles = [cell for row in table.rows[1:2] for cell in row if cell]
    has_roles = 2 * sum(bool(_ORANGE_FLAGS.fullmatch(cell[:200])) for cell in roles) > len(roles)
    file.notes.append(f"{table.name} has Orange's rows of types and roles, which were left out.")
    return replace(table, rows=table.rows[1 + has_roles :])


def _on_other_text(columns: list[str], sample: list[list[str]], text: int) -> list[str]:
    """A note if most of the table's prose is in columns that are not read."""
    sizes = [
        sum(len(cell) for row in sample if " " in (cell := row[column]) or column == text)
        for column in range(len(columns))
    ]
    if 2 * sizes[text] >= sum(sizes):
        return []
    others = sorted(
        (n for n, size in enumerate(sizes) if size and n != text), key=lambda n: -sizes[n]
    )
    names = ", ".join(f"'{columns[n]}'" for n in others[:3])
    more = f" and {len(others) - 3:,} more" * (len(others) > 3)
    return [
        f"That is only {sizes[text] / sum(sizes):.0%} of the text; "
        f"the rest, in {names}{more}, was not read."
    ]
