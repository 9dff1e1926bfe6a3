"""From a source and a recipe to a dataset, and keeping datasets at hand."""
