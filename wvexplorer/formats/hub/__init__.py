"""Language models' token tables, and vector files, from Hugging Face or a local model folder."""
