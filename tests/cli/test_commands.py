import csv
import json
import re
import zipfile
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
    pages = (Path(__file__).parents[2] / page for page in ("README.md", "docs/cli.md"))
    manual = "".join(page.read_text("utf-8") for page in pages)
    Path("my-book.txt").write_text("The cat sat. The dog ran.")
    for line in re.findall(r"^wvexplorer (.*)", manual, re.M):
        assert run(line)[0] == 0, line
    assert "paris" in Path("map.svg").read_text("utf-8")


def test_counts_match_those_by_hand(run):
    rows = {
        row[""]: row for row in csv.DictReader(run("counts abc.txt --window 1")[1].splitlines())
    }
    assert [rows["b"][word] for word in "abcd"] == ["2", "0", "3", "1"]


def test_a_large_matrix_is_announced_and_printed_whole(run, monkeypatch):
    _, output, errors = run("counts abc.txt")
    assert not errors
    monkeypatch.setattr("wvexplorer.cli.commands._LARGE_CSV_BYTES", 50)
    _, again, errors = run("counts abc.txt")
    assert again == output and "6 x 6" in errors and "--max-words" in errors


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
    assert "nan" not in Path("out.txt").read_text("utf-8")


def test_flags_may_stand_between_files(run):
    assert run("counts abc.txt --window 1 the.txt") == run("counts abc.txt the.txt --window 1")


def test_columns_are_named_and_can_be_chosen(run):
    Path("t.csv").write_text("word,year,V1,V2\na,1990,1,0\nb,1990,0,1\n")
    _, output, errors = run("distance t.csv a b --json")
    assert json.loads(output)["cosine"] == 0 and "Not taken as dimensions: 'year'" in errors
    assert json.loads(run("distance t.csv a b --json --column year=dimension")[1])["cosine"] > 0.99
    assert "must be one of label" in run("distance t.csv a b --column year=axis")[2]
    Path("r.csv").write_text("word1,word2,id,score\na,d,1,9\na,c,2,5\na,b,3,1\na,cat-n,4,0\n")
    _, output, errors = run("evaluate v.txt --similarity r.csv --json")
    assert json.loads(output)["similarity"]["spearman"] == 1
    assert "ratings from 'score'" in errors and "cat-n" in errors
    output = run("evaluate v.txt --similarity r.csv --similarity-columns 1,2,id --json")[1]
    assert json.loads(output)["similarity"]["spearman"] == -1


def test_what_was_passed_over_is_said(run):
    assert "Skipped paper.pdf" in run("counts abc.txt paper.pdf")[2]
    assert "limit had no effect" in run("counts abc.txt --limit 2")[2]
    assert "window had no effect" in run("neighbors v.txt a --window 2")[2]
    assert "member had no effect" in run("neighbors v.txt a --member x")[2]
    assert "all_tokens, text_column had" in run("neighbors v.txt a --all-tokens --text-column x")[2]
    assert "encoding had no effect" in run("counts example:pets --encoding cp1250")[2]
    assert "No item" in run("evaluate v.txt")[2]


def test_columns_and_encoding_can_be_chosen(run):
    Path("t.csv").write_bytes("text,mine,side\nno,żółć b,x\nno,b,y\n".encode("cp1250"))
    flags = "--text-column mine --label-column side --encoding cp1250"
    output = run(f"counts t.csv {flags} --context document --document category")[1]
    assert output.split() == [",x,y", "b,1,1", "żółć,1,0"]


def test_kind_overrules_the_content(run):
    assert run("counts v.txt")[0] == 1
    assert run("counts v.txt --kind corpus")[0] == 0


def test_a_member_can_be_chosen(run):
    with zipfile.ZipFile("both.zip", "w") as archive:
        archive.write("v.txt")
        archive.writestr("w.txt", "a 1 0\nc 0 1\n")
    assert "--member" in run("distance both.zip a c")[2]
    assert json.loads(run("distance both.zip a c --member w.txt --json")[1])["cosine"] == 0


def test_a_workspace_is_known_by_its_content(run):
    run("convert v.txt saved.wvx")
    Path("saved.wvx").rename("saved")
    assert run("neighbors saved a")[1:] == (run("neighbors v.txt a")[1], "")
    assert "workspace" in run("counts saved")[2]


def test_compare_times_what_it_built(run):
    rows = json.loads(run("compare abc.txt v.txt --json")[1])
    (timed,) = (row for row in rows if row["measure"] == "seconds")
    assert (timed["first"] > 0, timed["second"]) == (True, None)


def test_projector_metadata_never_replaces_an_input(run):
    Path("abc.txt").rename("x_metadata.tsv")
    assert "one of the inputs" in run("build x_metadata.tsv -o x.tsv")[2]


def test_plot_writes_a_pdf(run, qapp):
    assert run("plot v.txt --words a b c -o map.pdf")[0] == 0
    assert Path("map.pdf").read_bytes().startswith(b"%PDF")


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
        ("relation abc.txt capital", "No pair"),
        ("counts abc.txt --stopwords empty.txt", "no stop words"),
        ("counts abc.txt example:pets", "give it alone"),
        ("plot lesson.toml --where a=b -o page.html", "leave out --where"),
        ("change abc.txt --near b", "needs --word"),
        ("counts ~absent.txt", "does not exist"),
    ],
)
def test_a_mistake_gives_one_line(run, line, cause):
    status, output, errors = run(line)
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert cause in errors
