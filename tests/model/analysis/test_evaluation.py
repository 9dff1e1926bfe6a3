import numpy as np
import pytest
from gensim.models import KeyedVectors

from wvexplorer.model.analysis.evaluation import (
    QUESTIONS_PER_RELATION,
    Analogy,
    Rating,
    questions_from_pairs,
    questions_from_relations,
    score_analogies,
    score_similarity,
)
from wvexplorer.model.errors import InputError
from wvexplorer.model.vectors.analogy import METHODS
from wvexplorer.model.vectors.embedding import Embedding

PAIRS = [(f"s{i}", f"t{i}") for i in range(16)]


@pytest.fixture(scope="module")
def table():
    """A noisy relation among 2,500 words, some of which also occur in upper case."""
    random = np.random.default_rng(0)
    sources = random.normal(size=(15, 20))
    targets = sources + random.normal(size=20) + 0.6 * random.normal(size=(15, 20))
    words = [f"{side}{i}" for side in "stST" for i in range(15)] + [f"x{i}" for i in range(2440)]
    cased = np.vstack([sources, targets]) + 0.2 * random.normal(size=(30, 20))
    vectors = np.vstack([sources, targets, cased, random.normal(size=(2440, 20))])
    order = random.permutation(2500)
    return Embedding([words[i] for i in order], vectors[order])


def in_gensim(table):
    reference = KeyedVectors(table.dim)
    reference.add_vectors(table.words, table.vectors)
    return reference


@pytest.mark.parametrize("top", [2500, 1500])
def test_analogy_scores_equal_gensims(table, top, tmp_path):
    sections = questions_from_relations({"one": PAIRS[:8], "two": PAIRS[8:]})
    path = tmp_path / "questions.txt"
    path.write_text(
        "".join(
            f": {name}\n" + "".join(f"{a} {b} {c} {d[0]}\n" for a, b, c, d in questions)
            for name, questions in sections.items()
        ),
        "utf-8",
    )
    accuracy, expected = in_gensim(table).evaluate_word_analogies(
        str(path), restrict_vocab=top, case_insensitive=False
    )
    score = score_analogies(table, sections, top=top)
    assert 0 < score.accuracy == accuracy < 1
    assert {"s15", "t15"} <= set(score.missing)
    for ours, theirs in zip(score.sections, expected[:-1], strict=True):
        wrong = [(*w.question[:3], *w.question.expected) for w in ours.wrong]
        assert wrong == theirs["incorrect"]
        assert ours.coverage == (len(theirs["correct"]) + len(wrong)) / 56


@pytest.mark.parametrize("method", METHODS)
def test_each_method_answers_as_for_a_single_analogy(table, method):
    lower = [word for word in table.words if word.islower()]
    table = Embedding(
        [*lower, "zero", "nan"], [*map(table.__getitem__, lower), [0] * 20, [np.nan] * 20]
    )
    questions = [Analogy(f"x{i}", f"x{i + 1}", f"x{i + 2}", (f"x{i}",)) for i in range(80)]
    (section,) = score_analogies(table, {"all": questions}, method=method).sections
    expected = [table.analogy(*q[:3], 1, method)[0].word for q in questions]
    assert [wrong.predicted for wrong in section.wrong] == expected


def test_any_alternative_is_right():
    table = Embedding("abcde", [[1, 0, 0], [0, 1, 0], [1, 0, 1], [0, 1, 1], [1, 0, -1]])
    asked = [Analogy("a", "b", "c", d) for d in [("e", "d"), ("?", "d"), ("e",), ("?",)]]
    score = score_analogies(table, {"all": asked, "empty": []})
    assert (score.total, score.answered, score.correct, score.missing) == (4, 3, 2, ["?"])
    assert (score.sections[1].accuracy, score.sections[1].coverage) == (None, 0)
    assert score_analogies(table, {"all": asked}, top=1).accuracy is None
    with pytest.raises(InputError, match="at least 1"):
        score_analogies(table, {"all": asked}, top=0)


def test_questions_from_pairs():
    assert questions_from_pairs([("a", "b"), ("c", "d"), ("a", "b")], {"c": ["e"]}) == [
        Analogy("a", "b", "c", ("d", "e")),
        Analogy("c", "d", "a", ("b",)),
    ]
    assert questions_from_pairs([]) == questions_from_pairs([("a", "b")]) == []
    many = questions_from_pairs((f"s{i}", f"t{i}") for i in range(5000))
    assert len(many) == QUESTIONS_PER_RELATION


@pytest.mark.parametrize("top", [2500, 1500])
def test_similarity_equals_gensims(table, top, tmp_path):
    random = np.random.default_rng(1)
    ratings = [Rating(f"s{i}", f"t{j}", random.integers(5)) for i in range(16) for j in range(8)]
    path = tmp_path / "ratings.tsv"
    path.write_text("".join(f"{a}\t{b}\t{number}\n" for a, b, number in ratings), "utf-8")
    _, spearman, skipped = in_gensim(table).evaluate_word_pairs(
        str(path), restrict_vocab=top, case_insensitive=False
    )
    score = score_similarity(table, ratings, top=top)
    assert score.spearman == pytest.approx(spearman[0])
    assert score.coverage == pytest.approx(1 - skipped / 100)


def test_an_undefined_correlation_is_none(table):
    assert score_similarity(table, []).spearman is None
    assert score_similarity(table, [Rating("s0", "t0", 1), Rating("s1", "t1", 1)]).spearman is None


def test_progress_can_cancel(table):
    def cancel(stage, done):
        if done > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        score_analogies(table, questions_from_relations({"all": PAIRS}), progress=cancel)


def test_each_section_is_a_list_of_its_own_and_match_case_never_folds():
    table = Embedding(["A", "B", "C", "D", "e", "f", "g", "h", "I"], np.eye(9))
    sections = {"names": [Analogy(*"abc", ("d",))], "verbs": [Analogy(*"efg", ("i",))] * 9}
    score = score_analogies(table, sections)
    assert (score.answered, score.missing, score.replaced["a"]) == (1, ["i"], "A")
    assert score_analogies(table, sections, match_case=True).answered == 0
