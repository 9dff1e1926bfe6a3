"""Figures about whole embeddings: scores, comparisons and documents."""
