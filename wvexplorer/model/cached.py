"""`cached_property` without the lock that Python 3.11 shares among all instances of a class.

With it the window waits for a job's scene, and two properties that use each other deadlock.
"""

import functools
from contextlib import nullcontext
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:

    def cached_property(function):
        unlocked = functools.cached_property(function)
        unlocked.lock = nullcontext()
        return unlocked
