import numpy as np
import pytest

from wvexplorer.model.change.slicing import slice_columns, split
from wvexplorer.model.errors import InputError
from wvexplorer.model.text.document import Document
from wvexplorer.model.text.tokenize import tokenize


def corpus(**columns):
    rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    return tokenize(
        [Document(f"row {n}", "One two. Three.", "t.csv", metadata=r) for n, r in enumerate(rows)]
    )


def test_a_cut_begins_a_period_and_what_has_no_value_is_left_out():
    years = [str(1900 + n) for n in range(20)] + ["", "soon"]
    slicing = split(corpus(Year=years), " year", ["1915", "1905"])
    assert slicing.names == ["1900–1904", "1905–1914", "1915–1919"]
    assert slicing.sizes.tolist() == [15, 30, 15]
    small, unreadable, missing = slicing.notes
    assert "Too small" in small
    assert "'soon'" in unreadable
    assert "6 words are left out" in missing
    dealt = slicing.dealt.dealt(slicing.sizes, np.random.default_rng(0))
    assert dealt.totals(3).tolist() == [15, 30, 15]
    assert dealt.owners[-2:].tolist() == [-1, -1]
    assert dealt.owners.tolist() != slicing.dealt.owners.tolist()


def test_dates_are_cut_by_a_year_or_a_day():
    tokens = corpus(sent=["3 May 2019", "1 June 2020", "2 June 2020", "9 July 2021"])
    assert split(tokens, "sent", ["2020", "2020-06-02"]).documents.owners.tolist() == [0, 1, 2, 2]


def test_categories_ignore_case_and_few_documents_are_dealt_as_passages():
    tokens = corpus(party=["Whig", "tory", "whig", "Other"], same=["x"] * 4)
    assert slice_columns(tokens) == ["party"]
    slicing = split(tokens, "party", only=["WHIG", "Tory"])
    assert (slicing.names, slicing.documents.owners.tolist()) == (["Whig", "tory"], [0, 1, 0, -1])
    assert slicing.dealt.owners.tolist() == [0, 0, 1, 1, 0, 0, -1, -1]
    assert "passages are dealt" in slicing.notes[1]


def test_one_book_splits_by_its_chapters():
    text = "".join(f"Chapter {n}\n\n{'The ship sailed on. ' * 10}\n\n" for n in range(1, 13))
    tokens = tokenize([Document("book.txt", text, "book.txt")])
    slicing = split(tokens, slice_columns(tokens)[0])
    assert (slicing.names, slicing.dealt.noun) == (["1–6", "7–12"], "chapters")


@pytest.mark.parametrize(
    ("by", "cuts", "only", "cause"),
    [
        ("decade", [], [], "no column 'decade'.*by year, party, when"),
        ("same", [], [], "single slice, x"),
        ("year", ["1800"], [], "before 1800, so that slice is empty.*from 1900 to 1902"),
        ("year", ["war"], [], "'war' is not a number"),
        ("party", ["1901"], [], "need numbers or dates.*'Whig'"),
        ("party", [], ["Whig"], "single slice"),
        ("party", [], ["Whig", "Green"], "'Green'.*Whig, Tory"),
        ("when", ["1901"], [], "dates cannot be read, such as 'Easter'"),
    ],
)
def test_a_refusal_names_its_cause(by, cuts, only, cause):
    tokens = corpus(
        year=["1900", "1901", "1902"],
        party=["Whig", "Tory", "Whig"],
        same=["x"] * 3,
        when=["1900-01-02", "1901-03-04", "Easter"],
    )
    with pytest.raises(InputError, match=cause):
        split(tokens, by, cuts, only)
