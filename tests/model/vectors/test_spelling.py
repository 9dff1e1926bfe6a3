import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from wordfreq import top_n_list

import wvexplorer as wv
from wvexplorer.formats.lists.pairs import shipped_relations
from wvexplorer.model.analysis.evaluation import (
    Rating,
    questions_from_pairs,
    score_analogies,
    score_similarity,
)
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.vectors.relation import find_more_pairs
from wvexplorer.model.vectors.spelling import look_up, replaced_note


def table_of(words, seed=0):
    words = words.split() if isinstance(words, str) else words
    return Embedding(words, np.random.default_rng(seed).normal(size=(len(words), 8)))


CASED = "Dollar dollar Lily rose tulip France Italy Turkey turkey PARIS Paris New_York"


@pytest.mark.parametrize(
    ("table", "asked", "used"),
    [
        (CASED, "dollar,Dollar", "dollar Dollar"),
        (CASED, "rose,lily,tulip", "rose - tulip"),
        (CASED, "rose,lily,peony,aster,iris", "rose - - - -"),
        (CASED, "france,italy,turkey,paris", "France Italy turkey Paris"),
        (CASED, "france,peru,chile,mali", "France - - -"),
        (CASED, "DOLLAR,ROSE", "dollar rose"),
        (CASED, "rose,tulip,New York", "rose tulip New_York"),
        ("rose tulip lily", "rose,tulip,Lily", "rose tulip lily"),
        ("ROSE TULIP LILY", "ROSE,TULIP,lily", "ROSE TULIP LILY"),
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_the_rule(table, asked, used, step):
    table, pairs = table_of(table.split()[::step]), zip(asked.split(","), used.split(), strict=True)
    expected = dict(pairs)
    found = look_up(table, expected)
    assert {w: table.words[found.rows[w]] if w in found.rows else "-" for w in expected} == expected
    assert found.missing == [word for word, used in expected.items() if used == "-"]
    assert found.replaced == {w: used for w, used in expected.items() if used not in (w, "-")}


def test_a_word_without_a_direction_is_missing_rather_than_another():
    table = Embedding(["dollar", "Dollar"], [[0.0], [1.0]])
    assert look_up(table, ["dollar"]).missing == ["dollar"]


def test_results_list_what_was_replaced():
    table = table_of(CASED)
    found = table.weat(["france", "italy"], ["rose", "tulip", "lily"], "dollar", "turkey")
    assert (found.missing, found.replaced) == (["lily"], {"france": "France", "italy": "Italy"})
    assert replaced_note(table, found.replaced) == "Read france as France, italy as Italy."
    assert table.project("rose", "paris").replaced == {"paris": "Paris"}
    related = table.relation([("france", "rose"), ("italy", "lily"), ("turkey", "dollar")])
    assert [(pair.source, pair.target) for pair in related] == [
        ("France", "rose"),
        ("turkey", "dollar"),
    ]
    assert (related.missing, related.replaced["france"]) == (["lily"], "France")


def test_the_shipped_relations_mean_the_country():
    table = table_of("turkey Turkey Ankara France Paris")
    assert {pair.source for pair in table.relation(shipped_relations()["capital"])} == {
        "France",
        "Turkey",
    }


COMMON = [word for word in top_n_list("en", 400)[100:] if word.isalpha() and word[1:]][:240]
WORDS = [*COMMON[:200], *map(str.title, COMMON[150:]), *map(str.upper, COMMON[190:])]


def every_measure(table, other):
    pairs = list(zip(COMMON[130:170], COMMON[180:220], strict=True))
    sections = {"a": questions_from_pairs(pairs), "b": questions_from_pairs(pairs[25:])}
    scored = score_analogies(table, sections, top=300)
    rated = score_similarity(table, [Rating(*pair, n) for n, pair in enumerate(pairs)], top=220)
    related = table.relation(pairs)
    compared = wv.compare(table, other)
    return (
        ([section.wrong for section in scored.sections], scored.missing, scored.replaced),
        (rated.spearman, rated.ratings),
        (related.consistency, [(pair.given, pair.rank, pair.predicted) for pair in related]),
        [(each.source, each.target) for each in find_more_pairs(table, pairs)],
        table.weat(COMMON[140:160], COMMON[195:225], COMMON[:5], COMMON[230:]),
        [each.word for each in table.project(COMMON[200:205], COMMON[160].upper())],
        [(each.word, each.score, each.overlap) for each in compared.words],
        compared.replaced,
    )


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(max_examples=4, deadline=None)
@given(st.integers(0, 999), st.booleans())
def test_no_result_depends_on_the_order_of_rows(seed, is_other_cased):
    random = np.random.default_rng(seed)

    def shuffled(table):
        order = random.permutation(len(table))
        return Embedding([table.words[row] for row in order], table.vectors[order])

    tables = table_of(WORDS), table_of(WORDS[20:] if is_other_cased else COMMON, 1)
    assert every_measure(*map(shuffled, tables)) == every_measure(*map(shuffled, tables))
