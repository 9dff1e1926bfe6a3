"""Spaces that are derived from another."""
