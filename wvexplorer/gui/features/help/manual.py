"""A window that shows the manual's Markdown pages."""

import html
import re

from markdown_it import MarkdownIt
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QTextBrowser,
    QWidget,
)

from wvexplorer.formats.files.folders import MANUAL
from wvexplorer.gui import theme
from wvexplorer.gui.widgets.basic import column, row, stretched

_PICTURE_WIDTH = 640


def parts() -> dict[str, dict[str, str]]:
    """The manual's table of contents: for each part, its pages' titles by their paths."""
    found = {}
    for section in (MANUAL / "README.md").read_text("utf-8").split("\n## ")[1:]:
        links = re.findall(r"\[(.*?)\]\((.*?)\)", section)
        found[section.partition("\n")[0]] = {path: title for title, path in links}
    return found


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("wvexplorer manual")
        self.contents, self.page, self.search = QListWidget(), QTextBrowser(), QLineEdit()
        self._paths: dict[int, str] = {}  # by row of the contents, where a part's name has none
        self._list_pages()
        self._texts = {n: (MANUAL / path).read_text("utf-8") for n, path in self._paths.items()}
        self.contents.setAccessibleName("Pages")
        self.contents.currentRowChanged.connect(self._show)
        self.search.setPlaceholderText("Find in the manual")
        self.search.returnPressed.connect(self._find)
        self.page.setOpenLinks(False)
        self.page.anchorClicked.connect(self._follow)
        self.page.document().setDocumentMargin(2 * theme.MARGIN)
        for widget in (self.search, self.contents):
            widget.setFixedWidth(17 * self.fontMetrics().height())
        side = column(self.search, self.contents)
        self.setLayout(stretched(row(side, self.page, margin=theme.MARGIN), 0, 1))
        self.resize(1000, min(760, self.screen().availableSize().height() - 60))

    def _list_pages(self) -> None:
        bold = self.contents.font()
        bold.setBold(True)
        for part, pages in parts().items():
            heading = QListWidgetItem(part, self.contents)
            heading.setFont(bold)
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            for path, title in pages.items():
                self._paths[self.contents.count()] = path
                self.contents.addItem(f"  {title}")

    def open_at(self, address: str) -> None:
        """`address` is a path in the manual, perhaps with an anchor: "tasks/map.md#colour"."""
        self.show()
        self._go_to(QUrl(address))
        self.raise_()
        self.activateWindow()
        self.page.setFocus()

    def _go_to(self, address: QUrl) -> None:
        for number, path in self._paths.items():
            if path == address.path():
                self._go(number, address.fragment())

    def _from_this_page(self, link: QUrl) -> QUrl:
        return QUrl(self._paths[self.contents.currentRow()]).resolved(link)

    def _go(self, number: int, anchor: str = "") -> None:
        self.contents.setCurrentRow(-1)  # so that it is drawn again, in today's theme
        self.contents.setCurrentRow(number)
        self.page.scrollToAnchor(anchor)

    def _show(self, number: int) -> None:
        if number not in self._texts:
            return
        look, document = theme.current(), self.page.document()
        self.contents.setStyleSheet(f"QListWidget::item:disabled {{ color: {look.accent} }}")
        document.setDefaultStyleSheet(
            f"pre, code {{ background: {look.window} }} pre {{ white-space: pre-wrap }}"
            f"table {{ border-collapse: collapse }} th {{ text-align: left }}"
            f"td, th {{ border: 1px solid {look.line}; padding: 4px }} a {{ color: {look.accent} }}"
        )
        content = MarkdownIt("js-default").render(self._texts[number])
        content = re.sub(r"<h(\d)>(.*?)</h", _anchored, content)
        self.page.setHtml(re.sub(r'<img src="([^"]*)"[^>]*>', self._picture, content))

    def _picture(self, tag: re.Match[str]) -> str:
        """Scaled here, since the page would do it coarsely."""
        picture = QImage(str(MANUAL / self._from_this_page(QUrl(tag[1])).path()))
        if picture.isNull():
            return ""
        width = round(_PICTURE_WIDTH * self.devicePixelRatioF())
        picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        self.page.document().addResource(
            QTextDocument.ResourceType.ImageResource, QUrl(tag[1]), picture
        )
        return f'<img src="{tag[1]}" width="{_PICTURE_WIDTH}">'

    def _follow(self, link: QUrl) -> None:
        if link.scheme() == "https":
            QDesktopServices.openUrl(link)
        else:
            self._go_to(self._from_this_page(link))

    def _find(self) -> None:
        """The next place, on this page or a later one."""
        wanted, start = self.search.text().strip(), self.contents.currentRow()
        if not wanted or self.page.find(wanted):
            return
        for number in sorted(self._texts, key=lambda number: number <= start):
            if wanted.lower() in self._texts[number].lower():
                self._go(number)
                self.page.moveCursor(QTextCursor.MoveOperation.Start)
                self.page.find(wanted)
                return
        self.search.selectAll()


def _anchored(heading: re.Match[str]) -> str:
    name = _anchor(html.unescape(re.sub("<[^>]*>", "", heading[2])))
    return f'<h{heading[1]}><a name="{name}"></a>{heading[2]}</h'


def _anchor(heading: str) -> str:
    """As GitHub makes them, so the pages' links work in both places."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
