"""Scoring analogy and similarity files."""

from wvexplorer.gui.feature import Feature

FEATURE = Feature()
