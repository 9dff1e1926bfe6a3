import json
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces.key import Key, Source, paths_in, source_at
from wvexplorer.spaces.load import Request, load
from wvexplorer.spaces.space import SAMPLE_NOTE
from wvexplorer.workspace.state.state import Bookmark, State
from wvexplorer.workspace.state.tab_settings import CompareSettings, ScoreSettings
from wvexplorer.workspace.storage import autosave
from wvexplorer.workspace.storage.state_json import state_from_json, state_to_json
from wvexplorer.workspace.storage.wvx import open_workspace, read_workspace, save_workspace

VERSION_2 = Path(__file__).with_name("version-2.wvx")


def all_json(path):
    with zipfile.ZipFile(path) as archive:
        return "".join(archive.read(n).decode() for n in archive.namelist() if n.endswith(".json"))


def holds(newer, older):
    """A migration may write more out, but loses nothing."""
    if isinstance(older, dict):
        return all(name in newer and holds(newer[name], value) for name, value in older.items())
    if isinstance(older, list):
        return len(newer) == len(older) and all(map(holds, newer, older))
    return newer == older


def work_on(text):
    text.parent.mkdir(parents=True, exist_ok=True)
    text.write_text("The cat sat. The dog ran.")
    return load(Request(source_at([text]), Recipe()))


@pytest.fixture
def home(tmp_path, monkeypatch):
    (home := tmp_path / "alice").mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    return home


def test_version_2_opens_whole():
    contents = read_workspace(VERSION_2)
    with zipfile.ZipFile(VERSION_2) as archive:
        saved = json.loads(archive.read("state.json"))
    migrated = state_from_json(saved, 2)
    assert saved["source"].pop("old_readers") and migrated.source.keep_markup
    assert holds(state_to_json(migrated), saved)
    assert [each.key for each in contents.spaces] == list(contents.state.keys[:2])
    assert contents.active.neighbour_maps["a map"].tolist() == np.arange(12).reshape(2, 6).tolist()
    assert contents.active.losses == (2, 1)


def test_the_one_comparison_of_version_1_becomes_the_first_of_several():
    compared = {"comparing": {"other": [{"text": "a b"}, {"window": 2}], "page": "table"}}
    state = state_from_json(compared | {"bookmarks": [{"name": "b", "state": compared}]}, 1)
    other = Key(Source(text="a b"), Recipe(window=2, as_in="0.1"))
    expected = CompareSettings((other,), "table", group=None)
    assert state.comparing == state.bookmarks[0].state.comparing == expected
    assert state_from_json({}, 1).comparing.others == ()


def test_every_space_and_path_moves_with_the_folder(home):
    first, second = (work_on(home / "old" / name) for name in ("texts/a.txt", "~b.txt"))
    marked = load(Request(first.source, Recipe(window=1)))
    file = first.source.locations[0]
    state = State(
        *first.key,
        comparing=CompareSettings((second.key,), questions=(file,)),
        scoring=ScoreSettings(path=file),
        bookmarks=(Bookmark("b", State(*marked.key)),),
    )
    save_workspace(home / "old/w.wvx", state, first, others=[second, marked])
    assert "alice" not in all_json(home / "old/w.wvx")
    new = shutil.copytree(home / "old", home / "new")  # the old files are still there
    contents = read_workspace(new / "w.wvx")
    assert paths_in(contents.state) == [(str(new / "texts/a.txt"),), (str(new / "~b.txt"),)]
    assert tuple(each.key for each in contents.spaces) == contents.state.keys
    for got, sent in zip(contents.spaces, (first, second, marked), strict=True):
        np.testing.assert_array_equal(got.embedding.vectors, sent.embedding.vectors)


@pytest.mark.parametrize("folder", ["alice/desktop", "stick"])
def test_a_workspace_that_moves_alone_finds_text_in_the_home(home, tmp_path, folder):
    space = work_on(home / "texts/a.txt")
    (tmp_path / folder / "deeper").mkdir(parents=True)
    save_workspace(path := tmp_path / folder / "w.wvx", State(*space.key), space)
    assert "alice" not in all_json(path)
    assert open_workspace(path.rename(path.parent / "deeper/w.wvx"))[0].source == space.source


def test_work_on_a_preview_is_saved_and_opens_with_the_whole(tmp_path):
    preview = replace(work_on(tmp_path / "a.txt"), unfinished=SAMPLE_NOTE)
    save_workspace(tmp_path / "w.wvx", State(*preview.key, commonest=3), preview)
    state, space = open_workspace(tmp_path / "w.wvx")
    assert (state.commonest, space.unfinished, space.change) == (3, "", "") and space.build


def test_unsaved_work_left_by_the_first_release_is_recovered(tmp_path):
    shutil.copy(VERSION_2.with_name("version-1.wvx"), tmp_path / "vectors.wvx")
    with zipfile.ZipFile(tmp_path / "vectors.wvx") as archive:
        archive.extract("state.json", tmp_path)
    state = autosave.recover(tmp_path).state
    assert state.comparing.other and state.active_relation == "capital"
