"""Two sets of vectors side by side, on the words that they share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from wvexplorer.analyses import ANY_SOURCE, Argument, Run, command, pick
from wvexplorer.analyses.evaluate import TEST_ARGUMENTS, Columns, read_tests, shipped_test
from wvexplorer.analyses.relation import PAIRS_HELP, Pairs, read_relation
from wvexplorer.formats.files.inputs import Location
from wvexplorer.model.errors import InputError
from wvexplorer.model.recipe import METHODS, chosen_settings
from wvexplorer.model.results import Listing, Rows

if TYPE_CHECKING:
    from wvexplorer.model.analysis.shared import WordShift
    from wvexplorer.spaces.space import Space


@dataclass(frozen=True)
class Measure:
    group: str
    subject: str
    measure: str
    first: float | None
    second: float | None
    note: str


@dataclass(frozen=True)
class Comparison(Listing):
    overlap: float | None
    baseline: float | None
    """The overlap of two builds that differ by chance alone. None without a text."""
    words: Rows[WordShift] = field(repr=False)
    measures: Rows[Measure] = field(repr=False)
    replaced: dict[str, str] = field(repr=False)
    """The words of the tests, and those of the first in the second, that took another spelling."""

    figures = ("overlap", "baseline")
    table = "words"


def _output(found: Comparison, per_word: bool = False) -> object:
    if per_word:
        return pick(
            found, "overlap baseline replaced", words="word score distance overlap baseline"
        )
    return pick(found.measures, "group subject measure first second note")


@command(
    "compare two sets of vectors",
    Argument("FIRST", ANY_SOURCE),
    Argument("SECOND", "the source to compare it with"),
    Argument("--pairs PAIRS", PAIRS_HELP),
    *TEST_ARGUMENTS,
    Argument("--per-word", "list the words, most changed first"),
    Argument(
        "--no-baseline",
        "do not rebuild a text to measure chance",
        dest="baseline",
        action="store_false",
    ),
    output=_output,
)
def compare(
    run: Run,
    /,
    first: Any,
    second: Any,
    *,
    pairs: Pairs | None = None,
    analogies: Location | None = None,
    similarity: Location | None = None,
    top: int | None = None,
    match_case: bool = False,
    analogy_columns: Columns = (),
    similarity_columns: Columns = (),
    baseline: bool = True,
    **settings: Any,
) -> Comparison:
    """Two embeddings or sources, on the words that they share. The settings are for sources."""
    from wvexplorer.formats.lists.pairs import shipped_relations
    from wvexplorer.model.analysis import comparison
    from wvexplorer.model.analysis.shared import rank_shifts, same_text_baseline, share

    relations = shipped_relations() if pairs is None else dict([read_relation(run, pairs)])
    test = read_tests(run, analogies, similarity, analogy_columns, similarity_columns)
    asked = {str(analogies or "Shipped relations"): test.sections or shipped_test().sections}
    rated = {str(similarity): test.ratings} if similarity else {}
    spaces, progress = [run.open(first, settings), run.open(second, settings)], run.progress
    shared = share([space.embedding for space in spaces], progress, match_case)
    rows = [
        *comparison.summary_rows(shared, list(map(build_seconds, spaces)), progress),
        *comparison.relation_rows(shared, relations, progress),
        *comparison.score_rows(shared, asked, rated, top, progress, match_case),
    ]
    words = rank_shifts(shared, progress) if len(shared.words) > 1 else Rows()
    overlap = sum(each.overlap for each in words) / len(words) if words else None
    builds, by_chance = [space.own_build for space in spaces], None
    if words and baseline and any(builds):
        try:
            same_text = same_text_baseline(shared, builds, progress)
        except InputError as error:
            run.note(f"There is no baseline. {error}")
        else:
            words = Rows(replace(each, baseline=same_text.overlaps[each.word]) for each in words)
            rows, by_chance = comparison.with_baseline(rows, same_text), same_text.mean
    measures = Rows(
        Measure(row.group, row.subject, row.measure, row.values[0], row.values[1], row.note)
        for row in rows
    )
    run.note_replaced(spaces[1].embedding, shared.replaced)
    in_tests = {word: used for row in rows for word, used in row.replaced.items()}
    run.note_replaced(shared.embeddings[0], in_tests)
    return Comparison(overlap, by_chance, words, measures, in_tests | shared.replaced)


def build_seconds(space: Space) -> float | None:
    """Without tokenising, which all methods share."""
    timed = space.build.seconds if space.build else {}
    return sum(time for stage, time in timed.items() if stage != "tokens") if timed else None


def names(spaces: Sequence[Space]) -> list[str]:
    """Short names that say only what tells these apart."""
    one_source = len({space.source for space in spaces}) == 1
    settings = [chosen_settings(space.recipe) for space in spaces]
    made = []
    for space, own in zip(spaces, settings, strict=True):
        parts = [] if one_source else [space.source.title]
        same_method = [m for m in spaces if m.recipe.method == space.recipe.method]
        if space.reading.is_corpus and (one_source or len(same_method) < len(spaces)):
            parts.append(METHODS[space.recipe.method])
        if one_source and len(same_method) > 1:
            differing = (n for n in own if any(each.get(n) != own[n] for each in settings))
            parts += [f"{name} {own[name]}" for name in differing]
        if any(each.listed_steps != space.listed_steps for each in spaces):
            parts += list(map(str, space.listed_steps)) or ["no steps"]
        if space.unfinished:
            parts.append("unfinished")
        made.append(", ".join(parts) or space.source.title)
    return made
