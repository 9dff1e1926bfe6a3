"""Writes the newest version's fixture: `python tests/workspace/storage/make_fixture.py`.

Run it after adding a saved field, and never for a version that has been released.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
from msgspec import inspect

from wvexplorer.model.errors import InputError
from wvexplorer.spaces.gate import released
from wvexplorer.spaces.key import relocated
from wvexplorer.workspace.state.state import State
from wvexplorer.workspace.storage import wvx
from wvexplorer.workspace.storage.state_json import state_from_json, state_to_json

FOLDER = Path(__file__).parent
STEPS = [
    {"kind": "centre"},
    {"kind": "drop-top", "count": 1},
    {"kind": "remove", "pairs": [["france", "paris"]], "name": "capital"},
    {"kind": "whiten"},
    {"kind": "rotate", "target": [{"locations": ["example:pets"]}, {"window": 1}]},
]


def samples(kind):
    """Values of a type, of which one is likely to be valid and not its default."""
    match kind:
        case inspect.LiteralType():
            return list(kind.values)
        case inspect.UnionType():
            return [value for each in kind.types for value in samples(each)]
        case inspect.BoolType():
            return [True, False]
        case inspect.IntType() | inspect.FloatType():
            return [2, 3, 0.5]
        case inspect.StrType():
            return ["paris", "en"]
        case inspect.VarTupleType():
            return [[value] for value in samples(kind.item_type)]
        case inspect.TupleType():
            return [
                list(each) for each in zip(*(samples(t) for t in kind.item_types), strict=False)
            ]
        case inspect.DataclassType():
            needed = [field for field in kind.fields if field.required]
            return [{field.name: samples(field.type)[0] for field in needed}]
    return []


def fill(whole, record, kind):
    """Give each field of `record` that is left out a value that the state accepts and keeps."""
    if isinstance(kind, inspect.UnionType):
        kind = kind.types[0]
    if isinstance(kind, inspect.VarTupleType) and record:
        fill(whole, record[0], kind.item_type)
    if not isinstance(kind, inspect.DataclassType) or (kind.cls is State and record is not whole):
        return
    for field in kind.fields:
        nested = [{}] if isinstance(field.type, inspect.DataclassType) else []
        for value in () if field.name in record else nested or samples(field.type):
            record[field.name] = value
            try:
                if state_to_json(state_from_json(whole)) == whole or nested:
                    break
            except InputError:
                pass
            del record[field.name]
        if field.name in record:
            fill(whole, record[field.name], field.type)


def main():
    state, space = wvx.open_workspace(FOLDER / "version-1.wvx")
    data = state_to_json(relocated(state, released))
    data["steps"] = STEPS
    data["recipe"]["resolved"] = {"tokens": 12, "negative": 5}
    data["context"] = {"sentences": [["Paris is a city.", 0, 5]]}
    data = state_to_json(state_from_json(data))
    fill(data, data, inspect.type_info(State))
    state = state_from_json(data)
    points = np.arange(12, dtype=np.float32).reshape(2, 6)
    space = replace(space, source=state.source, recipe=state.recipe, losses=(2.0, 1.0))
    other = replace(space, source=state.comparing.other[0], recipe=state.comparing.other[1])
    space = replace(space, neighbour_maps={"a map": points}, stamp="of the files")
    wvx.paths.without_home = Path.as_posix  # the fixture is the same wherever it is made
    wvx.save_workspace(FOLDER / f"version-{wvx.VERSION}.wvx", state, space, others=[other])


if __name__ == "__main__":
    main()
