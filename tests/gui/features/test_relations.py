from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit

from tests.gui.figures import exported_texts
from wvexplorer.gui.features.relations.charts import fan
from wvexplorer.gui.features.relations.panel import RelationsPanel
from wvexplorer.gui.features.relations.sections import Answers, VectorColours
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.workspace.state import edits


def panel_of(app):
    return app.window.findChild(RelationsPanel)


def type_pairs(app, text):
    app.act("type-pairs")
    app.dialog().findChild(QPlainTextEdit).setPlainText(text)
    app.press("Add", app.dialog())


def test_a_ready_made_relation_starts_short_and_is_measured_in_full(atlas):
    atlas.act("relation-gender")
    report, pairs = panel_of(atlas).report, atlas.state.active_pairs
    assert len(pairs) == 12 and atlas.state.axes.kind in ("arrows", "relation")

    def unit(vector):
        return vector / np.linalg.norm(vector)

    words = atlas.scene.embedding
    offsets = [unit(unit(words[b]) - unit(words[a])) for a, b in pairs]
    expected = np.mean([a @ b for a, b in combinations(offsets, 2)])
    assert report.finding.figure.text() == f"{expected:.2f}"
    atlas.press("Statistics")
    atlas.click_row(report.table, 1)
    assert [line.pair for line in atlas.window.map.picture.lines if line.selected] == [pairs[1]]
    atlas.press("Add the other")
    assert len(atlas.shown(report.table)) > 20 and not panel_of(atlas).rest.isVisible()


def test_the_header_is_stated_and_flips_both_ways(atlas):
    type_pairs(atlas, "Country;Capital\nFrance;Paris\nnarnia;rome")
    assert "read as a header" in atlas.banner and "No vector for: narnia" in atlas.banner
    assert atlas.state.active_pairs == (("france", "paris"), ("narnia", "rome"))
    atlas.press("Read it as a pair")
    assert ("country", "capital") in atlas.state.active_pairs
    atlas.press("Read it as a header")
    assert len(atlas.state.active_pairs) == 2


@pytest.mark.parametrize(
    "text",
    ["france paris", "france paris\nitaly paris", "king king", "king king\nman man", "qq zz"],
)
def test_degenerate_relations_are_explained(atlas, text):
    type_pairs(atlas, text)
    report = panel_of(atlas).report
    assert report.status.isVisible() or "Too few arrows" in atlas.texts(report)
    assert "nan" not in (atlas.texts(report) + str(atlas.shown(report.table))).lower()
    assert not any(chart.grab().isNull() for chart in report.charts)


def test_an_odd_pair_stands_out_and_more_pairs_are_added(atlas):
    type_pairs(atlas, "france paris\nitaly rome\nspain madrid\njapan tokyo\nking queen")
    report = panel_of(atlas).report
    assert [row[0] for row in atlas.shown(report.table) if "!" in row[0]] == ["! king → queen"]
    atlas.act("find-pairs")
    first = report.found.rows[0].key
    atlas.click_row(report.found, 0)
    assert atlas.state.active_pairs[-1] == first != report.found.rows[0].key


def test_rename_hide_export_delete_and_import(atlas, pick_file, tmp_path):
    atlas.act("relation-plural")
    pairs = atlas.state.active_pairs
    atlas.act("rename-relation")
    atlas.type_into(atlas.dialog().findChild(QLineEdit), "many")
    atlas.act("relation-colour-2")
    QTest.keyClick(panel_of(atlas).list, Qt.Key.Key_Space)
    relation = atlas.state.relation("many")
    assert (relation.colour, relation.visible) == (2, False)
    pick_file(tmp_path / "again.csv")
    for action in ("export-pairs", "delete-relation", "import-pairs"):
        atlas.act(action)
    assert [(each.name, each.pairs) for each in atlas.state.relations] == [("again", pairs)]


def test_pairs_are_stored_as_they_are_measured(app):
    words = ["turkey", "Turkey", "Ankara", "France", "Paris", "Italy", "Rome"]
    app.window.opener.open_embedding(Embedding(words, np.random.default_rng(0).normal(size=(7, 5))))
    type_pairs(app, "france paris\nitaly rome\nturkey ankara")
    assert app.state.active_pairs == (("France", "Paris"), ("Italy", "Rome"), ("turkey", "Ankara"))
    assert "Read france as France" in app.banner


def test_answers_grey_the_inputs_and_become_an_arrow(atlas):
    atlas.search("paris - france + italy")
    answers = atlas.window.findChild(Answers)
    assert "italy (given)" in [row[1] for row in atlas.shown(answers.table)]
    atlas.press("The vector as colours")
    assert atlas.window.findChild(VectorColours).strip.isVisible()
    atlas.choose(answers.method, "3CosMul")
    atlas.press("Draw this arrow")
    assert atlas.state.active_pairs == (("italy", "rome"),)
    atlas.act("relation-capital")
    atlas.search("portugal")
    atlas.press("Follow the relation")
    assert next(row.key for row in answers.table.rows if row.key) == "lisbon"


def test_the_other_planes(atlas):
    atlas.act("axes-components")
    atlas.choose(atlas.dialog().findChildren(QComboBox)[1], "PC7")
    atlas.press("Show", atlas.dialog())
    assert atlas.scene.layout.fit.titles[1].text.startswith("PC7")
    atlas.act("axes-meaning")
    boxes = atlas.dialog().findChildren(QLineEdit)
    for box, word in zip(boxes, ("man", "woman", "france", "qqq"), strict=True):
        box.setText(word)
    atlas.press("Show", atlas.dialog())
    assert "qqq" in atlas.dialog().problem.text()
    atlas.type_into(boxes[3], "paris")
    assert [title.high for title in atlas.scene.layout.fit.titles] == ["woman", "paris"]
    atlas.act("relation-capital")
    atlas.act("axes-relation")
    assert "the relation capital" in atlas.window.status.caption.text()
    atlas.search("king queen")
    atlas.act("axes-pair")
    assert atlas.window.map.picture.angle.endswith("°")


def test_the_fan_keeps_lengths_and_angles_to_the_mean():
    offsets = np.random.default_rng(0).normal(1, 1, (9, 20))
    mean = offsets.mean(axis=0)
    tips = fan(offsets, mean)
    assert np.hypot(*tips.T) == pytest.approx(np.linalg.norm(offsets, axis=1))
    assert tips[:, 0] == pytest.approx(offsets @ mean / np.linalg.norm(mean))


def imported(app):
    return {each.name: each.pairs for each in app.state.relations}


def test_a_google_file_gives_a_relation_for_each_section(atlas, pick_file, tmp_path):
    (path := tmp_path / "questions.txt").write_text(
        ": capitals\nParis France Rome Italy\nRome Italy Paris France\n"
        ": family\nking queen man woman\n"
    )
    pick_file(path)
    atlas.act("import-pairs")
    assert imported(atlas) == {
        "capitals": (("paris", "france"), ("rome", "italy")),
        "family": (("king", "queen"), ("man", "woman")),
    }
    assert "4 pairs in 2 relations" in atlas.banner
    assert atlas.state.visible_pairs == atlas.state.active_pairs == imported(atlas)["capitals"]


def test_a_bats_file_and_a_folder_of_them(atlas, pick_file, tmp_path):
    (folder := tmp_path / "bats" / "3_Encyclopedic").mkdir(parents=True)
    (folder / "E01 [country - capital].txt").write_text("france\tparis\nitaly\trome/milan\n")
    (folder / "E10.txt").write_text("king\tqueen\nman\twoman\n")
    pick_file(folder / "E01 [country - capital].txt")
    atlas.act("import-pairs")
    capitals = ("france", "paris"), ("italy", "rome")
    assert list(imported(atlas).values()) == [capitals]
    pick_file(folder.parent)
    atlas.act("import-pair-folder")
    assert list(imported(atlas).values()) == [capitals, (("king", "queen"), ("man", "woman"))]
    (empty := tmp_path / "empty").mkdir()
    pick_file(empty)
    atlas.act("import-pair-folder")
    assert "empty" in atlas.banner and len(atlas.state.relations) == 2


def test_a_new_relation_takes_the_next_arrow(atlas):
    atlas.act("relation-capital")
    atlas.act("new-relation")
    box = atlas.dialog().findChild(QLineEdit)
    atlas.type_into(box, "capital")
    assert "already a relation" in atlas.texts(atlas.dialog())
    atlas.type_into(box, "Mine")
    assert "Draw arrows" in atlas.texts(panel_of(atlas))
    source, target = imported(atlas)["capital"][0]
    atlas.drag(target, source)
    assert imported(atlas)["Mine"] == ((target, source),)


def test_each_picture_exports_as_a_figure(atlas, pick_file, tmp_path):
    type_pairs(atlas, "france paris\nitaly rome\nspain madrid")
    atlas.press("Statistics")
    said = {
        "offset cosines": "shuffled partners",
        "offset heat map": "italy",
        "fan of arrows": "mean",
    }
    for name, text in said.items():
        assert text in exported_texts(atlas, pick_file, tmp_path, name)
        QTest.keyClick(panel_of(atlas).report.tabs, Qt.Key.Key_Right)
    atlas.store.set("select", selection=("rome",), panel="words")
    atlas.press("The vector as colours")
    assert "rome" in exported_texts(atlas, pick_file, tmp_path, "components")


def test_measuring_that_was_cancelled_can_be_done_again(atlas, monkeypatch):
    monkeypatch.setattr("wvexplorer.gui.features.relations.report._QUICK_WORK", 0)
    atlas.window.menus.actions["relation-capital"].trigger()
    atlas.store.jobs.cancel("relation")
    atlas.settle()
    report = panel_of(atlas).report
    assert not report.finding.isVisible()
    atlas.press("Measure again")
    assert report.finding.isVisible() and not report.again.isVisible()


def test_the_verdict_rests_on_the_p_value(first_start):
    app = first_start
    app.act("panel-relations")
    assert "share a direction closely" in app.texts() and "in 2 of 1,000 tries" in app.texts()
    near = [("cat", "dog"), ("paris", "rome"), ("red", "blue")]
    more = [("two", "three"), ("monday", "friday"), ("apple", "pear"), ("king", "prince")]
    for pairs, verdict in ((near, "Too few arrows to tell"), (near + more, "could be unrelated")):
        app.store.edit("show", lambda state, pairs=pairs: edits.show_relation(state, "near", pairs))
        app.settle()
        assert verdict in app.texts()
