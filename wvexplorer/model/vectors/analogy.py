"""A is to B as C is to what? Every word is ranked, in one pass over the table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

import numpy as np

from wvexplorer.model.arguments import positive
from wvexplorer.model.arrays import Floats
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.measures import Distance, measure, top_rows, unit_length
from wvexplorer.model.vector_table import VectorTable

Method: TypeAlias = Literal["3cosadd", "3cosmul", "euclidean"]
METHODS: tuple[str, ...] = get_args(Method)
METHOD_TITLES = {
    "3cosadd": "3CosAdd",
    "3cosmul": "3CosMul",
    "euclidean": "Euclidean",
}
METHOD_TIP = (
    "3CosAdd adds the arrow to the third word and takes the nearest by cosine, and Euclidean the "
    "nearest by distance. 3CosMul multiplies and divides the three cosines."
)
COSMUL_EPSILON = 0.001


@dataclass(frozen=True)
class Answer:
    word: str
    score: float
    """Higher is better, except for the Euclidean method, whose score is a distance."""
    rank: int
    """From 1, among all words that could answer and the inputs."""
    is_input: bool = False


@dataclass(frozen=True, eq=False)
class Solution:
    answers: list[Answer]
    """Best first, without the inputs."""
    inputs: list[Answer]
    """The words of the question, each once and in the order given, at their true rank."""
    predicted: Floats
    """The point that the question leads to, from unit vectors."""
    predicted_stored: Floats
    """The same point from the stored vectors."""
    gap: Distance | None
    """From `predicted` to the best answer's unit vector; None if there is no answer."""
    is_nearest_neighbor: bool
    """The best answer is also the word nearest to C, so the offset added nothing."""

    @property
    def ranking(self) -> list[Answer]:
        """Answers and inputs in one list, by rank."""
        return sorted(self.answers + self.inputs, key=lambda answer: answer.rank)


def check_method(method: str) -> str:
    if str(method).lower() not in METHODS:
        raise InputError(f"The method must be one of {', '.join(METHODS)}, not '{method}'.")
    return method.lower()


def solve(
    embedding: VectorTable, a: str, b: str, c: str, k: int = 10, method: str = "3cosadd"
) -> Solution:
    """3CosAdd and 3CosMul work on unit vectors; the Euclidean method on the stored ones."""
    method, k = check_method(method), positive("k", k)
    rows = [_usable_row(embedding, word) for word in (a, b, c)]
    unit, stored = embedding.unit_rows(rows), embedding.vectors[rows]
    predicted, predicted_stored = unit[1] - unit[0] + unit[2], stored[1] - stored[0] + stored[2]
    barred = _wrong_language(embedding, rows[:1], rows[1:2], rows[2])
    if method == "3cosmul":
        cosines = _cosines(embedding, unit)
        like_a, like_b, like_c = (1 + np.clip(cosines, -1, 1)) / 2
        scores = like_b * like_c / (like_a + COSMUL_EPSILON)
    elif method == "euclidean":
        cosines = _cosines(embedding, np.stack([predicted_stored, unit[2]]))
        length, norms = np.linalg.norm(predicted_stored), embedding.norms.astype(np.float64)
        with np.errstate(all="ignore"):
            scores = norms * (2 * length * cosines[0] - norms)
    else:
        cosines = _leading_cosines(embedding, predicted, rows, k)
        scores = cosines[0]
    points = predicted, predicted_stored
    return _rank(embedding, scores, cosines[-1], rows, k, points, barred, method == "euclidean")


def solve_with_relation(
    embedding: VectorTable, pairs: Sequence[tuple[str, str]], c: str, k: int = 10
) -> Solution:
    """The words nearest by cosine to C plus the relation's mean offset. Only C is an input.

    Pairs that start at C are left out of the mean if there are others, since they would give
    the answer away.
    """
    from wvexplorer.model.vectors.relation import locate

    row, k = _usable_row(embedding, c), positive("k", k)
    located = locate(embedding, pairs)
    sources, targets = located.sources[located.moving], located.targets[located.moving]
    if not len(sources):
        raise InputError("The relation has no pair of two different words that have vectors.")
    if (others := sources != row).any():
        sources, targets = sources[others], targets[others]
    unit, stored = embedding.unit_rows([row])[0], embedding.vectors
    predicted = unit + (embedding.unit_rows(targets) - embedding.unit_rows(sources)).mean(axis=0)
    predicted_stored = stored[row] + (stored[targets] - stored[sources]).mean(axis=0)
    scores, like_c = _leading_cosines(embedding, predicted, [row], k)
    barred = _wrong_language(embedding, sources, targets, row)
    return _rank(embedding, scores, like_c, [row], k, (predicted, predicted_stored), barred)


def _wrong_language(
    embedding: VectorTable, sources: Iterable[int], targets: Iterable[int], c: int
) -> slice:
    """The rows that cannot answer a question across two languages; for any other, none."""
    if (start := embedding.second_language) is None:
        return slice(0)
    (a, *other_a), (b, *other_b) = ({row >= start for row in rows} for rows in (sources, targets))
    if other_a or other_b or b == (c >= start):
        return slice(0)
    is_second = c >= start if a == b else b
    return slice(start) if is_second else slice(start, None)


def _usable_row(embedding: VectorTable, word: str) -> int:
    row = embedding.index(word)
    if not embedding.usable[row]:
        raise InputError(f"'{word}' has a zero or broken vector, so it has no direction.")
    return row


def _leading_cosines(
    embedding: VectorTable, predicted: Floats, inputs: list[int], k: int
) -> Sequence[Floats]:
    """To the predicted point and to C, the last input: exact wherever `_rank` looks."""
    c = embedding.unit_rows(inputs[-1:])[0]
    if not embedding.has_compact_copy or embedding.second_language:
        return _cosines(embedding, np.stack([predicted, c]))
    scores = embedding.leading_cosines(predicted, k + len(inputs), inputs)
    return scores, embedding.leading_cosines(c, 1 + len(inputs))


def _cosines(embedding: VectorTable, points: Floats) -> Sequence[Floats]:
    with np.errstate(all="ignore"):
        cosines: Floats = embedding.products(unit_length(points)) / embedding.norms
    cosines[:, ~embedding.usable] = -np.inf
    return list(cosines)


def _rank(
    embedding: VectorTable,
    scores: Floats,
    like_c: Floats,
    input_rows: list[int],
    k: int,
    points: tuple[Floats, Floats],
    barred: slice,
    as_distance: bool = False,
) -> Solution:
    predicted, predicted_stored = points
    of_inputs = scores[input_rows]
    scores[barred] = scores[~embedding.usable] = -np.inf
    scores[input_rows] = of_inputs

    def answer(row: int, rank: int) -> Answer:
        score = float(scores[row])
        if as_distance:
            score = measure(predicted_stored, embedding.vectors[row]).euclidean
        return Answer(embedding.words[row], score, rank, row in input_rows)

    def true_rank(row: int) -> int:
        ties_before = np.count_nonzero(scores[:row] == scores[row])
        return 1 + int(np.count_nonzero(scores > scores[row]) + ties_before)

    ranked = enumerate(top_rows(scores, k + len(input_rows)).tolist(), 1)
    best = [(row, rank) for rank, row in ranked if row not in input_rows][:k]
    like_c[input_rows] = -np.inf
    return Solution(
        answers=[answer(row, rank) for row, rank in best],
        inputs=[answer(row, true_rank(row)) for row in dict.fromkeys(input_rows)],
        predicted=predicted,
        predicted_stored=predicted_stored,
        gap=measure(predicted, embedding.unit_rows([best[0][0]])[0]) if best else None,
        is_nearest_neighbor=bool(best) and best[0][0] == int(like_c.argmax()),
    )
