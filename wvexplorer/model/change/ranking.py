"""Which words changed between slices, scored against the same text shuffled among them.

All slices share one space: their weighted counts, on the whole corpus's singular vectors.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations

import numpy as np

from wvexplorer.model.analysis.shared import LEADING, rank_shifts, share
from wvexplorer.model.arrays import Floats, Ints, Mask, Sparse
from wvexplorer.model.build.counts import Counts, count_tokens, counting_bytes
from wvexplorer.model.build.factoring import factor
from wvexplorer.model.build.plan import BYTES_PER_TOKEN, FactorSettings, least_memory, make_plan
from wvexplorer.model.build.weighting import Weighting
from wvexplorer.model.cached import cached_property
from wvexplorer.model.change.split import Parts, Split
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.linalg.procrustes import normalised, procrustes
from wvexplorer.model.linalg.svd import STAGE as FACTORING
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.results import Rows
from wvexplorer.model.text.content_words import content_words
from wvexplorer.model.text.lexicon import Lexicon
from wvexplorer.model.text.tokens import Tokens
from wvexplorer.model.vectors.chance import LEVEL
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.work.work import Work

MOST_WORDS, _USUAL_DIM = 30_000, 100
FEWEST_USES = 5
"""A word is measured in the slices where it occurs this often."""
CHANGE_DIM = 30
"""Later dimensions are mostly noise in a slice, and hide planted changes."""
SHUFFLES = 24
_EARLY_WORDS = 200
_LONG_TEXT, _LONG_TEXT_SHUFFLES, _FEWEST_SHUFFLES = 2_000_000, 8, 3
_PEERS, _PEERS_WEIGHT = 200, 10
"""Words of like frequency pool their spread, which counts as much as ten shuffles of one's own."""


@dataclass(frozen=True, eq=False)
class SharedBasis:
    tokens: Tokens
    counts: Counts
    """Its matrix is let go."""
    factoring: FactorSettings
    basis: Floats
    """V: contexts x dimensions."""
    scales: Floats
    """S**(power - 1). The whole corpus's weights times V times these are U * S**power."""
    whole: Floats
    """Those vectors, at length 1."""
    work: Work
    """The budget that is left beside all this."""

    @property
    def seed(self) -> int:
        return self.factoring.seed

    def project(
        self, parts: Parts, number: int, dim: int | None, progress: Progress = silent
    ) -> tuple[Floats, Ints, Floats]:
        """A slice's weights times V, how often each word occurs, and its contexts' totals."""
        settings, inside = self.counts.settings, parts.owners == number
        text = self.tokens.excerpt(parts.starts[inside], parts.sizes[inside], settings.boundary)
        times = text.tally()[self.counts.vocabulary.row_of_type >= 0]
        basis = np.ascontiguousarray(self.basis[:, :dim])
        if not len(text):
            return np.zeros_like(self.whole[:, :dim]), times, np.zeros(len(basis))
        work = self.work.beside(text.array_bytes)
        weigher = self.factoring.weigher(count_tokens(text, settings, progress, work))
        return weigher.times(basis), times, weigher.column_totals


def shared_basis(
    tokens: Tokens, recipe: Recipe, progress: Progress = silent, slices: int = 2
) -> SharedBasis:
    """It is always counted and factored, since training a slice 24 times over would take long."""
    words = recipe.max_words or MOST_WORDS
    plan = make_plan(replace(recipe, method="svd", context="word", max_words=words), tokens)
    # TF-IDF would weigh a context differently in each slice, by how many words that slice has.
    weighting: Weighting = "ppmi" if recipe.weighting == "tfidf" else plan.factoring.weighting
    dim = recipe.dim or min(plan.dim, _USUAL_DIM)
    factoring = replace(plan.factoring, weighting=weighting, rank=dim)
    plan = replace(plan, counting=replace(plan.counting, draw=None), factoring=factoring, dim=dim)
    with tokens.budget.spread() as work:
        work.reserve(*least_memory(plan, tokens))
        # Refuse now what ranking these `slices` would refuse later.
        words = min(words, int(np.count_nonzero(tokens.frequencies >= plan.counting.min_count)))
        vectors = (2 + 3 * slices) * 4 * words * dim
        work.check(vectors + tokens.array_bytes + counting_bytes(len(tokens), words, plan.counting))

        progress = work.noting(progress)
        counts = count_tokens(tokens, plan.counting, progress, work)
        factors = factor(counts, factoring, work, progress, by_column=True)
        basis = np.ascontiguousarray(factors.left, np.float32)
        times = partial(factoring.weigher(counts).times, basis)
        projected = work.run(times, partial(progress, FACTORING, 1))
    values = factors.singular_values[: factors.rank]
    scales = (np.where(values > 0, values, 1) ** (plan.power - 1)).astype(np.float32)
    whole = unit_length(projected * scales)
    counts = replace(counts, matrix=Sparse(counts.matrix.shape))
    return SharedBasis(
        tokens, counts, factoring, basis, scales, whole, work.beside(basis.nbytes + whole.nbytes)
    )


@dataclass(frozen=True, eq=False)
class SliceVectors:
    names: list[str]
    lexicon: Lexicon
    vectors: Floats
    """Slices x words x dimensions, at length 1."""
    whole: Floats
    """Each word's unit vector in all of them together."""
    measured: Mask
    """Slices x words."""
    uses: Ints | None = None
    """Slices x words. This and the next are None for vectors without their text."""
    context_totals: Floats | None = None

    @cached_property
    def content_words(self) -> Mask:
        return content_words(self.lexicon.words, letters=2)


@dataclass(frozen=True)
class WordChange:
    word: str
    score: float
    """Its `distance` over the mean of the same in the shuffles. For files, see `WordShift`."""
    p_value: float | None
    """Corrected for the number of words. None for files, and in an early result."""
    distance: float
    """Cosine distance: the mean over the pairs of slices in which it is measured."""
    counts: tuple[int, ...] = ()

    @property
    def is_finding(self) -> bool:
        return self.p_value is not None and self.p_value <= LEVEL


@dataclass(frozen=True, eq=False)
class ChangeRanking:
    slices: SliceVectors
    words: Rows[WordChange] = field(repr=False)
    """Content words and then the others; in each, the findings first; and then by score."""
    basis: SharedBasis | None = None
    """None, like the `split`, for files of vectors."""
    split: Split | None = None
    shuffled_totals: Sequence[Floats] = ()
    """For each shuffle, slices x contexts."""
    is_final: bool = True

    @property
    def shuffles(self) -> int:
        return len(self.shuffled_totals)

    @cached_property
    def by_word(self) -> dict[str, WordChange]:
        return {each.word: each for each in self.words}

    @cached_property
    def findings(self) -> list[str]:
        return [each.word for each in self.words if each.is_finding]

    @property
    def verdict(self) -> str:
        size, count = f"{len(self.words):,} words", len(self.findings)
        if self.split is None:
            return f"Without the text there is no control for chance, so this only ranks {size}."
        if not self.is_final:
            return f"Early results, without p-values. Shuffles so far: {self.shuffles}."
        chance, kept = f"more than when {self.split.units.noun} are shuffled", ""
        if self.split.group:
            chance = "more than when documents are shuffled"
            kept = f" Documents with the same “{self.split.group}” were kept together."
        if not count:
            return f"No findings: none of {size} differs {chance}.{kept}"
        text = (
            f"{count:,} of {size} {'differs' if count == 1 else 'differ'} {chance} (p ≤ {LEVEL})."
        )
        text += kept
        row_of, content = self.slices.lexicon.exact, self.slices.content_words
        others = [word for word in self.findings if not content[row_of(word)]]
        if len(others) == 1:
            text += f" The function word “{others[0]}” is listed last."
        elif others:
            text += (
                f" {len(others):,} of the findings are function words, such as “{others[0]}”, "
                "and are listed last."
            )
        return text

    def verdict_on(self, word: str) -> str:
        row = self.slices.lexicon.find(word)
        if row is None:
            return f"'{word}' is not among the {len(self.slices.whole):,} words that are compared."
        word = self.slices.lexicon.words[row]
        found = self.by_word.get(word)
        if self.split is None:
            score = f": score {found.score:z.2f}, without a control" if found else " is not ranked"
            return f"{word}{score}."
        if not self.is_final:
            score = f"change {found.score:.2f} so far" if found else "its score is still to come"
            return f"{word}: {score}."
        if found is None or found.p_value is None:
            return (
                f"{word} is too rare to score: that takes {FEWEST_USES} uses in each of two slices."
            )
        p = "p < 0.001" if found.p_value < 0.001 else f"p = {found.p_value:.3f}"
        how = "more than" if found.is_finding else "which may be"
        return f"{word}: change {found.score:.2f}, {how} chance ({p})."


def rank_files(
    names: Sequence[str],
    embeddings: Sequence[Embedding],
    match_case: bool = False,
    progress: Progress = silent,
) -> ChangeRanking:
    """Finished vectors, ranked as in a comparison. For the paths, each is turned onto the last
    of the widest by their commonest words."""
    shared = share(embeddings, progress, match_case)
    units = [normalised(each.vectors[:MOST_WORDS]) for each in shared.embeddings]
    target = max(reversed(units), key=lambda unit: unit.shape[1])
    vectors = np.array([procrustes(unit[:LEADING], target[:LEADING]).apply(unit) for unit in units])
    lexicon, whole = Lexicon(shared.words[:MOST_WORDS]), unit_length(vectors.mean(axis=0))
    slices = SliceVectors(list(names), lexicon, vectors, whole, np.ones(vectors.shape[:2], bool))
    shifts = rank_shifts(shared, progress)
    return ChangeRanking(
        slices, Rows(WordChange(s.word, s.score, None, s.distance) for s in shifts)
    )


def rank_change(
    basis: SharedBasis,
    split: Split,
    progress: Progress = silent,
    offer: Callable[[ChangeRanking], None] = lambda _: None,
) -> ChangeRanking:
    """`offer` gets early rankings, which have no p-values."""
    with basis.tokens.budget.spread() as work:
        return _rank_change(basis, split, work, work.noting(progress), offer)


def _shuffled(
    space: SharedBasis, split: Split, progress: Progress, number: int
) -> tuple[tuple[Floats, Floats], Floats]:
    """One shuffle's figures, and its slices' totals."""
    parts = split.shuffle(space.seed, number)
    made = (space.project(parts, n, CHANGE_DIM, progress) for n in range(len(split.names)))
    vectors, times, totals = map(np.array, zip(*made, strict=True))
    return _figures(vectors, times), totals.astype(np.float32)


def _rank_change(
    basis: SharedBasis,
    split: Split,
    work: Work,
    progress: Progress,
    offer: Callable[[ChangeRanking], None],
) -> ChangeRanking:
    table: list[tuple[Floats, Floats]] = []
    shuffled_totals: list[Floats] = []
    is_long = len(basis.tokens) > _LONG_TEXT
    planned = _LONG_TEXT_SHUFFLES if is_long else SHUFFLES
    # Each slice's vectors, as they are and in a shuffle.
    space = replace(basis, work=basis.work.beside(3 * len(split.names) * basis.whole.nbytes))

    def report(*_: object) -> None:
        progress("Shuffling", len(table) / (planned + 1))

    project = partial(space.project, split.units, dim=None, progress=work.within_task(report))
    made = work.map(project, range(len(split.names)), report, 1)
    vectors, times, totals = map(np.array, zip(*made, strict=True))
    table.append(_figures(vectors, times))
    if np.isnan(table[0][0]).all():
        raise InputError(
            f"No word occurs {FEWEST_USES} times in each of two slices: use fewer slices or more "
            "text."
        )
    lexicon, measured = space.counts.vocabulary.lexicon, _measured(vectors, times)
    vectors = unit_length(vectors * space.scales)
    slices = SliceVectors(split.names, lexicon, vectors, space.whole, measured, times, totals)

    def ranked(is_final: bool) -> ChangeRanking:
        words = _ranked_words(slices, table, is_final)
        return ChangeRanking(slices, words, basis, split, tuple(shuffled_totals), is_final)

    measure = partial(_shuffled, space, split, work.within_task(report))
    while True:
        # A long text keeps all cores busy by itself, and two shuffles would take twice the memory.
        numbers = range(len(table) - 1, planned)
        threads = 1 if is_long else space.work.threads(BYTES_PER_TOKEN * len(space.tokens))
        for figures, totals in work.map(measure, numbers, report, threads):
            shuffled_totals.append(totals)
            table.append(figures)
            if is_long or len(table) == _FEWEST_SHUFFLES + 1:
                offer(ranked(False))
        ranking = ranked(True)
        # With n shuffles, a lone word's corrected p-value cannot fall below about 1 / n.
        least = min((each.p_value or 1 for each in ranking.words), default=1)
        if planned == SHUFFLES or not LEVEL < least <= 1.25 / planned:
            return ranking
        planned = SHUFFLES


def _measured(vectors: Floats, times: Ints) -> Mask:
    measured: Mask = (times >= FEWEST_USES) & vectors[..., :CHANGE_DIM].any(axis=2)
    return measured


def _figures(vectors: Floats, times: Ints) -> tuple[Floats, Floats]:
    """Each word's cosine distance and rarity, as means over the pairs of slices in which it is
    measured; NaN if there are none."""
    measured, rarity = _measured(vectors, times), 1 / np.maximum(times, 1)
    unit = unit_length(vectors[..., :CHANGE_DIM])
    sums, pairs = np.zeros((2, measured.shape[1])), np.zeros(measured.shape[1])
    for a, b in combinations(range(len(measured)), 2):
        both = measured[a] & measured[b]
        # Half the squared gap is 1 - cosine, without the rounding error near 0.
        sums += np.where(
            both, [((unit[a] - unit[b]) ** 2).sum(axis=1) / 2, rarity[a] + rarity[b]], 0
        )
        pairs += both
    distances, rarities = sums / np.where(pairs > 0, pairs, np.nan)
    return distances, rarities


def _ranked_words(
    slices: SliceVectors, table: list[tuple[Floats, Floats]], is_final: bool
) -> Rows[WordChange]:
    """`table` has the figures of the real slices, and then those of each shuffle."""
    assert slices.uses is not None
    distances, rarities = map(np.array, zip(*table, strict=True))
    enough = np.isfinite(distances[1:]).sum(axis=0) >= min(_FEWEST_SHUFFLES, len(table) - 1)
    rows = np.flatnonzero(np.isfinite(distances[0]) & enough)
    # A word with the very same contexts everywhere has distances of rounding errors alone.
    distances, rarities = np.maximum(distances[:, rows], 1e-9), rarities[:, rows]
    scores = distances[0] / np.nanmean(distances[1:], axis=0)
    p = corrected(p_values(distances, rarities)) if is_final and len(rows) else np.ones(len(rows))
    # By chance alone, the highest scores go to words that are barely common enough.
    order = np.lexsort((-scores, p > LEVEL, ~slices.content_words[rows]))
    counts = slices.uses[:, rows].T.tolist()
    return Rows(
        WordChange(
            slices.lexicon.words[rows[n]],
            float(scores[n]),
            float(p[n]) if is_final else None,
            float(distances[0, n]),
            tuple(counts[n]),
        )
        for n in order[: None if is_final else _EARLY_WORDS].tolist()
    )


def p_values(distances: Floats, rarities: Floats) -> Floats:
    """For each column, from rows that are the real slices and then the shuffles. NaN is no value.

    A word that is rare in one slice has a noisy vector there, whatever it means. So the part of
    the log distance that its `rarities` (the mean of 1 / count) explain is taken out first. Every
    row is then treated alike: it is measured against the other rows, in units of their spread.
    """
    from scipy.ndimage import uniform_filter1d

    logs, rarities = np.log(distances), np.log(rarities)
    order = np.argsort(np.nanmean(rarities, axis=0), kind="stable")
    logs, rarities = logs[:, order], rarities[:, order]

    def among_peers(values: Floats) -> Floats:
        sums: Floats = uniform_filter1d(np.nansum(values, axis=0), _PEERS, mode="reflect")
        return sums

    across, up = (each[1:] - np.nanmean(each[1:], axis=0) for each in (rarities, logs))
    slopes = among_peers(across * up) / np.maximum(among_peers(across**2), 1e-9)
    logs = logs - slopes.clip(0, 1) * rarities
    # A word that did change is near 0 in an even shuffle. As logs, those would swell its spread.
    roots = np.exp(logs / 3)
    roots /= np.nanmean(roots, axis=0)
    scores = np.empty_like(roots)
    for row in range(len(roots)):
        others = np.delete(roots, row, axis=0)
        count, mean = np.isfinite(others).sum(axis=0), np.nanmean(others, axis=0)
        squares = (others - mean) ** 2
        usual = among_peers(squares) / among_peers(count[None] - 1.0)
        spread = (np.nansum(squares, axis=0) + _PEERS_WEIGHT * usual) / (count - 1 + _PEERS_WEIGHT)
        scores[row] = (roots[row] - mean) / np.sqrt(np.maximum(spread, 1e-12) * (1 + 1 / count))
    pool = np.sort(scores[1:][np.isfinite(scores[1:])])
    found = np.empty(len(order))
    found[order] = (1 + len(pool) - np.searchsorted(pool, scores[0] - 1e-6)) / (1 + len(pool))
    return found


def corrected(p: Floats) -> Floats:
    """Benjamini and Hochberg's: of the words at or below a value, that share are false alarms."""
    order = np.argsort(p)[::-1]
    found = np.empty(len(p))
    found[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
    return found
