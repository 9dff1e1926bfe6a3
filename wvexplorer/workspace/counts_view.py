"""What the Counts view and the Explain panel are set to."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class CountsView:
    weighted: bool = False
    """Show the recipe's weights (PPMI if it has none) in place of the raw counts."""
    words: Literal["all", "selected"] = "all"
    """The rows: every word, or the selected ones against their strongest contexts."""
    cell: tuple[str, str] | None = None
    """The word and the context (a word, or a document's name) whose cell is worked through."""
    editor: bool = True
    """Whether a short text stands beside its matrix, to be edited."""
    formulas: Literal["vectors", "counts"] = "vectors"
    """What Explain works the formulas on: the final vectors, or the rows of raw counts."""
    explain: Literal["contexts", "formulas", "ratios"] = "contexts"
    """What Explain shows for two words."""
    probes: tuple[str, ...] = ()
    """The words k in the table of P(k | a) / P(k | b). With none, telling ones are found."""
