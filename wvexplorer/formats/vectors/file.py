"""What opening a file of vectors gives."""

from dataclasses import dataclass, field

from wvexplorer.model.vectors.embedding import Embedding


@dataclass(frozen=True)
class VectorFile:
    embedding: Embedding
    format: str
    """As shown to the user, such as "GloVe text"."""
    notes: tuple[str, ...] = ()
    """Sentences on what was assumed, repaired or left out."""
    metadata: dict[str, list[str]] = field(default_factory=dict)
    """Further columns by name, with one value for each word."""
