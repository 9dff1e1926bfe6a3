"""Builds from passages drawn at random, with the words and settings of an earlier build.

They show how far neighbours survive (Antoniak and Mimno 2018). A word that was not drawn gets a
zero vector.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.build.pipeline import Build, Stages, follow_plan
from wvexplorer.model.build.plan import BYTES_PER_TOKEN, Plan, least_memory
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.measures import NEAREST
from wvexplorer.model.progress import Latest, Progress, silent
from wvexplorer.model.text.document import Cells
from wvexplorer.model.text.tokens import Boundary, Tokens
from wvexplorer.model.text.units import cut_into
from wvexplorer.model.text.words import Words
from wvexplorer.model.threads import single_threaded_blas
from wvexplorer.model.vector_table import Metric
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.work.stored import ArrayWriter, folder_of, scan
from wvexplorer.model.work.work import Work

REBUILDS = 20
RARE = 20
"""A word that occurs less often is too rare to trust."""
_PASSAGE_TOKENS, _LONGEST_PASSAGE, _FEWEST_PASSAGES = 100, 1_000, 20
# A longer text keeps all cores busy by itself, and several builds of it would take much memory.
_SIDE_BY_SIDE_TOKENS = 1_000_000
_STAGE = "Rebuilding"


def rebuilds(
    built: Build, numbers: range, progress: Progress = silent, kept: int = 1
) -> Iterator[Embedding]:
    """Each from its own seeded draw of the text's passages, with replacement.

    The budget allows for the caller to hold `kept` of them while the next is made.
    """
    built = _with_plain_documents(built)
    tokens = built.tokens
    own = tokens.budget.work(built.held_bytes + kept * built.embedding.vectors.nbytes)
    own.reserve(*least_memory(built.plan, tokens))
    threads = (
        1 if len(tokens) > _SIDE_BY_SIDE_TOKENS else own.threads(BYTES_PER_TOKEN * len(tokens))
    )
    with tokens.budget.spread() as work:
        report = Latest(partial(work.noting(progress), _STAGE))
        rebuild = partial(_rebuild, built.plan, tokens, work.within_task(report.again), own)
        for vectors in work.map(rebuild, numbers, report, threads):
            yield Embedding(built.embedding.lexicon, vectors)


def _rebuild(plan: Plan, tokens: Tokens, progress: Progress, work: Work, number: int) -> Floats:
    starts = passage_starts(tokens, plan.counting.boundary)
    random = np.random.default_rng([plan.factoring.seed, number])
    drawn = random.integers(len(starts), size=len(starts))
    return _vectors(plan, _joined(tokens, starts, drawn, plan.counting.boundary), progress, work)


def times_near(rebuilt: Iterable[Embedding], row: int, metric: Metric = "cosine") -> Counter[str]:
    """How often each word is among the ten nearest to `row`."""
    return Counter(
        near.word
        for embedding in rebuilt
        if embedding.usable[row]
        for near in embedding.neighbors(embedding.words[row], NEAREST, metric)
    )


def mixed_rebuilds(first: Build, second: Build, progress: Progress = silent) -> Iterator[Embedding]:
    """Both again, once the passages of their two texts have been shuffled between them."""
    first, second = _with_plain_documents(first), _with_plain_documents(second)
    own = [passage_starts(each.tokens, each.plan.counting.boundary) for each in (first, second)]
    starts = np.concatenate([own[0], own[1] + len(first.tokens)])
    order = np.random.default_rng(first.plan.factoring.seed).permutation(len(starts))
    filled = np.cumsum(np.diff(starts, append=len(first.tokens) + len(second.tokens))[order])
    halves = np.split(
        order, [min(int(np.searchsorted(filled, len(first.tokens))) + 1, len(order) - 1)]
    )
    held = first.held_bytes + second.held_bytes + second.tokens.held_bytes
    report, work = Latest(partial(progress, _STAGE)), first.tokens.budget.work(held)
    for built, drawn in zip((first, second), halves, strict=True):
        pooled = _pooled(first.tokens, second.tokens, built.tokens)
        text = _joined(pooled, starts, drawn, built.plan.counting.boundary)
        yield Embedding(built.embedding.lexicon, _vectors(built.plan, text, report.again, work))
        report(report.done + 0.5)


def _with_plain_documents(built: Build) -> Build:
    """Chapters and the like are found in the written text, which a draw does not have."""
    counting = built.plan.counting
    if counting.context != "document":
        return built
    units = cut_into(built.tokens, counting.document)
    names = Cells.of([units.names[owner] for owner in units.owners.tolist()])
    tokens = replace(built.tokens, document_starts=units.starts, document_names=names)
    plan = replace(built.plan, counting=replace(counting, document="row"))
    return replace(built, tokens=tokens, plan=plan)


def _vectors(plan: Plan, text: Tokens, progress: Progress, work: Work) -> Floats:
    plan = replace(plan, factoring=replace(plan.factoring, rank=plan.dim))
    with single_threaded_blas:
        again = follow_plan(Stages(text), plan, progress, work=work.beside(text.array_bytes))
    vectors = again.embedding.vectors
    vectors[text.tally()[again.counts.vocabulary.row_of_type >= 0] == 0] = 0
    return vectors


def _pooled(first: Tokens, second: Tokens, like: Tokens) -> Tokens:
    """One text after the other, in the words of `like`. Any other word is one that is left out."""
    numbers, unknown = {word: number for number, word in enumerate(like.types)}, len(like.types)
    folder = folder_of(first.ids) or folder_of(second.ids)
    ids, breaks = ArrayWriter(np.int32, folder), ArrayWriter(np.uint8, folder)
    for text in (first, second):
        renumbered = np.array([numbers.get(word, unknown) for word in text.types], np.int32)
        for part in scan(text.ids, text.breaks):
            ids.add(renumbered[text.ids[part]])
            breaks.add(text.breaks[part])
    return replace(
        like,
        packed_types=Words.of([*like.types, ""]),
        frequencies=np.append(like.frequencies, 0),
        ids=ids.done(),
        breaks=breaks.done(),
        document_starts=np.append(first.document_starts, second.document_starts + len(first)),
        document_names=Cells.of([*first.document_names, *second.document_names]),
    )


def passage_starts(tokens: Tokens, boundary: Boundary) -> Ints:
    """Runs of whole sentences or lines, of about 100 words; fewer in a short text."""
    starts = tokens.starts(tokens.natural_boundary if boundary == "document" else boundary)
    length = int(np.clip(len(tokens) // 100, 1, _PASSAGE_TOKENS))
    starts = starts[np.diff(starts // length, prepend=-1) > 0]
    starts = np.union1d(starts, tokens.document_starts[tokens.document_starts < len(tokens)])
    # Text without punctuation or line ends has to be cut somewhere.
    stops = np.append(starts[1:], len(tokens))
    endless = np.flatnonzero(stops - starts > _LONGEST_PASSAGE)
    cuts = (np.arange(starts[n], stops[n], _PASSAGE_TOKENS) for n in endless)
    starts = np.unique(np.concatenate([starts, *cuts]))
    if len(starts) < _FEWEST_PASSAGES:
        raise InputError(
            f"The text is too short to resample: that takes {_FEWEST_PASSAGES} sentences or "
            f"passages, and it has {len(starts)}."
        )
    return starts


def _joined(tokens: Tokens, starts: Ints, drawn: Ints, boundary: Boundary) -> Tokens:
    """The drawn passages, each in its document."""
    drawn = np.sort(drawn)
    return tokens.excerpt(starts[drawn], np.diff(starts, append=len(tokens))[drawn], boundary)
