"""Relations, and the analogy that the selection asks."""

from wvexplorer.gui.feature import Feature

FEATURE = Feature()
