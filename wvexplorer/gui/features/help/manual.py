"""A window that shows the manual's Markdown pages."""

import html
import re
from pathlib import Path

from markdown_it import MarkdownIt
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser, QWidget

from wvexplorer.formats.files.folders import MANUAL
from wvexplorer.gui import theme
from wvexplorer.gui.widgets.basic import column, row, stretched

PAGES = (
    *("guide", "measuring", "building", "teaching", "formats"),
    *("workspaces", "cli", "api", "performance"),
)
_PICTURE_WIDTH = 640


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("wvexplorer manual")
        self._texts = [(MANUAL / f"{name}.md").read_text("utf-8") for name in PAGES]
        self.contents, self.page, self.search = QListWidget(), QTextBrowser(), QLineEdit()
        self.contents.addItems([text.partition("\n")[0].lstrip("# ") for text in self._texts])
        self.contents.setAccessibleName("Pages")
        self.contents.currentRowChanged.connect(self._show)
        self.search.setPlaceholderText("Find in the manual")
        self.search.returnPressed.connect(self._find)
        self.page.setOpenLinks(False)
        self.page.anchorClicked.connect(self._follow)
        self.page.document().setDocumentMargin(2 * theme.MARGIN)
        for widget in (self.search, self.contents):
            widget.setFixedWidth(190)
        side = column(self.search, self.contents)
        self.setLayout(stretched(row(side, self.page, margin=theme.MARGIN), 0, 1))
        self.resize(940, min(760, self.screen().availableSize().height() - 60))

    def open_at(self, heading: str) -> None:
        """Each tab has a section of its own name."""
        found = (n for n, text in enumerate(self._texts) if f"\n## {heading}\n" in text)
        self.show()
        self._go(next(found, 0), _anchor(heading))
        self.raise_()
        self.activateWindow()
        self.page.setFocus()

    def _go(self, number: int, anchor: str = "") -> None:
        self.contents.setCurrentRow(-1)  # so that it is drawn again, in today's theme
        self.contents.setCurrentRow(number)
        self.page.scrollToAnchor(anchor)

    def _show(self, number: int) -> None:
        if number < 0:
            return
        look, document = theme.current(), self.page.document()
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
        if (picture := QImage(str(MANUAL / tag[1]))).isNull():
            return ""
        width = round(_PICTURE_WIDTH * self.devicePixelRatioF())
        picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        self.page.document().addResource(
            QTextDocument.ResourceType.ImageResource, QUrl(tag[1]), picture
        )
        return f'<img src="{tag[1]}" width="{_PICTURE_WIDTH}">'

    def _follow(self, link: QUrl) -> None:
        name = Path(link.path()).stem or PAGES[self.contents.currentRow()]
        if link.scheme() == "https":
            QDesktopServices.openUrl(link)
        elif name in PAGES:
            self._go(PAGES.index(name), link.fragment())

    def _find(self) -> None:
        """The next place, on this page or a later one."""
        wanted, start = self.search.text().strip(), self.contents.currentRow()
        if not wanted or self.page.find(wanted):
            return
        for number in ((start + step) % len(PAGES) for step in range(1, len(PAGES) + 1)):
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
