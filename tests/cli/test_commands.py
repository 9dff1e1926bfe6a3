import csv
import json
import re
from pathlib import Path

import pytest

from wvexplorer.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("v.txt").write_text("5 2\na 1 0\nb 0 1\nc 3 4\nd 4 3\nz 0 0\n")
    Path("abc.txt").write_text("a b c\nc b a\nc b k e b d\n")
    Path("stop.txt").write_text("the\nof\n")
    Path("the.txt").write_text("The of the.")
    Path("empty.txt").touch()
    Path("paper.pdf").write_bytes(b"%PDF-1.7\n\0\1\2")
    Path("photo.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    return lambda line: (main(line.split()), *capsys.readouterr())


def test_the_manual_runs(run, qapp):
    manual = (Path(__file__).parents[2] / "docs/cli.md").read_text()
    for line in re.findall(r"^wvexplorer (.*)", manual, re.M):
        assert run(line)[0] == 0, line
    assert "paris" in Path("map.svg").read_text()


def test_counts_match_those_by_hand(run):
    rows = {
        row[""]: row for row in csv.DictReader(run("counts abc.txt --window 1")[1].splitlines())
    }
    assert [rows["b"][word] for word in "abcd"] == ["2", "0", "3", "1"]


def test_json_has_null_for_the_undefined(run):
    assert json.loads(run("distance v.txt a c --json")[1])["cosine"] == pytest.approx(0.6)
    assert json.loads(run("distance v.txt a z --json")[1])["cosine"] is None


def test_relation_lists_missing_words(run):
    Path("pairs.csv").write_text("a,b\nd,c\na,nowhere\n")
    report = json.loads(run("relation v.txt pairs.csv --json")[1])
    assert (report["consistency"], report["missing"]) == (pytest.approx(1), ["nowhere"])


def test_evaluate_ranks_ratings(run):
    Path("rated.csv").write_text("a,b,1\na,c,5\na,d,9\n")
    scores = json.loads(run("evaluate v.txt --similarity rated.csv --json")[1])
    assert scores["similarity"]["spearman"] == pytest.approx(1)


def test_more_dimensions_than_words(run):
    assert run("build abc.txt --dim 500 -o out.txt")[0] == 0
    assert "nan" not in Path("out.txt").read_text()


def test_a_single_word(run):
    Path("one.txt").write_text("hello")
    status, _, errors = run("build one.txt -o out.txt")
    assert (status, errors.count("\n")) == (1, 1)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("build empty.txt -o out.txt", "empty"),
        ("build the.txt --stopwords stop.txt -o out.txt", "stop"),
        ("build paper.pdf -o out.txt", "paper.pdf"),
        ("build photo.png -o out.txt", "photo.png"),
        ("build absent.txt -o out.txt", "absent.txt"),
        ("build abc.txt -o abc.txt", "one of the inputs"),
        ("build abc.txt -o absent/out.txt", "Cannot write"),
        ("neighbours v.txt a", "Did you mean neighbors"),
        ("neighbors abc.txt d --min-count 2", "minimum count"),
        ("relation v.txt nothing", "shipped relation"),
    ],
)
def test_a_mistake_gives_one_line(run, line, cause):
    status, output, errors = run(line)
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert cause in errors
