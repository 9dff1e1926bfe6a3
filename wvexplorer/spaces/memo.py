"""Remembering the last result of each derived value, by the inputs it came from."""

from collections.abc import Callable
from typing import Any, TypeVar

Value = TypeVar("Value")


class Memo:
    def __init__(self) -> None:
        self._known: dict[str, tuple[object, Any]] = {}

    def has(self, name: str, inputs: object) -> bool:
        known = self._known.get(name)
        return known is not None and known[0] == inputs

    def peek(self, name: str, inputs: object) -> Any:
        """None unless it is known."""
        known = self._known.get(name)
        return known[1] if known is not None and known[0] == inputs else None

    def put(self, name: str, inputs: object, value: object) -> None:
        self._known[name] = inputs, value

    def forget(self, name: str) -> None:
        self._known.pop(name, None)

    def values(self) -> dict[str, Any]:
        return {name: value for name, (_, value) in self._known.items()}

    def get(self, name: str, inputs: object, compute: Callable[[], Value]) -> Value:
        known = self._known.get(name)  # read once: a background job may replace it meanwhile
        if known is None or known[0] != inputs:
            known = self._known[name] = inputs, compute()
        value: Value = known[1]
        return value
