import json
import zipfile
from pathlib import Path

from tests.workspace.storage.test_version_2 import holds
from wvexplorer.spaces.gate import released
from wvexplorer.spaces.key import relocated
from wvexplorer.workspace.lessons.lesson import read_lesson
from wvexplorer.workspace.storage.state_json import state_to_json
from wvexplorer.workspace.storage.wvx import read_workspace

WORKSPACE = Path(__file__).with_name("version-3.wvx")
LESSON = Path(__file__).parents[1] / "lessons" / "lessons_v3" / "lesson.toml"


def test_a_workspace_opens_whole():
    contents = read_workspace(WORKSPACE)
    with zipfile.ZipFile(WORKSPACE) as archive:
        saved = json.loads(archive.read("state.json"))
    state = relocated(contents.state, released)
    assert holds(json.loads(json.dumps(state_to_json(state))), saved)
    kinds = [step.kind for step in state.steps]
    assert kinds == ["centre", "drop-top", "remove", "whiten", "rotate"]
    assert state.recipe.resolved == {"tokens": 12, "negative": 5}
    assert contents.active.stamp == "of the files" and len(contents.spaces) == 2


def test_a_lesson_opens_whole():
    lesson = read_lesson(LESSON)
    assert (lesson.minutes, lesson.learnt) == (5, ("Steps change a space.",))
    dropped, saved = (step.state for step in lesson.steps)
    assert (dropped.steps[0].count, dropped.featured, dropped.recipe.as_in) == (2, 20, None)
    assert (dropped.recipe.smoothing, dropped.comparing.group) == (0.5, "auto")
    assert (saved.comparing.group, saved.steps[0].pairs) == (None, None)
    assert saved.recipe.resolved == {"tokens": 15, "dim": 3}
