"""The exported page, with real clicks and keys, against what Python works out."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtGui import QImage

import wvexplorer as wv
from tests.gui.figures import greys
from tests.gui.pages import go
from wvexplorer.gui import theme
from wvexplorer.gui.features.exports.page.document import Page
from wvexplorer.gui.features.exports.printout import Printout
from wvexplorer.gui.opener import ATLAS
from wvexplorer.spaces.space import handed_over
from wvexplorer.workspace.lessons.lesson import parse_lesson
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import Asked, Bookmark, Point, Relation, State

PAIRS = (("france", "paris"), ("japan", "tokyo"), ("italy", "rome"))
LESSON = """
version = 2
title = "Homework"
[[step]]
source = "example:atlas"
text = "Cat and dog have a **cosine** of {cosine cat dog}. <i>"
[step.question]
kind = "number"
ask = "And?"
answer = "{cosine cat rome}"
within = 0.1
hint = "Low."
[[step]]
view = "dimensions"
text = "Not on the map."
[[step]]
view = "map"
[step.question]
kind = "choice"
ask = "Which?"
choices = ["rome", "dog"]
answer = "{nearer cat rome dog}"
[[step]]
corpus = "Tea is hot. Milk is cold."
question = { kind = "word", ask = "Where?", answer = "straße, café", why = "Because." }
[[step]]
question = { kind = "hidden", ask = "Why?", answer = "A secret." }
"""


def search(tab, text):
    tab.get_by_role("combobox", name="Search").fill(text)
    tab.keyboard.press("Enter")


def rows(tab, table):
    cells = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    listed = tab.locator(f"#{table} tr").evaluate_all(cells)[1:]
    return [
        (name, *(float(each.replace("−", "-").strip("°").replace(",", "")) for each in figures))
        for name, *figures in listed
    ]


def labels(tab):
    """The middle of each, once the next frame has been drawn."""
    tab.evaluate("new Promise(requestAnimationFrame)")
    found = tab.locator("#map .label").evaluate_all(
        "all => all.map(each => [each.textContent, each.getBoundingClientRect()])"
    )
    return {
        text: np.array([b["x"] + b["width"] / 2, b["y"] + b["height"] / 2]) for text, b in found
    }


def spread(tab):
    """How far apart the arrows start, in pixels."""
    labels(tab)
    starts = "all => all.map(each => each.getCTM()).map(matrix => [matrix.e, matrix.f])"
    return np.ptp(tab.locator("line.arrow").evaluate_all(starts), axis=0).sum()


@pytest.fixture(scope="module")
def atlas_page(atlas_space, tmp_path_factory):
    state = State(ATLAS, relations=(Relation("capital", PAIRS),))
    sum_ = Point("cat + rome", "expression", "cat + rome")
    marks = (
        Bookmark("Around cat", State(ATLAS, trail=(Asked("word", ("cat",)),), selection=("cat",))),
        Bookmark("Counts", replace(state, view="counts")),
        Bookmark("A sum", replace(state, points=(sum_,), selection=(sum_.name,))),
        Bookmark("Multiplied", replace(state, analogy_method="3cosmul")),
        Bookmark("Stored", replace(state, analogy_method="euclidean")),
    )
    scene = Scene(replace(state, bookmarks=marks), replace(atlas_space))
    path = tmp_path_factory.mktemp("page") / "atlas.html"
    Page(scene, theme.LIGHT, [atlas_space]).save(path)
    return path, scene


def test_the_map_has_its_regions_and_arrows_and_moves(visit, atlas_page):
    path, scene = atlas_page
    tab = visit(path)
    before, length = labels(tab), spread(tab)
    assert len(set(scene.regions[0].names) & set(before)) >= 5
    assert tab.locator("line.arrow").count() == 3
    assert "capital" in tab.inner_text("#legend")
    dots = tab.locator("circle[r='4.2']").evaluate_all(
        "all => all.map(each => [each.cx.baseVal.value, -each.cy.baseVal.value])"
    )
    true = np.array([scene.position(term) for term in scene.terms(sum(PAIRS, ()))])[::-1]
    scale = np.ptp(dots, axis=0).max() / np.ptp(true, axis=0).max()
    assert np.ptp(dots - scale * true, axis=0).max() < 0.1
    tab.mouse.move(400, 400)
    tab.mouse.down()
    tab.mouse.move(430, 420, steps=2)
    tab.mouse.up()
    assert labels(tab)["france"] - before["france"] == pytest.approx([30, 20], abs=1)
    tab.mouse.wheel(0, -200)
    labels(tab)  # a turn of the wheel takes a frame to arrive
    assert spread(tab) > 1.3 * length
    tab.get_by_role("button", name="Fit").click()
    assert spread(tab) == pytest.approx(length)


def test_clicks_and_searches_measure_as_the_app_does(visit, atlas_page):
    tab, embedding = visit(atlas_page[0]), atlas_page[1].embedding
    for word in ("france", "tokyo"):
        tab.mouse.click(*labels(tab)[word])
    true = embedding.distance("france", "tokyo")
    cosine, angle, euclidean = (value for _, value in rows(tab, "measures"))
    assert (cosine, euclidean) == pytest.approx((true.cosine, true.euclidean), abs=1e-3)
    assert angle == round(true.angle)
    search(tab, " Cat ")
    for metric in ("cosine", "euclidean"):
        tab.get_by_role("button", name=metric.title()).click()
        near, shown = embedding.neighbors("cat", 10, metric), rows(tab, "neighbours")
        assert [name for name, *_ in shown] == [each.word for each in near]
        figures = np.array([(each.cosine, each.euclidean) for each in near])
        assert np.array([row[1:] for row in shown]) == pytest.approx(figures, abs=2e-3)
    assert "cat" in labels(tab)
    search(tab, "pariz")
    assert "“pariz” is not among this page's words. There are: paris" in tab.inner_text("#result")


@pytest.mark.parametrize(
    ("view", "method", "typed"),
    [(0, "3cosadd", "king - man + woman"), (3, "3cosmul", "man:king::woman"), (4, "euclidean", "")],
)
def test_analogies(visit, atlas_page, view, method, typed):
    tab, embedding = visit(atlas_page[0]), atlas_page[1].embedding
    tab.select_option("#step select", index=view)
    if typed:
        search(tab, typed)
    else:
        for place, word in (("First", "man"), ("Second", "king"), ("Third", "woman")):
            tab.get_by_label(f"{place} word").fill(word)
        tab.keyboard.press("Enter")
    true = embedding.analogy("man", "king", "woman", k=8, method=method)
    shown = [row for row in rows(tab, "answers") if row[0] not in ("man", "king", "woman")]
    assert [row[:2] for row in shown] == [(each.word, each.rank) for each in true]
    assert [row[2] for row in shown] == pytest.approx([each.score for each in true], abs=2e-3)
    assert {"man", "king", "woman", true[0].word, "predicted"} <= set(labels(tab))
    tab.get_by_role("button", name="Back to the map").click()
    assert "tokyo" in labels(tab)


def test_bookmarks_on_the_map_come_along(visit, atlas_page):
    path, scene = atlas_page
    tab = visit(path)
    assert "Counts" not in tab.inner_text("#step select")
    tab.get_by_role("button", name="Next").click()
    assert {each.word for each in scene.embedding.neighbors("cat", 5)} <= set(labels(tab))
    search(tab, "rome")  # it is not on this map, so it gets its own
    assert {each.word for each in scene.embedding.neighbors("rome", 5)} <= set(labels(tab))
    tab.get_by_role("button", name="Next").click()
    true = Scene(scene.state.bookmarks[2].state, scene.space).neighbours[:10]
    assert [row[0] for row in rows(tab, "neighbours")] == [each.word for each in true]


def test_on_a_phone_fingers_pinch_and_tap_and_nothing_scrolls_sideways(visit, atlas_page):
    tab = visit(atlas_page[0], phone=True)
    tab.touchscreen.tap(*labels(tab)["france"])
    assert tab.inner_text("#result h2") == "france"
    assert tab.evaluate("document.documentElement.scrollWidth") == 390
    length, fingers = spread(tab), tab.context.new_cdp_session(tab)
    for kind, apart in (("touchStart", 40), ("touchMove", 60), ("touchMove", 80)):
        points = [{"x": 200 + side * apart, "y": 350, "id": side + 1} for side in (-1, 1)]
        fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    fingers.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert spread(tab) == pytest.approx(2 * length, rel=0.15)


def test_a_lessons_questions(visit, atlas_space, tmp_path):
    page = Page(parse_lesson(LESSON, tmp_path), theme.DARK, [atlas_space])
    assert page.notes == ["Left out, being on other tabs: 1 of the 5 steps."]
    page.save(tmp_path / "lesson.html")
    tab, distance = visit(tmp_path / "lesson.html"), atlas_space.embedding.distance

    def reply(text):
        tab.get_by_label("Your answer").fill(text)
        tab.keyboard.press("Enter")
        return press()

    def press(name=""):
        if name:
            tab.get_by_role("button", name=name).click()
        return " ".join(" ".join(tab.locator("[role=status]").all_inner_texts()).split())

    assert tab.inner_text("#text strong") == "cosine"
    assert float(tab.inner_text("#text b")) == pytest.approx(
        distance("cat", "dog").cosine, abs=0.01
    )
    assert tab.inner_text("#text").endswith("<i>")
    right = distance("cat", "rome").cosine
    assert reply(f"{right + 0.12:.3f}") == "Not quite. Low."
    assert reply("much").startswith("Type a number")
    assert reply(f"{right + 0.08:.3f}".replace(".", ",")).startswith("Right.")
    press("Next")
    assert (press("rome"), press("dog")) == ("Not quite.", "Right.")
    press("Next")
    assert "milk" in labels(tab)
    assert (reply("road"), reply(" STRASSE")) == ("Not quite.", "Right. Because.")
    assert (press("Next"), press("Show the answer")) == ("", "A secret.")


def test_words_stay_text(visit, tmp_path):
    words = ["</script><b>", "<!--<script>", "<img src=x>", "$data", "__proto__", 'a"\\\u2028b']
    space = handed_over(wv.Embedding(words, np.random.default_rng(0).normal(size=(6, 3))), "<u>")
    state = State(space.source, relations=(Relation("<b>", ((words[0], words[1]),)),))
    Page(Scene(state, space), theme.LIGHT).save(tmp_path / "odd.html")
    tab = visit(tmp_path / "odd.html")
    search(tab, words[0])
    assert set(words) <= set(labels(tab))
    assert {row[0] for row in rows(tab, "neighbours")} == set(words[1:])
    assert (tab.title(), tab.locator("b, u, img").count()) == ("<u>", 0)


def test_an_unsuitable_word_is_labelled_only_when_asked_for(visit, tmp_path):
    wv.plot(wv.Embedding(["cat", "dog", "whore"], np.eye(3)), tmp_path / "page.html")
    tab = visit(tmp_path / "page.html")
    assert set(labels(tab)) == {"cat", "dog"}
    search(tab, "whore")
    assert "whore" in labels(tab)


def test_20_000_words_take_under_10_mb_and_keep_their_cosines(visit, tmp_path):
    # As after an SVD, the first few components are by far the largest.
    vectors = np.random.default_rng(0).standard_normal((21_000, 300), np.float32) / np.arange(
        1, 301
    )
    embedding = wv.Embedding([f"word{row}" for row in range(21_000)], vectors)
    space = handed_over(embedding, "Large")
    state = State(space.source, commonest=500, selection=("word20999",))
    page = Page(Scene(state, space), theme.LIGHT)
    page.save(path := tmp_path / "large.html")
    assert page.usual_count() == 20_000
    assert page.size(20_000) == path.stat().st_size < 10_000_000
    tab = visit(path)
    assert "This page holds 20,000 of them" in tab.inner_text("#about")
    near = embedding.neighbors("word20999")  # which is in use, and so are they
    assert rows(tab, "neighbours")[0][1] == pytest.approx(near[0].cosine, abs=0.01)
    for a, b in combinations(("word3", "word19000", "word20999"), 2):
        search(tab, f"{a} {b}")
        assert rows(tab, "measures")[0][1] == pytest.approx(
            embedding.distance(a, b).cosine, abs=0.01
        )
    cosines = tab.evaluate("[...table.cosines(table.find('word7').unit)].slice(0, 19000)")
    assert np.abs(cosines - embedding.cosines(embedding["word7"])[:19_000]).max() < 0.005


def test_a_browser_draws_a_charts_svg_as_the_app_draws_it(visit, app, tmp_path):
    app.open("example:weather")
    chart = go(app, "dimensions-pca").cloud
    printout = Printout(chart.paint_figure, 600, 400, theme.LIGHT, title="PCA", font_size=12)
    printout.save(tmp_path / "chart.svg")
    shot = QImage.fromData(visit(tmp_path / "chart.svg").locator("svg").screenshot())
    theirs, ours = greys(shot), greys(printout.image(1))
    assert np.corrcoef(theirs.ravel(), ours.ravel())[0, 1] > 0.9
