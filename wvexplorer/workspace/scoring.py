"""What the Scores view is asked to score."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Scoring:
    path: str = ""
    """A file or folder of questions or ratings; empty for the ready-made relations."""
    top: int | None = None
    """Only this many of the commonest words are known, or can be an answer."""
    method: Literal["3cosadd", "3cosmul", "euclidean"] = "3cosadd"
    section: str = ""
    """The one whose wrong answers are listed."""
