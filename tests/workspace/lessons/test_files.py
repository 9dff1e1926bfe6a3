import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_LESSON_BYTES
from wvexplorer.model.recipe import SETTINGS as RECIPE_SETTINGS
from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces.key import Source
from wvexplorer.workspace.lessons.lesson import parse_lesson, read_lesson
from wvexplorer.workspace.lessons.settings import SETTINGS, setting_names
from wvexplorer.workspace.lessons.text import Placeholder, as_plain, fill, parse_text
from wvexplorer.workspace.state.state import Axes, Camera, Meaning

FOLDER = Path(__file__).parent / "lessons_v1"
START = 'version = 1\ntitle = "T"\n[[step]]\ntext = "One."\nsource = "example:pets"\n'


def test_version_1_sets_up_what_it_says():
    lesson = read_lesson(FOLDER / "lesson.toml")
    first, second, third, fourth = (step.state for step in lesson.steps)
    assert (lesson.title, lesson.summary) == ("Version one", "All the fields")
    assert as_plain(fill(lesson.steps[0].text, None)) == (
        "There are … words in {braces}. … <b>not bold</b>"
    )
    assert first.source.paths == [FOLDER / "drinks.txt"]
    assert first.recipe == Recipe("textbook", window=1, stopwords=("the",), as_in="0.1")
    assert (first.active_relation, first.active_pairs) == ("pairs", (("tea", "coffee"),))
    assert (first.axes, first.camera) == (Axes("pair", ("tea", "coffee")), Camera(0, 1, 2, 3.5))
    assert (first.view, first.panel, first.counts.cell) == ("counts", "explain", ("tea", "hot"))

    assert second.recipe == Recipe("textbook", dim=2, stopwords=("the",), as_in="0.1")
    assert (second.counts.cell, second.counts.weighted, second.camera) == (None, True, None)
    assert (second.selection, second.unit, second.metric) == (first.selection, False, "euclidean")
    assert (second.colouring.by, second.isolated) == ("groups", (("tea", "coffee", "hot"),))
    assert second.comparing.other[0] == first.source
    assert (second.comparing.other[1].method, second.comparing.other[1].dim) == ("glove", 2)
    assert second.comparing.questions == (str(FOLDER / "pairs.csv"),)

    assert (third.recipe, third.view, third.selection, third.unit) == (
        Recipe(as_in="0.1"),
        "map",
        (),
        True,
    )
    assert [relation.name for relation in third.relations] == ["gender", "capital", "mine"]
    assert len(third.relation("capital").pairs) == 2
    assert third.axes.x == Meaning("man", "woman")
    assert (third.commonest, third.epoch, third.tool) == (500, 3, "arrow")

    assert (fourth.source, fourth.selection) == (Source(text="One two three."), ("one + two",))
    assert "walked" in next(group.words for group in fourth.groups if group.name == "verb")
    assert [step.needs_panel for step in lesson.steps] == [True, True, False, False]
    assert [step.frames_selection for step in lesson.steps] == [False, True, False, False]


def test_a_byte_order_mark_and_windows_line_ends_change_nothing(tmp_path):
    path = tmp_path / "a.toml"
    path.write_bytes(START.replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_lesson(path) == parse_lesson(START, tmp_path)


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ('selct = "cat"', "step 2: There is no field 'selct'. Did you mean select?"),
        ("select = 3", "step 2, select: It must be a word, or a list"),
        ("recipe = { windo = 2 }", "step 2, recipe: .*Did you mean window"),
        ("recipe = { window = 0 }", "step 2, recipe: window must be a whole number from 1"),
        ('recipe = { keep_case = "yes" }', "step 2, recipe: .*keep_case"),
        ('source = "example:pet"', "step 2, source: .*Did you mean pets"),
        ('source = "gone.txt"', "step 2, source: There is no file 'gone.txt'"),
        ('arrows = "capitals"', "step 2, arrows: .*Did you mean capital"),
        ('arrows = { pairs = [["a"]] }', "step 2, arrows, pairs: It must be a list such as"),
        ('view = "Counts"', "step 2, view: .*Did you mean counts"),
        ("counts = { wieghted = true }", "step 2, counts: `counts.wieghted` is not a known"),
        ("comparing = { other = [] }", "step 2, comparing: There is no field 'other'"),
        ('[[step]]\ntext = "{cosin a b}"', "step 3, text: .*Did you mean cosine"),
        ('[[step]]\ntext = "{nearest}"', r"step 3, text: .*\{nearest WORD \[NUMBER\]\}"),
        ('[[step]]\ntext = "a { b"', "step 3, text: A { has no partner"),
        ("[[step]]", "step 3, text: It is missing"),
        ('layout = "tsne"', "step 2: The field 'layout' needs version = 2"),
        ("select = cat", r"not valid TOML: .*line 8"),
    ],
)
def test_a_mistake_is_named_with_its_step_and_field(field, message):
    with pytest.raises(InputError, match=message):
        parse_lesson(f'{START}[[step]]\ntext = "Two."\n{field}\n', FOLDER)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "version = 3"),
        (START.replace("= 1", "= 4").encode(), "version 3, not 4"),
        (START.replace("source", "# ").encode(), "step 1: The first step needs"),
        (START.replace("[[step]]", "[step]").encode(), r"under \[\[step\]\]"),
        (START.replace("One", "Caf\xe9").encode("cp1252"), "UTF-8"),
        (b"#" * (MAX_LESSON_BYTES + 1), "at most"),
    ],
    ids=range(6),
)
def test_a_file_that_is_no_lesson_is_refused(tmp_path, content, message):
    (tmp_path / "mine.toml").write_bytes(content)
    with pytest.raises(InputError, match=f"^mine.toml.*{message}"):
        read_lesson(tmp_path / "mine.toml")


NAMES = st.sampled_from([*RECIPE_SETTINGS, "name", "pairs", "file", "first", "source", "cell"])
WORDS = st.sampled_from(
    ["auto", "capital", "pair", "drinks.txt", "pairs.csv", "", ".", "a\0", "~x"]
)
VALUES = st.recursive(
    (WORDS | st.integers() | st.booleans()).map(json.dumps)
    | st.sampled_from(["nan", "-inf", "0.5", "1999-12-31"]),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda each: f"[{', '.join(each)}]")
        | st.dictionaries(NAMES, inner, max_size=2).map(
            lambda each: "{" + ", ".join(map("=".join, each.items())) + "}"
        )
    ),
    max_leaves=5,
)


@settings(max_examples=600)
@given(st.sampled_from([*SETTINGS, "title", "question"]), VALUES, st.sampled_from("12"))
def test_any_value_gives_a_state_or_an_error_that_names_its_field(field, value, version):
    start = START.replace("1", version if field in setting_names(int(version)) else "3")
    try:
        lesson = parse_lesson(f'{start}[[step]]\ntext = "Two."\n{field} = {value}\n', FOLDER)
    except InputError as error:
        message = str(error)
    else:
        message = f"step 2, {field}"
        hash(lesson.steps[1].state)  # no list or table has slipped into the frozen state
    assert message.startswith(f"step 2, {field}")


@given(st.text("a1 .)*_-+\\<>&#{}[]`\n", min_size=1).filter(str.strip))
def test_the_text_of_version_1_has_no_markup(text):
    written = json.dumps(text.replace("{", "{{").replace("}", "}}"))
    (step,) = parse_lesson(START.replace('"One."', written), FOLDER).steps
    assert as_plain(fill(step.text, None)) == " ".join(text.split())


def test_quotes_hold_an_argument_together():
    assert parse_text('{count it\'s "a b.txt"}') == (Placeholder("count", ("it's", "a b.txt")),)


def test_a_table_changes_only_what_it_names_and_auto_unsets():
    first = 'recipe = { window = 3 }\ncommonest = 5\ngeometry = { page = "pca", compared = ["a"] }'
    second = 'recipe = { dim = 7 }\ncommonest = "auto"\ngeometry = { compared = ["c"] }'
    lesson = parse_lesson(f'{START}{first}\n[[step]]\ntext = "Two."\n{second}', FOLDER)
    state = lesson.steps[1].state
    assert (state.recipe.window, state.recipe.dim, state.commonest) == (3, 7, None)
    assert (state.geometry.page, state.geometry.compared) == ("pca", ("c",))
