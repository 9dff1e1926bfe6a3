import pkgutil

import pytest

from wvexplorer.gui import features
from wvexplorer.gui.shell.window import Window


def test_layout_and_recent_files_are_remembered(app, text_file):
    app.open(text_file)
    app.act("left-panel")
    app.window.close()
    again = Window()
    again.show()
    recent = again.menus.menu("File/Open/Recent")
    recent.aboutToShow.emit()
    assert again.left.isHidden() and [each.text() for each in recent.actions()] == ["pets.txt"]
    again.close()


def test_every_action_has_a_tip_and_no_two_share_a_key(atlas):
    actions = atlas.window.menus.actions.values()
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    assert all(len(action.toolTip()) > 8 for action in actions)


@pytest.mark.parametrize("name", [each.name for each in pkgutil.iter_modules(features.__path__)])
def test_the_window_works_without_any_one_feature(name, monkeypatch, request):
    monkeypatch.setattr(f"wvexplorer.gui.features.{name}.install", lambda *_: None)
    atlas = request.getfixturevalue("atlas")
    atlas.search("paris")
    assert atlas.state.selection == ("paris",)
    assert "paris" in {each.text for each in atlas.window.map.renderer.labels}
