"""The Change page of Compare: slices of one text, or several files of vectors."""
