"""The start of a corpus as tokens, with what was chosen while reading it."""

from dataclasses import dataclass
from itertools import pairwise

from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text.tokens import Tokens
from wvexplorer.spaces.key import Source
from wvexplorer.spaces.load import Request, look_at, read_tokens
from wvexplorer.spaces.space import Reading

_BYTES = 100_000
_SENTENCES, _TOKENS = 30, 60


@dataclass(frozen=True)
class Sample:
    sentences: tuple[str, ...]
    """Each is what lies between two boundaries, with dots between its tokens."""
    boundary: str
    reading: Reading

    @property
    def choices(self) -> str:
        encodings = ", ".join(filter(None, self.reading.encodings))
        column = self.reading.text_column
        return (
            f"Read as {encodings or 'text'}"
            + (f", from the column '{column}'" if column else "")
            + f"; windows stop at the end of a {self.boundary}."
        )


def sample_of(source: Source, recipe: Recipe, progress: Progress = silent) -> Sample:
    request = Request(source, recipe, look_at(source))
    if request.found.kind != "corpus":
        raise InputError(f"{source.title} holds vectors, so there is no text to preview.")
    stages, reading = read_tokens(request, progress, _BYTES)
    return start_of(stages.tokens, recipe, reading)


def start_of(tokens: Tokens, recipe: Recipe, reading: Reading) -> Sample:
    boundary = tokens.natural_boundary if recipe.boundary == "auto" else recipe.boundary
    edges = [*tokens.starts(boundary).tolist(), len(tokens)][: _SENTENCES + 1]
    sentences = (
        " · ".join(tokens.types[each] for each in tokens.ids[start:end][:_TOKENS].tolist())
        + " …" * (end - start > _TOKENS)
        for start, end in pairwise(edges)
    )
    return Sample(tuple(sentences), boundary, reading)
