"""Arrays in, arrays out: no files and no Qt."""
