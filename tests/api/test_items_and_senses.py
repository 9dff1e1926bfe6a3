import json

import numpy as np
import pandas as pd
import pytest

import wvexplorer as wv
from wvexplorer.cli import main
from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces.key import source_at
from wvexplorer.spaces.space import Reading, Space
from wvexplorer.workspace.state.state import State
from wvexplorer.workspace.storage.wvx import open_workspace, save_workspace

PRODUCTS = """product,shop,price,x,y
Mug,North,4.5,0.1,0.9
Mug,South,12,0.2,0.7
,South,30,0.5,0.5
Lamp,West,99,0.9,0.1
"""


@pytest.fixture
def products(tmp_path):
    (tmp_path / "products.csv").write_text(PRODUCTS, "utf-8")
    return [str(tmp_path / "products.csv"), "--column", "price=metadata"]


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/1900.txt").write_text(
        "Ducks swim by the river bank. Ducks like rivers. " * 6, "utf-8"
    )
    (tmp_path / "texts/2000.txt").write_text(
        "The Bank lends money. Money buys loans. " * 4, "utf-8"
    )
    return str(tmp_path / "texts")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("t.csv", "product,shop,x,y\nMug,a,.1,.2\nMug,a,.3,.4\n", ["Mug", "Mug #2"]),
        ("t.csv", "word,x,y\n" + "bank,.1,.2\n" * 4, ["bank", "bank #2", "bank #3", "bank #4"]),
        ("t.csv", "word,kind,x,y\nrun,verb,.1,.2\nrun,noun,.3,.4\n", ["run"]),
        ("t.txt", "bank .1 .2\n" * 4, ["bank"]),
    ],
)
def test_items_keep_every_row_and_words_the_first(tmp_path, name, text, words):
    (tmp_path / name).write_text(text, "utf-8")
    assert wv.load(tmp_path / name).words == words


def test_a_link_from_when_repeats_were_dropped_is_not_taken_for_a_changed_file(tmp_path):
    (path := tmp_path / "t.csv").write_text("word,x,y\n" + "bank,.1,.2\n" * 4)
    first = Space(
        source := source_at([path]),
        Recipe(),
        wv.Embedding(["bank"], [[0.1, 0.2]]),
        Reading("CSV", False),
    )
    save_workspace(tmp_path / "t.wvx", State(source), first, link=True)
    space = open_workspace(tmp_path / "t.wvx")[1]
    assert (len(space.embedding), space.change) == (4, "")


def test_rows_are_filtered_by_values_ranges_and_text(products, capsys):
    def shops(*conditions):
        flags = [part for each in conditions for part in ("--where", each)]
        status = main(["metadata", *products, "--json", *flags])
        out, err = capsys.readouterr()
        return err if status else json.loads(out)["shop"]

    assert shops() == ["North", "South", "South", "West"]
    assert shops("Shop=North", "shop=West") == ["North", "West"]
    assert shops("price=5..", "mug") == ["South"]
    assert "no column 'size', only shop, price" in shops("size=1")
    assert "'cheap' is not a number" in shops("price=..cheap")
    assert "is left by: shop is East" in shops("shop=East")


@pytest.mark.filterwarnings("ignore")
def test_senses_are_the_same_from_a_script_and_the_command(corpus, capsys):
    found = wv.senses(corpus, "bank", min_count=1)
    table = pd.DataFrame(found.uses)
    assert table.document.tolist() == ["1900"] * 6 + ["2000"] * 4
    assert table.sense.tolist() == [0] * 6 + [1] * 4
    assert (table.text[9], table.metadata[9]) == ("The Bank lends money.", {"year": "2000"})
    assert "money" in found.senses[1].name
    assert found.senses[1].typical == ["The Bank lends money."]
    assert main(["senses", corpus, "bank", "--min-count", "1", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["uses"] == [vars(use) for use in found.uses]
    assert printed["senses"] == [vars(sense) for sense in found.senses]
    np.testing.assert_allclose(printed["vectors"], found.vectors)


def test_senses_from_given_vectors_that_lack_the_word(corpus):
    given = wv.Embedding(["River", "money"], [[2, 0], [0, 5]])
    with pytest.warns(UserWarning, match="8 of the 10 uses"):
        found = wv.senses(corpus, "bank", given, k=1, most=8)
    assert {tuple(row) for row in found.vectors.round(5).tolist()} == {(1, 0), (0, 1)}
    assert (found.total, len(found.senses)) == (10, 1)


def test_uses_are_plotted_coloured_and_filtered(qapp, corpus, tmp_path, capsys):
    flags = ["--min-count", "1", "--colour", "year", "--where", "year=2000", "--caption"]
    command = ["plot", corpus, "-o", str(tmp_path / "uses.svg"), *flags]
    assert main([*command, "--uses", "bank", "-k", "2"]) == 0
    drawn = (tmp_path / "uses.svg").read_text("utf-8")
    assert "Only year is 2000" in drawn
    assert ("lends" in drawn, "ducks" in drawn.lower()) == (True, False)
    assert main([*command, "--uses", "whale"])
    assert "'whale' is not in the text" in capsys.readouterr().err
