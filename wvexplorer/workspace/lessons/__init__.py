"""Lessons: reading their files, computing the figures in their text, and playing their steps."""
