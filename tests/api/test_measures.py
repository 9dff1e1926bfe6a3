import json
from dataclasses import asdict

import pandas as pd
import pytest
from gensim.models import KeyedVectors

import wvexplorer as wv
from wvexplorer.cli import main

LISTS = ["pilot", "miner", "farmer"], ["nurse", "teacher"], ["he", "man"], ["she", "woman"]


@pytest.fixture(scope="module")
def atlas():
    return wv.load("example:atlas")


@pytest.fixture
def command(capsys):
    def run(*arguments):
        assert main([*map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def saved(atlas, tmp_path):
    wv.save(atlas, tmp_path / "atlas.wvx")
    return tmp_path / "atlas.wvx"


def test_results_are_tables(atlas):
    for result, column in (
        (atlas.neighbors("cat"), "cosine"),
        (atlas.analogy("man", "king", "woman"), "score"),
        (atlas.relation([("man", "woman"), ("king", "queen")]), "rank"),
        (wv.senses("example:mouse", "mouse"), "count"),
        (atlas.weat(*LISTS), "association"),
        (atlas.project("he", "she"), "position"),
        (wv.evaluate(atlas), "score"),
        (wv.compare(atlas, atlas), "overlap"),
    ):
        assert pd.api.types.is_numeric_dtype(pd.DataFrame(result)[column])
        assert f"<th>{column}</th>" in result._repr_html_()
        assert column in str(result)
    distance = atlas.distance("cat", "dog")
    assert pd.DataFrame([distance, distance])["cosine"].tolist() == [distance.cosine] * 2
    assert "<th>cosine</th>" in distance._repr_html_()
    assert atlas.project("he", "she")._repr_html_().count("<tr>") < 70
    assert "&lt;b&gt;" in wv.Embedding(["a", "<b>"], [[1], [2]]).neighbors("a")._repr_html_()


def test_neighbours_of_a_vector_and_of_arithmetic_are_gensims(atlas, saved, command):
    keyed = KeyedVectors(atlas.dim)
    keyed.add_vectors(atlas.words, atlas.vectors)
    vector = atlas["cat"] + atlas["paris"]
    for found, expected in (
        (atlas.neighbors(vector.tolist()), keyed.similar_by_vector(vector)),
        (atlas.neighbors("king - man + woman"), keyed.most_similar(["king", "woman"], ["man"])),
    ):
        assert {near.word: near.cosine for near in found} == pytest.approx(dict(expected), abs=1e-5)
    assert command("neighbors", saved, "king - man + woman")[0]["word"] == "queen"
    for bad in ([1, 2], None, "cat - cat", vector * float("nan"), "cat + qq"):
        with pytest.raises(wv.InputError):
            atlas.neighbors(bad)


def test_the_commands_give_the_same_figures(atlas, saved, command, tmp_path):
    (tmp_path / "x.txt").write_text("\n".join(LISTS[0]))
    found = atlas.weat(*LISTS)
    assert command("weat", saved, tmp_path / "x.txt", *map(",".join, LISTS[1:])) == asdict(found)
    assert "engineer" in command("weat", saved, "careers and gender")["missing"]
    ranked = [asdict(each) for each in atlas.project(["he", "man"], "she")]
    assert command("project", saved, "he,man", "she", "-k", 1)["words"] == [ranked[0], ranked[-1]]
    assert (
        command("evaluate", saved)["analogies"]["accuracy"] == wv.evaluate(saved).analogies.accuracy
    )
    relation = command("relation", saved, "capital")
    assert relation["p_value"] == 1e-4 and relation["interval"][0] < relation["consistency"]


def test_stability_and_the_baseline_need_the_text(command, saved):
    word = wv.build("example:library").words[2]
    found = wv.stability("example:library", word, dim=10, max_words=80, min_count=1, window=2)
    flags = "--dim", 10, "--max-words", 80
    again = command("stability", "example:library", word, *flags, "--min-count", 1, "--window", 2)
    assert again == list(map(asdict, found)) and len(found) == 10
    compared = command("compare", "example:library", "example:library", "--per-word", *flags)
    assert compared["overlap"] == 1 > compared["baseline"] > 0
    assert set(compared["words"][0]) == {"word", "score", "distance", "overlap", "baseline"}
    assert wv.compare(saved, saved).baseline is None
    with pytest.raises(wv.InputError, match="not text"):
        wv.stability(saved, "cat")
    with pytest.warns(UserWarning, match="too short to resample"):
        assert wv.compare("example:pets", "example:pets").baseline is None


def test_a_word_as_written_wins_and_a_list_in_another_case_is_said_to_be(tmp_path):
    words = ["Man", "man", "woman", "brother", "sister", "other"]
    table = wv.Embedding(words, [[0, 1, -1], [1, 0, 0], [1, 1, 0], [0, 0, 1], [0, 1, 1], [1, 0, 2]])
    (questions := tmp_path / "q.txt").write_text(": family\nman woman brother sister\n")
    assert wv.evaluate(table, questions).analogies.accuracy == 1
    questions.write_text(": family\nMAN WOMAN BROTHER SISTER\n")
    with pytest.warns(UserWarning, match="Read MAN as man, WOMAN as woman"):
        assert wv.evaluate(table, questions).analogies.replaced["SISTER"] == "sister"


def test_metadata_comes_from_the_file_or_the_text_and_is_saved(tmp_path, command):
    (tmp_path / "v.csv").write_text("word,kind,x,y\ncat,pet,1,0\nfox,wild,0,1\n")
    table = wv.load(tmp_path / "v.csv")
    assert table.metadata == command("metadata", tmp_path / "v.csv") == {"kind": ["pet", "wild"]}
    wv.save(table, tmp_path / "v.wvx")
    assert wv.load(tmp_path / "v.wvx").metadata == table.metadata
    assert wv.build([["a", "b", "a"]]).metadata == {"count": [2, 1]}
    table.metadata["short"] = [1]
    with pytest.raises(wv.InputError, match="'short' has 1 values for 2 words"):
        wv.save(table, tmp_path / "v.wvx")


@pytest.mark.filterwarnings("error")
def test_built_vectors_are_saved_without_a_word_about_their_counts(atlas, tmp_path):
    wv.save(atlas, tmp_path / "atlas.bin")
    assert wv.load(tmp_path / "atlas.bin").metadata == {}


def test_settings_for_finished_vectors_are_not_ignored_in_silence(atlas, monkeypatch):
    monkeypatch.setattr("wvexplorer.gui.shell.app.run", lambda start: None)
    with pytest.warns(UserWarning, match="dim, limit had no effect"):
        wv.show(atlas, dim=5, limit=10)
