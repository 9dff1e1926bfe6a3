"""The text, its counts, and why two words are close."""

from wvexplorer.gui.feature import Feature

FEATURE = Feature()
