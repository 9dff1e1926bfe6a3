"""Long work off the GUI thread: progress, cancel, and the latest request wins."""
