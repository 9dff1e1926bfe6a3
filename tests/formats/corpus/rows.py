"""A corpus with each row of its tables as a document of its own."""

from wvexplorer.model.text.document import DOCUMENT_END, Document
from wvexplorer.model.text.metadata import describe


def documents_of(corpus):
    texts = []
    for each in corpus.documents:
        texts += each.text.decoded().split(f" {DOCUMENT_END} ") if each.rows else [each.text]
    names, files, categories, _ = describe(corpus.documents)
    return [Document(*fields) for fields in zip(names, texts, files, categories, strict=True)]


def columns_of(documents):
    return {title: list(cells) for title, cells in describe(documents).columns.items()}
