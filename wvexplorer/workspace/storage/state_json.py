"""The state as plain JSON values, for saved workspaces and lessons."""

import math
from dataclasses import MISSING, Field, fields, is_dataclass
from typing import Any

import msgspec

from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_DIMENSIONS, MAX_EPOCHS, MAX_PAIRS
from wvexplorer.workspace.state.state import State

_LARGEST = 1e30


def state_to_json(state: State) -> dict[str, Any]:
    """Fields that have their default are left out."""
    data: dict[str, Any] = _plain(state)
    return data


def state_from_json(data: object, base: State | None = None) -> State:
    """With `base`, `data` is an update: records merge field by field, and lists are replaced."""
    try:
        whole = _merged(state_to_json(base), data) if base else data
        state = msgspec.convert(whole, State)
        _check_fields(whole, state, "$")
    except RecursionError as error:
        raise InputError("The state is nested too deeply.") from error
    except (ValueError, msgspec.ValidationError) as error:
        raise InputError(f"The state is not valid: {str(error).rstrip('.')}.") from error
    _check_ranges(state, "$")
    for number, bookmark in enumerate(state.bookmarks):
        place = f"$.bookmarks[{number}].state"
        _require(not bookmark.state.bookmarks, f"{place}.bookmarks", "be empty")
        _check_ranges(bookmark.state, place)
    return state


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        held = ((field, getattr(value, field.name)) for field in fields(value))
        return {field.name: _plain(each) for field, each in held if each != _default(field)}
    if isinstance(value, tuple | list):
        return [_plain(each) for each in value]
    return value.item() if hasattr(value, "item") else value  # numpy's scalars


def _default(field: "Field[Any]") -> object:
    return field.default if field.default_factory is MISSING else field.default_factory()


def _merged(old: object, new: object) -> object:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {name: _merged(old.get(name), value) for name, value in new.items()}
    return new


def _check_fields(given: object, made: object, place: str) -> None:
    """msgspec passes over a dataclass's unknown fields, and lets any number through."""
    if isinstance(given, dict) and is_dataclass(made):
        known = {field.name for field in fields(made)}
        for name, value in given.items():
            if name not in known:
                raise ValueError(f"`{place}.{name}` is not a known field")
            _check_fields(value, getattr(made, name), f"{place}.{name}")
    elif isinstance(given, list | tuple) and isinstance(made, tuple):
        for number, (value, each) in enumerate(zip(given, made, strict=True)):
            if not isinstance(value, str):
                _check_fields(value, each, f"{place}[{number}]")
    elif isinstance(made, int | float) and not (abs(made) <= _LARGEST and math.isfinite(made)):
        raise ValueError(f"`{place}` must be a finite number of ordinary size")


def _check_ranges(state: State, place: str) -> None:
    if camera := state.camera:
        _require(min(camera.width, camera.height) > 0, f"{place}.camera", "have a size above 0")
    dimensions = {
        "axes.components": state.axes.components,
        "geometry.dimension": (state.geometry.dimension,),
        "geometry.pca_dimensions": state.geometry.pca_dimensions,
    }
    for name, numbers in dimensions.items():
        in_range = all(0 <= number < MAX_DIMENSIONS for number in numbers)
        _require(in_range, f"{place}.{name}", f"be from 0 to {MAX_DIMENSIONS - 1:,}")
    _require(0 <= (state.epoch or 0) <= MAX_EPOCHS, f"{place}.epoch", f"be 0 to {MAX_EPOCHS:,}")
    for name, count in (("commonest", state.commonest), ("source.limit", state.source.limit)):
        _require(count is None or count > 0, f"{place}.{name}", "be 1 or more")
    named = all(each and "\0" not in each for each in state.source.locations)
    _require(named, f"{place}.source.locations", "be names of files")
    for number, relation in enumerate(state.relations):
        at = f"{place}.relations[{number}]"
        _require(relation.colour >= 0, f"{at}.colour", "be 0 or more")
        _require(len(relation.pairs) <= MAX_PAIRS, f"{at}.pairs", f"be at most {MAX_PAIRS:,}")


def _require(holds: bool, place: str, rule: str) -> None:
    if not holds:
        raise InputError(f"The state is not valid: `{place}` must {rule}.")
