"""Counts, lists and users' words as they stand in a sentence."""

import unicodedata
from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def how_often(count: int) -> str:
    return {0: "never", 1: "once"}.get(count, f"{count:,} times")


def listed(names: Sequence[str], most: int = 12, separator: str = ", ") -> str:
    """The first `most` of them, as in "a, b and 3 more"."""
    shown = separator.join(names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def clipped(text: str, most: int) -> str:
    """The first `most` characters, and an ellipsis if there are more."""
    return text if len(text) <= most else text[:most] + "…"


def isolated(word: str) -> str:
    """A right-to-left word would otherwise turn the figures and words beside it around."""
    turned = any(unicodedata.bidirectional(each) in ("R", "AL") for each in word)
    return f"\N{LEFT-TO-RIGHT MARK}{word}\N{LEFT-TO-RIGHT MARK}" if turned else word
