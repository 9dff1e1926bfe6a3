"""From text to numbered tokens and a vocabulary."""
