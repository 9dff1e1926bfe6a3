"""Files of word vectors, read by their content and written by their suffix."""
