import builtins
import io
import os
from dataclasses import dataclass, replace

import numpy as np
import pytest

from wvexplorer.formats import probe
from wvexplorer.model.build import plan
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import silent
from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces import worker
from wvexplorer.spaces.key import Key, Source, Step, source_at
from wvexplorer.spaces.load import Request, load
from wvexplorer.spaces.resolver import resolve
from wvexplorer.spaces.space import SAMPLE_NOTE
from wvexplorer.spaces.steps import saved_steps
from wvexplorer.spaces.steps.documents import Documents
from wvexplorer.spaces.steps.uses import UsesOf
from wvexplorer.workspace.lessons.draft import Draft, DraftStep, save_lesson
from wvexplorer.workspace.lessons.lesson import read_lesson
from wvexplorer.workspace.state.state import State
from wvexplorer.workspace.state.tab_settings import CompareSettings
from wvexplorer.workspace.storage.saved_text import with_text
from wvexplorer.workspace.storage.state_json import state_from_json, state_to_json
from wvexplorer.workspace.storage.wvx import open_workspace, read_workspace, save_workspace

LIBRARY = Key(Source(("example:library",)))
TEXT = "The cat sat on the mat. The dog sat on the rug. A cat chased a dog."


@dataclass(frozen=True)
class Scale(Step):
    by: float = 2.0
    like: Key | None = None
    kind: str = "scale-in-a-test"

    def derive(self, parent, making):
        return parent.with_vectors(self, parent.embedding.vectors * np.float32(self.by))


@pytest.fixture
def text(tmp_path):
    (tmp_path / "pets.txt").write_text(TEXT)
    return tmp_path / "pets.txt"


def test_a_longer_key_goes_on_from_its_prefix():
    known = {}
    doubled = resolve(LIBRARY.then(Scale()), known)
    documents = resolve(LIBRARY.then(Scale(), Documents("file")), known)
    assert list(known) == [LIBRARY] and documents.parent is doubled
    assert documents.origin is known[LIBRARY] and len(documents.embedding) == 12
    np.testing.assert_array_equal(doubled.embedding.vectors, 2 * known[LIBRARY].embedding.vectors)
    assert doubled.tokens is known[LIBRARY].tokens


def test_a_step_gets_the_other_space_that_it_names():
    known, other = {}, LIBRARY._replace(recipe=Recipe(dim=7))
    assert resolve(LIBRARY.then(UsesOf("water", other)), known).embedding.dim == 7
    assert known[other].build.counts is known[LIBRARY].build.counts


def test_a_new_recipe_starts_from_the_latest_build_of_the_whole_text():
    first = resolve(LIBRARY, {})
    saved = replace(first, recipe=Recipe(seed=1), build=None)
    preview = replace(resolve(LIBRARY, {}), recipe=Recipe(seed=2), unfinished=SAMPLE_NOTE)
    known = {each.key: each for each in (first, saved, preview)}
    assert resolve(LIBRARY._replace(recipe=Recipe(dim=3)), known).tokens is first.tokens


def test_an_edit_that_keeps_size_and_date_is_noticed(text):
    known, key, before = {}, Key(source_at([text])), text.stat()
    resolve(key, known)
    text.write_text(TEXT.replace("cat", "fox"))
    os.utime(text, ns=(before.st_atime_ns, before.st_mtime_ns))
    changed = resolve(key._replace(recipe=Recipe(window=2)), known)
    assert "fox" in changed.embedding and "has changed" in changed.change


def test_a_text_is_recognised_once_and_opened_a_few_times(text, monkeypatch):
    looks, opened, real_probe, real_open = [], [], probe.probe, io.open

    def counted_open(file, *arguments, **options):
        opened.append(file)
        return real_open(file, *arguments, **options)

    monkeypatch.setattr(probe, "probe", lambda *a: looks.append(a) or real_probe(*a))
    monkeypatch.setattr(io, "open", counted_open)
    monkeypatch.setattr(builtins, "open", counted_open)
    resolve(Key(source_at([text])), {})
    assert len(looks) == 1 and 0 < [str(each) for each in opened].count(str(text)) <= 6


def test_steps_are_saved_with_every_setting_and_taken_again(text, tmp_path):
    saved_steps.cache_clear()
    key = Key(source_at([text])).then(Scale(3.0), Scale())
    state = State(*key, comparing=CompareSettings((key._replace(steps=key.steps[:1]),)))
    space = resolve(key, {})
    save_workspace(tmp_path / "w.wvx", state, space)
    assert state_to_json(state)["steps"][1] == {"by": 2, "like": None, "kind": "scale-in-a-test"}
    opened, again = open_workspace(tmp_path / "w.wvx")
    assert opened == state and again.key == key
    np.testing.assert_array_equal(again.embedding.vectors, space.embedding.vectors)


def test_a_saved_step_is_checked_and_names_no_cluster():
    saved_steps.cache_clear()
    for step in ({"kind": "unknown"}, {"kind": "scale-in-a-test", "bye": 2}, {}):
        with pytest.raises(InputError, match="not a known step"):
            state_from_json({"steps": [step]})
    like = [{"text": "a b"}, {"scheduler": "tcp://127.0.0.1:1"}]
    (step,) = state_from_json({"steps": [{"kind": "scale-in-a-test", "like": like}]}).steps
    assert step.like == Key(Source(text="a b"))


def test_saved_work_keeps_its_text_when_the_tokeniser_changes(text, tmp_path):
    space = resolve(Key(source_at([text])), {})
    by_other_rules = replace(space, build=None, fingerprint="of other tokens")
    save_workspace(tmp_path / "w.wvx", State(*space.key), by_other_rules)
    saved = read_workspace(tmp_path / "w.wvx").active
    found = with_text(saved, silent)
    assert found.build is None and found.embedding is saved.embedding
    assert len(resolve(found.key.then(UsesOf("the")), {found.key: found}).embedding) == 4
    text.write_text(TEXT + " More.")
    assert with_text(saved, silent) is None


@pytest.mark.parametrize("method", ["svd", "glove"])
def test_a_new_default_leaves_saved_work_alone(text, tmp_path, monkeypatch, method):
    key = Key(source_at([text]), Recipe(method=method))
    space = load(Request(key.source, key.recipe))
    save_workspace(tmp_path / "w.wvx", State(*key), space)
    step = DraftStep(State(*space.key), text="Look.")
    save_lesson(Draft(steps=[step]), tmp_path / "lesson.toml")

    monkeypatch.setattr(plan, "_min_count", lambda *_: 2)
    monkeypatch.setattr(worker, "_is_heavy", lambda _: False)
    assert len(resolve(key, {}).embedding) < len(space.embedding)
    saved = read_workspace(tmp_path / "w.wvx").active
    assert saved.key == key and with_text(saved, silent).build.plan == space.build.plan
    (step,) = read_lesson(tmp_path / "lesson.toml").steps
    assert resolve(step.state.key, {}).build.plan == space.build.plan
    changed = saved.key._replace(recipe=replace(saved.recipe, window=2))
    assert resolve(changed, {}).build.plan.counting.min_count == 2
