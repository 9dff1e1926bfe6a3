"""Matrices and points, with no words attached."""
