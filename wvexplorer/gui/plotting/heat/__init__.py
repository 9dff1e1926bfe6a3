"""The heat map of a sparse matrix, which the Counts and Documents views share."""
