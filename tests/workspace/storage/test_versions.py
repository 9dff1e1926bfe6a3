import json
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import pytest
from msgspec import inspect

from wvexplorer.model.recipe import OF_THE_MACHINE, Recipe
from wvexplorer.workspace.lessons.lesson import parse_lesson
from wvexplorer.workspace.state.state import Camera, State
from wvexplorer.workspace.storage import state_json, version_1
from wvexplorer.workspace.storage.state_json import VERSIONS, state_from_json, state_to_json

# The default and the choices of each field, as the release that wrote version 1 had them.
RELEASED = json.loads(Path(__file__).with_name("version-1-fields.json").read_text("utf-8"))


def fields_in(kind, place="", above=()):
    """Each field below a type, by a path such as `axes.x.relation`."""
    if isinstance(kind, inspect.StructType | inspect.DataclassType):
        for field in () if kind.cls in above else kind.fields:
            yield f"{place}{field.name}", field
            yield from fields_in(field.type, f"{place}{field.name}.", (*above, kind.cls))
    if isinstance(kind, inspect.NamedTupleType):
        for field in kind.fields:
            yield from fields_in(field.type, place, above)
    for name in ("types", "item_types"):
        for inner in getattr(kind, name, ()):
            yield from fields_in(inner, place, above)
    for name in ("item_type", "value_type"):
        if hasattr(kind, name):
            yield from fields_in(getattr(kind, name), place, above)


def fields(record):
    return dict(fields_in(inspect.type_info(record)))


def choices(field):
    kinds = getattr(field.type, "types", [field.type])
    return [value for kind in kinds for value in getattr(kind, "values", ())]


def test_every_field_of_the_state_is_saved():
    differing = fields(State).keys() ^ fields(VERSIONS[-1][0]).keys()
    differing = {name for name in differing if name.rpartition(".")[2] not in OF_THE_MACHINE}
    assert not differing, "Give these fields a line in the newest storage/version_N.py."


def test_version_1_has_the_released_fields_and_defaults():
    frozen = fields(version_1.State)
    assert frozen.keys() == RELEASED.keys()
    for name, released in RELEASED.items():
        if "default" in released:
            assert json.loads(msgspec.json.encode(frozen[name].default)) == released["default"]


def test_each_choice_of_version_1_is_still_one():
    today = fields(State)
    for name, released in RELEASED.items():
        if "choices" in released:
            assert set(released["choices"]) <= set(
                choices(today[name.replace(".other.", ".others.")])
            ), name


def test_a_rename_and_a_new_default_do_not_change_what_old_files_mean(monkeypatch):
    class Later(msgspec.Struct):
        normalised: bool = False
        metric: str = "euclidean"
        recipe: Recipe = Recipe(seed=5)
        bookmarks: tuple = ()

    def renamed(data):
        return data | {"normalised": data["unit"]}

    monkeypatch.setattr(state_json, "State", Later)
    monkeypatch.setattr(state_json, "VERSIONS", [*VERSIONS[:-1], (VERSIONS[-1][0], renamed)])
    lesson = parse_lesson('version = 1\ntitle = "T"\n[[step]]\ntext = "."\ncorpus = "a"', Path())
    for state in (state_from_json({}, 1), lesson.steps[0].state):
        assert (state.normalised, state.metric, state.recipe.seed) == (True, "cosine", 0)


@pytest.mark.parametrize("number", [np.float32(2), np.float64(2), np.int64(2)])
def test_numpy_numbers_are_saved_as_plain_ones(number):
    state = replace(State(), camera=Camera(number, 0, 1, 1))
    assert state_from_json(json.loads(json.dumps(state_to_json(state)))) == state
