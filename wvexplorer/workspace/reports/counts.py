"""The counts and the text behind a build, as the Counts view and Explain ask for them."""

from dataclasses import dataclass, field, replace

import numpy as np

from wvexplorer.model.arrays import Floats
from wvexplorer.model.build.pipeline import Build
from wvexplorer.model.build.weighting import Weigher
from wvexplorer.model.cached import cached_property
from wvexplorer.model.explain.concordance import Concordance
from wvexplorer.model.explain.formulas import (
    CELL_NAMES,
    WEIGHT_NAMES,
    cell_steps,
    figure,
    overlap,
    probability_ratio,
    strongest,
    subsampling_steps,
    telling_probes,
)
from wvexplorer.model.text.lexicon import Lexicon
from wvexplorer.model.text.passages import Passage, passage, written_text
from wvexplorer.model.wording import how_often, isolated
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.state.tab_settings import CountsSettings

MOST_PASSAGES = 100
MOST_EDITED_TOKENS = 1_500
_MOST_EDITED_CHARACTERS = 50_000
_LIGHT_TOKENS = 20_000
MOST_CONTEXTS = 50
_DOUBT = 3

Quotes = tuple[str, list[Passage]]
"""A title, and the sentences under it."""
Line = tuple[str | float | None, ...]


class Evidence:
    def __init__(self, built: Build) -> None:
        self.tokens, self.counts = built.tokens, built.counts
        self.words = built.embedding.lexicon
        self.concordance = Concordance(built.tokens, built.counts)
        used = built.plan.factoring.weigher(built.counts)
        self.raw = replace(used, weighting="count")
        self.weighted = replace(used, weighting="ppmi") if used.weighting == "count" else used
        self.weight_name = WEIGHT_NAMES[self.weighted.weighting]
        self.used = self.raw if used.weighting == "count" else used
        """What the SVD was taken of."""
        self.keeps_cosines = built.factors is not None and (
            built.plan.power == 1 and built.plan.dim >= min(built.counts.matrix.shape)
        )
        """Whether the vectors' cosines are sure to be those of its rows."""
        self.is_light = len(built.tokens) < _LIGHT_TOKENS

    @cached_property
    def _documents(self) -> Lexicon:
        return Lexicon(self.counts.columns)

    def column(self, context: str) -> int | None:
        by_words = self.counts.settings.context == "word"
        column = (self.words if by_words else self._documents).find(context)
        return column if column is not None and column < len(self.counts.columns) else None

    def cell(self, names: tuple[str, str] | None) -> tuple[int, int] | None:
        row, column = (self.words.find(names[0]), self.column(names[1])) if names else (None, None)
        return None if row is None or column is None else (row, column)

    def row(self, row: int, weigher: Weigher) -> Floats:
        return np.asarray(weigher.rows(np.array([row])).toarray()[0], np.float64)

    def cell_listing(self, row: int, column: int) -> Quotes:
        hits, counts = self.concordance.cell(row, column), self.counts
        link = "with" if counts.settings.context == "word" else "in"
        word, context = isolated(counts.rows[row]), isolated(counts.columns[column])
        title = f"“{word}” {link} “{context}”: {how_often(len(hits.words))}"
        if hits.weights.sum() != len(hits.words):
            title += f", count {figure(hits.weights.sum())}"
        if counts.settings.subsample:
            title += " after subsampling"
        first = slice(MOST_PASSAGES)
        found = zip(hits.words[first], hits.contexts[first], hits.weights[first], strict=True)
        passages = [passage(self.tokens, int(w), int(c), f"+{figure(x)}") for w, c, x in found]
        return title + _first_of(len(hits.words)), passages

    def cell_steps(self, row: int, column: int, weighted: bool) -> list[str]:
        """What subsampling does to the count; then its weight, if the recipe or view has any."""
        steps, settings = [], self.counts.settings
        if settings.subsample and settings.draw is None:
            steps = subsampling_steps(self.counts, self.concordance.chances, row, column)
        if weighted or self.used is not self.raw:
            steps += cell_steps(self.weighted, row, column)
        return steps

    def word_listing(self, row: int) -> Quotes:
        positions = self.concordance.occurrences(row)
        title = f"“{isolated(self.counts.rows[row])}” occurs {how_often(len(positions))}"
        passages = [passage(self.tokens, at) for at in positions[:MOST_PASSAGES].tolist()]
        return title + _first_of(len(positions)), passages


def evidence_of(space: Space) -> Evidence | None:
    built = space.build
    return space.memo.get("evidence", None, lambda: Evidence(built)) if built else None


def editable_text(space: Space) -> str | None:
    """The text, if it is one document and short enough to rebuild at every key."""
    tokens = space.build.tokens if space.build else None
    if tokens is None or len(tokens.document_names) > 1:
        return None
    if (typed := space.source.text) is not None:
        return typed if len(typed) <= _MOST_EDITED_CHARACTERS else None
    if max(len(tokens), len(tokens.written.stream)) > MOST_EDITED_TOKENS:
        return None
    return space.memo.get("written", None, lambda: written_text(tokens))


@dataclass(frozen=True)
class ContextReport:
    note: str = ""
    main: list[Line] = field(default_factory=list)
    apart: list[Line] = field(default_factory=list)
    listings: list[Quotes] = field(default_factory=list)


def one_word(evidence: Evidence, row: int, view: CountsSettings) -> ContextReport:
    counts, weights = evidence.row(row, evidence.raw), evidence.row(row, evidence.weighted)
    # PPMI alone would put first whatever rare word happened to stand nearby once.
    order = strongest(weights * counts / (counts + _DOUBT) + 1e-9 * counts, MOST_CONTEXTS)
    lines: list[Line] = [(evidence.counts.columns[n], counts[n], weights[n]) for n in order]
    cell = evidence.cell(view.cell)
    listings = [evidence.cell_listing(*cell)] if cell and cell[0] == row else []
    note = (
        f"Its strongest contexts by {evidence.weight_name}. Those seen only a few times rank lower."
    )
    return ContextReport(note, lines, listings=[*listings, evidence.word_listing(row)])


def shared_contexts(evidence: Evidence, rows: list[int], view: CountsSettings) -> ContextReport:
    a, b = (evidence.row(row, evidence.used) for row in rows)
    parts, names = overlap(a, b), evidence.counts.columns
    kind = CELL_NAMES[evidence.used.weighting]
    caveat = " The vectors compress these rows, so their cosine differs."
    note = (
        f"Their rows of {kind} have a cosine of {parts.shared.sum():.3f}, to which each shared "
        f"context adds a part.{'' if evidence.keeps_cosines else caveat}"
        if parts.shared.any()
        else f"Their rows of {kind} share no context."
    )
    shared = strongest(parts.shared, MOST_CONTEXTS)
    apart = strongest(abs(parts.leaning) * (a != b) - 1e-12, MOST_CONTEXTS)
    return ContextReport(
        note,
        [(names[n], a[n], b[n], parts.shared[n]) for n in shared],
        [(names[n], a[n], b[n]) for n in apart],
        _sentences(evidence, rows, view),
    )


def ratios(evidence: Evidence, rows: list[int], view: CountsSettings) -> ContextReport:
    a, b = (evidence.row(row, evidence.raw) for row in rows)
    typed = {probe: evidence.column(probe) for probe in view.probes}
    found = [column for column in typed.values() if column is not None]
    own = [n for row in rows if (n := evidence.column(evidence.counts.rows[row])) is not None]
    lines: list[Line] = []
    for column in found if typed else telling_probes(a, b, own):
        given_a, given_b, ratio = probability_ratio(a, b, column)
        shown = "∞" if given_a and not given_b else ratio
        lines.append((evidence.counts.columns[column], given_a, given_b, shown))
    first, second = (isolated(evidence.counts.rows[row]) for row in rows)
    note = (
        f"A ratio well above 1 ties k to a = {first}, and well below 1 to b = {second}. Near 1, k "
        f"goes with both or neither. Row totals: {figure(a.sum())} and {figure(b.sum())}."
    )
    if unknown := [probe for probe, column in typed.items() if column is None]:
        note += f" Not among the contexts: {', '.join(unknown)}."
    return ContextReport(note, lines, listings=_sentences(evidence, rows, view))


def _sentences(evidence: Evidence, rows: list[int], view: CountsSettings) -> list[Quotes]:
    """Both words with the chosen context, the shorter list first so that both are in reach."""
    cell = evidence.cell(view.cell)
    if not cell or cell[0] not in rows:
        return []
    listings = (evidence.cell_listing(row, cell[1]) for row in rows)
    return sorted(listings, key=lambda listing: len(listing[1]))


def _first_of(count: int) -> str:
    return f" (the first {MOST_PASSAGES} are listed)" if count > MOST_PASSAGES else ""
