import json
from xml.etree import ElementTree

import numpy as np
import pytest

import wvexplorer as wv
from wvexplorer.cli import main


def test_a_document_is_the_centred_weighted_sum_of_its_words(capsys):
    found, words = wv.documents("example:library"), wv.build("example:library")
    table = wv.count("example:library", context="document", preset="default")
    counts = table.matrix.toarray()[[table.rows.index(word) for word in words.words]].T
    weights = np.where(counts, 1 + np.log(counts.clip(1)), 0) * np.log(12 / (counts > 0).sum(0))
    sums = weights @ (words.vectors / np.linalg.norm(words.vectors, axis=1)[:, None])
    sums /= np.linalg.norm(sums, axis=1)[:, None]
    assert found.vectors == pytest.approx(sums - sums.mean(axis=0), abs=1e-4)
    assert found.metadata["folder"][found.index("a-star")] == "astronomy"
    assert main(["documents", "example:library", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["words"], printed["metadata"]) == (list(found.words), found.metadata)


def test_a_book_is_cut_into_chapters_unless_asked_otherwise(tmp_path):
    topics = (
        "The ship sailed over\nthe sea. ",
        "A cook baked the\nbread. ",
        "Rain fell all\nday. ",
    )
    text = "".join(f"Chapter {n}\n\n{topic * 12}\n\n" for n, topic in enumerate(topics, 1))
    (path := tmp_path / "book.txt").write_text(text, "utf-8")
    found = wv.documents(path)
    assert list(found.words) == ["Chapter 1", "Chapter 2", "Chapter 3"]
    assert "bread" in found.metadata["telling words"][1]
    assert len(wv.documents(path, document="paragraph")) == 6
    assert main(["plot", str(path), "--documents", "-o", str(tmp_path / "map.svg")]) == 0
    assert "Chapter 2" in "".join(ElementTree.parse(tmp_path / "map.svg").getroot().itertext())
