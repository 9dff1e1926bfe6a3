import time

from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QAbstractButton, QApplication

from tests.gui.figures import exported_texts
from wvexplorer.gui.features.scores.axis import AxisPage
from wvexplorer.gui.features.scores.bias import BiasPage
from wvexplorer.gui.features.scores.questions import QuestionsPage
from wvexplorer.model.analysis import evaluation


def score(app, pick_file, path, text):
    path.write_text(text, "utf-8")
    pick_file(path)
    app.act("score-file")
    return app.window.findChild(QuestionsPage)


def press_cancel(app):
    def is_offered():
        return any(
            b.text() == "Cancel" and b.isVisible() for b in app.window.findChildren(QAbstractButton)
        )

    app.qtbot.waitUntil(is_offered)
    app.press("Cancel")


def test_the_ready_made_relations_are_scored_at_once(atlas):
    atlas.act("view-scores")
    view = atlas.window.findChild(QuestionsPage)
    assert atlas.shown(view.sections)[0][::2] == ["capital", "100%"]
    atlas.type_into(view.top, "3")
    assert "nothing answered" in view.title.text()


def test_the_bars_keep_their_width_in_another_theme(atlas):
    atlas.act("view-scores")
    bars = atlas.window.findChild(QuestionsPage).sections
    before = bars.columnWidth(1)
    atlas.act("dark")
    assert bars.columnWidth(1) == before > 150


def test_a_wrong_answer_goes_on_the_map(atlas, pick_file, tmp_path):
    text = ": places\nfrance paris italy rome\nfrance paris spain tokyo\nfrance paris qq zz\n"
    view = score(atlas, pick_file, tmp_path / "q.txt", text)
    assert atlas.shown(view.sections) == [["places", "50%", "67%", "3"]]
    atlas.click_row(view.sections, 0)
    assert atlas.shown(view.details) == [["france", "paris", "spain", "tokyo", "madrid"]]
    atlas.click_row(view.details, 0)
    assert atlas.state.view == "map" and atlas.scene.solution.answers[0].word == "madrid"


def test_ratings_and_a_file_that_is_neither(atlas, pick_file, tmp_path):
    view = score(atlas, pick_file, tmp_path / "r.csv", "king,king,9\nparis,rome,5\nparis,ice,1\n")
    assert view.title.text() == "r.csv: Spearman 1.000"
    atlas.click_row(view.details, 1)
    assert atlas.state.selection == ("paris", "rome")
    view = score(atlas, pick_file, tmp_path / "empty.txt", "")
    assert "empty.txt" in view.summary.text() and not view.sections.isVisible()


def test_a_folder_is_scored_by_file_and_its_bars_export(atlas, pick_file, tmp_path):
    (folder := tmp_path / "bats" / "4_places").mkdir(parents=True)
    (folder / "capitals.txt").write_text("france\tparis\nitaly\trome/milan\n")
    (folder / "unknown.txt").write_text("qq\tzz\nxx\tyy\n")
    pick_file(folder.parent)
    atlas.act("score-folder")
    bars = atlas.window.findChild(QuestionsPage).sections
    rows = atlas.shown(bars)
    assert [row[0] for row in rows] == ["capitals", "unknown"] and rows[0][1] == "100%"
    texts = exported_texts(atlas, pick_file, tmp_path, "scores")
    assert {"bats: 100.0% right", "Coverage", *rows[0], *rows[1]} <= set(texts)
    spot = bars.rect().center()
    QApplication.sendEvent(
        bars.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot, spot)
    )
    menu = QApplication.activePopupWidget()
    assert {"Export as CSV…", "Export figure…"} <= {each.text() for each in menu.actions()}
    menu.close()


def test_cancel_is_said_and_run_again_starts_over(atlas, monkeypatch):
    def endless(*arguments):
        while True:
            arguments[4]("Answering analogies", 0.5)
            time.sleep(0.01)

    with monkeypatch.context() as patch:
        patch.setattr(evaluation, "score_analogies", endless)
        atlas.store.look(view="scores")
        view = atlas.window.findChild(QuestionsPage)
        assert view.summary.text() == "Scoring…"
        press_cancel(atlas)
    assert "was stopped" in view.summary.text()
    atlas.press("Run again")
    assert "% right" in view.title.text()


def test_a_file_is_not_said_to_be_by_frequency_and_its_case_can_be_matched(
    app, pick_file, tmp_path
):
    rows = "Man 0 1 -1\nman 1 0 0\nwoman 1 1 0\nbrother 0 0 1\nsister 0 1 1\nother 1 0 2\n"
    (tmp_path / "v.vec").write_text("6 3\n" + rows, "utf-8")
    app.open(tmp_path / "v.vec")
    app.store.set("hide", commonest=4)
    view = score(app, pick_file, tmp_path / "q.txt", ": family\nMAN WOMAN BROTHER SISTER\n")
    assert view.title.text() == "q.txt: 100.0% right" and "Read MAN as man" in app.texts()
    app.press("Options")
    assert "commonest" not in app.texts().lower() and "First words" in app.texts(view)
    app.press("Match case")
    assert "% right" not in view.title.text() and "Read MAN" not in app.texts()


def test_a_bias_test_is_ready_made_typed_or_imported(atlas, pick_file, tmp_path):
    atlas.act("score-bias")
    page = atlas.window.findChild(BiasPage)
    assert "Model-written" in atlas.texts(page) and "No vector for: engineer" in atlas.texts(page)
    atlas.type_into(page.boxes[0], "men: king prince actor waiter")
    atlas.type_into(page.boxes[1], "queen, princess, actress, waitress")
    assert "p-value" not in atlas.texts(page) and "effect size" in atlas.texts(page)
    atlas.press("Statistics", page)
    assert "p-value 0.014" in atlas.texts(page)  # The best of the 70 splits.
    assert "“men” lean more to “male”" in page.finding.sentence.text()
    assert "Model-written" not in atlas.texts(page) and "not people" in atlas.texts(page)
    assert {"king", "waitress", "men"} <= set(
        exported_texts(atlas, pick_file, tmp_path, "associations")
    )
    atlas.type_into(page.boxes[1], "king")
    assert "List X and List Y overlap" in atlas.texts(page) and not page.chart.isVisible()
    atlas.act("undo")
    assert page.boxes[1].toPlainText().startswith("queen") and page.chart.isVisible()
    (tmp_path / "four.csv").write_text("pets,cities,p,q\ncat,rome,dog,paris\n")
    pick_file(tmp_path / "four.csv")
    atlas.press("Import lists")
    assert [row[:2] for row in atlas.shown(page.table)] == [["cat", "pets"], ["rome", "cities"]]
    assert "too few words" in page.finding.sentence.text()


def test_words_are_ranked_along_words_or_a_relation(first_start, pick_file, tmp_path):
    app = first_start
    app.act("score-axis")
    page = app.window.findChild(AxisPage)
    app.type_into(page.ranked, "king queen qq")
    assert [row[1] for row in app.shown(page.table)] == ["queen", "king"]
    assert page.table.cells()[0] == ["Rank", "Word", "Position (he → she)", "Cosine"]
    assert "No vector for: qq" in app.texts(page)
    app.type_into(page.ranked, "egypt cairo")
    app.choose(page.axis, "capital")
    assert [row[1] for row in app.shown(page.table)] == ["cairo", "egypt"]
    assert {"cairo", "egypt"} <= set(exported_texts(app, pick_file, tmp_path, "ranking"))
    app.type_into(page.ends[0], "")
    assert "The negative end is empty" in app.texts(page)
