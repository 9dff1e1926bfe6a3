"""Dimensions, PCA step by step, and documents."""

from wvexplorer.gui.feature import Feature

FEATURE = Feature()
