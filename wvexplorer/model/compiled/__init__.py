"""Code that needs numba, which is slow to load: import from here only when the work is large."""
