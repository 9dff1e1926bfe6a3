"""Saved workspaces and exports."""

from wvexplorer.gui.feature import Feature

FEATURE = Feature()
