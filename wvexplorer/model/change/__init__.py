"""How words differ between slices of one corpus, such as periods or parties."""
