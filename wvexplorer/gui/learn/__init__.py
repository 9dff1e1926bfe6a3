"""Lessons and presentation mode."""

from wvexplorer.gui.feature import Feature

FEATURE = Feature()
