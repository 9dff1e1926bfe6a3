from PySide6.QtWidgets import QLineEdit


def test_a_bookmark_is_in_the_menu(atlas):
    atlas.search("paris")
    atlas.act("add-bookmark")
    atlas.type_into(atlas.dialog().findChild(QLineEdit), "R&D")
    atlas.act("escape")
    menu = atlas.window.menus.menu("View/Bookmarks")
    menu.aboutToShow.emit()
    assert menu.actions()[-1].text() == "R&&D"
    menu.actions()[-1].trigger()
    assert (atlas.state.selection, len(atlas.state.bookmarks)) == (("paris",), 1)
