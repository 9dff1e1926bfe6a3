import re

from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QTextDocument

from wvexplorer.formats.files.folders import MANUAL
from wvexplorer.gui.features.help import PAGE_OF_TAB
from wvexplorer.gui.features.help.manual import Manual, _anchor, parts


def top_lines(manual):
    block = manual.page.cursorForPosition(QPoint(40, 8)).block()
    return block.text(), block.next().text()


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    if not anchor:
        return target.is_file()
    return anchor in map(_anchor, re.findall("^#+ (.*)", target.read_text("utf-8"), re.M))


def test_help_opens_at_the_current_view_and_its_links_and_search_work(atlas):
    atlas.act("view-dimensions")
    atlas.act("help")
    manual = atlas.window.findChild(Manual)
    assert manual.isVisible() and "Dimensions" in top_lines(manual)
    picture = QUrl("../images/dimensions.png")
    assert manual.page.document().resource(QTextDocument.ResourceType.ImageResource, picture)
    manual.page.anchorClicked.emit(QUrl("../reference/settings.md"))
    assert "Settings" in top_lines(manual)
    manual.page.anchorClicked.emit(QUrl("../cli.md"))
    assert "Commands" in top_lines(manual)
    atlas.type_into(manual.search, "minka")
    assert manual.page.textCursor().selectedText() == "Minka"
    manual.close()


def test_the_arrow_keys_pass_over_the_name_of_a_part(app, qtbot):
    app.act("help-lessons")
    manual = app.window.findChild(Manual)
    assert "The course" in top_lines(manual)
    qtbot.keyClick(manual.contents, Qt.Key.Key_Up)
    assert list(parts()["Tasks"].values())[-1] in top_lines(manual)
    manual.close()


def test_every_tab_has_its_page(app):
    tabs = [name for pages in (app.window.views, app.window.panels) for name, *_ in pages.headings]
    for name in tabs:
        assert leads_somewhere(MANUAL / "README.md", PAGE_OF_TAB[name]), name


def test_every_page_is_in_the_contents():
    listed = {path for pages in parts().values() for path in pages}
    present = {page.relative_to(MANUAL).as_posix() for page in MANUAL.rglob("*.md")}
    assert present == {*listed, "README.md", "architecture.md"}


def test_every_link_leads_somewhere():
    for page in [MANUAL.parent / "README.md", *MANUAL.rglob("*.md")]:
        for link in re.findall(r"\]\((?!https:)([^)\s]+)\)", page.read_text("utf-8")):
            assert leads_somewhere(page, link), f"{page.name}: {link}"
