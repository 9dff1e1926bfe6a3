import json
import re

import pytest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QTabBar, QTextEdit

import wvexplorer as wv
from wvexplorer.cli import main
from wvexplorer.formats.files.folders import RESOURCES
from wvexplorer.gui import theme
from wvexplorer.gui.features.exports.page import PageForm, document
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.shell import stills
from wvexplorer.model.errors import InputError
from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces.key import source_at
from wvexplorer.spaces.load import Request, load
from wvexplorer.workspace.lessons import shipped
from wvexplorer.workspace.lessons.lesson import parse_lesson
from wvexplorer.workspace.state.state import Bookmark, State
from wvexplorer.workspace.storage.wvx import save_workspace


def data_in(path):
    return json.loads("".join(re.findall('"text/plain">(.*?)</script>', path.read_text("utf-8"))))


def test_the_dialog_gives_the_size_and_keeps_the_words_in_use(atlas, pick_file, tmp_path):
    last = atlas.scene.embedding.words[-1]
    atlas.store.set("select", selection=(last,))
    pick_file(path := tmp_path / "page.html")
    atlas.act("export-page")
    form = atlas.dialog().findChild(PageForm)
    assert form.count.value() == len(atlas.scene.embedding)
    form.count.setValue(200)
    atlas.settle()
    shown = form.file_size.text()
    atlas.press("Export", atlas.dialog())
    assert shown == f"{path.stat().st_size / 1000:.0f} kB"
    words = data_in(path)["tables"][0]["words"]
    assert len(words) == 200
    assert {last, atlas.scene.embedding.words[0], atlas.scene.neighbours[0].word} <= set(words)


def test_the_lesson_that_is_playing_is_what_goes_out(app, pick_file, tmp_path):
    lesson = tmp_path / "lesson.toml"
    steps = (f'[[step]]\ncorpus = "{text}"\ntext = "{{words}}"\n' for text in ("A b c.", "A b."))
    lesson.write_text('version = 2\ntitle = "Two texts"\n' + "".join(steps))
    app.open(lesson)
    pick_file(tmp_path / "window.html")
    app.act("export-page")
    app.press("Export", app.dialog())
    assert main(["plot", str(lesson), "-o", str(tmp_path / "command.html")]) == 0
    for name in ("window.html", "command.html"):
        views = data_in(tmp_path / name)["views"]
        assert [view["text"] for view in views] == ["<p><b>3</b></p>", "<p><b>2</b></p>"]


def test_the_course_goes_out_without_lessons_that_need_a_download(
    atlas, pick_file, tmp_path, monkeypatch
):
    three = [shipped.shipped_lessons()[n] for n in (0, 13, 15)]
    monkeypatch.setattr(shipped, "shipped_lessons", lambda: three)
    pick_file(path := tmp_path / "course.html")
    atlas.act("export-course")
    assert "'Bias and debiasing' is left out" in atlas.texts(atlas.dialog())
    atlas.press("Export", atlas.dialog())
    views = data_in(path)["views"]
    assert [view["lesson"] for view in views] == ["Words as vectors"] * 5 + ["Word senses"] * 6
    assert [n for n, view in enumerate(views) if view["learnt"]] == [4, 10]
    assert all(view["stills"] or view["isMap"] for view in views)


def test_stills_show_no_controls_and_have_the_chart_of_a_fit(qapp, tmp_path, monkeypatch):
    seen, take = [], stills._Tabs._still

    def look(tabs, field):
        kinds = QAbstractButton, QComboBox, QTabBar, QTextEdit, MapView
        parts = (part for kind in kinds for part in tabs.findChildren(kind))
        seen.append([type(part).__name__ for part in parts if part.isVisible()])
        return take(tabs, field)

    monkeypatch.setattr(stills._Tabs, "_still", look)
    steps = (
        'source = "example:pets"\nview = "counts"',
        'counts = { cell = ["cat", "the"] }',
        'view = "map"\nrecipe = { method = "glove", threads = 1, epochs = 2, dim = 4 }\n'
        'comparing = { training_chart = "fit" }',
        'corpus = "'
        + " ".join(f"{a}{b}x" for a in "abcdef" for b in "abcdef")
        + '"\nview = "counts"',
    )
    text = 'version = 3\ntitle = "T"\n' + "".join(f'[[step]]\ntext = "A"\n{s}\n' for s in steps)
    stills.take_stills(page := document.Page([parse_lesson(text, tmp_path)], theme.LIGHT))
    assert seen == [[], ["Passages"], [], []]
    assert page.views[3][1].stills[0].width > 1.5 * page.views[0][1].stills[0].width
    assert page.views[2][1].stills[0].title == "The Training tab"


def test_a_still_can_be_left_out_and_shows_no_hidden_row(app, pick_file, tmp_path):
    (tmp_path / "a.csv").write_text("consent,text\n" + "yes,The cat drinks.\nno,A dog eats.\n" * 9)
    (lesson := tmp_path / "lesson.toml").write_text(
        'version = 3\ntitle = "Counts"\n[[step]]\nsource = "a.csv"\nview = "counts"\ntext = "All"\n'
        '[[step]]\ntext = "Some"\ntrail = [{ kind = "documents", terms = ["row"] }]\n'
        'filters = [{ column = "consent", values = ["yes"] }]'
    )
    app.open(lesson)
    pick_file(path := tmp_path / "page.html")
    for counts in ([1, 0], [0, 0]):
        app.act("export-page")
        assert "'Step 2' has no picture" in app.texts(app.dialog())
        if not any(counts):
            app.press("Include texts", app.dialog())
        app.press("Export", app.dialog())
        assert [len(view["stills"]) for view in data_in(path)["views"]] == counts


def test_a_workspaces_bookmarks_use_its_saved_vectors_once(text_file, tmp_path):
    first, second = (load(Request(source_at([text_file]), Recipe(dim=dim))) for dim in (2, 3))
    marks = tuple(Bookmark("Mark", State(*each.key)) for each in (first, second))
    save_workspace(tmp_path / "w.wvx", State(*first.key, bookmarks=marks), first, others=[second])
    text_file.unlink()
    assert main(["plot", str(tmp_path / "w.wvx"), "-o", str(tmp_path / "page.html")]) == 0
    data = data_in(tmp_path / "page.html")
    assert [view["table"] for view in data["views"]] == [0, 0, 1]
    assert [table["dim"] for table in data["tables"]] == [2, 3]


def test_a_page_holds_no_path(text_file, tmp_path):
    stop_words = tmp_path / "stop.txt"
    stop_words.write_text("the\n")
    page = tmp_path / "page.HTML"
    flags = ["--stopwords", str(stop_words), "--title", "Pets", "-o", str(page)]
    assert main(["plot", str(text_file), *flags]) == 0
    written = page.read_text("utf-8")
    assert "<title>Pets</title>" in written
    assert not any(each in written for each in (tmp_path.name, RESOURCES.as_posix()))


def test_too_large_a_page_is_refused(text_file, tmp_path, monkeypatch):
    monkeypatch.setattr(document, "MAX_PAGE_BYTES", 1_000)
    with pytest.raises(InputError, match="ask for fewer words"):
        wv.plot(text_file, tmp_path / "page.html", page_words=5)
    assert not (tmp_path / "page.html").exists()
