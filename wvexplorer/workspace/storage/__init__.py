"""Work on disk: the .wvx file, and the copy kept against a crash."""
