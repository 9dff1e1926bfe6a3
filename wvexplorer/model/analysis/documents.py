"""Documents as columns of word counts, and as vectors with plain names and metadata."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Sparse
from wvexplorer.model.build.counts import CountSettings, count_tokens
from wvexplorer.model.build.plan import Plan, least_memory
from wvexplorer.model.errors import InputError
from wvexplorer.model.explain.matrix_tiles import Grid
from wvexplorer.model.items import distinct_names, opening
from wvexplorer.model.linalg.measures import Distance, measure, unit_length
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.text.content_words import content_words, is_unsuitable
from wvexplorer.model.text.document import Document
from wvexplorer.model.text.lexicon import Lexicon
from wvexplorer.model.text.metadata import plain_names, title_column
from wvexplorer.model.text.stopwords import ENGLISH
from wvexplorer.model.text.tokenize import tokenize
from wvexplorer.model.text.tokens import Tokens
from wvexplorer.model.text.units import (
    DocumentUnit,
    Units,
    UnitTexts,
    chapters,
    cut_into,
    paragraph_starts,
    unit_columns,
)
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.vectors.texts import TextEmbedding
from wvexplorer.model.work.work import Work

TELLING, OPENING, LENGTH, PLACE = "telling words", "opening", "words", "place"
_TELLING_WORDS = 12
_NAME_CHARACTERS, _OPENING_CHARACTERS, _PASSAGE_CHARACTERS = 40, 60, 240
_FEWER_DOCUMENTS = "choose a larger kind of document"


@dataclass(frozen=True, eq=False)
class DocumentTable:
    """`by_word[i, j]` is how often `words[i]` occurs in the document `names[j]`."""

    unit: DocumentUnit
    words: list[str]
    names: list[str]
    numbers: dict[str, int]
    """Each name's place in `names`."""
    by_word: Sparse
    by_document: Sparse
    """The transpose."""
    lengths: Ints
    """How many counted words each document has."""
    categories: list[str]
    category_numbers: Ints

    def grid(self, first: Sequence[int] = ()) -> Grid:
        """For a heat map, with the rows `first` moved to the top."""
        if not first:
            return Grid(self.words, self.names, self.by_word)
        order = np.concatenate([first, np.delete(np.arange(len(self.words)), first)])
        return Grid([self.words[row] for row in order.tolist()], self.names, self.by_word[order])

    def coordinates(self, rows: list[int]) -> Floats:
        """Documents x these words."""
        return self.by_word[rows].toarray().T

    def distance(self, a: int, b: int) -> Distance:
        """Between two documents, on the counts of all words."""
        first, second = self.by_document[[a, b]].toarray()
        return measure(first, second)

    def telling_rows(self) -> list[int]:
        """A few common words, the ones that are not English stop words first."""
        rows = (row for row, word in enumerate(self.words) if word not in ENGLISH)
        return list(dict.fromkeys([*islice(rows, 3), *range(min(3, len(self.words)))]))


def document_table(
    tokens: Tokens,
    settings: CountSettings,
    unit: DocumentUnit,
    progress: Progress = silent,
    work: Work | None = None,
) -> DocumentTable:
    """Plain counts of the words that `settings` keeps, in the same rows."""
    plain = replace(
        settings, context="document", document=unit, subsample=0, draw=None, max_contexts=None
    )
    work = work or tokens.budget.work()
    counts = count_tokens(tokens, plain, progress, work)
    work.reserve(_table_bytes(counts.matrix.nnz, len(counts.columns)), remedy=_FEWER_DOCUMENTS)
    by_word = counts.matrix.astype(np.float32)
    by_document = by_word.T.tocsr()
    units = cut_into(tokens, unit)
    lengths = (by_document @ np.ones(by_word.shape[0])).astype(np.int64)
    return DocumentTable(
        unit,
        counts.rows,
        units.names,
        units.numbers,
        by_word,
        by_document,
        lengths,
        *_categories(tokens, unit, units),
    )


def _table_bytes(cells: int, documents: int) -> float:
    """A `DocumentTable` is all in memory."""
    return 28 * cells + 300 * documents


def _categories(tokens: Tokens, unit: DocumentUnit, units: Units) -> tuple[list[str], Ints]:
    """The categories, and each document's; that is -1 for one that mixes several."""
    known: dict[str, int] = {}
    of_text = np.array([known.setdefault(name, len(known)) for name in tokens.document_categories])
    if unit in ("chapter", "paragraph", "line"):
        of_text = of_text[tokens.document_at(units.starts)]
    numbers = np.empty(len(units.names), np.intp)
    numbers[units.owners] = of_text
    numbers[units.owners[numbers[units.owners] != of_text]] = -1
    return list(known), numbers


def reading_unit(tokens: Tokens, counting: CountSettings) -> DocumentUnit:
    """The recipe's, except that one text of prose is cut where its author cut it."""
    if counting.document != "line" or counting.context == "document" or counting.boundary == "line":
        return counting.document
    if chapters(tokens).headings:
        return "chapter"
    paragraphs = len(paragraph_starts(tokens))
    return "paragraph" if 2 < paragraphs < len(tokens.starts("line")) else "line"


class Described:
    """The documents in the order of `cut_into`, with their texts, names and columns of metadata.

    With `by_text`, one that has only a number is named by its first words.
    """

    def __init__(
        self, tokens: Tokens, unit: DocumentUnit, by_text: bool = True, progress: Progress = silent
    ) -> None:
        self.tokens, self.unit, units = tokens, unit, cut_into(tokens, unit)
        if len(units.names) < 2:
            raise InputError(f"This text is a single {unit}: choose a smaller kind of document.")
        self.texts, self.columns = UnitTexts(tokens, units), unit_columns(tokens, units)
        is_short = unit in ("line", "paragraph") or (unit == "row" and tokens.has_rows)
        most, openings = _PASSAGE_CHARACTERS if is_short else _OPENING_CHARACTERS, []
        for number in range(len(units.names)):
            if number % 1000 == 0:
                progress("Reading the documents", number / len(units.names))
            openings.append(opening(self.texts.start_of(number, most // 2), most))
        sizes = np.bincount(units.owners, np.diff(units.starts, append=len(tokens)))
        own = {LENGTH: [f"{size:.0f}" for size in sizes], OPENING: openings}
        names = units.names if unit == "category" else plain_names(units.names)
        if by_text and is_short:
            own[PLACE] = names
            names = [
                opening(a, _NAME_CHARACTERS) or b for a, b in zip(openings, names, strict=True)
            ]
        title = title_column(self.columns)
        if title and unit in ("file", "row"):
            names = [given or name for given, name in zip(self.columns[title], names, strict=True)]
        self.columns |= {name: cells for name, cells in own.items() if name not in self.columns}
        self.names = distinct_names(names)


def map_documents(
    described: Described,
    plan: Plan,
    words: Embedding,
    progress: Progress = silent,
    held_bytes: float = 0,
) -> TextEmbedding:
    """Each is the TF-IDF weighted sum of its words' unit vectors, at length 1, less the mean. Plain
    sums would be mostly common words, and all point the same way.
    """
    tokens, unit, count = described.tokens, described.unit, len(described.names)
    work, cells = tokens.budget.work(held_bytes), min(len(tokens), count * len(words))
    needed = 1.5 * _table_bytes(cells, count) + 4 * words.dim * (3 * count + len(words))
    work.reserve(needed, least_memory(plan, tokens)[1], _FEWER_DOCUMENTS)
    table = document_table(tokens, plan.counting, unit, progress, work)
    # Saved vectors may lack words that the text has.
    rows = np.array([-1 if row is None else row for row in map(words.lexicon.exact, table.words)])
    rarities = np.log(count / np.maximum(np.diff(table.by_word.indptr), 1)) * (rows >= 0)
    weights = table.by_document.copy()
    weights.data = (1 + np.log(weights.data)) * rarities[weights.indices]
    sums = unit_length(weights.astype(np.float32) @ words.unit_rows(rows))
    has_words = sums.any(axis=1)
    if not has_words.any():
        raise InputError("These documents all have the same words, so nothing sets them apart.")
    mean, known = sums[has_words].mean(axis=0), Lexicon(table.words)
    sums[has_words] -= mean

    def encode(text: str, _: Progress) -> Floats:
        query = tokenize([Document("", text)], tokens.options, rules=tokens.rules)
        total = np.zeros(words.dim, np.float32)
        for word, times in zip(query.types, query.frequencies.tolist(), strict=True):
            if (n := known.exact(word)) is not None:
                total += (1 + np.log(times)) * rarities[n] * words.unit_rows([rows[n]])[0]
        return unit_length(total) - mean if total.any() else total

    can_tell = content_words(table.words) & ~np.array(list(map(is_unsuitable, table.words)))
    telling = _telling_words(table.by_document, rarities * can_tell, table.words, progress)
    found = TextEmbedding(described.names, sums, described.texts, encode)
    found.metadata.update(described.columns)
    found.metadata.setdefault(TELLING, telling)
    return found


def _telling_words(
    counts: Sparse, worth: Floats, words: list[str], progress: Progress
) -> list[str]:
    scores, found = counts.data * worth[counts.indices], []
    for number, (start, stop) in enumerate(pairwise(counts.indptr.tolist())):
        if number % 1000 == 0:
            progress("Finding telling words", number / counts.shape[0])
        best = start + np.argsort(-scores[start:stop], kind="stable")[:_TELLING_WORDS]
        found.append(", ".join(words[row] for row in counts.indices[best[scores[best] > 0]]))
    return found
