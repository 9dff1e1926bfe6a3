import gzip
from pathlib import Path

import msgspec

from wvexplorer.formats.corpus.reader import read_corpus
from wvexplorer.formats.probe import Probe, probe
from wvexplorer.formats.vectors.reader import read_vectors


def test_a_probe_lists_and_measures_and_the_reader_goes_by_it(tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(b"one two " * 100))
    (tmp_path / ".hidden").write_text("x")
    found = msgspec.msgpack.decode(msgspec.msgpack.encode(probe([tmp_path])), type=Probe)
    assert (found.kind, list(found.members), found.size) == ("corpus", ["a.txt.gz"], 800)
    (tmp_path / "later.txt").write_text("three")
    corpus = read_corpus(found)
    assert [each.name for each in corpus.documents] == ["a.txt.gz"]
    assert corpus.skipped == (".hidden: hidden",)


def test_a_folder_of_vectors_and_a_kind_that_was_chosen(tmp_path):
    (tmp_path / "v.txt").write_text("a 0.5 1.5\nb 1.5 2.5\n")
    assert read_vectors(probe([tmp_path])).embedding.words == ["a", "b"]
    assert probe([tmp_path], "corpus").kind == "corpus"


def test_a_text_is_opened_few_times(tmp_path, monkeypatch):
    (path := tmp_path / "a.txt").write_text("The cat sat on the mat.\n" * 10_000)
    opened, real = [], Path.open
    monkeypatch.setattr(Path, "open", lambda self, *a: opened.append(self) or real(self, *a))
    read_corpus(probe([path]))
    assert len(opened) <= 4
