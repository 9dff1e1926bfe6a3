"""Change between the slices of a corpus, or between files of vectors."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wvexplorer.analyses import Argument, LiveNumber, Run, Text, command, from_one, pick, shown
from wvexplorer.analyses.compare import names
from wvexplorer.model.errors import InputError, UnknownWordError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.results import Rows

if TYPE_CHECKING:
    from wvexplorer.model.change.over_time import PairCosine
    from wvexplorer.model.change.slices import Ranking, WordChange
    from wvexplorer.model.change.slicing import Slicing
    from wvexplorer.model.change.space import SharedBasis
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
    """Most changed first. Any word that the slices share can be followed."""

    def __init__(self, ranking: Ranking, text: tuple[SharedBasis, Slicing] | None = None) -> None:
        super().__init__(ranking.words)
        self.ranking, self._text = ranking, text
        self.slices, self.summary = list(ranking.slices.names), ranking.verdict

    def follow(self, word: str) -> Rows[InSlice]:
        from wvexplorer.model.change.neighbours import neighbours_in_slices, path_of
        from wvexplorer.model.change.over_time import PER

        slices, row = self.ranking.slices, self._row(word)
        lists, found = neighbours_in_slices(slices, row), Rows[InSlice]()
        path = path_of(slices, row, lists)
        for number, (name, near) in enumerate(zip(self.slices, lists, strict=True)):
            x, y = path.steps[number].tolist() if path and near else (None, None)
            count = rate = None
            if self._text and slices.uses is not None:
                count = int(slices.uses[number, row])
                rate = count / int(self._text[1].sizes[number]) * PER
            found.append(InSlice(name, count, rate, tuple(each.word for each in near), x, y))
        return found

    def cosines(self, a: str, b: str, progress: Progress = silent) -> Rows[PairCosine]:
        from wvexplorer.model.change.over_time import cosines_with_band, plain_cosines

        rows = self._row(a), self._row(b)
        if self._text:
            return Rows(cosines_with_band(*self._text, self.ranking, *rows, progress))
        return Rows(plain_cosines(self.ranking.slices, *rows))

    def sentences(self, word: str, near: str | None = None) -> Rows[Sentence]:
        """All of the word's, slice by slice; or just those with `near` in its window."""
        from wvexplorer.model.change.over_time import in_slice, positions_of, together
        from wvexplorer.model.text.passages import passage

        if not self._text:
            raise InputError("There is no text behind these vectors, so there are no sentences.")
        (shared, slicing), found = self._text, Rows[Sentence]()
        tokens, words = shared.tokens, self.ranking.slices.lexicon.words
        at, others = (positions_of(tokens, words[self._row(w)]) for w in (word, near or word))
        window = shared.counts.settings.window if near else 0
        for number, name in enumerate(self.slices):
            for pair in together(tokens, in_slice(slicing, at, number), others, window):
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
    return pick(listed, "word score p_value distance counts")


def _most_changed(found: Changes) -> str:
    if not found:
        raise InputError("No word is common enough to score.")
    return found[0].word


def _scored(found: Changes, word: str) -> WordChange:
    lexicon = found.ranking.slices.lexicon
    row = lexicon.find(word)
    if row is None or lexicon.words[row] not in found.ranking.by_word:
        raise InputError(word_verdict(found.ranking, word))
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
            "Number of words that changed", lambda found: f"{found.ranking.findings:,}"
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
    **settings: Any,
) -> Changes:
    """Split a corpus by a column, at `cuts` or into the categories `only`; or align vectors."""
    cuts, only = typed_cuts(cuts), typed_list(only)
    opened = run.read_or_open_each(corpus, settings)
    if isinstance(opened, list):
        found = rank_files(opened, False, run.progress)
        if by or cuts or only:
            run.note("Each file is a slice, so by, cuts and only had no effect.")
        run.note(found.summary)
        return found
    slicing = slicing_of(opened, str(by or ""), cuts, only)
    method = opened.key.recipe.method
    if method != "svd":
        run.note(f"Slices are always counted and factored, so {method} was not used.")
    run.note(*slicing.notes)
    return rank_slices(opened, slicing, run.progress)


def columns_to_split(text: Text) -> list[str]:
    """The likeliest first."""
    from wvexplorer.model.change.slicing import slice_columns

    return text.memo.get("slice columns", text.tokens, lambda: slice_columns(text.tokens))


def slicing_of(text: Text, by: str, cuts: tuple[str, ...], only: tuple[str, ...]) -> Slicing:
    from wvexplorer.model.change.slicing import no_columns, split

    by = by or next(iter(columns_to_split(text)), "")
    if not by:
        raise InputError(no_columns())
    asked = text.tokens, by, cuts, only, text.key.recipe.seed
    return text.memo.get("slicing", asked, lambda: split(*asked))


def rank_slices(
    text: Text,
    slicing: Slicing,
    progress: Progress = silent,
    offer: Callable[[Changes], None] = lambda _: None,
) -> Changes:
    """`offer` gets early results, which have no p-values yet."""
    from wvexplorer.model.change.control import rank_change
    from wvexplorer.model.change.space import shared_space

    tokens, recipe = text.tokens, text.key.recipe
    shared = text.memo.get("space", tokens, lambda: shared_space(tokens, recipe, progress))

    def result(ranking: Ranking) -> Changes:
        return Changes(ranking, (shared, slicing))

    def rank() -> Changes:
        return result(rank_change(shared, slicing, progress, lambda early: offer(result(early))))

    return text.memo.get("changes", slicing, rank)


def rank_files(spaces: Sequence[Space], match_case: bool, progress: Progress = silent) -> Changes:
    """In the order given, or that of their years if each has one in its name."""
    from wvexplorer.model.change.slices import rank_aligned
    from wvexplorer.model.text.metadata import plain_names

    if len(spaces) < 2:
        raise InputError("One file of vectors is a single slice, and change needs two.")
    titles, order = plain_names(names(spaces)), list(range(len(spaces)))
    years = [re.findall(r"(?<!\d)(?:1\d|20)\d\d(?!\d)", title) for title in titles]
    if all(years):
        order.sort(key=years.__getitem__)
    embeddings = [spaces[number].embedding for number in order]
    titles = [titles[number] for number in order]
    return Changes(rank_aligned(titles, embeddings, match_case, progress))


def word_verdict(ranking: Ranking, word: str) -> str:
    from wvexplorer.model.change.control import FEWEST_USES

    slices = ranking.slices
    row = slices.lexicon.find(word)
    if row is None:
        return f"'{word}' is not among the {len(slices.whole):,} words that are compared."
    word = slices.lexicon.words[row]
    found = ranking.by_word.get(word)
    if found is None:
        if not ranking.is_final:
            return f"{word}: its score is still to come."
        rare = f"is too rare to score: that takes {FEWEST_USES} uses in each of two slices"
        return f"{word} {'is past the words that are ranked' if slices.uses is None else rare}."
    if found.score is None:
        return f"{word}: distance {found.distance:.2f}, without a control."
    text = f"{word}: change {found.score:.2f}"
    if found.p_value is None:
        return f"{text} so far."
    p = "p < 0.001" if found.p_value < 0.001 else f"p = {found.p_value:.3f}"
    return f"{text}, {'more than' if found.is_finding else 'which may be'} chance ({p})."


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
