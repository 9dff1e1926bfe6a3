"""Loading what the open vectors are compared with."""

from functools import partial

from wvexplorer.gui.panel import Panel
from wvexplorer.workspace.loading.changed_text import load_to_compare
from wvexplorer.workspace.loading.dataset import Dataset
from wvexplorer.workspace.state.source import Key


def other_dataset(panel: Panel, job: str, own: Dataset, key: Key) -> Dataset | None:
    """None while it loads."""
    cache = panel.store.cache
    if (dataset := own if key == own.key else cache.get(key)) is None:
        load = partial(load_to_compare, own, cache.latest(key[0]), key)
        if dataset := panel.results.get(job, (key, own.stamp), load, quiet=False):
            cache.put(dataset)
    return dataset
