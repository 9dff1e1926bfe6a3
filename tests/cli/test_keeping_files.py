import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

import wvexplorer as wv
from wvexplorer.cli import main
from wvexplorer.formats.files import atomic
from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces.key import source_at
from wvexplorer.spaces.load import Request, load
from wvexplorer.workspace.state.state import Point, State
from wvexplorer.workspace.storage.wvx import read_workspace, save_workspace

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and a POSIX shell")
COMMAND = [sys.executable, "-m", "wvexplorer"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(wv.__file__).parents[1]))
    monkeypatch.chdir(tmp_path)
    Path("v.vec").write_text("2 2\na 1 0\nb 0 1\n")


def test_ctrl_c_that_lands_in_a_finaliser_still_stops_the_command(monkeypatch, capsys):
    class Interrupted:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(atomic.shutil, "copymode", lambda *_: Interrupted())
    Path("out.txt").write_text("old")
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background run ignores it
    try:
        status = main(["convert", "v.vec", "out.txt"])
    finally:
        signal.signal(signal.SIGINT, usual)
    assert (status, Path("out.txt").read_text()) == (130, "old")
    assert capsys.readouterr().err == "wvexplorer: Interrupted.\n"
    monkeypatch.setattr(atomic.shutil, "copymode", lambda *_: None)
    assert main(["convert", "v.vec", "out.txt"]) == 0


@posix_only
def test_a_closed_stdout_is_named():
    closed = ["sh", "-c", '"$@" >&-', "sh", *COMMAND, "neighbors", "v.vec", "a"]
    ended = subprocess.run(closed, stderr=subprocess.PIPE, text=True, check=False)
    assert ended.stderr == "wvexplorer: Cannot finish: standard output is closed.\n"
    assert ended.returncode == 1


@posix_only
def test_ctrl_c_during_a_build_closes_the_window_quietly():
    Path("t.txt").write_text("a b c d e f g. " * 20_000)
    window = subprocess.Popen(
        [*COMMAND, "t.txt", "--method", "skipgram", "--epochs", "9999"],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    with window:
        try:
            while not any(
                sum(c.cpu_times()[:2]) > 0.6 for c in psutil.Process(window.pid).children()
            ):
                assert window.poll() is None, window.stderr.read()
                time.sleep(0.05)
            os.killpg(window.pid, signal.SIGINT)  # as a terminal does
            assert "Traceback" not in window.communicate(timeout=60)[1]
        finally:
            window.kill()


def test_output_that_was_overwritten_with_prose_is_text_again():
    Path("texts").mkdir()
    Path("texts/a.txt").write_text("The cat sat. The dog ran. " * 1000)
    assert main(["build", "texts", "-o", "texts/b.txt"]) == 0
    Path("texts/b.txt").write_text("A whale dived.")
    assert "whale" in wv.count("texts").rows
    assert main(["build", "texts", "-o", "texts/b.txt"]) == 1


def test_output_in_the_corpus_folder_is_not_read_by_the_next_build():
    Path("texts").mkdir()
    Path("texts/a.txt").write_text("The cat sat. The dog ran. " * 1000)
    for name in ("v.txt", "v.tsv", "w.wvx", "v.txt"):
        assert main(["build", "texts", "-o", f"texts/{name}"]) == 0
    assert main(["build", "texts", "-o", "texts/a.txt"]) == 1
    with pytest.warns(UserWarning):
        vectors = wv.Embedding([f"w{n}" for n in range(30)], np.eye(30) / 3)
        for name in ("saved.txt", "saved.glove.txt", "saved.bin", "saved.tsv", "saved.npz"):
            wv.save(vectors, f"texts/{name}")
    with pytest.warns(UserWarning, match="v.txt: output of wvexplorer"):
        assert set(wv.build("texts").words) == {"the", "cat", "sat", "dog", "ran"}


def test_a_workspace_is_plotted_with_its_documents(qapp, capsys):
    Path("story.txt").write_text("The cat sat. The dog ran.")
    space = load(Request(source_at(["story.txt"]), Recipe()))
    state = State(*space.key, points=(Point("the story", "document", "story.txt"),))
    save_workspace("w.wvx", state, space)
    assert main(["plot", "w.wvx", "-o", "map.svg"]) == 0
    assert "the story" in Path("map.svg").read_text("utf-8")
    Path("story.txt").unlink()
    assert main(["plot", "w.wvx", "-o", "map.svg"]) == 0
    assert "story.txt is missing" in capsys.readouterr().err


def test_projector_output_keeps_the_metadata(capsys):
    Path("in.tsv").write_text("1\t0\n0\t1\n")
    Path("in_metadata.tsv").write_text(table := "word\tkind\tyear\na\tx y\t1900\nb\t\t1901\n")
    assert main(["convert", "in.tsv", "out.tsv"]) == 0
    assert Path("out_metadata.tsv").read_text() == table
    assert main(["convert", "in.tsv", "out.txt"]) == 0
    assert "cannot hold the columns kind, year" in capsys.readouterr().err


def test_a_very_long_word_does_not_swell_an_npz_file():
    with pytest.warns(UserWarning, match="Cut 2 words to the 1,000 characters"):
        wv.save(wv.Embedding(["a" * 100_000, "a" * 100_001, "b"], np.eye(3)), "v.npz")
    assert np.load("v.npz")["words"].nbytes == 3 * 4 * 1_000
    assert len(wv.load("v.npz")) == 3


@pytest.mark.parametrize(
    "text", ["The cat sat. " * 500, "The cat sat.\nA dog ran.", "猫" * 5_000], ids=range(3)
)
def test_text_in_place_of_a_path_is_explained(text):
    with pytest.raises(wv.InputError, match="put it in a list"):
        wv.build(text)


def test_a_converted_workspace_keeps_all_its_spaces():
    saved = Path(__file__).parents[1] / "workspace/storage/version-2.wvx"
    assert main(["convert", str(saved), "copy.wvx"]) == 0
    before, after = (read_workspace(each).spaces for each in (saved, "copy.wvx"))
    assert len(before) == 2 and [each.key for each in after] == [each.key for each in before]
    np.testing.assert_array_equal(after[1].embedding.vectors, before[1].embedding.vectors)
