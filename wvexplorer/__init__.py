"""See word vectors."""

__version__ = "0.1.0"
