"""Loading what the open vectors are compared with."""

from functools import partial

from wvexplorer.gui.panel import Panel
from wvexplorer.spaces.changed_text import load_to_compare
from wvexplorer.spaces.key import Key
from wvexplorer.spaces.space import Space


def other_space(panel: Panel, job: str, own: Space, key: Key) -> Space | None:
    """None while it loads."""
    cache = panel.store.cache
    if (space := own if key == own.key else cache.get(key)) is None:
        load = partial(load_to_compare, own, cache.latest(key[0]), key)
        if space := panel.results.get(job, (key, own.stamp), load, quiet=False):
            cache.put(space)
    return space
