import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

import wvexplorer as wv
from wvexplorer.gui.features.map_controls.colouring import ColourChoice
from wvexplorer.gui.features.map_controls.map_bar import MapBar
from wvexplorer.gui.features.senses import SensesPanel
from wvexplorer.gui.map.gestures import hover_text
from wvexplorer.spaces.key import Source

FIELD = ["cat", "cheese", "barn", "tail", "owl", "grain", "nest", "whiskers"]
DESK = ["click", "screen", "keyboard", "cable", "cursor", "button", "laptop", "menu"]


@pytest.fixture
def corpus(tmp_path):
    """`mouse` is an animal in 1950, and also a device in 1990."""
    random, folder = np.random.default_rng(0), tmp_path / "years"
    folder.mkdir()
    for year, topics in ((1950, [FIELD] * 20), (1990, [FIELD] * 15 + [DESK] * 25)):
        lines = ("The {} {} mouse {} {}.".format(*random.choice(t, 4, False)) for t in topics)
        (folder / f"{year}.txt").write_text("\n".join(lines))
    return folder


@pytest.fixture
def uses(app, corpus):
    app.open(corpus)
    app.search("mouse")
    app.press("Uses of this word")
    return app


def picture(app):
    return app.window.map.picture


def test_uses_are_a_step_of_the_trail_with_named_groups(uses):
    bar = uses.window.findChild(MapBar)
    assert [link.text() for link in bar.links[:2]] == ["All words  ›", "Around mouse  ›"]
    assert bar.here.text() == "Uses of mouse"
    assert len(uses.window.map.renderer.crowd.rows) == 60
    field, desk = (label.name for label in uses.window.map.renderer.region_names)
    assert set(field.split(", ")) < set(FIELD)
    assert set(desk.split(", ")) < set(DESK)
    assert "(1990)" in uses.texts(uses.window.findChild(SensesPanel))
    name = picture(uses).words[59]
    text, facts = hover_text(uses.window.map.renderer, name)
    assert (text[:4], "year: 1990" in facts) == ("The ", True)
    uses.click(uses.label(desk))
    assert uses.window.map.renderer.crowd.rows.tolist() == list(range(35, 60))
    uses.keys("Esc")
    assert (bar.here.text(), uses.state.selection) == ("Around mouse", ("mouse",))
    assert uses.state.filters == ()
    uses.act("undo")
    assert len(uses.window.map.renderer.crowd.rows) == 25


def test_a_clicked_use_shows_its_sentence(uses):
    renderer = uses.window.map.renderer
    row = next(r for r in range(60) if not renderer.region_at(renderer.pixel_of_row(r)))
    x, y = renderer.pixel_of_row(row)
    uses.click(renderer.plot.topLeft().toPoint() + QPoint(round(x), round(y)))
    chosen = uses.scene.drawn.focus.row
    assert picture(uses).space.texts[chosen] in uses.texts(uses.window.right).splitlines()


def test_number_colour_and_layout_can_change_and_are_saved(uses, tmp_path, pick_file):
    uses.choose(uses.window.findChild(SensesPanel).count, "3")
    uses.choose(uses.window.findChild(ColourChoice).colouring, "year")
    uses.act("layout-tsne")
    assert "of all 60 uses" in uses.window.status.caption.text()
    pick_file(tmp_path / "mouse.wvx")
    uses.act("save")
    uses.open("example:pets")
    uses.open(tmp_path / "mouse.wvx")
    assert len(picture(uses).regions[0][0].names) == 3
    assert picture(uses).colours.categories == ("1950", "1990")
    assert picture(uses).colours.codes.tolist() == [1] * 20 + [2] * 40
    wv.plot(tmp_path / "mouse.wvx", tmp_path / "saved.svg", caption=True)
    assert "Uses of mouse" in (tmp_path / "saved.svg").read_text("utf-8")
    uses.keys("Esc")
    uses.keys("Esc")
    assert uses.window.findChild(ColourChoice).colouring.currentText() == "Themes"


def test_other_vectors_and_the_script_for_them(uses, tmp_path, pick_file, monkeypatch, capsys):
    vectors = np.repeat(np.eye(3)[:2], 8, axis=0) + np.random.default_rng(0).random((16, 3)) / 4
    wv.save(wv.Embedding(FIELD + DESK, vectors), tmp_path / "given.vec")
    panel = uses.window.findChild(SensesPanel)
    pick_file(tmp_path / "missing.vec")
    uses.choose(panel.vectors, "From a file…")
    assert "missing.vec" in uses.banner
    assert picture(uses).space.noun == "use"
    pick_file(tmp_path / "given.vec")
    uses.choose(panel.vectors, "From a file…")
    assert (panel.vectors.currentText(), picture(uses).space.embedding.dim) == ("given.vec", 3)
    uses.act("copy-python")
    monkeypatch.chdir(tmp_path)
    exec(QApplication.clipboard().text(), {})
    names = uses.scene.drawn.senses.division.names
    assert names[0] in capsys.readouterr().out
    assert names[0] in (tmp_path / "wvexplorer-map.svg").read_text("utf-8")


def test_too_few_uses_say_so(app):
    app.open("example:pets")
    app.search("cat")
    app.press("Uses of this word")
    assert "It takes 3 uses" in app.texts(app.window.findChild(SensesPanel))


def test_uses_that_are_all_alike_say_so(app):
    app.window.opener.open(Source(text=("purr " * 30 + "cat " + "purr " * 30) * 8))
    app.settle()
    app.search("cat")
    app.press("Uses of this word")
    assert "same words around it" in app.banner + app.texts()
