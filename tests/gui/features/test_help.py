import re

from PySide6.QtCore import QPoint, QUrl

from wvexplorer.formats.files.folders import MANUAL
from wvexplorer.gui.features.help.manual import PAGES, Manual


def top_lines(manual):
    block = manual.page.cursorForPosition(QPoint(40, 8)).block()
    return block.text(), block.next().text()


def test_help_opens_at_the_current_view_and_its_links_and_search_work(atlas):
    atlas.act("view-dimensions")
    atlas.act("help")
    manual = atlas.window.findChild(Manual)
    assert manual.isVisible() and "Dimensions" in top_lines(manual)
    manual.page.anchorClicked.emit(QUrl("measuring.md#relations"))
    assert "Relations" in top_lines(manual)
    atlas.type_into(manual.search, "minka")
    assert manual.page.textCursor().selectedText() == "Minka"
    manual.close()


def test_every_tab_has_its_section_and_every_page_is_listed(app):
    text = "".join((MANUAL / f"{name}.md").read_text("utf-8") for name in PAGES)
    tabs = {
        title for pages in (app.window.views, app.window.panels) for _, title, _ in pages.headings
    }
    assert tabs <= set(re.findall("^## (.*)", text, re.MULTILINE))
    assert {page.stem for page in MANUAL.glob("*.md")} == {*PAGES, "architecture"}
