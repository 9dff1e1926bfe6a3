"""From tokens to vectors: counts, weights and their SVD, or training."""
