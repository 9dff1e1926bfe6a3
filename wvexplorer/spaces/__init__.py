"""From a source and a recipe to a space, and keeping spaces at hand."""

FIRST_SOURCE = "example:atlas"
WORKER = f"{__name__}.worker"
