"""What the Dimensions and Documents views are set to."""

from dataclasses import dataclass


@dataclass(frozen=True)
class GeometryView:
    page: str = "spectrum"
