"""Corpora as people have them: files, folders and archives of text, web pages and tables."""

from wvexplorer.formats.corpus.reader import Corpus, read_corpus

__all__ = ["Corpus", "read_corpus"]
