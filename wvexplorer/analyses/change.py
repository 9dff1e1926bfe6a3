"""Change between the slices of a corpus, or between files of vectors."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wvexplorer.analyses import Argument, LiveNumber, Run, command, from_one, pick, shown
from wvexplorer.analyses.compare import names
from wvexplorer.model.errors import InputError, UnknownWordError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.results import Rows

if TYPE_CHECKING:
    from wvexplorer.model.change.following import PairCosine
    from wvexplorer.model.change.ranking import ChangeRanking, WordChange
    from wvexplorer.spaces.space import Space

_WORDS_PRINTED = 30


@dataclass(frozen=True)
class InSlice:
    slice: str
    count: int | None
    per_10000: float | None
    neighbors: tuple[str, ...]
    x: float | None
    y: float | None
    """Its place on the path."""


@dataclass(frozen=True)
class Sentence:
    slice: str
    document: str
    text: str


class Changes(Rows["WordChange"]):
    """Content words first, and findings before the rest. Any shared word can be followed."""

    def __init__(self, ranking: ChangeRanking) -> None:
        super().__init__(ranking.words)
        self.ranking, self.slices, self.summary = ranking, ranking.slices.names, ranking.verdict
        self.group = ranking.split.group if ranking.split else None
        """The column whose groups were shuffled whole; None for single documents."""

    def follow(self, word: str) -> Rows[InSlice]:
        from wvexplorer.model.change.following import PER, neighbours_in_slices, path_of

        slices, row = self.ranking.slices, self._row(word)
        lists, found = neighbours_in_slices(slices, row), Rows[InSlice]()
        path = path_of(slices, row, lists)
        for number, (name, near) in enumerate(zip(self.slices, lists, strict=True)):
            x, y = path.steps[number].tolist() if path and near else (None, None)
            count = rate = None
            if self.ranking.split and slices.uses is not None:
                count = int(slices.uses[number, row])
                rate = count / int(self.ranking.split.sizes[number]) * PER
            found.append(InSlice(name, count, rate, tuple(each.word for each in near), x, y))
        return found

    def cosines(self, a: str, b: str) -> Rows[PairCosine]:
        from wvexplorer.model.change.following import cosines_with_band

        return Rows(cosines_with_band(self.ranking, self._row(a), self._row(b)))

    def sentences(self, word: str, near: str | None = None) -> Rows[Sentence]:
        """All of the word's, slice by slice; or just those with `near` in its window."""
        from wvexplorer.model.change.following import in_slice, positions_of, together
        from wvexplorer.model.text.passages import passage

        shared, split, found = self.ranking.basis, self.ranking.split, Rows[Sentence]()
        if not (shared and split):
            raise InputError("There is no text behind these vectors, so there are no sentences.")
        tokens, words = shared.tokens, self.ranking.slices.lexicon.words
        at, others = (positions_of(tokens, words[self._row(w)]) for w in (word, near or word))
        window = shared.counts.settings.window if near else 0
        for number, name in enumerate(self.slices):
            for pair in together(tokens, in_slice(split, at, number), others, window):
                quoted = passage(tokens, *pair)
                found.append(Sentence(name, quoted.origin, quoted.text))
        return found

    def _row(self, word: str) -> int:
        lexicon = self.ranking.slices.lexicon
        row = lexicon.find(str(word))
        if row is None:
            raise UnknownWordError(str(word), lexicon.near_spellings(str(word)))
        return row


def _output(
    found: Changes,
    run: Run,
    json: bool,
    k: int | None = None,
    word: str = "",
    near: str = "",
    sentences: bool = False,
) -> object:
    run.note(f"Slices: {', '.join(found.slices)}.", found.summary)
    if sentences:
        return pick(found.sentences(word, near), "slice document text")
    if near:
        return pick(found.cosines(word, near), "slice cosine low high chance")
    if word:
        return pick(found.follow(word), "slice count per_10000 x y neighbors")
    listed = found[: k or (None if json else _WORDS_PRINTED)]
    if len(listed) < len(found) and not k:
        run.note(f"Only the first {len(listed)} words are shown; -k {len(found)} lists them all.")
    return pick(listed, "word score p_value distance counts")


def _most_changed(found: Changes) -> str:
    if not found:
        raise InputError("No word is common enough to score.")
    return found[0].word


def _scored(found: Changes, word: str) -> WordChange:
    lexicon = found.ranking.slices.lexicon
    row = lexicon.find(word)
    if row is None or lexicon.words[row] not in found.ranking.by_word:
        raise InputError(found.ranking.verdict_on(word))
    return found.ranking.by_word[lexicon.words[row]]


def _frequency_in(found: Changes, word: str, number: str) -> str:
    counts = _scored(found, word).counts
    return f"{counts[from_one(number, len(counts)) - 1]:,}"


def _nearest_in(found: Changes, word: str, number: str) -> str:
    slices = found.follow(_scored(found, word).word)
    nearest = slices[from_one(number, len(slices)) - 1].neighbors
    if not nearest:
        raise InputError(f"'{word}' is too rare in that slice.")
    return nearest[0]


@command(
    "find the words that differ between periods, categories or files of vectors",
    Argument("SOURCE...", "a corpus, or several files of vectors", dest="corpus"),
    Argument("--by COLUMN", "what to split by, such as year, or 'random halves'"),
    Argument("--cuts CUT...", "where each period but the first begins", bare=True),
    Argument("--only VALUE...", "the categories to compare", bare=True),
    Argument("--group COLUMN", "shuffle whole groups, such as author; 'none' for documents"),
    Argument("-k N", f"how many words to list ({_WORDS_PRINTED}; in JSON, all)"),
    Argument("--word WORD", "follow this word from slice to slice"),
    Argument("--near WORD", "give its cosine to this second word", needs="word"),
    Argument("--sentences", "list its sentences, or those with both", needs="word"),
    output=_output,
    numbers={
        "most-changed": LiveNumber("The word that changed most", _most_changed),
        "change": LiveNumber(
            "How much a word changed", lambda found, word: shown(_scored(found, word).score)
        ),
        "change-p": LiveNumber(
            "Its p-value", lambda found, word: shown(_scored(found, word).p_value, ".3f")
        ),
        "findings": LiveNumber(
            "Number of words that changed", lambda found: f"{len(found.ranking.findings):,}"
        ),
        "frequency-in": LiveNumber("How often a word occurs in a slice", _frequency_in),
        "nearest-in": LiveNumber("Nearest word in a slice", _nearest_in),
    },
)
def change(
    run: Run,
    /,
    corpus: Any,
    by: str | None = None,
    cuts: Any = None,
    only: Any = None,
    group: str | None = "auto",
    **settings: Any,
) -> Changes:
    """Split a corpus by a column, at `cuts` or into the categories `only`; or compare vectors.

    To measure chance, whole groups of the column `group` are shuffled among the slices. By default
    it is one that is nested in them, as author is in party. With None, documents are shuffled.
    """
    from wvexplorer.spaces.steps.slices import Slices

    group = None if str(group).lower() == "none" else str(group)
    step = Slices(str(by or ""), typed_cuts(cuts), typed_list(only), group)
    opened = run.read_or_open_each(corpus, settings)
    if isinstance(opened, list):
        ranking = rank_spaces(opened, False, run.progress)
        if step != Slices():
            run.note("Each file is a slice, so by, cuts, only and group had no effect.")
        run.note(ranking.verdict)
        return Changes(ranking)
    recipe = opened.key.recipe
    ranking = step.rank(opened.tokens, recipe, opened.memo, run.progress)
    if recipe.method != "svd":
        run.note(f"Slices are always counted and factored, so {recipe.method} was not used.")
    assert ranking.split
    run.note(*ranking.split.notes)
    return Changes(ranking)


def rank_spaces(
    spaces: Sequence[Space], match_case: bool, progress: Progress = silent
) -> ChangeRanking:
    """In the order given, or that of their years if each has one in its name."""
    from wvexplorer.model.change.ranking import rank_files
    from wvexplorer.model.text.metadata import plain_names

    if len(spaces) < 2:
        raise InputError("One file of vectors is a single slice, and change needs two.")
    titles, order = plain_names(names(spaces)), list(range(len(spaces)))
    years = [re.findall(r"(?<!\d)(?:1\d|20)\d\d(?!\d)", title) for title in titles]
    if all(years):
        order.sort(key=years.__getitem__)
    embeddings = [spaces[number].embedding for number in order]
    return rank_files([titles[number] for number in order], embeddings, match_case, progress)


def typed_list(given: Any) -> tuple[str, ...]:
    """A list, one value, or text with commas or semicolons between items, or quotes round them."""
    if given is None or isinstance(given, str):
        separator = ";" if ";" in (given or "") else ","
        cells = next(csv.reader([given or ""], delimiter=separator, skipinitialspace=True), [])
        return tuple(filter(None, map(str.strip, cells)))
    return tuple(map(str, given)) if isinstance(given, Iterable) else (str(given),)


def typed_cuts(given: Any) -> tuple[str, ...]:
    """Numbers may also have only spaces between them, unlike the parts of 4 March 1861."""
    cuts: list[str] = []
    for item in typed_list(given):
        cuts += item.split() if re.fullmatch(r"[\d\s.:/-]+", item) else [item]
    return tuple(cuts)
