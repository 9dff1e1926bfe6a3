import pytest
from hypothesis import given
from hypothesis import strategies as st

from wvexplorer.formats.lists.words import parse_groups, parse_words
from wvexplorer.model.errors import InputError


def test_stop_words_in_any_layout():
    assert parse_words('# mine\r\nthe, of;and\n\n"a"\tthe') == ("the", "of", "and", "a")


@pytest.mark.parametrize(
    "text",
    [
        "cat,noun\nrun,verb\ndog,noun",
        "Word;Group\r\n\r\ncat;noun\r\nrun;verb\r\ndog;noun\r\n;\r\n",
        "My list\ngroup\tword\nnoun\tcat\nverb\trun\nnoun\tdog",
        "noun: cat, dog\n\nverb: run\n",
        "cat,noun\nrun,verb\ndog,Noun",
    ],
)
def test_groups_as_people_write_them(text):
    assert parse_groups(text, "f") == {"noun": ("cat", "dog"), "verb": ("run",)}


@pytest.mark.parametrize("row", ["run", ",verb"])
def test_a_row_without_its_word_or_group_is_named(row):
    with pytest.raises(InputError, match="Line 2"):
        parse_groups(f"cat,noun\n{row}\ndog,noun", "f")


@given(st.text('word,;:"\t \n#', max_size=30))
def test_any_text_gives_groups_or_our_own_error(text):
    try:
        assert parse_groups(text, "f")
    except InputError as error:
        assert " f" in str(error)
