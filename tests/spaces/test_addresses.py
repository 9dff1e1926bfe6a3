"""A corpus at an address. Every server here is one that the test starts on 127.0.0.1."""

import gzip
import json
import shutil
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import fsspec
import numpy as np
import pytest
from fsspec.implementations.memory import MemoryFileSystem

import wvexplorer as wv
from wvexplorer.cli import main
from wvexplorer.formats.corpus.reader import read_corpus
from wvexplorer.formats.files.inputs import OUTPUT_LIST, mark_output
from wvexplorer.formats.files.packing import file_member
from wvexplorer.formats.probe import probe
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import silent
from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces import gate
from wvexplorer.spaces.key import Key, Source, source_at
from wvexplorer.spaces.load import request_for
from wvexplorer.spaces.resolver import resolve
from wvexplorer.workspace.lessons.lesson import parse_lesson
from wvexplorer.workspace.storage.saved_text import with_text
from wvexplorer.workspace.storage.wvx import open_workspace


def text(seed):
    words = ["cat", "dog", "sat", "ran", "mat", "log", "bird", "flew", "tree", "home"]
    return " ".join(np.random.default_rng(seed).choice(words, 400)).encode()


@pytest.fixture
def corpus(server, monkeypatch):
    folder = server.root / "my corpus"
    names = ["b.txt", "a b&c é's.txt", "http-notes.txt", "50%20.txt", "sub/1861-c.txt", "sub.txt"]
    names += [".hidden.txt", ".git/x.txt", "work.wvx", "out.txt", "edited.txt"]
    for seed, name in enumerate(names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text(seed))
    (folder / "empty.txt").touch()
    (folder / "z.txt.gz").write_bytes(gzip.compress(text(20)))
    with zipfile.ZipFile(folder / "more.zip", "w") as archive:
        archive.writestr("inner.txt", text(21))
    (folder / OUTPUT_LIST).write_text("out.txt\tstale\nedited.txt\tstale\n")
    mark_output(folder / "out.txt", folder / "out.txt")
    return folder, f"{server.url}/my%20corpus/"


def assert_same(address, path):
    there, here = probe([address]), probe([path], "corpus")
    assert list(there.sizes.items()) == list(here.sizes.items())
    assert (there.skipped, there.size) == (here.skipped, here.size)
    remote, local = read_corpus(there), read_corpus(here)
    assert [(d.name, d.category) for d in remote.documents] == [
        (d.name, d.category) for d in local.documents
    ]
    assert remote.skipped == local.skipped
    remote, local = wv.build(address, dim=4), wv.build(path, dim=4)
    assert list(remote.words) == list(local.words)
    assert np.array_equal(remote.vectors, local.vectors)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", ["my%20corpus/", "my corpus", "", "my corpus/z.txt.gz"])
def test_an_address_reads_as_the_same_files_on_disk(server, corpus, name):
    assert_same(f"{server.url}/{name}", server.root / name.replace("%20", " "))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_store_of_objects_reads_as_the_same_files_on_disk(corpus):
    class Bucket(MemoryFileSystem):
        protocol, store, pseudo_dirs = "bucket", {}, [""]

        @classmethod
        def _strip_protocol(cls, path):
            return super()._strip_protocol(path.removeprefix("bucket://"))

    fsspec.register_implementation("bucket", Bucket, clobber=True)
    for file in filter(Path.is_file, corpus[0].rglob("*")):
        Bucket().pipe_file(f"/top/{file.relative_to(corpus[0]).as_posix()}", file.read_bytes())
    assert_same("bucket://top", corpus[0])
    assert probe(["bucket://top/"]).skipped["out.txt"] == "is output of wvexplorer"


def test_only_links_to_what_is_in_the_folder_are_followed(server):
    (server.root / "c").mkdir()
    (server.root / "c/a.txt").write_bytes(text(0))
    links = ["?C=N", "#top", "../", "./", "%2e%2e/", "/else.txt", "mailto:x", "/c/a.txt", "gone"]
    (server.root / "c/index.html").write_text("".join(f'<a href="{x}">x</a>' for x in links))
    found = probe([f"{server.url}/c/"])
    assert (list(found.members), list(found.skipped)) == (["a.txt"], ["gone"])
    assert set(server.requests) == {"/c/", "/c/a.txt", "/c/gone"}


@pytest.mark.parametrize("has_ranges", [True, False])
def test_a_range_is_read_without_the_whole(server, has_ranges):
    data, server.has_ranges = np.random.default_rng(0).bytes(6_000_000), has_ranges
    (server.root / "big").write_bytes(data)
    member = file_member(f"{server.url}/big", len(data))
    assert not server.requests
    with member.open_stored() as file:
        for start in (4_000_000, 100, 5_999_990):
            file.seek(start)
            assert file.read(1000) == data[start : start + 1000]
        assert server.sent < 2_200_000 or not has_ranges
        file.seek(0)
        assert file.read() == data


@pytest.mark.parametrize("has_tags", [True, False])
def test_the_stamp_differs_once_a_file_does(server, corpus, has_tags):
    server.has_tags, source = has_tags, source_at([corpus[1]])
    before = request_for(source, Recipe()).stamp
    assert request_for(source, Recipe()).stamp == before
    known = {}
    resolve(Key(source, Recipe(dim=4)), known)
    (corpus[0] / "b.txt").write_bytes(text(0).replace(b"cat", b"rat"))
    assert request_for(source, Recipe()).stamp != before
    assert "has changed" in resolve(Key(source, Recipe(dim=3)), known).change


def test_failures_take_one_line(server, corpus, capsys):
    def said(*addresses):
        assert main(["counts", *addresses]) == 1
        (line,) = capsys.readouterr().err.splitlines()
        return line

    assert "does not exist" in said(f"{server.url}/nothing.txt")
    assert "cannot be combined" in said(corpus[1], str(corpus[0]))
    assert "not known" in said("nosuchsystem://x/a.txt")
    assert "'::'" in said(f"simplecache::{corpus[1]}")
    fsspec.register_implementation("absent", "absentfs.System", True, "Install absentfs")
    assert "Install absentfs" in said("absent://x/a.txt")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert "Cannot connect" in said(f"http://127.0.0.1:{deaf.getsockname()[1]}/a.txt")
    (server.root / "v.vec").write_text("2 3\ncat 0.1 0.2 0.3\ndog 0.3 0.2 0.1\n")
    assert "download vectors first" in said(f"{server.url}/v.vec")
    server.failing["GET", "b.txt"] = 503  # which must not merely skip that file
    assert "b.txt: the server answers 503" in said(corpus[1])


def test_a_missing_backend_is_named(server):
    script = "import sys; sys.modules['aiohttp'] = None; import wvexplorer.cli as c; c.main()"
    command = [sys.executable, "-c", script, "counts", f"{server.url}/a.txt"]
    said = subprocess.run(command, capture_output=True, text=True).stderr
    assert said == f"wvexplorer: Cannot read {server.url}/a.txt: install aiohttp.\n"


@pytest.mark.parametrize(
    "form",
    ["me:secret@{}/a.txt", "secret@{}/a", "me:se/secret@{}/a", "{}/a?sig=" + "secret" * 60],
    ids=["password", "token", "slash", "query"],
)
def test_a_secret_is_refused_and_not_repeated(server, form):
    address = "http://" + form.format(server.url.removeprefix("http://"))
    for use in (wv.build, lambda each: Source((f"withheld:{each}",))):
        with pytest.raises(InputError, match="fsspec's configuration") as caught:
            use(address)
        assert "secret" not in str(caught.value)
    assert not server.requests


def test_only_ones_own_workspace_regains_its_text(server, corpus, tmp_path, private_folders):
    file = tmp_path / "work.wvx"
    assert main(["build", corpus[1], "--dim", "4", "-o", str(file)]) == 0
    with zipfile.ZipFile(file) as archive:
        assert json.loads(archive.read("state.json"))["source"]["locations"] == [corpus[1]]
    assert len(with_text(open_workspace(file)[1], silent).tokens) == 9 * 400

    shutil.rmtree(private_folders / "settings")  # as on another machine
    server.requests.clear()
    state, space = open_workspace(file)
    assert gate.wanted(state.source.locations) == [corpus[1]]
    with pytest.raises(gate.WithheldError):
        with_text(space, silent)
    assert not server.requests
    gate.trust(file)
    assert with_text(open_workspace(file)[1], silent).tokens


def test_a_lesson_makes_no_request_until_it_is_allowed(server, corpus, tmp_path):
    written = f'version = 2\ntitle = "T"\n[[step]]\ntext = "Look."\nsource = "{corpus[1]}"\n'
    assert gate.wanted(parse_lesson(written, tmp_path).locations) == [corpus[1]]
    assert not gate.wanted(parse_lesson(written, tmp_path, [corpus[1]]).locations)
    assert not Source((f"memory://x::{corpus[1]}", f"example://x::{corpus[1]}")).files
    assert not server.requests
