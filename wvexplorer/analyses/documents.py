"""Texts as vectors: the documents of a corpus, given texts, and search by meaning among them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from wvexplorer.analyses import (
    CORPORA,
    CORPUS,
    LAYER,
    Argument,
    Corpus,
    Run,
    command,
    pick,
)
from wvexplorer.model.errors import InputError
from wvexplorer.model.results import Rows

if TYPE_CHECKING:
    from wvexplorer.model.vectors.texts import Hit, TextEmbedding

_MODEL = Argument("--model MODEL", "a sentence model, as hf:ORG/MODEL or a folder")
_SHOWN_CHARACTERS = 100


def _output(found: TextEmbedding, json: bool) -> object:
    names, columns = list(found.words), found.metadata
    if json:
        return {"words": names, "metadata": columns, "vectors": found.vectors.tolist()}
    return [["document", *columns], *zip(names, *columns.values(), strict=True)]


@command("list the documents of a corpus with their metadata", CORPORA, _MODEL, output=_output)
def documents(
    run: Run, /, corpus: Corpus, unit: str | None = None, model: Any = None, **settings: Any
) -> TextEmbedding:
    """A vector for each document, with its metadata: from a `model`, or else from its words."""
    from wvexplorer.spaces.encoding import model_at
    from wvexplorer.spaces.space import Making
    from wvexplorer.spaces.steps import documents as steps

    if model is None:
        space = run.open_corpus(corpus, settings)
        step = steps.Documents(str(unit or steps.usual_unit(space)))
        found: TextEmbedding = space.after(step, Making(run.progress)).detail
        return found
    key, tokens, memo = run.read(corpus, settings)
    unit = str(unit or steps.usual_unit_of(tokens, key.recipe, memo))
    described = steps.describe(tokens, unit, key.recipe, run.progress)
    found = steps.encode_texts(
        described.names, described.texts, model_at(model), None, run.progress
    )
    found.metadata.update(described.columns)
    return found


def _hits(found: Rows[Hit], json: bool) -> object:
    from wvexplorer.model.items import opening

    if json:
        return pick(found, "word text cosine metadata")
    return [
        pick(hit, "cosine word") | {"text": opening(hit.text, _SHOWN_CHARACTERS)} for hit in found
    ]


@command(
    "find the passages of a corpus that are nearest in meaning to a text",
    CORPUS,
    Argument("TEXT"),
    Argument("-k N", "how many to list"),
    _MODEL,
    output=_hits,
)
def search(
    run: Run, /, corpus: Corpus, text: str, k: int = 10, model: Any = None, **settings: Any
) -> Rows[Hit]:
    """The `k` documents nearest to `text`."""
    if not str(text).strip():  # before a long wait
        raise InputError("A search needs some text.")
    return documents(run, corpus, None, model, **settings).search(text, k)


def _vectors(found: TextEmbedding, json: bool) -> object:
    if json:
        return {"words": list(found.words), "vectors": found.vectors.tolist()}
    return [[name, *row] for name, row in zip(found.words, found.vectors.tolist(), strict=True)]


@command(
    "give each text its vector from a transformer",
    Argument("TEXT...", dest="texts"),
    Argument(_MODEL.usage, _MODEL.help, required=True),
    LAYER,
    output=_vectors,
)
def encode(
    run: Run, /, texts: Iterable[str], model: Any, layer: int | None = None
) -> TextEmbedding:
    """A row for each text, in order. `model` is `hf:ORG/MODEL` or a folder."""
    from wvexplorer.model.items import distinct_names
    from wvexplorer.spaces.encoding import model_at
    from wvexplorer.spaces.steps.documents import encode_texts

    given = list(texts) if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts]
    for number, text in enumerate(given, 1):
        if not isinstance(text, str) or not text.strip():
            raise InputError(f"Text {number:,} is empty or is no text: {text!r:.40}.")
    return encode_texts(distinct_names(given), given, model_at(model), layer, run.progress)
