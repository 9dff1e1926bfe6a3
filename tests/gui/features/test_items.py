import csv

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QListWidget

from wvexplorer.gui.features.items.table_bar import TableBar
from wvexplorer.gui.features.map_controls.colouring import ColourChoice
from wvexplorer.gui.map.gestures import hover_text

TOPICS = ("We walked along the river to the", "She paid her <b>money</b> into the")
LONG = "and then " * 60 + "it ended."


@pytest.fixture
def items(app, tmp_path):
    """120 rows labelled `bank`, on two topics, from twelve shops and on as many days."""
    random, path = np.random.default_rng(0), tmp_path / "banks.csv"
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["word", "sentence", "shop", "day", "price", *(f"d{n}" for n in range(16))])
        for n in range(120):
            vector = random.normal(size=16) + 4 * np.eye(16)[n % 2]
            sentence = f"{TOPICS[n % 2]} bank, time {n} {LONG * (n == 7)}".strip()
            day = f"{1900 + n}-03-04" if n else "soon"
            rows.writerow(["bank", sentence, f"shop {n % 12}", day, n - 5, *vector.round(3)])
    app.open(path)
    app.window.banner.hide()
    app.settle()
    return app


def bar_of(app):
    """Once it has caught up with the map."""
    bar = app.window.findChild(TableBar)
    app.window.map.viewport().repaint()
    app.qtbot.waitUntil(lambda: not bar.timer.isActive())
    return bar


def in_view(app):
    return app.window.map.renderer.crowd.rows.tolist()


def open_filter(app, column):
    menu = bar_of(app).filters
    menu.aboutToShow.emit()
    next(each for each in menu.actions() if each.text() == f"{column}…").trigger()
    return app.dialog()


def test_every_row_is_a_point_with_its_text_and_metadata(items):
    assert len(in_view(items)) == 120
    assert "each item's 10 nearest" in items.window.map.picture.footer
    names = [label.name for label in items.window.map.renderer.region_names]
    assert any("river" in name for name in names)
    assert "bank #2" not in items.labels
    items.search("bank #8")
    assert LONG in items.texts(items.window.right)
    assert "<b>money</b>" in items.texts(items.window.right)
    assert "1907-03-04" in items.texts(items.window.right)
    text, facts = hover_text(items.window.map.renderer, "bank #3")
    assert (text, facts.split("  ·  ")[0]) == (f"{TOPICS[0]} bank, time 2", "shop: shop 2")


def test_the_table_follows_view_and_selection_and_sorts_and_exports(items, tmp_path, pick_file):
    items.press("Table")
    table = bar_of(items).table
    assert items.shown(table)[2][:3] == ["bank", f"{TOPICS[0]} bank, time 2", "shop 2"]
    header = table.horizontalHeader()
    table.scrollTo(table.model().index(0, 4))
    for _ in range(2):
        where = QPoint(header.sectionViewportPosition(4) + 15, 8)
        QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=where)
    assert [row[4] for row in items.shown(table)] == [str(n) for n in range(114, -6, -1)]
    pick_file(tmp_path / "rows.csv")
    items.press("Export…", bar_of(items))
    written = list(csv.reader((tmp_path / "rows.csv").read_text("utf-8-sig").splitlines()))
    assert written[0] == ["Label", "sentence", "shop", "day", "price"]
    assert written[1:] == items.shown(table)
    items.click_row(table, 0)
    assert items.state.selection == ("bank #120",)
    items.keys("Esc")
    items.wheel("bank #5", 6)
    assert 0 < len(bar_of(items).table.rows) == len(in_view(items)) < 120
    items.search("bank #3, bank #4")
    assert [row[4] for row in items.shown(bar_of(items).table)] == ["-2", "-3"]
    assert bar_of(items).summary.text() == "2 of 120 items selected"


def test_the_legend_filters_without_moving_the_map(items):
    items.choose(items.window.findChild(ColourChoice).colouring, "shop")
    renderer, before = items.window.map.renderer, items.at("bank #4")
    assert len(set(renderer.picture.colours.codes.tolist())) == 12
    assert {"shop 0", "shop 1"} <= set(items.labels)

    def entry(number):
        place = items.window.map.renderer.legend._place(number + 1)
        return (place.center() + renderer.plot.topLeft()).toPoint()

    items.click(entry(3))
    assert in_view(items) == list(range(3, 120, 12))
    assert items.at("bank #4") == before
    items.click(entry(4), Qt.KeyboardModifier.ShiftModifier)
    assert bar_of(items).summary.text() == "20 of 120 items in view: shop is shop 3 or shop 4"
    items.act("undo")
    items.click(entry(3))
    assert len(in_view(items)) == 120


def test_dates_colour_on_a_scale_and_filter_by_a_range(items, tmp_path, pick_file):
    items.choose(items.window.findChild(ColourChoice).colouring, "day")
    assert items.window.map.picture.colours.ends == ("1901-03-04", "2019-03-04")
    assert "'soon'" in items.banner
    dialog = open_filter(items, "day")
    low, high = dialog.findChildren(QLineEdit)
    items.type_into(low, "spring")
    assert "'spring' is not a date" in dialog.problem.text()
    low.setText("1910")
    items.type_into(high, "1924")
    assert in_view(items) == list(range(10, 25))
    dialog = open_filter(items, "shop")
    dialog.findChild(QListWidget).item(0).setCheckState(Qt.CheckState.Checked)
    items.press("Filter", dialog)
    assert in_view(items) == [12, 24]
    pick_file(tmp_path / "saved.wvx")
    items.act("save")
    items.press("Show all")
    assert len(in_view(items)) == 120
    items.open(tmp_path / "saved.wvx")
    assert in_view(items) == [12, 24]


def test_a_category_is_ticked_by_its_name_as_by_its_box(items):
    dialog = open_filter(items, "shop")
    listing = dialog.findChild(QListWidget)
    for place, across in ((0, 50), (1, 10), (2, 50), (2, 10)):
        spot = QPoint(across, listing.visualItemRect(listing.item(place)).center().y())
        QTest.mouseClick(listing.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    items.press("Filter", dialog)
    assert in_view(items) == [n for n in range(120) if n % 12 < 2]


def test_search_finds_text_inside_columns(items):
    items.search("RIVER")
    assert in_view(items) == list(range(0, 120, 2))
    assert len(bar_of(items).table.rows) == 60
    items.search("bank #2")  # its nearest are about money, and the filter hides them
    assert [mark.name for mark in items.window.map.picture.marks] == ["bank #2"]
    items.keys("Esc")
    items.type_into(bar_of(items).finder, "shop 11")
    assert in_view(items) == list(range(11, 120, 12))
    items.type_into(bar_of(items).finder, "nothing at all")
    assert bar_of(items).summary.text().startswith("0 of 120")
    items.search("whale")
    assert items.banner == "No label or column contains “whale”."


def test_plain_words_get_the_table_only_on_request(atlas):
    assert not atlas.window.findChild(TableBar).isVisible()
    atlas.act("table")
    assert atlas.shown(bar_of(atlas).table)[0] == [atlas.scene.embedding.words[0]]
