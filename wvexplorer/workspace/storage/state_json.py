"""Between today's state and its saved form, by way of each version's records."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import msgspec

from wvexplorer.model.errors import InputError
from wvexplorer.model.recipe import OF_THE_MACHINE
from wvexplorer.spaces.key import Step
from wvexplorer.spaces.steps import saved_steps
from wvexplorer.workspace.state.state import State
from wvexplorer.workspace.state.unsaved import without_hidden_work
from wvexplorer.workspace.storage import version_1, version_2, version_3

Json = dict[str, Any]

# Each version's records, and the migration of its JSON, with the defaults filled in, to the next
# version's. The last leads to `State`. Fields that are only added need none, which is `dict`.
VERSIONS: list[tuple[type[msgspec.Struct], Callable[[Json], Json]]] = [
    (version_1.State, version_2.from_version_1),
    (version_2.State, version_3.from_version_2),
    (version_3.State, dict),
]
_NOT_ON_THE_MAP = (
    *("source", "recipe", "steps", "epoch", "tool", "view", "panel", "table_is_open"),
    *("bookmarks", "counts", "geometry", "comparing", "scoring"),
)
_fields = cache(msgspec.structs.fields)


def state_from_json(data: object, version: int = len(VERSIONS)) -> State:
    for records, migrate in VERSIONS[version - 1 :]:
        data = migrate(msgspec.to_builtins(_convert(data, records)))
    state: State = _convert(data, State)
    if any(mark.state.bookmarks for mark in state.bookmarks):
        raise InputError("The state is not valid: a bookmark has `bookmarks` of its own.")
    return state


def state_to_json(state: State) -> Any:
    """In the newest version, without the fields that have that version's default."""
    data = msgspec.to_builtins(state, enc_hook=lambda scalar: scalar.item())  # numpy's
    _drop_the_machine(data)
    return _without_defaults(_convert(data, VERSIONS[-1][0], strict=False))


def _drop_the_machine(saved: object) -> None:
    """From every recipe, however deep."""
    if isinstance(saved, dict):
        for name in OF_THE_MACHINE:
            saved.pop(name, None)
        saved = list(saved.values())
    if isinstance(saved, list | tuple):
        for each in saved:
            _drop_the_machine(each)


def state_to_view(state: State) -> Json:
    """What decides the map's picture, for a script. It names its version, so it keeps working."""
    saved = state_to_json(replace(without_hidden_work(state), trail=state.trail[-1:]))
    return {"version": len(VERSIONS)} | {n: v for n, v in saved.items() if n not in _NOT_ON_THE_MAP}


def state_from_view(view: object) -> State:
    fields = dict(view) if isinstance(view, Mapping) else {}
    version = fields.pop("version", None)
    if version not in range(2, len(VERSIONS) + 1):
        raise InputError(f"A view is a dict with a version from 2 to {len(VERSIONS)}.")
    return state_from_json(fields, int(version))


def _convert(data: object, kind: type, strict: bool = True) -> Any:
    try:
        return msgspec.convert(data, kind, strict=strict, dec_hook=_step_from_json)
    except RecursionError as error:
        raise InputError("The state is nested too deeply.") from error
    except ValueError as error:
        reason, _, place = str(error).partition(" - at `$")
        if unknown := re.fullmatch("Object contains unknown field `(.*)`", reason):
            reason = f"`${place[:-1]}.{unknown[1]}` is not a known field"
        elif place:
            reason = f"{reason.rstrip('.')}, at `${place}"
        raise InputError(f"The state is not valid: {reason}.") from error


def _step_from_json(_: type, saved: Json) -> Step:
    step = saved_steps().get(str(saved.get("kind")))
    if step is None or saved.keys() - step.__dataclass_fields__.keys():  # type: ignore[attr-defined]
        raise ValueError(f"{saved} is not a known step")
    _drop_the_machine(saved)  # no file may name a cluster to connect to
    return msgspec.convert(saved, step, dec_hook=_step_from_json)


def _without_defaults(value: object) -> object:
    if isinstance(value, version_3.Key) and not value.steps:
        value = value[:2]
    if isinstance(value, msgspec.Struct):
        held = ((field, getattr(value, field.name)) for field in _fields(type(value)))
        return {field.name: _without_defaults(v) for field, v in held if v != field.default}
    return [_without_defaults(each) for each in value] if isinstance(value, tuple) else value
