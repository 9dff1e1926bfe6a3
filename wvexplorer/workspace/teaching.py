"""What the views of counts, dimensions and documents are set to."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Teaching:
    weighted: bool = False
