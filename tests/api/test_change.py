import json

import numpy as np
import pandas as pd
import pytest

import wvexplorer as wv
from wvexplorer.cli import main

pytestmark = pytest.mark.filterwarnings("ignore:Too small")
GAZETTE = ["change", "example:gazette", "--by", "year", "--cuts", "1950", "2010", "--json"]


def test_the_function_and_the_command_agree(capsys):
    def printed(*more):
        assert main([*GAZETTE, *more]) == 0
        return json.loads(capsys.readouterr().out)

    def plain(rows):
        return json.loads(pd.DataFrame(rows).to_json(orient="records"), parse_float=rounded)

    def rounded(text):
        return pytest.approx(float(text), abs=1e-6)

    with pytest.warns(UserWarning, match="Too small"):
        found = wv.change("example:gazette", by="year", cuts=[1950, 2010])
    assert [each.word for each in found if each.p_value <= 0.05] == ["broadcast", "mouse"]
    assert printed() == printed("--group", "none") == plain(found) and found.group is None
    assert printed("--word", "mouse") == plain(found.follow("Mouse"))
    assert printed("--word", "bread", "--near", "river") == plain(found.cosines("bread", "river"))
    met = found.sentences("mouse", "keyboard")
    assert printed("--word", "mouse", "--near", "keyboard", "--sentences") == plain(met)
    assert {each.slice for each in met} == {"2010–2019"}
    assert all("keyboard" in each.text and "gazette row" in each.document for each in met)
    assert len(found.sentences("mouse")) == sum(found[1].counts)


def test_vectors_in_memory_or_in_files_have_no_control(tmp_path):
    words, vectors = [f"w{n}" for n in range(50)], np.random.default_rng(0).normal(size=(50, 4))
    sides = [wv.Embedding(words, each) for each in (vectors, np.r_[-vectors[:1], vectors[1:]])]
    paths = [tmp_path / "of-1990.vec", tmp_path / "of-1950.vec"]
    for side, path in zip(sides, paths, strict=True):
        wv.save(side, path)
    for given, names in ((sides, ["vectors 1", "vectors 2"]), (paths, ["of-1950", "of-1990"])):
        with pytest.warns(UserWarning, match="no control"):
            found = wv.change(given)
        assert (found.slices, found[0].word, found[0].p_value) == (names, "w0", None)
    with pytest.raises(wv.InputError, match="single slice"):
        wv.change(paths[0])


def test_a_text_without_metadata_is_told_how_to_get_some():
    with pytest.raises(wv.InputError, match="no metadata to split by"):
        wv.change("example:pets")
