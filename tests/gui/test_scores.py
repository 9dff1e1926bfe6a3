from wvexplorer.gui.scores.view import ScoresView


def score(app, pick_file, path, text):
    path.write_text(text)
    pick_file(path)
    app.act("score-file")
    return app.window.findChild(ScoresView)


def test_the_ready_made_relations_are_scored_at_once(atlas):
    atlas.act("view-scores")
    view = atlas.window.findChild(ScoresView)
    assert atlas.shown(view.sections)[0][::2] == ["capital", "100%"]
    atlas.type_into(view.top, "3")
    assert "nothing answered" in view.title.text()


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
