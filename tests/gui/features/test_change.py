import csv
import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtTest import QTest

from tests.gui.driver import LEFT
from tests.gui.figures import exported_texts
from tests.gui.pages import drag
from wvexplorer.gui.widgets import dialogs
from wvexplorer.model.change.split import Split
from wvexplorer.workspace.storage.wvx import open_workspace, save_workspace


@pytest.fixture
def page(app):
    app.open("example:gazette")
    app.act("compare-change")
    made = app.window.views.page("compare").change
    app.type_into(made.list, "1950 2010")
    return made


def click(app, chart, spot):
    QTest.mouseClick(chart.viewport(), LEFT, pos=spot.toPoint())
    app.settle()


def test_a_changed_word_leads_to_its_sentences_and_exports(app, page, pick_file, tmp_path):
    assert [row[0] for row in app.shown(page.ranked.table)[:2]] == ["broadcast", "mouse"]
    assert "Too small to trust" in app.texts(page)
    app.click_row(page.ranked.table, 1)
    assert "mouse: change" in app.texts(page)
    assert {"mouse 1890–1899", "keyboard"} <= set(
        exported_texts(app, pick_file, tmp_path, "path of mouse")
    )
    pick_file(path := tmp_path / "words.csv")
    page.ranked.table.export()
    app.settle()
    header, first, *_ = csv.reader(path.read_text("utf-8-sig").splitlines())
    assert (header[-1], first[0], first[-3:]) == ("2010–2019", "broadcast", ["8"] * 3)
    click(app, page.word.path, page.word.path.label_boxes()["keyboard"].center())
    assert "“mouse” near “keyboard” in 2010–2019" in page.sentences.toPlainText()
    assert "(gazette row" in page.sentences.toPlainText()
    click(app, page.timeline, page.timeline.pixel(1895, 10))
    assert "“mouse” in 1890–1899: 8 times" in page.sentences.toPlainText()
    app.press("‹ Changed words")
    assert page.ranked.isVisible()


def test_cuts_are_dragged_undone_and_saved(app, page, tmp_path):
    drag(app, page.timeline, (page.timeline.edges()[0], 10), (1940, 10), (1954.5, 10))
    assert app.state.comparing.cuts == ("1955", "2010")
    assert page.list.text() == "1955, 2010"
    save_workspace(path := tmp_path / "cut.wvx", app.state, app.scene.space)
    assert open_workspace(path)[0].comparing == app.state.comparing
    app.act("undo")
    assert page.list.text() == "1950, 2010"
    spot = page.timeline.pixel(page.timeline.edges()[0], 10).toPoint()
    QTest.mouseClick(page.timeline.viewport(), LEFT, pos=spot)
    QTest.mouseDClick(page.timeline.viewport(), LEFT, pos=spot)
    QTest.mouseRelease(page.timeline.viewport(), LEFT, pos=spot)
    app.settle()
    assert app.state.comparing.cuts == ("2010",)


def test_other_splits_and_mistakes(app, page):
    app.type_into(page.list, "1700")
    assert "No text has a year before 1700" in app.texts(page)
    app.choose(page.by, "random halves")
    assert "No findings" in app.texts(page)
    app.choose(page.by, "section")
    assert page.list.text() == "Farm, Home, Town"
    app.type_into(page.list, "Farm")
    assert "single slice" in app.texts(page)


def test_two_words_get_a_band(app, page, pick_file, tmp_path):
    app.search("mouse + cat")
    assert "broadcast: change" in app.texts(page)
    app.search("bread")
    page.word.tabs.setCurrentIndex(2)
    app.type_into(page.word.other, "river")
    assert app.state.selection == ("river", "bread")
    texts = exported_texts(app, pick_file, tmp_path, "cosine of bread and river")
    assert any(text.startswith("Band") for text in texts)


def test_early_results_stay_after_cancel_and_can_be_finished(app, page, monkeypatch, qtbot):
    go_on, shuffle = threading.Event(), Split.shuffle

    def slow(split, seed, number):
        assert number < 12 or go_on.wait(60)
        return shuffle(split, seed, number)

    monkeypatch.setattr(Split, "shuffle", slow)
    app.store.set_in("comparing", "split", cuts=("2010",))
    qtbot.waitUntil(lambda: "Early results" in app.texts(page), timeout=60_000)
    app.store.jobs.cancel("change")
    go_on.set()
    assert page.ranked.table.rows
    app.press("Go on")
    assert "differ more than" in app.texts(page)


def test_what_is_shuffled_is_shown_and_can_be_chosen(app, tmp_path):
    said = ["The cat sat on a mat.", "A dog ran to the cat.", "The mat lay by a dog."]
    rows = (f"{'ab'[n % 2]},author {n % 12},{said[n % 3] * 3}" for n in range(48))
    (tmp_path / "t.csv").write_text("party,author,text\n" + "\n".join(rows), "utf-8")
    app.open(tmp_path / "t.csv")
    app.act("compare-change")
    page = app.window.views.page("compare").change
    assert page.group.currentText() == "by author" and "same “author”" in app.texts(page)
    app.choose(page.group, "documents")
    assert app.state.comparing.group is None and "when documents are" in app.texts(page)


def test_several_files_are_slices_without_a_control(app, tmp_path, monkeypatch):
    vectors, paths = np.random.default_rng(0).normal(size=(40, 4)), []
    for year in (1990, 1950, 1970):
        vectors[0] = np.roll(vectors[0], 1)
        paths.append(tmp_path / f"{year}.txt")
        lines = (" ".join([f"word{n}", *map(str, row)]) for n, row in enumerate(vectors))
        paths[-1].write_text("\n".join(lines))
    app.open(paths[0])
    monkeypatch.setattr(dialogs, "open_paths", lambda *_: paths)
    app.act("compare-files")
    page = app.window.views.page("compare").change
    assert "there is no control" in app.texts(page)
    assert app.shown(page.ranked.table)[0][0] == "word0"
    assert page.word.neighbours.cells()[0] == ["1950", "1970", "1990"]
    assert "word0 1970" in page.word.path.label_boxes()


def test_a_search_follows_one_word_unless_two_are_compared(app, page):
    app.search("horse")
    app.search("mouse")
    assert app.state.selection == ("mouse",)
    assert "mouse: change" in app.texts(page)
    app.store.set_in("comparing", "show", word_page="pair")
    app.search("keyboard")
    assert app.state.selection == ("mouse", "keyboard")


def test_the_status_bar_describes_no_map_beside_the_slices(app, page):
    app.search("mouse")
    assert not app.window.status.caption.text()
    app.store.edit("show", lambda state: replace(state, view="map"))
    app.settle()
    assert app.window.status.caption.text().startswith("mouse and its")


def test_a_long_sentence_is_quoted_whole(app, tmp_path):
    sentence = f"We hold {'and we say ' * 10}that power {'is lent and ' * 10}returns."
    (folder := tmp_path / "speeches").mkdir()
    for year in (1800, 1810, 1900, 1910):
        (folder / f"{year}.txt").write_text(f"{sentence} So it ends. " * 6)
    app.open(folder)
    app.act("compare-change")
    app.search("power")
    page = app.window.views.page("compare").change
    click(app, page.timeline, page.timeline.pixel(1803, 10))
    assert sentence in page.sentences.toPlainText()


def test_the_timeline_yields_its_height_only_when_room_is_short(app, page):
    assert page.timeline.height() == 125
    page.setFixedHeight(page.minimumSizeHint().height())
    app.settle()
    assert page.timeline.height() < 100
