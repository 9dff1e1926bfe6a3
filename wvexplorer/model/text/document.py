"""The unit in which text reaches the tokeniser."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Document:
    """A text file, or one row of a table."""

    name: str
    text: str
    file: str = ""
    """The file it came from, as shown to the user; the rows of a table share one."""
    category: str = ""
    """Its subfolder or its label column's value, if any."""
    encoding: str = ""
