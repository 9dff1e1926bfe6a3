from xml.etree import ElementTree

import pytest

import wvexplorer as wv
from wvexplorer.cli import main

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture(scope="module")
def atlas():
    return wv.load("example:atlas")


def texts(path):
    drawn = ElementTree.parse(path).iterfind(".//{*}text")
    return {each.text: float(each.get("font-size")) for each in drawn}


def test_only_the_words_asked_for_are_drawn(atlas, tmp_path):
    pairs = [("france", "paris"), ("italy", "rome")]
    wv.plot(atlas, tmp_path / "a.svg", words=["cat", "the"], pairs=pairs, colour="none")
    drawn = {text for text in texts(tmp_path / "a.svg") if text in atlas.words}
    assert drawn - {"pairs"} == {"cat", "the", "france", "paris", "italy", "rome"}


def test_the_command_and_the_function_draw_the_same(atlas, tmp_path):
    wv.save(atlas, source := tmp_path / "atlas.bin")
    (tmp_path / "groups.csv").write_text("king,royals\nqueen,royals\nrome,cities")
    flags = "--words king queen rome --axes he:she capital --title <Crowns> --font-size 14 --colour"
    files = str(tmp_path / "groups.csv"), "-o", str(tmp_path / "a.svg")
    assert main(["plot", str(source), *flags.split(), *files]) == 0
    figure = wv.plot(
        source,
        words=["king", "queen", "rome"],
        axes=[("he", "she"), "capital"],
        colour={"royals": ["king", "queen"], "cities": "rome"},
        title="<Crowns>",
        font_size=14,
    )
    figure.save(tmp_path / "b.svg")
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()
    assert {"<Crowns>", "← he", "capital", "royals", "rome"} <= set(texts(tmp_path / "a.svg"))
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_unknown_words_are_skipped_and_listed(atlas, tmp_path):
    with pytest.warns(UserWarning, match="No vector for qq, big cat."):
        wv.plot(atlas, tmp_path / "a.svg", words=["cat,dog", "qq", "big cat", "Rome"])
    assert {text for text in texts(tmp_path / "a.svg") if text in atlas.words} == {
        "cat",
        "dog",
        "rome",
    }


def test_an_axis_between_lists_is_the_one_that_project_ranks_along(atlas):
    with pytest.warns(UserWarning, match="No vector for qq."):
        figure = wv.plot(atlas, axes=["he,man,king,qq:she,woman", "poor:rich"])
    across = figure._scene.layout.coordinates[0]
    for each in atlas.project(["he", "man", "king"], ["she", "woman"], ["nurse", "cat", "king"]):
        assert across[atlas.index(each.word)] == pytest.approx(each.position, abs=1e-5)


def test_components_and_questions(atlas, tmp_path):
    wv.plot(atlas, path := tmp_path / "a.svg", pairs="gender", axes=("pc1", "PC3"))
    assert any(text.startswith("PC3") for text in texts(path))
    wv.plot(atlas, path, about="king - man + woman", colour="none")
    assert "man is to king as woman is to queen" in texts(path)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"words": ["qq"]}, "'qq' is not in"),
        ({"axes": "relation"}, "need arrows"),
        ({"axes": "he:she"}, "The axes must be"),
        ({"axes": ("pc1", "he:she")}, "two different components"),
        ({"axes": ("he:he", "poor:rich")}, "no direction"),
        ({"axes": ("he:qq", "poor:rich")}, "'qq' is not in"),
        ({"axes": ("he:she", "capital"), "layout": "tsne"}, "has no axes"),
        ({"colour": "mauve"}, "neither a file of groups nor one of count, none"),
        ({"layout": "umap"}, "one of pca"),
        ({"width": "wide"}, "must be a number"),
        ({"view": {"selection": ["cat"]}}, "with a version"),
        ({"view": {"version": 1}}, "with a version from 2"),
        ({"view": {"version": 2, "selected": []}}, "not a known field"),
    ],
)
def test_bad_options_are_explained(atlas, options, cause):
    with pytest.raises(wv.InputError, match=cause):
        wv.plot(atlas, **options)
