"""P-values from a few deals, which is possible because words of like frequency pool theirs."""

import numpy as np

from wvexplorer.model.arrays import Floats

_PEERS = 200
_PEERS_WEIGHT = 10
"""How many deals of its own a word needs before its own spread counts as much as its peers'."""


def p_values(distances: Floats, rarities: Floats) -> Floats:
    """For each column, from rows that are the real slices and then the deals. NaN is no value.

    A word that is rare in one slice has a noisy vector there, whatever it means. So the part of
    the log distance that its `rarities` (the mean of 1 / count) explain is taken out first. Every
    row is then treated alike: it is measured against the other rows, in units of their spread.
    """
    from scipy.ndimage import uniform_filter1d

    logs, rarities = np.log(distances), np.log(rarities)
    order = np.argsort(np.nanmean(rarities, axis=0), kind="stable")
    logs, rarities = logs[:, order], rarities[:, order]

    def among_peers(values: Floats) -> Floats:
        sums: Floats = uniform_filter1d(np.nansum(values, axis=0), _PEERS, mode="reflect")
        return sums

    across, up = (each[1:] - np.nanmean(each[1:], axis=0) for each in (rarities, logs))
    slopes = among_peers(across * up) / np.maximum(among_peers(across**2), 1e-9)
    logs = logs - slopes.clip(0, 1) * rarities
    scores = np.empty_like(logs)
    for row in range(len(logs)):
        others = np.delete(logs, row, axis=0)
        count, mean = np.isfinite(others).sum(axis=0), np.nanmean(others, axis=0)
        squares = (others - mean) ** 2
        usual = among_peers(squares) / among_peers(count[None] - 1.0)
        spread = (np.nansum(squares, axis=0) + _PEERS_WEIGHT * usual) / (count - 1 + _PEERS_WEIGHT)
        scores[row] = (logs[row] - mean) / np.sqrt(np.maximum(spread, 1e-12) * (1 + 1 / count))
    pool = np.sort(scores[1:][np.isfinite(scores[1:])])
    found = np.empty(len(order))
    found[order] = (1 + len(pool) - np.searchsorted(pool, scores[0] - 1e-6)) / (1 + len(pool))
    return found


def corrected(p: Floats) -> Floats:
    """Benjamini and Hochberg's: of the words at or below a value, that share are false alarms."""
    order = np.argsort(p)[::-1]
    found = np.empty(len(p))
    found[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
    return found
