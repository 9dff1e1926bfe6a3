"""What the Counts view and the Explain panel are set to."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CountsView:
    weighted: bool = False
