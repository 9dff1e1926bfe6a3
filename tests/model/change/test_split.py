import pytest

from wvexplorer.model.change.split import slice_columns, split_corpus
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
    split = split_corpus(corpus(Year=years), " year", ["1915", "1905"])
    assert split.names == ["1900–1904", "1905–1914", "1915–1919"]
    assert split.sizes.tolist() == [15, 30, 15]
    small, unreadable, missing = split.notes
    assert "Too small" in small
    assert "'soon'" in unreadable
    assert "6 words are left out" in missing
    shuffled = split.shuffle(0, 0)
    assert shuffled.totals(3).tolist() == [15, 30, 15]
    assert shuffled.owners[-2:].tolist() == [-1, -1]
    assert shuffled.owners.tolist() != split.units.owners.tolist()


def test_dates_are_cut_by_a_year_or_a_day():
    tokens = corpus(sent=["3 May 2019", "1 June 2020", "2 June 2020", "9 July 2021"])
    assert split_corpus(tokens, "sent", ["2020", "2020-06-02"]).documents.owners.tolist() == [
        0,
        1,
        2,
        2,
    ]


def test_categories_ignore_case_and_few_documents_are_shuffled_as_passages():
    tokens = corpus(party=["Whig", "tory", "whig", "Other"], same=["x"] * 4)
    assert slice_columns(tokens) == ["party"]
    split = split_corpus(tokens, "party", only=["WHIG", "Tory"])
    assert (split.names, split.documents.owners.tolist()) == (["Whig", "tory"], [0, 1, 0, -1])
    assert split.units.owners.tolist() == [0, 0, 1, 1, 0, 0, -1, -1]
    assert "passages are shuffled" in split.notes[1]


AUTHORS = [f"author {n // 3}" for n in range(36)]
PARTIES = ["ab"[n // 3 % 2] for n in range(36)]


def test_a_nested_column_is_shuffled_whole():
    books = [f"book {n // 3} {n % 3 > 0}" for n in range(36)]
    tokens = corpus(party=PARTIES, book=books, author=AUTHORS, side=PARTIES, genre="xyz" * 12)
    split = split_corpus(tokens, "party")
    assert split.group == "author"
    shuffles = {tuple(split.shuffle(0, n).owners) for n in range(10)}
    assert len(shuffles) > 5 and all(each[::3] == each[1::3] == each[2::3] for each in shuffles)
    assert split_corpus(tokens, "party", group="BOOK").group == "book"
    assert split_corpus(tokens, "party", group=None).units.noun == "documents"
    assert split_corpus(tokens, "genre").group is None
    with pytest.raises(InputError, match="no column 'speaker'"):
        split_corpus(tokens, "party", group="speaker")


def test_one_author_in_both_parties_or_an_unknown_one_does_not_hide_the_nesting():
    authors = ["author 1", *AUTHORS[1:30], *["Unknown"] * 6]
    split = split_corpus(corpus(party=PARTIES * 2, author=authors + AUTHORS), "party")
    assert split.group == "author"
    assert split.units.group_owners[split.units.groups].tolist() == [0, 0, 0, 1, 1, 1] * 12


def test_few_authors_are_still_groups_but_few_stretches_of_time_are_not():
    years, eras = [str(1900 + n) for n in range(12)], AUTHORS[:12]
    tokens = corpus(year=years, party=PARTIES[:12], author=eras)
    assert "too few values of author" in split_corpus(tokens, "party").notes[1]
    assert split_corpus(tokens, "year", ["1906"]).group is None


def test_one_book_splits_by_its_chapters():
    text = "".join(f"Chapter {n}\n\n{'The ship sailed on. ' * 10}\n\n" for n in range(1, 13))
    tokens = tokenize([Document("book.txt", text, "book.txt")])
    split = split_corpus(tokens, slice_columns(tokens)[0])
    assert (split.names, split.units.noun) == (["1–6", "7–12"], "chapters")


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
        split_corpus(tokens, by, cuts, only)
