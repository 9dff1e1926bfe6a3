"""Vectors that are learned by gradient descent. Only the trainers' modules import numba."""
