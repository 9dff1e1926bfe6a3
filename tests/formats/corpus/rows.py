"""A corpus with each row of its tables as a document of its own."""

import random

from wvexplorer.model.text.document import DOCUMENT_END, Document
from wvexplorer.model.text.metadata import describe
from wvexplorer.model.text.tokenize import tokenize


def documents_of(corpus):
    texts = []
    for each in corpus.documents:
        texts += each.text.decoded().split(f" {DOCUMENT_END} ") if each.rows else [each.text]
    names, files, categories, _ = describe(corpus.documents)
    return [Document(*fields) for fields in zip(names, texts, files, categories, strict=True)]


def columns_of(documents):
    return {title: list(cells) for title, cells in describe(documents).columns.items()}


def words(corpus):
    found = tokenize(corpus.documents)
    return " ".join(found.types[number] for number in found.ids)


def mutated(content, seed):
    chance, data = random.Random(seed), bytearray(content)
    for _ in range(chance.randint(1, 3)):
        at, source = chance.randrange(len(data) + 1), chance.randrange(len(content))
        marks = [b"", b"\n", b"\t", b"[]", b"{}", b"null", b'""', b"-", b"\xff", b"&#0;", b"<"]
        new = chance.choice([*marks, *[content[source : source + chance.randint(1, 30)]] * 5])
        data[at : at + chance.choice([0, 1, 1, 8])] = new
    return bytes(data)
