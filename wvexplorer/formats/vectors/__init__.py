"""Files of word vectors, read by their content and written by their suffix."""

from wvexplorer.formats.vectors.file import VectorFile
from wvexplorer.formats.vectors.reader import is_cached, read_vectors
from wvexplorer.formats.vectors.writer import WRITERS, format_for, write_vectors

__all__ = ["WRITERS", "VectorFile", "format_for", "is_cached", "read_vectors", "write_vectors"]
