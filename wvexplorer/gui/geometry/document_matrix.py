"""The word-by-document matrix, read from its sparse form as it scrolls."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView, QTableView

from wvexplorer.formats.spreadsheet import Cell, write_table
from wvexplorer.gui import dialogs, theme
from wvexplorer.gui.geometry.document_source import DocumentSource
from wvexplorer.gui.geometry.parts import ExplainingPage, stretched
from wvexplorer.gui.search import go_to_word
from wvexplorer.gui.theme import MARGIN
from wvexplorer.gui.widgets.basic import button, column, label, plain_tip, row
from wvexplorer.gui.widgets.table import Index, Role
from wvexplorer.model.documents import DocumentTable
from wvexplorer.model.progress import Progress
from wvexplorer.workspace.scene import Scene

if TYPE_CHECKING:
    from wvexplorer.gui.window import Window

MOST_EXPORTED = 50_000_000
# Qt lays out every section of a header, which past this many takes a noticeable moment.
_MOST_SECTIONS = 100_000
_ROOT = QModelIndex()


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.table: DocumentTable | None = None
        self.rows: list[int] = []
        self.selected, self._highest = 0, 1.0

    def show(self, table: DocumentTable, first: list[int]) -> None:
        self.beginResetModel()
        if table is not self.table:
            self._highest = math.log1p(float(table.by_word.data.max(initial=1)))
        rest = np.delete(np.arange(len(table.words)), first)[:_MOST_SECTIONS]
        self.table, self.rows, self.selected = table, first + rest.tolist(), len(first)
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        if parent.isValid() or not self.table:
            return 0
        return min(len(self.table.names), _MOST_SECTIONS)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter.value
        if not self.table or role not in (Role.DisplayRole, Role.BackgroundRole, Role.ToolTipRole):
            return None
        word, document = self.rows[index.row()], index.column()
        count = self.table.count(word, document)
        if role == Role.DisplayRole:
            return f"{count:,}" if count else "·"
        if role == Role.BackgroundRole:
            return theme.translucent(
                theme.current().accent, 0.6 * math.log1p(count) / self._highest
            )
        return plain_tip(
            f"{self.table.words[word]} is {count:,} of the {self.table.lengths[document]:,} "
            f"counted words in {self.table.names[document]}."
        )

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        if not self.table or section >= (self.columnCount() if across else len(self.rows)):
            return None
        if role == Role.FontRole and not across and section < self.selected:
            return theme.current().font(bold=True)
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        name = self.table.names[section] if across else self.table.words[self.rows[section]]
        return name if role == Role.DisplayRole else plain_tip(name)


class _UprightHeader(QHeaderView):
    """Documents have long names and narrow columns. A folder stands beside its file's name."""

    def __init__(self, parent: QTableView) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self.reach = 40

    def sizeHint(self) -> QSize:
        return QSize(0, self.reach)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        look, name = theme.current(), self.model().headerData(section, self.orientation()) or ""
        cut = name.rfind("/") + 1
        lines = [(name[:cut], look.muted)] * bool(cut) + [(name[cut:], look.text)]
        painter.save()
        painter.fillRect(rect, QColor(look.canvas))
        painter.setFont(look.font(12))
        metrics = painter.fontMetrics()
        painter.translate(rect.center().x() - len(lines) * metrics.height() / 2, rect.bottom() - 4)
        painter.rotate(-90)
        for place, (text, colour) in enumerate(lines):
            painter.setPen(QColor(colour))
            short = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, rect.height() - 6)
            painter.drawText(0, place * metrics.height() + metrics.ascent(), short)
        painter.restore()


class DocumentMatrixPage(ExplainingPage):
    def __init__(self, window: "Window", source: DocumentSource) -> None:
        super().__init__(window, "documents to count")
        self._source = source
        self.summary, self.matrix = label(), QTableView()
        self._model, self._header = _Model(self.matrix), _UprightHeader(self.matrix)
        self.matrix.setHorizontalHeader(self._header)
        self.matrix.setModel(self._model)
        self.matrix.setAccessibleName("Words by documents")
        self.matrix.setToolTip(plain_tip("Double-click a row to select its word."))
        self.matrix.setTabKeyNavigation(False)
        self.matrix.setCornerButtonEnabled(False)
        self.matrix.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.matrix.activated.connect(lambda index: self._select(index.row()))
        self.matrix.verticalHeader().sectionDoubleClicked.connect(self._select)
        self.build = button(
            "Make vectors from it",
            "Change the recipe so that a word is described by the documents it occurs in.",
            self._build,
        )
        export = button("Export…", "Save the whole matrix as CSV.", self._export)
        top = stretched(row(self.summary, self.build, export), 1)
        self.set_content(stretched(column(top, self.matrix, margin=MARGIN), 0, 1))

    def depends_on(self, scene: Scene) -> object:
        return self._source.table(scene), scene.selected, scene.material

    def redraw(self, scene: Scene) -> None:
        table, built = self._source.table_for(self, scene), scene.material.build
        if not (table and built):
            return
        advance, line = self.fontMetrics().horizontalAdvance, self.fontMetrics().height()
        ends = (*table.names[:50], table.names[-1])
        longest = max(advance(part) for name in ends for part in name.rsplit("/", 1))
        self._header.reach = min(longest + 12, 8 * line)
        self._header.setDefaultSectionSize(max(2 * line + 8, advance(f"{table.lengths.max():,}")))
        self.matrix.verticalHeader().setDefaultSectionSize(line + 6)
        self.matrix.verticalHeader().setFixedWidth(7 * line)
        self._model.show(table, [term.row for term in scene.selected if term.row is not None])
        self.matrix.scrollToTop()
        words, documents = table.by_word.shape
        cut = f" Up to {_MOST_SECTIONS:,} of each are shown." * (
            max(words, documents) > _MOST_SECTIONS
        )
        self.summary.setText(
            f"{words:,} words by {documents:,} document{'s' * (documents != 1)}. A column is a "
            f"document's vector, a row a word's. Selected words come first.{cut}"
        )
        counting = built.plan.counting
        self.build.setEnabled((counting.context, counting.document) != ("document", table.unit))

    def _select(self, place: int) -> None:
        if table := self._model.table:
            go_to_word(self.host, table.words[self._model.rows[place]])

    def _build(self) -> None:
        if table := self._model.table:
            settings = {"method": "svd", "context": "document", "document": table.unit}
            self.store.change_recipe("use documents as contexts", False, **settings)

    def _export(self) -> None:
        table = self._model.table
        assert table
        if len(table.words) * len(table.names) > MOST_EXPORTED:
            self.host.banner.problem(
                f"A table can be exported with up to {MOST_EXPORTED:,} cells: choose larger "
                "documents, or lower Max. words."
            )
        elif path := dialogs.save_path(self, "Export matrix", "documents.csv", "CSV (*.csv)"):
            self.store.run(
                "export documents", lambda task: _write(path, table, task), lambda _: None
            )


def _write(path: Path, table: DocumentTable, progress: Progress) -> None:
    def lines() -> Iterator[list[Cell]]:
        yield ["word", *table.names]
        for place, word in enumerate(table.words):
            progress("Exporting", place / len(table.words))
            yield [word, *table.coordinates([place])[:, 0].astype(int).tolist()]

    write_table(path, lines())
