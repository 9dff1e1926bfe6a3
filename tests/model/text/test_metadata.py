import numpy as np
import pytest

from tests.formats.corpus.rows import columns_of
from wvexplorer.model.errors import InputError
from wvexplorer.model.text.document import Document
from wvexplorer.model.text.metadata import plain_names
from wvexplorer.model.text.passages import passage
from wvexplorer.model.text.tokenize import tokenize
from wvexplorer.model.text.tokens import TokenOptions
from wvexplorer.model.text.units import columns_at, cut_into, origin, unit_columns

PROSE = "The ship sailed from New York and\nthe crew sang all night. " * 4
BOOK = (
    f"CHAPTER I. Out\n\nCHAPTER II. On\n\nCHAPTER III. Home\n\n{PROSE}\n\n"
    f"CHAPTER I. Out\n\n{PROSE}\nchapter 2 of the log was lost.\n\n{PROSE}\n\n"
    f"CHAPTER II. On\n\nA whale rose. {PROSE}\n\nCHAPTER III. Home\n\n{PROSE}"
)


def files(*names):
    return [Document(name, "Some text.", name) for name in names]


def test_names_and_folders_give_columns():
    columns = columns_of(files("us/1861-Lincoln.txt", "uk/pm/Blair_1997-05-02.txt.gz", "x"))
    assert columns == {
        "year": ["1861", "1997", ""],
        "date": ["", "1997-05-02", ""],
        "name": ["Lincoln", "Blair", ""],
        "folder": ["us", "uk", ""],
        "subfolder": ["", "pm", ""],
    }


def test_serial_numbers_are_not_years_and_a_table_has_the_last_word():
    assert columns_of(files("12.txt", "1861.txt", "3020.txt", "118612.txt")) == {}
    dated = Document("1861.txt", "text", "1861.txt", metadata={"Year": "1862"})
    assert columns_of([dated]) == {"Year": ["1862"]}


def test_plain_names_stay_distinct():
    names = ["a/one.txt", "a/two.txt", "b/two.txt", "three.txt", "three.md", "t.csv row 2"]
    assert plain_names(names) == ["one", "a/two", "b/two", "three.txt", "three.md", "t row 2"]


@pytest.mark.parametrize("phrases", [False, True])
def test_chapters_and_paragraphs_ignore_wrapping_and_the_contents(phrases):
    tokens = tokenize([Document("sea.txt", BOOK, "sea.txt")], TokenOptions(phrases=phrases))
    units = cut_into(tokens, "chapter")
    assert units.names == ["Opening", "Chapter I", "Chapter II", "Chapter III"]
    assert unit_columns(tokens, units) == {"chapter": ["", "1", "2", "3"]}
    starts = cut_into(tokens, "paragraph").starts
    firsts = [tokens.types[number].split("_")[0] for number in tokens.ids[starts]]
    assert firsts == [part.split()[0].lower() for part in BOOK.split("\n\n")]
    whale = int(np.argmax(tokens.ids == tokens.lexicon.find("whale")))
    assert passage(tokens, whale).origin == "sea, Chapter II"


def test_without_blank_lines_a_paragraph_ends_with_a_line_and_a_sentence():
    tokens = tokenize([Document("a.txt", "One two.\nThree\nfour. Five.\nSix.")])
    assert cut_into(tokens, "paragraph").starts.tolist() == [0, 2, 5]
    assert origin(tokens, 3) == "a, line 3"
    with pytest.raises(InputError, match="No chapters"):
        cut_into(tokens, "chapter")


def test_a_position_leads_to_its_document_past_empty_ones():
    rows = [("a b", "Up", "x"), ("…", "", "y"), ("c", "", "z")]
    tokens = tokenize(
        [
            Document(f"t.csv row {n}", text, "t.csv", metadata={"title": title, "side": side})
            for n, (text, title, side) in enumerate(rows, 1)
        ]
    )
    assert columns_at(tokens, np.arange(3))["side"] == ["x", "x", "z"]
    assert [origin(tokens, 0), origin(tokens, 2)] == ["Up", "t row 3"]
    assert unit_columns(tokens, cut_into(tokens, "file")) == {}
