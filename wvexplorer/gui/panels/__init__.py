"""Panels that several features show. A panel of one feature lives in that feature."""
