"""The corpora that ship with the app."""
