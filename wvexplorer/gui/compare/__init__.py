"""Watching training, and comparing embeddings."""

from wvexplorer.gui.feature import Feature

FEATURE = Feature()
