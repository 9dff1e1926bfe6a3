"""Corpora as people have them: files, folders and archives of text, web pages and tables."""
