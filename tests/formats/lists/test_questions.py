from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wvexplorer.formats.lists.questions import (
    parse_questions,
    read_analogies,
    read_questions,
    read_similarity,
)
from wvexplorer.model.analysis.evaluation import Analogy, Rating
from wvexplorer.model.errors import InputError


def parse_analogies(text, origin):
    return parse_questions(text, origin, "analogies").sections


def parse_similarity(text, origin):
    return parse_questions(text, origin, "similarity").ratings


def question_kind(path):
    return "similarity" if read_questions(path).ratings else "analogies"


@pytest.mark.parametrize("between", [" ", "\t", ",", ";"])
def test_google_format(tmp_path, between):
    rows = "he she boy girl\r\n\r\n: capital\r\nFrance Paris Italy Rome\r\n".replace(" ", between)
    path = tmp_path / "q.txt"
    path.write_text(": family\r\n" + rows.replace(f":{between}", ": "), "utf-8-sig", newline="")
    assert question_kind(path) == "analogies"
    assert read_analogies(path) == {
        "family": [Analogy("he", "she", "boy", ("girl",))],
        "capital": [Analogy("France", "Paris", "Italy", ("Rome",))],
    }


def test_questions_without_sections_are_named_after_the_file():
    assert parse_analogies("a b c d", "mine.txt") == {"mine": [Analogy("a", "b", "c", ("d",))]}
    assert len(parse_analogies("word1,word2,word3,word4\nhe,she,boy,girl", "x")["x"]) == 1


def test_bats_file_and_folder(tmp_path):
    (tmp_path / "young.txt").write_text("cat\tkitten\nbear\tcub/baby\n")
    expected = [
        Analogy("cat", "kitten", "bear", ("cub", "baby")),
        Analogy("bear", "cub", "cat", ("kitten",)),
    ]
    assert question_kind(tmp_path) == question_kind(tmp_path / "young.txt") == "analogies"
    assert read_analogies(tmp_path) == read_analogies(tmp_path / "young.txt") == {"young": expected}


@pytest.mark.parametrize(
    "text",
    [
        "# Ratings\n# Word 1\tWord 2\tMean\ncup\tmug\t8.5\ncup\tcar\t1\n",
        "cup mug 8.5\ncup car 1",
        "score,word1,word2\n８.５,cup,mug\n1,cup,car",
        "Word 1,Word 2,Mean\ncup,mug,8.5\ncup,car,1",
        "My ratings\n\nfirst;second;mean\ncup;mug;8,5\ncup;car;1,0",
        "word1\tword2\tPOS\tscore\tSD\ncup\tmug\tN\t8.5\t0.4\ncup\tcar\tN\t1\t0.2",
        ",word1,word2,score\n0,cup,mug,8.5\n1,cup,car,1",
    ],
)
def test_ratings_as_people_save_them(tmp_path, text):
    (tmp_path / "r").write_text(text, "utf-8")
    assert question_kind(tmp_path / "r") == "similarity"
    assert read_similarity(tmp_path / "r") == [Rating("cup", "mug", 8.5), Rating("cup", "car", 1)]


@pytest.mark.parametrize(
    ("parse", "text", "cause"),
    [
        (parse_analogies, "", "holds no analogy"),
        (parse_analogies, "cat kitten", "holds no analogy"),
        (parse_analogies, "cup mug 8.5", "similarity ratings"),
        (parse_similarity, "a,b,n/a\na,c,1\na,d,2", "Line 1 of x"),
        (parse_similarity, "w1,w2,score\na,b,\na,c,1\na,d,2", "Line 2 of x"),
        (parse_similarity, "1,a,b\n2,c,d", "holds no ratings"),
        (parse_similarity, "a b c d", "holds no ratings"),
        (parse_similarity, "a b 1\na c nan\na d 2", "Line 2 of x"),
        (parse_similarity, "a,b,1\na,c,1,5\na,d,2", "Line 2 of x"),
    ],
)
def test_mistakes_are_named(parse, text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text, "x")


@settings(max_examples=500)
@given(st.text() | st.text('ab1.  ,;\t\n\n"#:/'))
def test_no_text_fails_with_another_error(text):
    for parse in (parse_analogies, parse_similarity):
        with suppress(InputError):
            assert parse(text, "x")
