"""A space is a source and its steps: naming one, making it, and keeping it at hand."""

FIRST_SOURCE = "example:atlas"
WORKER = f"{__name__}.worker"
