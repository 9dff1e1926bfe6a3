"""From a source and a recipe to a dataset, and keeping datasets at hand."""

FIRST_SOURCE = "example:atlas"
WORKER = f"{__name__}.worker"
