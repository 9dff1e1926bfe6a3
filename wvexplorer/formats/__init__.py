"""Files in and out: corpora, vector files, hub models, pair lists."""
