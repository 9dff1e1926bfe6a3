"""The exported page, with real clicks and keys, against what Python works out."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtGui import QImage

import wvexplorer as wv
from tests.formats.hub.tiny import write_model
from tests.gui.figures import greys
from tests.gui.pages import go
from wvexplorer.formats.hub.encoder import Encoder
from wvexplorer.gui import theme
from wvexplorer.gui.features.exports.page import document, views
from wvexplorer.gui.features.exports.page.document import Page
from wvexplorer.gui.features.exports.printout import Printout
from wvexplorer.gui.opener import ATLAS
from wvexplorer.gui.shell.stills import take_stills
from wvexplorer.model.errors import InputError
from wvexplorer.model.items import Marked
from wvexplorer.spaces.space import handed_over
from wvexplorer.workspace.lessons.lesson import parse_lesson, read_lesson
from wvexplorer.workspace.lessons.shipped import shipped_lessons
from wvexplorer.workspace.scene.asking import ask_text
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import Asked, Bookmark, Point, Relation, State

PAIRS = (("france", "paris"), ("japan", "tokyo"), ("italy", "rome"))
LESSON = """
version = 3
title = "Homework"
learnt = ["Cats are like dogs."]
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
view = "counts"
text = "Not on the map.\\n\\nIn the app, drag the line.\\n\\nIn the window, too."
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
    return [(name, *(np.mean(ends(each)) for each in figures)) for name, *figures in listed]


def ends(shown):
    """Of a figure, or of a span such as 0.64–0.65."""
    return [float(each.replace("−", "-")) for each in re.split("–| to ", shown.strip("°"))]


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
    cosine, _, angle, euclidean = (value for _, value in rows(tab, "measures"))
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


def test_a_lessons_steps_and_questions(qapp, visit, atlas_space, tmp_path):
    page = Page([parse_lesson(LESSON, tmp_path)], theme.DARK, [atlas_space])
    take_stills(page)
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
    assert tab.inner_text("#text") == "Not on the map."
    still = tab.get_by_alt_text("The Counts tab")
    assert still.evaluate("image => image.naturalWidth / image.width") >= 2
    shades = greys(QImage.fromData(still.screenshot()))
    assert shades.std() > 0.05 * shades.mean()
    search(tab, "cat")
    assert "dog" in labels(tab)
    press("Back to the step")
    assert still.is_visible()
    press("Next")
    tab.reload()
    tab.go_back()
    still.wait_for()
    press("Next")
    assert (press("rome"), press("dog")) == ("Not quite.", "Right.")
    press("Next")
    assert "milk" in labels(tab)
    assert (reply("road"), reply(" STRASSE.")) == ("Not quite.", "Right. Because.")
    assert (press("Next"), press("Show the answer")) == ("", "A secret.")
    tab.get_by_text("What you have learnt").click()
    assert "like dogs.\n\nRight at the first try: 0 of 3" in tab.inner_text("#ending")
    press("Clear")  # one of the three was answered before the reload
    tab.reload()
    assert tab.text_content("#ending p") == ""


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


def test_a_part_of_the_words_says_so_and_shows_no_false_digit(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(document, "_USUAL_BYTES", 600_000)
    monkeypatch.setattr(views, "_MOST_NUMBERS", {})
    # As after an SVD, the first few components are by far the largest.
    vectors = 500 * np.random.default_rng(0).normal(size=(2_000, 300)) / np.arange(1, 301)
    words = ["Walk", "well", "known", *(f"word{row}" for row in range(1_995)), "walk", "well-known"]
    embedding = wv.Embedding(words, vectors)
    embedding.lexicon.ranking = replace(embedding.ranking, rows=np.arange(2_000))
    space = handed_over(embedding, "Large")
    page = Page(Scene(State(space.source, commonest=500), space), theme.LIGHT)
    page.save(path := tmp_path / "large.html")
    assert 550_000 < page.size(count := page.usual_count()) == path.stat().st_size <= 600_000
    tab = visit(path)
    for typed in ("walk", "well-known", "Walk : word1 :: walk"):
        search(tab, typed)
        assert "is not among this page's words" in tab.inner_text("#result")
    for typed in ("word1 : word2 :: word3", "Walk"):
        search(tab, typed)
        assert f"From only {count:,} of the 2,000 words" in tab.inner_text("#result")
    cells = """pairs => pairs.map(pair => (answer(pair), [1, 4].map(
        row => part("#measures").rows[row].cells[1].textContent)))"""
    pairs = list(combinations(words[3:12], 2))
    for pair, shown in zip(pairs, tab.evaluate(cells, list(map(" ".join, pairs))), strict=True):
        true = embedding.distance(*pair)
        for value, text in zip((true.cosine, true.euclidean), shown, strict=True):
            decimals = len(re.search(r"\.?(\d*)$", text if "." in text else "")[1])
            assert ends(text)[0] <= round(value, decimals) <= ends(text)[-1]
        assert np.ptp(ends(shown[0])) < 0.011


QUERIES = {
    " Cat ": ["cat"],
    "cat dog": ["cat", "dog"],
    "cat and dog": ["cat", "dog"],
    "cat, dog, rome": ["cat", "dog", "rome"],
    "he she king queen": ["he", "she", "king", "queen"],
    "man is to king as woman is to": "man:king:woman",
    "Man is to King as woman is to what?": "man:king:woman",
    "man is to king like woman": "man:king:woman",
    "man : king :: woman : ?": "man:king:woman",
    "man:king::woman:queen": "man:king:woman",
    "king + woman - man": "man:king:woman",
    "king-man+woman": "man:king:woman",
    "king − man + woman = ?": "man:king:woman",
    "woman + (king - man)": "man:king:woman",
    "(cat + rome) / 2": "sum",
    '2 * "cat" - 0.5 * dog': "sum",
    "paris-france": "sum",
    **dict.fromkeys(("cat +", "cat - cat", "cat * dog", "(cat", "cat / 0", "cat + 2", "pariz")),
}


def test_the_page_takes_what_the_window_takes(visit, atlas_page):
    tab, start = visit(atlas_page[0]), atlas_page[1]
    ask = "text => attempt(() => answer(text.trim()))"
    for typed, meant in QUERIES.items():
        tab.evaluate(ask, typed)
        if meant is None:
            with pytest.raises(InputError):
                ask_text(start, typed.strip(), by_meaning=True)
            assert tab.locator("#result > *").evaluate_all("all => all.map(p => p.className)") == [
                "problem"
            ]
            assert tab.locator("#headline").is_hidden()
            continue
        scene = Scene(ask_text(start, typed.strip(), by_meaning=True), start.space)
        if isinstance(meant, list):
            assert tab.evaluate("selection.map(term => term.name)") == meant
            assert list(scene.state.selection) == meant
        elif meant == "sum":
            shown, true = rows(tab, "neighbours"), scene.neighbours[:10]
            assert [row[0] for row in shown] == [each.word for each in true]
            assert shown[0][1:] == pytest.approx((true[0].cosine, true[0].euclidean), abs=1e-3)
        else:
            assert ":".join([*scene.question.example, scene.question.start]) == meant
            assert tab.inner_text("#result h2") == "king − man + woman"
            assert [row[0] for row in rows(tab, "answers")] == [
                each.word for each in scene.solution.ranking
            ]


def test_a_theme_opens_and_a_double_click_measures_nothing(visit, atlas_page):
    tab, themes = visit(atlas_page[0]), atlas_page[1].regions[0]
    before = labels(tab)
    tab.mouse.click(*before["france"])
    assert set(before) <= set(labels(tab))
    tab.mouse.dblclick(*before["tokyo"])
    assert tab.locator("#result h2").all_inner_texts() == ["tokyo"]
    tab.get_by_role("button", name="Back to the map").click()
    name = next(name for name in themes.names if name in before)
    tab.mouse.click(*labels(tab)[name])
    members = np.array(atlas_page[1].embedding.words)[themes.groups == themes.names.index(name)]
    assert tab.inner_text("#headline h2") == name
    assert set() < set(labels(tab)) <= set(members)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_items_are_found_read_and_filtered_on_a_phone(visit, tmp_path):
    (speeches := tmp_path / "speeches.csv").write_text(
        "title,party,text\n"
        "1861-Lincoln,red,The union of these states is perpetual and it must hold.\n"
        "1865-Lincoln,red,With malice toward none the union of the states will heal.\n"
        "1933-Roosevelt,blue,The only thing that the states have to fear is fear itself.\n"
        "1961-Kennedy,blue,Ask not what the states can do and have no fear of it.\n"
    )
    path, options = tmp_path / "page.html", {"documents": True, "colour": "party"}
    wv.plot(speeches, path, **options)
    assert "perpetual" not in path.read_text("utf-8")
    wv.plot(speeches, path, page_texts=True, **options)
    tab = visit(path, phone=True)
    assert tab.locator("#legend").is_hidden()
    tab.locator("#key summary").tap()
    tab.get_by_role("button", name="blue").tap()
    assert set(labels(tab)) == {"1933-Roosevelt", "1961-Kennedy"}
    search(tab, "lincoln")
    assert set(labels(tab)) == {"1861-Lincoln", "1865-Lincoln"}
    search(tab, "malice")
    assert "party: red\n\nWith malice toward none" in tab.inner_text("#result")
    assert "word" not in tab.inner_text("body")


def test_training_replays(visit, tmp_path):
    text = (
        'version = 3\ntitle = "Training"\n[[step]]\nsource = "example:pets"\ntext = "Watch."\n'
        'recipe = { method = "skipgram", threads = 1, epochs = 2, dim = 4 }\n'
        'groups = { pets = ["cat", "dog"] }'
    )
    Page([parse_lesson(text, tmp_path)], theme.LIGHT).save(tmp_path / "page.html")
    tab = visit(tmp_path / "page.html", phone=True)
    assert tab.get_by_role("button", name="pets").is_visible()  # a step's legend starts open
    trained = tab.evaluate("[...map.picture.x]")
    tab.get_by_role("button", name="Play").click()
    assert tab.evaluate("[...map.picture.x]") != trained
    tab.get_by_text("Epoch 2").wait_for()
    assert tab.evaluate("[...map.picture.x]") == pytest.approx(trained, abs=1e-3)


def test_layers_replay_beside_their_chart(qapp, visit, tmp_path):
    model = write_model(tmp_path / "tiny")
    text = (
        'version = 3\ntitle = "Layers"\n[[step]]\nsource = "example:pets"\ntext = "Watch."\n'
        'trail = [{ kind = "context", terms = ["bank"] }]\npanel = "words"\n'
        f"[step.context]\nmodel = '{model}'\n"
        'sentences = [["The river bank.", 10, 14], ["A bank loan.", 2, 6]]'
    )
    take_stills(page := Page([parse_lesson(text, tmp_path)], theme.LIGHT))
    page.save(tmp_path / "page.html")
    tab = visit(tmp_path / "page.html", phone=True)
    assert tab.evaluate("map.scaleFor(map.region) * map.region.width") > 300
    assert tab.get_by_alt_text("The Words tab").is_visible()
    marked = [Marked("The river bank.", 10, 14), Marked("A bank loan.", 2, 6)]
    vectors = Encoder(model).words(marked)
    units = vectors / np.linalg.norm(vectors, axis=2, keepdims=True)
    for stage, title in enumerate(("Input table", "Layer 0", "Layer 1", "Layer 2")):
        tab.get_by_label("Frame").fill(str(stage))
        assert tab.inner_text("#replay span") == title
        a, b = np.array(tab.evaluate("[[...map.picture.x], [...map.picture.y]]")).T
        true = np.linalg.norm(units[0, stage] - units[1, stage])  # two points fit any plane
        assert np.linalg.norm(a - b) == pytest.approx(true, abs=1e-3)


def test_a_course_keeps_its_place_and_its_pictures_in_view(qapp, visit, tmp_path):
    lessons = [read_lesson(each.path) for each in shipped_lessons()[:2]]
    take_stills(page := Page(lessons, theme.LIGHT))
    page.save(path := tmp_path / "course.html")
    tab = visit(path, phone=True)
    tab.select_option("#step select", index=3)
    assert tab.locator("#result table").count() == 0  # cosines are not taught yet
    tab.get_by_role("button", name="Next").tap()
    tab.goto(path.as_uri())
    assert "your turn" in tab.inner_text("#step option:checked")
    still = tab.locator("#stills button")
    assert still.bounding_box()["y"] < tab.locator("#ending").bounding_box()["y"]
    still.tap(position={"x": 340, "y": 50})
    assert still.evaluate("box => box.scrollLeft") > 300


def test_a_browser_draws_a_charts_svg_as_the_app_draws_it(visit, app, tmp_path):
    app.open("example:weather")
    chart = go(app, "dimensions-pca").cloud
    printout = Printout(chart.paint_figure, 600, 400, theme.LIGHT, title="PCA", font_size=12)
    printout.save(tmp_path / "chart.svg")
    shot = QImage.fromData(visit(tmp_path / "chart.svg").locator("svg").screenshot())
    theirs, ours = greys(shot), greys(printout.image(1))
    assert np.corrcoef(theirs.ravel(), ours.ravel())[0, 1] > 0.9
