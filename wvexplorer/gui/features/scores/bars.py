"""Accuracy and coverage by section: a table of bars, which also exports as a figure."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from wvexplorer.gui import theme
from wvexplorer.gui.plotting.painting import LEFT, RIGHT, write
from wvexplorer.gui.widgets.share_bars import ShareBars
from wvexplorer.gui.widgets.table import TableColumn, TableRow, TableView
from wvexplorer.model.analysis.evaluation import AnalogyScore

_COLUMNS = (
    TableColumn("Section"),
    *(
        TableColumn(title, tip, 0, percent=True, wide=True)
        for title, tip in (
            ("Accuracy", "The share of the answered questions that came out right."),
            ("Coverage", "The share of the questions whose words all have vectors."),
        )
    ),
    TableColumn("Questions", decimals=0),
)
_FIGURE_WIDTHS = 0.28, 0.34, 0.24, 0.14


class SectionBars(TableView):
    figure_name = "scores"

    def __init__(self) -> None:
        super().__init__("scores", "Click a section to list its wrong answers.")
        self._title = ""
        self._bars = {
            1: ShareBars(self, lambda look: look.accent),
            2: ShareBars(self, lambda look: look.crowd),
        }
        for place, bars in self._bars.items():
            self.setItemDelegateForColumn(place, bars)

    def show_score(self, title: str, score: AnalogyScore) -> None:
        self._title = title
        rows = [TableRow((s.name, s.accuracy, s.coverage, s.total), s.name) for s in score.sections]
        self.show_rows(_COLUMNS, rows)

    def paint_figure(self, painter: QPainter, area: QRectF) -> None:
        """Every section, in the order shown, however many are scrolled out of view."""
        look = theme.current()
        area = area.adjusted(theme.MARGIN, theme.GAP, -theme.MARGIN, -theme.GAP)
        step = min(area.height() / (len(self.rows) + 2.5), 32 * look.scale)
        size = min(13, max(1, 0.7 * step / look.scale))
        painter.setFont(look.font(size + 1, bold=True))
        write(painter, QRectF(area.left(), area.top(), area.width(), step), self._title, look.text)
        painter.setFont(look.font(size))
        left = area.left()
        for place, (column, share) in enumerate(zip(_COLUMNS, _FIGURE_WIDTHS, strict=True)):
            box = QRectF(left, area.top() + 1.5 * step, share * area.width(), step)
            side = RIGHT if place else LEFT
            write(painter, box, column.title, look.muted, side)
            for row in self.rows:
                box.translate(0, step)
                write(painter, box, column.show(row.cells[place]), look.text, side)
                if place in self._bars:
                    self._bars[place].paint_bar(painter, box, row.cells[place])
            left = box.right()
