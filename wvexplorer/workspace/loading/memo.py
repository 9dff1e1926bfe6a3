"""Remembering the last result of each derived value, by the inputs it came from."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class Memo:
    def __init__(self) -> None:
        self._known: dict[str, tuple[object, Any]] = {}

    def has(self, name: str, inputs: object) -> bool:
        known = self._known.get(name)
        return known is not None and known[0] == inputs

    def get(self, name: str, inputs: object, compute: Callable[[], Value]) -> Value:
        known = self._known.get(name)  # read once: a background job may replace it meanwhile
        if known is None or known[0] != inputs:
            known = self._known[name] = inputs, compute()
        value: Value = known[1]
        return value


class kept_property(Generic[Value]):
    """Python 3.11's `cached_property` has one lock for all instances, so that a job working out a
    value for its own scene would freeze the window as soon as that asked for the same name."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute

    def __get__(self, instance: object, _owner: type) -> Value:
        value = instance.__dict__[self._compute.__name__] = self._compute(instance)
        return value
