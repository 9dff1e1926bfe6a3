"""The window and its fixtures, which put the features together."""
