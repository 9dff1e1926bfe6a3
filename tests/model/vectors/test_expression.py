from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wvexplorer.model.errors import InputError
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.vectors.expression import (
    as_analogy,
    evaluate,
    is_expression,
    spoken_analogy,
    words_in,
)

WORDS = ["king", "man", "woman", "well-known", "new_york", "2010", "c++", "don't", '"']
TABLE = Embedding(WORDS, 2 * np.eye(len(WORDS)))


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        ("king - man + woman", {"king": 1, "man": -1, "woman": 1}),
        ("King-man+woman", {"king": 1, "man": -1, "woman": 1}),
        ("king-man + woman = ?", {"king": 1, "man": -1, "woman": 1}),
        ("king − (man – woman)", {"king": 1, "man": -1, "woman": 1}),
        ("(king + man) / 2", {"king": 0.5, "man": 0.5}),
        ("king + 2 * man * 1.5", {"king": 1, "man": 3}),
        ("-king + --man * 1e-1", {"king": -1, "man": 0.1}),
        ("1/4*king", {"king": 0.25}),
        ("king / (1 + 3)", {"king": 0.25}),
        ("well-known+man", {"well-known": 1, "man": 1}),
        ("New York - 2010", {"new_york": 1, "2010": -1}),
        ('2 * "2010" + "c++" + """"', {"2010": 2, "c++": 1, '"': 1}),
        ("'c++' + don't - “man”", {"c++": 1, "don't": 1, "man": -1}),
        ("c++", {"c++": 1}),
    ],
)
def test_arithmetic(text, weights):
    expected = np.array([weights.get(word, 0) for word in WORDS])
    assert evaluate(text, TABLE) == pytest.approx(expected)
    assert evaluate(text, TABLE, unit=False) == pytest.approx(2 * expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Type a word"),
        ("king +", "ends where"),
        ("(king", "never closed"),
        ("king)", "no opening"),
        ("king (man)", "operator"),
        ("* king", "missing before"),
        ('"king', "no partner"),
        ("king * man", "only by a number"),
        ("king / 0", "zero"),
        ("king + 1/2", "cannot be added"),
        ("2 * 3", "no word"),
        ("king * 1e999", "too large"),
        ("king * 1e30", "too large"),
        ("kong + man", "Did you mean king"),
        ("(" * 51 + "king" + ")" * 51, "nested"),
        ("king + " * 300 + "man", "characters"),
    ],
)
def test_mistakes_are_named(text, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(text, TABLE)


def test_the_limits_themselves_are_allowed():
    assert evaluate("(" * 50 + "king" + ")" * 50, TABLE)[0] == 1
    assert evaluate("-" * 1996 + "king", TABLE)[0] == 1


def test_tells_words_from_expressions():
    assert not any(map(is_expression, ["", "king", "well-known", "new york", "don't", "+", "3.5"]))
    assert all(map(is_expression, ["a - b", "a+b", '"c++"', "(a)", "a +", "c++"]))
    assert not is_expression("c++", TABLE)
    assert not is_expression("well-known", TABLE)
    assert is_expression("king-man", TABLE)


def test_words_and_analogies():
    assert words_in("(well-known + b) / 2 - b") == ["well-known", "b"]
    assert words_in("a + (") == []
    for text in ("king - man + woman", "king + woman - man", "king-man+woman"):
        assert as_analogy(text) == ("man", "king", "woman")
    for text in ("a + b + c", "a - b", "2 * a - b + c", "a - b +"):
        assert as_analogy(text) is None


AWKWARD = st.text("ab2.e \"'‘’“”+-*/()=?\n", max_size=14)


@settings(max_examples=300)
@given(st.text(max_size=10) | AWKWARD)
def test_any_word_can_be_quoted(word):
    quoted = '"' + word.replace('"', '""') + '"'
    assert as_analogy(f"{quoted} - x + {quoted}") == ("x", word, word)


@settings(max_examples=400)
@given(st.text() | AWKWARD)
def test_no_text_fails_with_another_error(text):
    table = Embedding(["a", "b", "2"], np.eye(3))
    assert is_expression(text, table) in (True, False)
    with suppress(InputError):
        assert np.isfinite(evaluate(text, table)).all()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a is to b as c is to", ("a", "b", "c")),
        ("A IS TO b, as c is to what?", ("A", "b", "c")),
        ("new york is to usa as rome is to italy.", ("new york", "usa", "rome", "italy")),
        ("a:b::c:?", ("a", "b", "c")),
        ("a : b :: c", ("a", "b", "c")),
        ("a is to b", None),
        ("cats as dogs", None),
        (":: c", None),
    ],
)
def test_an_analogy_in_words_or_colons(text, words):
    assert spoken_analogy(text) == words


@pytest.mark.parametrize("text", ["c + (b - a)", "(b - a) + c", "c - (a - b)", "b - a + c"])
def test_a_bracket_holds_the_arrow(text):
    assert as_analogy(text) == ("a", "b", "c")
