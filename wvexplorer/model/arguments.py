"""Checks on arguments that can come straight from a caller of the API."""

from typing import Any

import numpy as np

from wvexplorer.model.errors import InputError


def positive(name: str, value: Any) -> int:
    """`value` as a plain int; numpy's integers pass too."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or np.ndim(value) or value < 1:
        raise InputError(f"{name} must be a whole number of at least 1, not {value!r}.")
    return int(value)
