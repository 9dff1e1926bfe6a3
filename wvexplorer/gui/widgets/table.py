"""A read-only table that sorts, copies and exports."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QMenu,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from wvexplorer.formats.files.spreadsheet import Cell as Cell
from wvexplorer.formats.files.spreadsheet import table_text, write_table
from wvexplorer.gui import theme
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.basic import number, plain_tip
from wvexplorer.gui.widgets.figure import Figure, add_figure_actions

Index: TypeAlias = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()


@dataclass(frozen=True)
class TableColumn:
    title: str
    tip: str = ""
    decimals: int | None = None
    """None for a column of text."""
    percent: bool = False
    wide: bool = False
    """It shares the spare room, as columns of text do."""

    def show(self, cell: Cell) -> str:
        if isinstance(cell, str):
            return cell
        if cell is None and self.decimals is None:
            return ""
        if self.percent and cell is not None:
            return f"{cell:.{self.decimals or 0}%}"
        return number(cell, self.decimals or 0)


@dataclass(frozen=True)
class TableRow:
    cells: Sequence[Cell]
    key: object = None
    """What the table's signals carry for this row."""
    colour: str | None = None
    tip: str = ""
    fills: Sequence[QColor | None] = ()


class LazyRows(Sequence[TableRow]):
    """Too many to make at once."""

    @abstractmethod
    def row_at(self, place: int) -> TableRow: ...

    @abstractmethod
    def ordered(self, column: int, descending: bool) -> "LazyRows": ...

    def __getitem__(self, place: Any) -> Any:
        places = range(len(self))[place]
        return self.row_at(places) if isinstance(places, int) else list(map(self.row_at, places))


class _TableModel(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.columns: Sequence[TableColumn] = ()
        self.given: Sequence[TableRow] = ()
        self.rows: Sequence[TableRow] = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in _ROLES:
            return None
        row, place = self.rows[index.row()], index.column()
        if role == Role.DisplayRole:
            return self.columns[place].show(row.cells[place])
        if role == Role.TextAlignmentRole:
            return _alignment(self.columns[place])
        if role == Role.ForegroundRole:
            return QColor(row.colour) if row.colour else None
        if role == Role.BackgroundRole:
            return row.fills[place] if row.fills else None
        cell = row.cells[place]
        return plain_tip(row.tip or (cell if isinstance(cell, str) else "")) or None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == Role.ToolTipRole:
            return plain_tip(column.tip or column.title)
        if role == Role.TextAlignmentRole:
            return _alignment(column)
        return column.title if role == Role.DisplayRole else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.beginResetModel()
        self.rows, descending = self.given, order == Qt.SortOrder.DescendingOrder
        if isinstance(self.given, LazyRows):
            self.rows = self.given.ordered(column, descending)
        elif 0 <= column < len(self.columns):
            self.rows = sorted(
                self.given, key=lambda row: _sort_key(row.cells[column]), reverse=descending
            )
        self.endResetModel()


_ROLES = frozenset(
    role.value
    for role in (
        *(Role.DisplayRole, Role.TextAlignmentRole, Role.ToolTipRole),
        *(Role.ForegroundRole, Role.BackgroundRole),
    )
)


def _alignment(column: TableColumn) -> int:
    side = Qt.AlignmentFlag.AlignLeft if column.decimals is None else Qt.AlignmentFlag.AlignRight
    return (side | Qt.AlignmentFlag.AlignVCenter).value


def _sort_key(cell: Cell) -> tuple[int, float, str]:
    if isinstance(cell, str):
        return 1, 0, cell.casefold()
    return (2, 0, "") if cell is None else (0, cell, "")


class TableView(QTableView):
    pressed_row = Signal(object)
    """A row was clicked; carries its key."""
    chosen_row = Signal(object)
    """A row was double-clicked, or Enter was pressed on it."""

    def __init__(self, name: str, tip: str = "", fit_rows: int | None = None) -> None:
        """With `fit_rows`, it is as tall as its rows, up to that many. `name` names its export."""
        super().__init__()
        self._name, self._fit_rows = name, fit_rows
        self._model = _TableModel(self)
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setToolTip(plain_tip(tip))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        header = self.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        header.setHighlightSections(False)
        self.setSortingEnabled(True)
        self.clicked.connect(lambda index: self.pressed_row.emit(self.rows[index.row()].key))
        self.doubleClicked.connect(lambda index: self.chosen_row.emit(self.rows[index.row()].key))

    @property
    def given(self) -> Sequence[TableRow]:
        return self._model.given

    @property
    def rows(self) -> Sequence[TableRow]:
        """In the order shown."""
        return self._model.rows

    def on_pick(self, run: Callable[[Any], object]) -> None:
        """Call `run` with the key of a row that is clicked, or chosen from the keyboard."""
        self.pressed_row.connect(run)
        self.chosen_row.connect(run)

    def show_rows(self, columns: Sequence[TableColumn], rows: Sequence[TableRow]) -> None:
        header = self.horizontalHeader()
        self._model.columns, self._model.given = columns, rows
        self._model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        self.ensurePolished()
        self._fit_to_font()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.model() and self._model.columns:
            self._fit_to_font()

    def _fit_to_font(self) -> None:
        header, columns, rows = self.horizontalHeader(), self._model.columns, self.rows
        line = self.fontMetrics().height() + 6
        self.verticalHeader().setDefaultSectionSize(line)
        self._fit_columns()
        if self._fit_rows:
            height = max(1, min(len(rows), self._fit_rows)) * line + 2
            if not header.isHidden():
                height += header.sizeHint().height()
            may_scroll = self.horizontalScrollBarPolicy() != Qt.ScrollBarPolicy.ScrollBarAlwaysOff
            if may_scroll and len(columns) > 5:
                height += self.horizontalScrollBar().sizeHint().height()
            self.setFixedHeight(height)

    def select_keys(self, keys: Sequence[object]) -> None:
        self.clearSelection()
        flags = self.selectionModel().SelectionFlag
        for place, row in enumerate(self.rows):
            if row.key in keys:
                self.selectionModel().select(self._model.index(place, 0), flags.Select | flags.Rows)

    def selected_keys(self) -> list[Any]:
        return [self.rows[index.row()].key for index in self.selectionModel().selectedRows()]

    def cells(self, selected_only: bool = False) -> list[Sequence[Cell]]:
        """The header and the rows, at full precision."""
        chosen = sorted(index.row() for index in self.selectionModel().selectedRows())
        rows = [self.rows[place] for place in chosen] if selected_only and chosen else self.rows
        return [[column.title for column in self._model.columns], *(row.cells for row in rows)]

    def copy(self, selected_only: bool = True) -> None:
        QApplication.clipboard().setText(table_text(self.cells(selected_only), "\t"))

    def export(self) -> None:
        if path := dialogs.save_path(self, "Export table", f"{self._name}.csv", "CSV (*.csv)"):
            write_table(path, self.cells())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.chosen_row.emit(self.rows[self.currentIndex().row()].key)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Copy", self.copy)
        menu.addAction("Copy all", lambda: self.copy(selected_only=False))
        menu.addAction("Export as CSV…", self.export)
        if isinstance(self, Figure):
            add_figure_actions(menu, self)
        menu.popup(event.globalPos())

    def _fit_columns(self) -> None:
        """Numbers get the room they need, and text shares the rest unless there is none."""
        header, columns, advance = self.horizontalHeader(), self._model.columns, self.fontMetrics()
        for place, column in enumerate(columns):
            shown = (column.show(row.cells[place]) for row in self.rows[:100])
            widest = max(map(advance.horizontalAdvance, (column.title, *shown)))
            is_wide = column.wide or column.decimals is None
            stretches = is_wide and len(columns) <= 7 and not self._is_matrix()
            mode = (
                QHeaderView.ResizeMode.Stretch if stretches else QHeaderView.ResizeMode.Interactive
            )
            header.setSectionResizeMode(place, mode)
            header.resizeSection(place, min(widest + 14, 200))

    def _is_matrix(self) -> bool:
        return bool(self.rows and self.rows[0].fills) and len(self._model.columns) > 4


class ShareBars(QStyledItemDelegate):
    """Bars behind the figures of a column whose cells run from 0 to 1."""

    def __init__(self, table: TableView, colour: Callable[[theme.Theme], str]) -> None:
        super().__init__(table)
        self._table, self._colour = table, colour

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        share = self._table.rows[index.row()].cells[index.column()]
        self.paint_bar(painter, QRectF(self._table.visualRect(index)), share)

    def paint_bar(self, painter: QPainter, cell: QRectF, share: Cell) -> None:
        if isinstance(share, float):
            look, edge = theme.current(), cell.height() / 5
            number = painter.fontMetrics().horizontalAdvance("100%")
            track = cell.adjusted(8, edge, -number - 8, -edge)
            painter.fillRect(track, QColor(look.grid))
            track.setWidth(track.width() * share)
            painter.fillRect(track, QColor(self._colour(look)))
