import pkgutil
import re
from types import SimpleNamespace

import pytest

from wvexplorer.gui import features
from wvexplorer.gui.shell import actions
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
    assert len(keys_of(atlas)) == len(set(keys_of(atlas)))
    assert all(len(action.toolTip()) > 8 for action in atlas.window.menus.actions.values())


def keys_of(app):
    return [k.toString() for each in app.window.menus.actions.values() for k in each.shortcuts()]


def test_on_a_mac_no_shortcut_takes_a_character_that_alt_types(monkeypatch, request):
    monkeypatch.setattr(actions, "sys", SimpleNamespace(platform="darwin"))
    atlas = request.getfixturevalue("atlas")
    assert not [key for key in keys_of(atlas) if re.fullmatch(r"Alt\+(Shift\+)?.", key)]
    atlas.keys("Meta+3")
    assert atlas.state.view == "dimensions"


def test_about_names_qts_licence_and_shows_a_bundles_notices(app, monkeypatch, tmp_path):
    (notices := tmp_path / "LICENSES.txt").write_text("Every licence")
    monkeypatch.setattr(actions, "_BUNDLED_LICENCES", notices)
    app.act("about")
    assert "GNU Lesser General Public License" in app.texts(app.dialog())
    assert app.dialog().detailedText() == "Every licence"
    app.press("Close", app.dialog())


@pytest.mark.parametrize("name", [each.name for each in pkgutil.iter_modules(features.__path__)])
def test_the_window_works_without_any_one_feature(name, monkeypatch, request):
    monkeypatch.setattr(f"wvexplorer.gui.features.{name}.install", lambda *_: None)
    atlas = request.getfixturevalue("atlas")
    atlas.search("paris")
    assert atlas.state.selection == ("paris",)
    assert "paris" in {each.text for each in atlas.window.map.renderer.labels}
