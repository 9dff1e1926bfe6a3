"""Plays every step of every shipped lesson in the window, and checks what its text claims."""

import re
from contextlib import suppress

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel, QMessageBox, QPushButton

from tests.gui.driver import LEFT
from wvexplorer.formats.hub.download import cached
from wvexplorer.gui.features.lessons.controller import LessonController
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces.gate import wanted
from wvexplorer.workspace.lessons.lesson import read_lesson
from wvexplorer.workspace.lessons.question import pose
from wvexplorer.workspace.lessons.settings import PANELS, VIEWS
from wvexplorer.workspace.lessons.shipped import shipped_lessons
from wvexplorer.workspace.lessons.text import FigureValue, as_plain, written
from wvexplorer.workspace.reports.pca_steps import skipgram_step_of
from wvexplorer.workspace.scene.scene import Scene

LESSONS = {each.path.stem: read_lesson(each.path) for each in shipped_lessons()}


def value(shown):
    with suppress(ValueError):
        return float(shown.replace("−", "-").replace(",", "").rstrip("%°"))
    return shown


def groups_lie_apart(scene, groups=()):
    spots = [
        np.array([scene.position(term) for term in scene.terms(words)])
        for words in groups or [group.words for group in scene.state.groups]
    ]
    centres = np.array([each.mean(axis=0) for each in spots])
    return all(
        np.linalg.norm(centres - spot, axis=1).argmin() == number
        for number, each in enumerate(spots)
        for spot in each
    )


def counting(figures, scenes):
    assert figures == [[7], [2, 0], [], [2, 1], [1, 0]]
    assert (
        scenes[3].embedding.distance("cat", "dog").cosine
        < scenes[2].embedding.distance("cat", "dog").cosine
    )


def ppmi(figures, scenes):
    common, common_weight, rare, rare_weight = figures[2]
    assert common > rare and common_weight < rare_weight
    assert 3 * figures[3][1] < figures[3][2]


def skipgram(figures, scenes):
    (dot,), (sigmoid, loss), (new_dot, new_loss) = figures[1:4]
    assert sigmoid == pytest.approx(1 / (1 + np.exp(-dot)), abs=0.01)
    assert new_dot > dot and new_loss < loss
    last = skipgram_step_of(scenes[5])
    assert scenes[5].state.geometry.skipgram_presses // 2 // last.pairs_in_text == 30
    vectors = Embedding(last.words, last.before.targets)
    assert vectors.distance("cat", "dog").cosine > 0.95
    assert vectors.neighbors("cat")[0].word == "dog"


def bias(figures, scenes):
    assert figures[1][0] > figures[1][1] + 0.1
    assert figures[2][0] > 1.3 > 1 > figures[3][0] > 0.5
    assert figures[4][0] > figures[4][1] + 10


def translation(figures, scenes):
    assert figures[3] == ["caballo", "miel", "escuela"]
    assert not {"horse", "honey", "school"} & dict(scenes[3].state.steps[0].pairs).keys()
    assert len(scenes[3].space.detail.dictionary) == 35
    assert figures[4][0] > 80 and not scenes[4].space.detail.warning


def context(figures, scenes):
    assert 1 == figures[0][0] > figures[1][0] > figures[2][1]
    assert figures[2][0] > figures[2][1] + 0.1
    assert all(each.word == "bank" for each in scenes[0].state.context.sentences)


def senses(figures, scenes):
    assert min(figures[0][1:]) > 0.5 > 0.1 > scenes[0].embedding.distance("cat", "cable").cosine
    assert figures[2][0] == 2
    assert "field" in figures[2][1]
    assert "keyboard" in figures[2][2]
    assert figures[4] == [1950, 1990]
    years = scenes[3].drawn.space.column("year").numbers
    assert all(2010 in years[members] for members in scenes[3].drawn.senses.division.members)
    assert scenes[4].drawn.colours.categories == ("1950", "1970", "1990", "2010")
    assert len(scenes[5].drawn.senses.division.names) == 5
    assert scenes[2].drawn.senses.division.separation > figures[5][0] > figures[5][1]


def change(figures, scenes):
    assert figures[0] == [len(scenes[0].space.build.tokens.document_names), 67, 27]
    assert figures[1][0] in ("hand", "barley", "seed", "oats", "soil")
    assert figures[1][1] in ("listeners", "evening", "station", "concert", "radio")
    assert figures[1][2] in ("video", "live", "website", "online", "viewers")
    assert figures[2][0] > 0.05 > figures[2][1]
    assert figures[3][0] == 0
    assert figures[4][0] < 0.05


def documents(figures, scenes):
    assert figures[0][0] == 12
    assert figures[1][0] > 0.9 > figures[1][1] == 0
    assert figures[2][0] > 2 * figures[2][1] > 2
    assert figures[3][0] < figures[3][1]


def angle(figures, scenes):
    assert figures[:3] == [[3, 14, 0, 2], [2.83, 12.37], [12, 0.98, 90, 0]]
    assert figures[4:] == [[8, 2], [14, round(20**0.5, 2), "engines", "cats"]]


def svd(figures, scenes):
    assert figures[0] == [11, 0.33]
    assert scenes[0].embedding.distance("rain", "snow").cosine > 0.85
    assert figures[1][0] > figures[1][1] > figures[1][2] > figures[1][3] == 0
    assert figures[2][1] >= 85
    assert figures[3][1] > 0.95 > 0.3 > figures[3][2]
    assert figures[4][2] > 0.9
    values = scenes[5].space.build.factors.singular_values
    assert values[0] - values[20] > 3 * (values[60] - values[80])
    assert figures[6][1] > 0.9 > 0.1 > figures[6][2]
    assert groups_lie_apart(scenes[6])


def pca(figures, scenes):
    assert len(scenes[0].selected) == 12
    assert figures[1][0] + 20 < figures[2][1] == figures[3][0]
    assert abs(figures[2][0] - scenes[2].state.geometry.pca_angle) <= 1
    assert groups_lie_apart(scenes[4])
    assert figures[4][1] > 50 > 10 > figures[5][1]
    assert np.ptp([scenes[5].position(term) for term in scenes[0].selected], axis=0).max() < 0.3


def analogies(figures, scenes):
    assert figures[0][0] > 0.9
    assert figures[1] == ["havana"]
    assert figures[2][0] > 0.9 > 0.1 > abs(figures[2][1])
    truly, kept = figures[3]
    assert truly > 0.9
    assert kept < 2
    consistency, pairing, accuracy = figures[4]
    assert consistency > 0.85 > 0.6 > pairing
    assert accuracy == 0
    assert figures[5][0] > 0.95
    assert figures[5][1] == 100


def opposites(figures, scenes):
    nearest = [scenes[1].embedding.neighbors(word)[0].word for word in ("big", "happy")]
    assert [figures[1][0], *nearest] == ["cold", "small", "sad"]
    assert 3 * figures[3][0] < figures[3][1]
    assert figures[4][0] > 3 * figures[4][1]
    (shown,) = scenes[4].state.isolated
    assert groups_lie_apart(scenes[4], [shown[:4], shown[4:8], shown[8:]])
    narrow, wide = (set(figures[n][1].split(", ")) for n in (5, 6))
    past = {"jumped", "sat", "went", "drove", "swam", "climbed", "ran", "laughed", "played"}
    assert narrow <= past
    assert not wide & (past - {"ran"})
    assert wide >= {"path", "along"}


def predicting(figures, scenes):
    assert abs(figures[1][0]) < 0.2
    _, start, early, consistency = figures[2]
    assert start > early > figures[3][1]
    assert min(consistency, figures[3][2], figures[0][0]) > 0.8
    counted, predicted = (
        {each.word for each in scenes[n].embedding.neighbors("cat")} for n in (0, 5)
    )
    assert counted != predicted
    assert scenes[4].state.comparing.other == scenes[0].space.key


def glove(figures, scenes):
    assert figures[0][0] > 0.01 > figures[0][1]
    assert figures[1][0] > 5 > 0.2 > figures[1][1]
    assert figures[2] == pytest.approx([1, 1], abs=0.3)
    assert figures[3][0] > 0.9
    assert figures[4][0] > 0.8


def maps(figures, scenes):
    def lengths(scene):
        pairs = scene.state.visible_pairs
        ends = [[scene.position(term) for term in scene.terms(pair)] for pair in pairs]
        span = np.ptp(scene.layout.coordinates, axis=1).max()
        return np.linalg.norm(np.diff(ends, axis=1), axis=2) / span

    assert lengths(scenes[0]).max() < 0.03 and figures[1][0] > 80
    assert figures[2][0] > 2 * 10 * Scene(scenes[0].state, scenes[0].space).neighbours_kept()
    assert figures[3][0] > 0.9 and lengths(scenes[3]).max() > 5 * lengths(scenes[3]).min()
    assert figures[4][0] < figures[2][0]
    assert figures[5] == [100]


def answer_rightly(app, box, question):
    answer = as_plain(pose(question, app.scene).answer)
    if question.kind in ("number", "word"):
        app.type_into(box.reply, answer)
    else:
        choices = [as_plain(choice) for choice in pose(question, app.scene).choices]
        buttons = [each for each in box.findChildren(QPushButton) if each.isVisible()]
        app.qtbot.mouseClick(buttons[choices.index(answer) if choices else 0], LEFT)
    assert ("Answer:" if question.kind == "hidden" else "Right:") in box.verdict.text()


@pytest.mark.parametrize("name", LESSONS)
def test_every_step_shows_what_it_says(atlas, name, monkeypatch):
    downloads, asked = wanted(LESSONS[name].locations), []
    if not all(cached(each.removeprefix("hf:"), ["model.safetensors"]) for each in downloads):
        pytest.skip("its model has not been downloaded")
    allow = QMessageBox.StandardButton.Yes
    monkeypatch.setattr(QMessageBox, "exec", lambda box: asked.append(box.text()) or allow)
    check = globals()[name.partition("-")[2]]  # the function named like the file
    window, lesson, before = atlas.window, LESSONS[name], atlas.store.history
    menu = window.menus.menu("Learn/Lessons")
    menu.aboutToShow.emit()
    next(each for each in menu.actions() if f"{lesson.title}\t" in each.text()).trigger()
    atlas.settle()
    bar, figures, scenes = window.findChild(LessonController).bar, [], []
    lesson = window.findChild(LessonController).player.lesson  # with its downloads allowed
    for number, step in enumerate(lesson.steps, 1):
        state, text = atlas.state, as_plain(bar.filled)
        assert bar.count.text() == f"{number} of {len(lesson.steps)}"
        assert (state.source, state.recipe) == (step.state.source, step.state.recipe)
        assert window.views.currentIndex() == VIEWS.index(step.state.view)
        assert window.panels.currentIndex() == PANELS.index(state.panel)
        assert len(atlas.scene.selected) == len(step.state.selection)
        assert len(atlas.scene.drawable(state.visible_pairs)) == len(state.visible_pairs)
        assert not {"?", "…"} & {p.shown for p in bar.filled if isinstance(p, FigureValue)}, text
        assert (window.width(), window.height()) == (1280, 720)
        assert not atlas.banner or atlas.banner.endswith("tokens are whole words.")
        labels = (each for each in window.findChildren(QLabel) if each.isVisible())
        assert not [each.text() for each in labels if each.property("kind") == "warning"]
        assert not (window.left.isVisible() or window.toolbar.isVisible())
        figures.append([value(each.shown) for each in bar.filled if isinstance(each, FigureValue)])
        scenes.append(atlas.scene)
        if step.question:
            answer_rightly(atlas, bar.question, step.question)
        atlas.press("Next", bar)
    check(figures, scenes)
    assert len(asked) == len(downloads)
    assert f"first try: {len(lesson.scored)} of {len(lesson.scored)}." in bar.ending.text()
    assert lesson.scored and lesson.learnt and lesson.minutes
    assert bar.onward.isVisible() == (name != list(LESSONS)[-1])
    atlas.press("Leave", bar)
    assert atlas.store.history == before
    assert window.left.isVisible() and window.toolbar.isVisible()


def test_a_lesson_whose_download_is_refused_can_be_skipped(atlas, monkeypatch):
    asked, refuse = [], QMessageBox.StandardButton.No
    monkeypatch.setattr(QMessageBox, "exec", lambda box: asked.append(box.text()) or refuse)
    lessons = atlas.window.findChild(LessonController)
    for number in (16, 13):
        listed = shipped_lessons()[number]
        lessons.open(listed.path)
        assert asked[-1].startswith(f"“{listed.title}” wants")
        assert not lessons.player and "cannot start" in atlas.banner
    atlas.press("Skip this lesson")
    assert lessons.player.lesson.title == "Translation by rotation"


TERMS = """
context, vector, dimension, window, Euclidean distance, cosine, dot product, tf-idf, PMI, PPMI, SVD,
singular value, embedding, PCA, variance, eigenvector, consistency, pairing, analogy, word2vec,
skip-gram, negative sample, sigmoid, loss, gradient, epoch, GloVe, t-SNE, p-value, bias, WEAT,
effect size, clustering, rotation, sense, transformer, layer
"""


@pytest.mark.parametrize("term", [each.strip() for each in TERMS.split(",")])
def test_a_term_is_defined_in_the_step_that_first_uses_it(term):
    for step in (step for lesson in LESSONS.values() for step in lesson.steps):
        asking = step.question
        texts = step.text, *((asking.ask, asking.hint, asking.why) if asking else ())
        text = re.sub(r"\{.*?\}", "", " ".join(" ".join(map(written, texts)).split()))
        if re.search(rf"\b{term}s?\b", text, re.IGNORECASE):
            assert re.search(rf"\*{term}s?\*", text, re.IGNORECASE), text
            return
    pytest.fail("no lesson has it")
