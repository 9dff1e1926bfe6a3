import errno
import io
import json
import os
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.workspace.storage.test_version_2 import holds
from wvexplorer.model.errors import InputError
from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces.gate import released
from wvexplorer.spaces.key import relocated, source_at
from wvexplorer.spaces.load import Request, load
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import Camera, State
from wvexplorer.workspace.storage import members
from wvexplorer.workspace.storage import wvx as archive
from wvexplorer.workspace.storage.state_json import state_from_json, state_to_json
from wvexplorer.workspace.storage.wvx import is_workspace, open_workspace, save_workspace

VERSION_1 = Path(__file__).with_name("version-1.wvx")
with zipfile.ZipFile(VERSION_1) as fixture:
    PARTS = {name: fixture.read(name) for name in fixture.namelist()}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=5,
)


def altered(folder, name, content):
    path = folder / "altered.wvx"
    with zipfile.ZipFile(path, "w") as file:
        for part, data in (PARTS | {name: content}).items():
            if data is not None:
                file.writestr(part, data)
    return path


def header(shape, kind="<f4"):
    data = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        data, {"descr": kind, "fortran_order": False, "shape": shape}
    )
    return data.getvalue()


def test_version_1_opens_with_every_field():
    state, space = open_workspace(VERSION_1)
    saved = json.loads(PARTS["state.json"])
    saved["comparing"]["others"] = [saved["comparing"].pop("other")]
    assert holds(state_to_json(relocated(state, released)), saved)
    assert state.camera == Camera(0.5, -0.25, 2, 3)
    assert state.bookmarks[0].state.selection == ("rome",)
    assert list(space.embedding.words) == ["france", "paris", "italy", "rome", "<b>", "é"]
    assert np.array_equal(space.embedding.vectors, np.load(io.BytesIO(PARTS["vectors.npy"])))
    assert space.build is None
    assert space.reading.is_corpus
    Scene(state, space).prepare()


def test_saving_and_opening_changes_nothing(tmp_path):
    state, space = open_workspace(VERSION_1)
    save_workspace(tmp_path / "no suffix", state, space)
    assert is_workspace(tmp_path / "no suffix")
    again, copy = open_workspace(tmp_path / "no suffix")
    assert (again, copy.metadata, copy.fingerprint) == (state, space.metadata, "0" * 64)
    assert np.array_equal(np.load(tmp_path / "no suffix")["vectors"], space.embedding.vectors)


def test_a_link_follows_vectors_that_travel_with_it_and_notices_a_change(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/v.vec").write_text("2 2\ncat 1 0\ndog 0 1\n")
    source = source_at([tmp_path / "a/v.vec"])
    save_workspace(tmp_path / "a/w.wvx", State(source), load(Request(source, Recipe())), link=True)
    assert "vectors.npy" not in dict(archive.checksums_of(tmp_path / "a/w.wvx"))
    moved = (tmp_path / "a").rename(tmp_path / "b")
    state, space = open_workspace(moved / "w.wvx")
    assert state.source.paths == [moved / "v.vec"]
    assert not any("changed" in note for note in space.notes)
    (moved / "v.vec").write_text("2 2\ncat 1 0\ndog 0.5 1\n")
    assert "has changed" in open_workspace(moved / "w.wvx")[1].notes[0]
    (moved / "v.vec").unlink()
    with pytest.raises(InputError, match="is not there"):
        open_workspace(moved / "w.wvx")


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def half_write(file, *_):
        file.writestr("vectors.npy", b"half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (path := tmp_path / "w.wvx").write_bytes(b"old")
    monkeypatch.setattr(members, "write_array", half_write)
    with pytest.raises(InputError, match="No space"):
        save_workspace(path, *open_workspace(VERSION_1))
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


def test_a_kill_leaves_the_old_file_whole_and_the_next_save_tidies_up(tmp_path):
    (path := tmp_path / "w.wvx").write_bytes(b"old")
    script = (
        "import sys, psutil; from wvexplorer.workspace.storage.wvx import *\n"
        "steps = [1, 0]\n"
        "die = lambda *_: steps.pop() and psutil.Process().kill()\n"
        "save_workspace(sys.argv[1], *open_workspace(sys.argv[2]), progress=die)"
    )
    assert subprocess.run([sys.executable, "-c", script, path, VERSION_1], check=False).returncode
    assert (len(list(tmp_path.iterdir())), path.read_bytes()) == (2, b"old")
    save_workspace(path, *open_workspace(VERSION_1))
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("workspace.json", '{"format": "wvexplorer workspace", "version": 99}', "newer wvexplorer"),
        ("words.json", None, "words.json is missing"),
        ("words.json", '["a"]', "one row"),
        ("state.json", "[" * 100_000, "damaged"),
        ("metadata.json", '{"tag": []}', "does not match"),
        ("vectors.npy", header((10**9, 300)), "size limit"),
        ("vectors.npy", header((10**6, 300)), "not as long"),
        ("vectors.npy", header((6, 3), "|O"), "32-bit"),
    ],
    ids=range(8),
)
def test_refusals_give_the_reason(tmp_path, name, content, reason):
    with pytest.raises(InputError, match=reason):
        open_workspace(altered(tmp_path, name, content))


def test_oversized_json_is_refused_unread(monkeypatch):
    monkeypatch.setattr(members, "MAX_JSON_BYTES", 500)
    with pytest.raises(InputError, match="over the limit"):
        open_workspace(VERSION_1)


def test_one_wrong_bit_in_the_vectors_is_noticed(tmp_path):
    data = bytearray(VERSION_1.read_bytes())
    data[data.index(PARTS["vectors.npy"]) + len(PARTS["vectors.npy"]) - 3] ^= 1
    (tmp_path / "w.wvx").write_bytes(data)
    with pytest.raises(InputError, match="damaged"):
        open_workspace(tmp_path / "w.wvx")


@given(st.data())
def test_any_damage_gives_our_own_error_or_the_same_state(tmp_path, data):
    whole = bytearray(VERSION_1.read_bytes())
    start = data.draw(st.integers(0, len(whole)))
    whole[start : start + data.draw(st.integers(0, 4))] = data.draw(st.binary(max_size=4))
    (tmp_path / "w.wvx").write_bytes(whole)
    with suppress(InputError):
        assert open_workspace(tmp_path / "w.wvx")[0] == open_workspace(VERSION_1)[0]


@given(st.sampled_from(sorted(PARTS)), st.integers(0, 130), st.binary(max_size=3))
def test_any_damaged_part_gives_our_own_error_or_vectors(tmp_path, name, at, noise):
    content = PARTS[name][:at] + noise + PARTS[name][at + len(noise) :]
    with suppress(InputError):
        assert len(open_workspace(altered(tmp_path, name, content))[1].embedding) == 6


@given(st.data())
def test_any_value_in_the_state_is_refused_or_kept(data):
    whole = record = json.loads(PARTS["state.json"])
    name = data.draw(st.sampled_from(sorted(record)))
    if isinstance(record[name], dict):
        record = record[name]
        name = data.draw(st.sampled_from(sorted(record)))
    record[name] = data.draw(JSON)
    with suppress(InputError):
        state = state_from_json(whole, 1)
        assert state_from_json(state_to_json(state)) == state


@pytest.mark.parametrize(
    ("data", "field"),
    [
        ({"axes": {"knd": "all"}}, "axes.knd"),
        ({"axes": {"components": [-1, 0]}}, "axes.components"),
        ({"camera": {"x": float("nan"), "y": 0, "width": 1, "height": 1}}, "camera.x"),
        ({"camera": {"x": 0, "y": 0, "width": 0, "height": 1}}, "camera"),
        ({"recipe": {"window": 0}}, "window"),
        ({"selection": "paris"}, "selection"),
    ],
)
def test_a_bad_field_is_named(data, field):
    with pytest.raises(InputError, match=field):
        state_from_json(data)


def test_defaults_are_left_out():
    assert state_to_json(State()) == {"colouring": {"by": "cluster"}}
