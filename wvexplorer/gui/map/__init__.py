"""The map: what is on it, how it is painted, and the widget that shows it."""
