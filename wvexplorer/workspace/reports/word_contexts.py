"""What the Explain panel says about one word or two, as plain tables and sentences."""

from dataclasses import dataclass, field

from wvexplorer.model.explain.formulas import (
    CELL_NAMES,
    figure,
    isolated,
    overlap,
    probability_ratio,
    strongest,
    telling_probes,
)
from wvexplorer.workspace.reports.counts import Evidence, Listing
from wvexplorer.workspace.state.tab_settings import CountsSettings

MOST_CONTEXTS = 50
_DOUBT = 3

Line = tuple[str | float | None, ...]


@dataclass(frozen=True)
class ContextReport:
    note: str = ""
    main: list[Line] = field(default_factory=list)
    apart: list[Line] = field(default_factory=list)
    listings: list[Listing] = field(default_factory=list)


def one_word(evidence: Evidence, row: int, view: CountsSettings) -> ContextReport:
    counts, weights = evidence.row(row, evidence.raw), evidence.row(row, evidence.weighted)
    # PPMI alone would put first whatever rare word happened to stand nearby once.
    order = strongest(weights * counts / (counts + _DOUBT) + 1e-9 * counts, MOST_CONTEXTS)
    lines: list[Line] = [(evidence.counts.columns[n], counts[n], weights[n]) for n in order]
    cell = evidence.cell(view.cell)
    listings = [evidence.cell_listing(*cell)] if cell and cell[0] == row else []
    note = f"Its strongest contexts by {evidence.weight_name}, with rare meetings marked down."
    return ContextReport(note, lines, listings=[*listings, evidence.word_listing(row)])


def contexts(evidence: Evidence, rows: list[int], view: CountsSettings) -> ContextReport:
    a, b = (evidence.row(row, evidence.used) for row in rows)
    parts, names = overlap(a, b), evidence.counts.columns
    kind = CELL_NAMES[evidence.used.weighting]
    caveat = " The vectors match that only at power 1, with all dimensions."
    note = (
        f"Their shared contexts add up to a cosine of {parts.shared.sum():.3f} between their "
        f"rows of {kind}.{'' if evidence.keeps_cosines else caveat}"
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


def _sentences(evidence: Evidence, rows: list[int], view: CountsSettings) -> list[Listing]:
    """Both words with the chosen context, the shorter list first so that both are in reach."""
    cell = evidence.cell(view.cell)
    if not cell or cell[0] not in rows:
        return []
    listings = (evidence.cell_listing(row, cell[1]) for row in rows)
    return sorted(listings, key=lambda listing: len(listing[1]))
