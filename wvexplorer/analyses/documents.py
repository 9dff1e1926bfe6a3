"""The documents of a corpus, as vectors with metadata."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from wvexplorer.analyses import CORPORA, Corpus, Run, command

if TYPE_CHECKING:
    from wvexplorer.model.vectors.embedding import Embedding


def _output(found: Embedding, json: bool) -> object:
    names, columns = list(found.words), found.metadata
    if json:
        return {"words": names, "metadata": columns, "vectors": found.vectors.tolist()}
    return [["document", *columns], *zip(names, *columns.values(), strict=True)]


@command("list the documents of a corpus with their metadata", CORPORA, output=_output)
def documents(run: Run, /, corpus: Corpus, unit: str | None = None, **settings: Any) -> Embedding:
    """A vector for each document, under its plain name, with its metadata."""
    from wvexplorer.spaces.space import Making
    from wvexplorer.spaces.steps.documents import Documents, usual_unit

    space = run.open_corpus(corpus, settings)
    found = space.after(Documents(str(unit or usual_unit(space))), Making(run.progress))
    found.embedding.metadata.update(found.metadata)
    return found.embedding
