"""Texts and words through a model, from Python and the command line."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import wvexplorer as wv
from tests.formats.hub.tiny import write_model
from wvexplorer.cli import main
from wvexplorer.formats.files.folders import cache_folder
from wvexplorer.formats.hub.encoder import Encoder
from wvexplorer.model.items import Marked
from wvexplorer.spaces import encoding

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
MINILM = "hf:sentence-transformers/all-MiniLM-L6-v2"
ROWS = ["“The dog bit the man!”", "🙂", "The bank, the river — a loan.", "A mouse bit the dog ..."]


@pytest.fixture
def model(tmp_path):
    return write_model(tmp_path / "tiny")


@pytest.fixture
def table(tmp_path):
    lines = [f'{1990 + n},"{text}"' for n, text in enumerate(ROWS)]
    (path := tmp_path / "notes.csv").write_text("\n".join(["year,text", *lines]), "utf-8")
    return path


def test_encode_keeps_the_order_the_worker_and_the_results(model, monkeypatch):
    monkeypatch.setattr(encoding, "_FIRST_CHARACTERS", 20)
    texts = ["the dog bit the man", "bank", "the man bit the dog", "bank"]
    found, worker = wv.encode(texts, model, layer=1), encoding._idle[0]
    assert found.vectors == pytest.approx(Encoder(model).texts(texts, 1), abs=1e-5)
    assert list(found.words) == [*texts[:3], "bank #2"]
    for each in (found, found.centre()):
        hit = each.search("The man bit the dog", k=1)[0]
        assert (hit.text, hit.cosine) == (texts[2], pytest.approx(1))
    with closing(sqlite3.connect(cache_folder() / "encoded.sqlite")) as cache, cache:
        cache.execute("UPDATE vectors SET vector = ?", (np.ones(8, "f").tobytes(),))
    assert (wv.encode(["bank"], model, 1).vectors == 1).all()
    assert (wv.encode(["bank"], model, 2).vectors != 1).all()
    write_model(Path(model), seed=1)
    assert (wv.encode(["bank"], model, 1).vectors != 1).all()
    with pytest.raises(wv.InputError, match="model has changed"):
        found.search("bank")
    assert encoding._idle == [worker]


def test_cancelling_ends_the_worker_and_bad_input_says_why(model):
    def cancel(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        encoding.encode(model, "document", ["dog"], None, cancel)
    assert not encoding._idle
    for texts, layer, message in (
        (["dog", " "], None, "Text 2 is empty"),
        ([], None, "no text"),
        (["dog"], 1.5, "whole number"),
        (["dog"], 3, "layers 0 to 2"),
    ):
        with pytest.raises(wv.InputError, match=message):
            wv.encode(texts, model, layer)


def test_rows_are_named_and_found_by_their_text_as_it_was_written(model, table, capsys):
    found = wv.documents(table, "row", model=model)
    written = [text if text != "🙂" else "" for text in ROWS]
    assert [text for text in found.texts if text] == list(filter(None, written))
    assert found.words[0] == ROWS[0]
    assert main(["search", str(table), ROWS[2], "--model", model, "-k", "1", "--json"]) == 0
    (hit,) = json.loads(capsys.readouterr().out)
    assert (hit["text"], hit["metadata"]["year"]) == (ROWS[2], "1992")
    assert hit["cosine"] == pytest.approx(1)


def test_without_a_model_a_query_gets_the_vector_that_it_has_as_a_document():
    found = wv.documents("example:library", "file")
    assert found.vector_of(found.texts[3]) == pytest.approx(found.vectors[3], abs=1e-5)
    with pytest.raises(wv.InputError, match="None of the words"):
        found.search("xyzzy plugh")


@pytest.mark.parametrize("family", ["bert", "gpt2"])
def test_uses_are_the_words_vectors_in_their_sentences(tmp_path, family):
    model, path = write_model(tmp_path / "tiny", family), tmp_path / "text.txt"
    sentences = ["The Bank bit the dog.", "Man, the river bank!", "The bank loan."]
    path.write_text(" ".join(sentences))
    found = wv.senses(path, "bank", model=model, layer=1, k=2)
    marked = [Marked(s, at, at + 4) for s in sentences for at in [s.lower().index("bank")]]
    assert found.vectors == pytest.approx(Encoder(model).words(marked)[:, 2], abs=1e-5)
    with pytest.raises(wv.InputError, match="give the model"):
        wv.senses(path, "bank", layer=1)


def test_any_string_has_a_vector_in_an_input_table(model):
    table, pieces = wv.load(model), wv.load(model, all_tokens=True)
    expected = (pieces["che"] + pieces["##que"]) / 2
    assert table["cheque"] == pytest.approx(expected)
    assert len(table.neighbors("cheque", 3)) == 3
    for centred in (table.centre(), wv.load(model, steps=["centre"])):
        assert centred["cheque"] == pytest.approx(expected - table.vectors.mean(0), abs=1e-5)


def test_minilm_itself(monkeypatch):
    """The cosines are those in the quickstart of sentence-transformers."""
    monkeypatch.setenv("HF_HUB_OFFLINE", "0")  # for the worker
    texts = ["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."]
    try:
        found = wv.encode(texts, MINILM)
    except wv.InputError as error:
        if "download" not in str(error) and "Hugging Face" not in str(error):
            raise
        pytest.skip(str(error))
    assert found.vectors @ found.vectors[0] == pytest.approx([1, 0.6660, 0.1046], abs=1e-4)
    assert found.search("A car trip to the match")[0].text == texts[2]
