"""The window asks once before a workspace or lesson reads what did not come with it."""

import pytest
from PySide6.QtWidgets import QMessageBox

from tests.spaces.test_gate import home, lesson, workspace  # noqa: F401
from wvexplorer.gui.features.lessons.editor import LessonEditor

Answer = QMessageBox.StandardButton
STEPS = 'compare = { source = "~/private/diary.txt" }', 'scoring.path = "~/private/.keys"'


@pytest.fixture
def asked(monkeypatch):
    """What each question listed. `asked.answer` is given to it."""

    class Questions(list):
        answer = Answer.No

    def reply(box):
        if "did not come with it" not in box.text():
            return Answer.Discard
        questions.append(box.informativeText())
        return questions.answer

    questions = Questions()
    monkeypatch.setattr(QMessageBox, "exec", reply)
    return questions


@pytest.mark.parametrize("answer", [Answer.No, Answer.Yes])
def test_a_lesson_carries_on_only_what_was_allowed(app, home, asked, pick_file, answer):  # noqa: F811
    asked.answer = answer
    app.open(lesson(home / "class", *STEPS, 'source = "hf:some/model"'))
    (listed,) = asked
    assert all(name in listed for name in ("diary.txt", ".keys", "download of some/model"))
    app.act("add-step")
    app.qtbot.keyClicks(app.window.findChild(LessonEditor).form.boxes["text"], "Mine.")
    pick_file(out := home / "Desktop/out.toml")
    app.act("save")
    assert ("zyzzyva" in out.read_text("utf-8")) == (answer == Answer.Yes)
    assert ("holds a copy of diary.txt, .keys" in app.banner) == (answer == Answer.Yes)
    app.open(home / "class/lesson.toml")
    assert len(asked) == (1 if answer == Answer.Yes else 2)


def test_a_linked_workspace_opens_once_it_is_allowed(app, home, asked):  # noqa: F811
    state = {"source": {"locations": ["~/private/diary.txt"]}}
    app.open(path := workspace(home / "class/w.wvx", state, held=False))
    assert app.scene is None and "cannot be opened without" in app.banner
    asked.answer = Answer.Yes
    for _ in range(2):
        app.open(path)
        assert "zyzzyva" in app.labels and len(asked) == 2
    app.open(workspace(path, state | {"metric": "euclidean"}, held=False))
    assert len(asked) == 3  # another file, though it has the same name


def test_a_refused_comparison_reads_nothing(app, home, asked):  # noqa: F811
    others = [[{"locations": ["~/private/diary.txt"]}, {}]]
    state = {"source": {"locations": ["memory:mine"]}, "comparing": {"others": others}}
    app.open(workspace(home / "class/w.wvx", state | {"view": "compare"}))
    assert len(asked) == 1 and "did not come with" in app.banner
    assert app.store.spaces_of(app.scene) == [app.scene.space]
