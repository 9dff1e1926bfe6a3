"""From a table to documents, or to the metadata of the files beside it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from wvexplorer.formats.corpus.cleaning import Cleaner, decoded_once
from wvexplorer.formats.corpus.tagged import TOKEN_TITLES, is_prose
from wvexplorer.formats.files import delimited
from wvexplorer.formats.files.columns import SUMMARY, TEXT_TITLES, Table, cell_text, pick
from wvexplorer.formats.files.packing import FileError
from wvexplorer.formats.files.text import TextFile
from wvexplorer.model.text.document import (
    Document,
    EncodedText,
    RowCells,
    Spool,
    joined_cells,
    joined_rows,
)
from wvexplorer.model.wording import listed

# Scraped reviews are full of these, which would make "br" one of the commonest words.
_LINE_BREAK_TAG = re.compile(r"<br ?/?>", re.IGNORECASE)
ON_COLUMNS = ("The text was taken", "The labels were taken", "That is only")
"""How the notes on the choice of columns begin."""
_SEVERAL_WORDS = re.compile(r"(?: [^\W\d]++){2}|[\u3040-\u9fff]{9}")
_LABEL_TITLES = ("label", "category")
_SAMPLE_ROWS, _WIDEST = 200, 5_000
_MOST_COLUMNS, _LONGEST_CELL = 100, 200
_ORANGE_TYPES = re.compile(r"[dcst]|discrete|continuous|string|text|time|basket")
_ORANGE_FLAGS = re.compile(r"(?:(?:[cmiw]|class|meta|ignore|weight|[\w-]+=\S*)(?: +|$))*")


def is_table_of_texts(file: TextFile) -> bool:
    """Saved as .txt, a table gives itself away by its header, or by a label beside each text."""
    if file.member.suffix in (".csv", ".tsv", ".tab"):
        return True
    lines = [line for line in file.start[: 2**16].split("\n")[:50] if line.strip()]
    top = (cell for line in lines[:10] for cell in re.split("[\t,;|]", line) if cell != line)
    if file.wanted and file.wanted[0].casefold() in {cell.strip('" ').casefold() for cell in top}:
        return True
    # Prose has a space after its commas and semicolons, except where one ends an entity.
    parted = sum(bool(re.search(r"[\t|]|[,;]\S", re.sub(r"&#?\w+;", "", line))) for line in lines)
    if file.keep_markup or len(lines) < 3 or parted < len(lines) / 3:
        return False
    layout = delimited.find_layout(delimited.first_lines(file), "\t")
    if layout.width < 2 or any(len(row) != layout.width or not row[0] for row in layout.sample[1:]):
        return False
    if any(title.casefold() in (*TEXT_TITLES, *TOKEN_TITLES) for title in layout.titles):
        return True
    columns = list(zip(*layout.sample[1:], strict=True))
    has_labels = any(not is_prose(c) and 3 <= 1.5 * len(set(c)) <= len(c) for c in columns)
    is_parted = has_labels or layout.delimiter == "\t"
    is_parted &= all(is_prose(c) or max(map(len, c)) < 40 for c in columns)
    return is_parted and not layout.notes and sum(map(is_prose, columns)) == 1


@dataclass
class TextColumns:
    """The roles of one file's columns. Its rows may come as many tables."""

    names: list[str]
    text: int
    label: int | None
    cleaner: Cleaner
    rows_done: int = 0

    @classmethod
    def of(
        cls, table: Table, file: TextFile, text_column: str | None, label_column: str | None
    ) -> "TextColumns":
        names, spread = table.names, slice(None, None, len(table) // _SAMPLE_ROWS + 1)
        if len(names) > _WIDEST:
            raise FileError(file.name, f"has {len(names):,} columns, too many for a table of texts")

        def place_of(wanted: str) -> int:
            if not (found := pick(names, wanted)):
                raise FileError(file.name, f"has no column '{wanted}', only {listed(names, 50)}")
            return found[0]

        samples = [
            [cell if isinstance(cell, str) else "" for cell in column[spread]]
            for column in table.columns
        ]
        text = place_of(text_column) if text_column else _likely_text(table, samples)
        if not (text_column or any(samples[text])):
            raise FileError(file.name, f"has no text in the column '{names[text]}', nor in another")
        label = place_of(label_column) if label_column else table.titled(_LABEL_TITLES)
        if not text_column and len(names) > 1:
            file.note(f"The text was taken from the column '{names[text]}'.")
            file.notes += _on_other_text(names, samples, text)
        if not label_column and label is not None:
            file.note(f"The labels were taken from the column '{names[label]}'.")
        cells = "\n".join(cell[:1000] for cell in samples[text])
        return cls(names, text, label, Cleaner.suited_to(cells, file, are_cells=True))

    @property
    def text_name(self) -> str:
        return self.names[self.text]

    def document(self, table: Table, whole: Document, spool: Spool) -> Document | None:
        """The run of its rows that have text."""
        self.names = table.names  # Later records may have more.
        texts = [
            self.cleaner.clean(_LINE_BREAK_TAG.sub("\n", cell)).strip()
            for cell in table.texts(self.text)
        ]
        if (
            len(texts) > 2
            and SUMMARY.fullmatch(texts[-1])
            and " " in texts[-2]
            and len(self.names) > 1
        ):
            self.cleaner.file.note(
                f"{whole.name} ends in the row '{texts.pop()}', which was left out."
            )
        kept, before = [row for row, text in enumerate(texts) if text], self.rows_done
        self.rows_done += len(table)
        if not kept:
            return None

        def packed(cells: Iterable[str]) -> EncodedText:
            return spool.joined([joined_cells(cells)])

        def column(place: int) -> EncodedText:
            cells = table.columns[place]
            return packed(_as_metadata(cells[row]) for row in kept)

        places = (i for i in range(min(_MOST_COLUMNS, len(self.names))) if i != self.text)
        cells = RowCells(
            len(kept),
            packed(str(before + row + 1) for row in kept),
            None if self.label is None else column(self.label),
            {self.names[place]: column(place) for place in places},
        )
        text = spool.joined([joined_rows(filter(None, texts))])
        return replace(
            whole, text=text, category=whole.category if self.label is None else "", rows=cells
        )


def _likely_text(table: Table, samples: list[list[str]]) -> int:
    """By its title, or else by its words. A list of references has many numbers among them."""
    sizes = []
    for cells in samples:
        text = " ".join(cell[:2000] for cell in cells)
        words, numbers = len(re.findall(r"[^\W\d]+", text)), len(re.findall(r"\d+", text))
        sizes.append(words / 10 if 8 * numbers > words else words)
    named = table.titled(TEXT_TITLES)
    if named is not None and (sizes[named] or not any(sizes)):
        return named
    return sizes.index(max(sizes))


def _on_other_text(names: list[str], samples: list[list[str]], text: int) -> list[str]:
    """A note if other columns hold much of the table's prose."""
    sizes = [
        sum(len(cell) for cell in cells if place == text or _SEVERAL_WORDS.search(cell))
        for place, cells in enumerate(samples)
    ]
    if sizes[text] >= 0.8 * sum(sizes):
        return []
    others = sorted(
        (i for i, size in enumerate(sizes) if size and i != text), key=lambda i: -sizes[i]
    )
    return [
        f"That is only {sizes[text] / sum(sizes):.0%} of the text; "
        f"the rest, in {listed([repr(names[i]) for i in others], 3)}, was not read."
    ]


def _as_metadata(cell: object) -> str:
    """Long cells are other texts or vectors, of which the start will do."""
    if type(cell) is str and cell.isascii():
        return cell.strip()[:_LONGEST_CELL]
    short = cell if isinstance(cell, str) or not hasattr(cell, "__len__") else cell[:20]  # type: ignore[index]
    return decoded_once(cell_text(short).strip())[:_LONGEST_CELL]


def without_orange_header(table: Table, file: TextFile) -> Table:
    """Orange has a row of types and a row of roles under the names. An empty row is long gone."""
    types = [cell_text(column[0]).strip() for column in table.columns]
    named = sum(bool(_ORANGE_TYPES.fullmatch(cell)) for cell in types)
    # A category's type may be the list of its values, so in a .tab one "string" is proof enough.
    is_tab, filled = file.member.suffix == ".tab", len(list(filter(None, types)))
    has_string = "string" in types and (is_tab or 2 * named >= filled)
    if not has_string and not (is_tab and named == filled > 0):
        return table
    roles = [cell_text(cell) for column in table.columns for cell in column[1:2] if cell]
    has_roles = 2 * sum(bool(_ORANGE_FLAGS.fullmatch(cell[:200])) for cell in roles) > len(roles)
    file.note(f"{file.name} has Orange's rows of types and roles, which were left out.")
    return Table(table.titles, [column[1 + has_roles :] for column in table.columns])


def with_side_table(
    documents: list[Document], name: str, tables: Sequence[Table]
) -> tuple[list[Document], str] | None:
    """If the table has a row for each file beside it: those with their metadata, and a note."""
    # An archive's top folder may have been taken off a document's name.
    others = [each for each in documents if not f"/{name}".endswith(f"/{each.file}")]
    files, names = {document.file for document in others}, tables[0].names[:_MOST_COLUMNS]
    table = [
        row for part in tables for row in zip(*map(part.texts, range(len(names))), strict=True)
    ]
    if not (found := _rows_by_file(table, files)):
        return None
    (key, rows), label = found, tables[0].titled(_LABEL_TITLES)
    for place, each in enumerate(others):
        if row := rows.get(each.file):
            cells = {
                names[i]: _as_metadata(cell) for i, cell in enumerate(row) if cell and i != key
            }
            category = each.category if label is None else cells.get(tables[0].names[label], "")
            others[place] = replace(each, metadata=cells | dict(each.metadata), category=category)
    note = f"{name} describes the files by its column '{names[key]}', so it is their metadata."
    lacking = sorted(files - rows.keys())
    return others, f"{note} It has no row for {listed(lacking, 1)}." if lacking else note


def _rows_by_file(
    table: list[tuple[str, ...]], files: set[str]
) -> tuple[int, dict[str, tuple[str, ...]]] | None:
    """The column that names the most files, if those are half of the files or half of the rows."""
    named: dict[str, str | None] = {}
    for file in files:
        for form in set(_forms(file)):
            named[form] = None if form in named else file
    best: tuple[int, dict[str, tuple[str, ...]]] = 0, {}
    for column in range(len(table[0]) if table else 0):
        rows = {}
        for row in table:
            forms = _forms(row[column]) if len(row[column]) < 500 else []
            if match := next(filter(None, map(named.get, forms)), None):
                rows[match] = row
        best = (column, rows) if len(rows) > len(best[1]) else best
    is_enough = len(best[1]) > 1 and 2 * len(best[1]) >= min(len(files), len(table))
    # Rows of prose with ids 1, 2, 3 do not describe the files 1.txt and 2.txt.
    return best if is_enough and len(table) <= 20 * len(best[1]) else None


def _forms(path: str) -> list[str]:
    """With and without its folders and its suffix, the fullest first."""
    parts = path.strip().casefold().replace("\\", "/").split("/")
    tails = ["/".join(parts[start:]) for start in range(len(parts))]
    return [form for tail in tails for form in (tail, tail.rpartition(".")[0]) if form]
