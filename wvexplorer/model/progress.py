"""How long work reports back. To cancel, a callback raises, and the work lets that through."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, float], None]
"""Called with a stage's name, such as "Counting pairs", and the share of it that is done."""


def silent(stage: str, done: float) -> None:
    """The callback for callers who do not want to know."""
