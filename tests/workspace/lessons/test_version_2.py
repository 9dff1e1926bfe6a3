from dataclasses import replace
from pathlib import Path

import pytest

from wvexplorer.model.errors import InputError
from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces.gate import wanted
from wvexplorer.spaces.key import Key, Source, source_at
from wvexplorer.spaces.load import Request, load
from wvexplorer.spaces.steps.translate import RotateOnto
from wvexplorer.workspace.lessons.draft import Draft, DraftStep, draft_of, save_lesson
from wvexplorer.workspace.lessons.lesson import parse_lesson, read_lesson
from wvexplorer.workspace.lessons.question import is_right, parse_question, pose
from wvexplorer.workspace.lessons.shipped import shipped_lessons
from wvexplorer.workspace.lessons.text import as_html, fill
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import Asked, State
from wvexplorer.workspace.storage.wvx import read_workspace

FOLDER = Path(__file__).parent / "lessons_v2"
WORKSPACE = FOLDER.parents[1] / "storage" / "version-1.wvx"
START = 'version = 2\ntitle = "T"\n[[step]]\ntext = "One."\nsource = "example:pets"\n'


@pytest.fixture
def steps():
    return read_lesson(FOLDER / "lesson.toml", allowed=[str(WORKSPACE)]).steps


def scene_of(step):
    return Scene(step.state, load(Request(*step.state.key)))


def test_version_2_sets_up_what_it_says(steps):
    around, analogy, solid, whole, saved, typed = (step.state for step in steps)
    assert (around.trail, around.selection) == ((Asked("word", ("tea",)),), ("tea",))
    assert analogy.trail == (Asked("analogy", ("tea", "hot", "milk")),)
    assert (solid.trail, solid.layout, solid.turn) == ((), "3d", (10, 20))
    assert (whole.key, whole.turn) == ((around.source, Recipe(dim=2, as_in="0.1"), ()), (30, 20))
    assert (whole.layout, whole.selection, whole.panel) == ("tsne", ("milk",), "relations")
    own = read_workspace(WORKSPACE).state
    assert (saved.key, saved.relations, saved.metric) == (own.key, own.relations, "euclidean")
    assert [step.workspace and step.workspace.path for step in steps[3:]] == [None, WORKSPACE, None]
    assert (typed.recipe.preset, typed.colouring.by) == ("textbook", "cluster")


def test_text_has_paragraphs_emphasis_and_lists_and_nothing_else(steps):
    assert as_html(fill(steps[0].text, scene_of(steps[0]))).split("\n") == [
        "<p>There are <b>5</b> words, <strong>bold</strong> and <em>slanted</em>.</p>",
        "<ul>",
        "<li>&lt;b&gt;one&lt;/b&gt;</li>",
        "<li>[two](http://example.org)</li>",
        "</ul>",
    ]


def test_replies_are_checked_against_the_carried_text(steps):
    number, choice, word = (pose(step.question, scene_of(step)) for step in steps[:3])
    assert [is_right(number, each) for each in ("3", "2.5", "3,4", "2")] == [True] * 3 + [False]
    assert [is_right(choice, each) for each in ("coffee", "milk")] == [True, False]
    assert [is_right(word, each) for each in (" Tea", "CAFE\u0301", "")] == [True, True, False]
    with pytest.raises(InputError, match="Type a number"):
        is_right(number, "nan")


@pytest.mark.parametrize(
    ("answer", "reply"), [("1,234", "1234"), ("45%", "45 %"), ("−0.91", "-,81"), (12, "12°")]
)
def test_a_number_is_read_as_people_type_it(answer, reply):
    table = {"kind": "number", "ask": "?", "answer": answer, "within": 0.1}
    posed = pose(parse_question(table), None)
    assert (is_right(posed, reply), is_right(posed, "1.234")) == (True, False)


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ('question = { ask = "?", answer = "a" }', "question, kind: .*choice, number, word"),
        ('question = { kind = "number", ask = "?", answer = "a" }', "answer: It must be a number"),
        ('question = { kind = "choice", ask = "?", answer = 3, choices = [1, 2] }', "one of the"),
        ('question = { kind = "word", ask = "?", answer = "a", within = 1 }', "'number' has"),
        ("state = { layot = 1 }", "step 1, state: `layot` is not a known field"),
        ('[files]\n"../a.txt" = "a"', "files, ../a.txt: .*stays inside"),
        ("[files]\n'C:\\a.txt' = 'a'", "stays inside"),
    ],
)
def test_a_mistake_is_named(field, message):
    with pytest.raises(InputError, match=message):
        parse_lesson(START + field, FOLDER)


def test_a_lesson_of_version_1_can_start_from_a_workspace_too():
    content = START.replace("= 2", "= 1").replace("example:pets", WORKSPACE.as_posix())
    (step,) = parse_lesson(content + 'compare = { method = "glove" }', WORKSPACE.parent).steps
    assert step.state.key == read_workspace(WORKSPACE).state.key == step.workspace.held[0]
    assert step.state.comparing.other[1].method == "glove"


@pytest.mark.parametrize("path", [each.path for each in shipped_lessons()], ids=lambda p: p.stem)
def test_a_lesson_that_is_saved_again_is_the_same(path, tmp_path):
    lesson = read_lesson(path, wanted(read_lesson(path).locations))
    assert not save_lesson(draft_of(lesson), tmp_path / "copy.toml").left
    assert read_lesson(tmp_path / "copy.toml") == lesson


def test_small_files_of_any_bytes_travel_and_large_ones_are_named(tmp_path):
    contents = {
        "a/texts/x.txt": b"Caf\xe9 noir",
        "b/texts/x.txt": b'"""\\',
        "big.txt": b"a " * 2**18,
    }
    for name, content in contents.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    sources = [source_at([tmp_path / name]) for name in ("a/texts", "b/texts", "big.txt")]
    draft = Draft(steps=[DraftStep(State(source), text="Text.") for source in sources])
    left = save_lesson(draft, tmp_path / "mine.toml").left
    lesson = read_lesson(tmp_path / "mine.toml")
    a, b, big = (step.state.source.paths[0] for step in lesson.steps)
    assert [(each / "x.txt").read_bytes() for each in (a, b)] == list(contents.values())[:2]
    assert not {a, b} & {source.paths[0] for source in sources}
    assert (big, left) == (tmp_path / "big.txt", ["big.txt"])


def test_a_view_with_nulls_in_it_is_saved_and_read_again(tmp_path):
    old = parse_lesson(START, FOLDER).steps[0].state
    translated = replace(old, steps=(RotateOnto(Key(Source(("example:weather",)))),))
    assert old.comparing.group is None and translated.steps[0].pairs is None
    save_lesson(Draft(steps=[DraftStep(translated, text="Text.")]), tmp_path / "mine.toml")
    assert read_lesson(tmp_path / "mine.toml").steps[0].state == translated
