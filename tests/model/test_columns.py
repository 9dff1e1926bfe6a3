from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wvexplorer.model.columns import Column
from wvexplorer.model.errors import InputError
from wvexplorer.model.items import are_items, distinct_names, label_of


@pytest.mark.parametrize(
    "values",
    [
        ["1200.5", "-3", "", "NA"],
        ["$1,200.50", "-$3", " ", "n/a"],
        ["1.200,5", "−3", "null", "NaN"],
    ],
)
def test_numbers_as_people_write_them(values):
    column = Column("price", values)
    assert (column.kind, column.remark) == ("number", "")
    np.testing.assert_array_equal(column.numbers, [1200.5, -3, np.nan, np.nan])


@pytest.mark.parametrize(
    "values",
    [
        ["1861-03-04", "2009-01-20"],
        ["1861-03-04T00:00:00Z", "2009-01-20 00:00"],
        ["1861/3/4", "2009/1/20"],
        ["04.03.1861", "20.01.2009"],
        ["3/4/1861 12:00 PM", "1/20/2009 1:00 PM"],
        ["March 4, 1861", "January 20, 2009"],
        ["4-Mar-1861", "20-Jan-2009"],
    ],
)
def test_dates_as_people_write_them(values):
    column = Column("day", values)
    days = [(day - date(1970, 1, 1)).days for day in (date(1861, 3, 4), date(2009, 1, 20))]
    assert (column.kind, column.numbers.tolist()) == ("date", days)
    assert column.show(column.numbers[0]) == "1861-03-04"


def test_what_cannot_be_read_is_named():
    assert "day or the month" in Column("day", ["3/4/1861", "5/6/1900"]).remark
    assert "'soon'" in Column("day", ["2001-02-03", "soon"]).remark
    nearly = Column("day", [f"2001-02-{day:02}" for day in range(1, 31)])
    assert nearly.kind == "date"
    assert "2 of 30 values" in nearly.remark
    assert "'2001-02-29'" in nearly.remark
    assert Column("postcode", ["01234", "90210"]).kind == "text"


def test_a_range_holds_both_ends_and_all_of_its_last_year():
    column = Column("day", ["1860-12-31", "1861-01-01", "1861-12-31T23:00", "1862-01-01", ""])
    assert column.between("1861", "1861").tolist() == [False, True, True, False, False]
    assert column.between("", "1861-01").tolist() == [True, True, False, False, False]
    with pytest.raises(InputError, match="'then' is not a date"):
        column.between("then", "")
    with pytest.raises(InputError, match="backwards"):
        column.between("1900", "1800")


def test_numbers_sort_as_numbers_and_text_without_case():
    assert np.argsort(Column("n", ["10", "", "9"]).sort_keys).tolist() == [2, 0, 1]
    assert np.argsort(Column("t", ["", "B", "a"]).sort_keys).tolist() == [2, 1, 0]


@given(st.lists(st.sampled_from(["bank", "bank #2", "bank #3", "", "row #2", "sea"])))
def test_every_row_gets_a_name_of_its_own(labels):
    names = distinct_names(labels)
    assert len(set(names)) == len(labels)
    for row, (label, name) in enumerate(zip(labels, names, strict=True)):
        if label:
            assert label_of(name) == label if label in labels[:row] else name == label


def test_items_are_told_from_words():
    assert are_items(distinct_names(["bank"] * 3))
    assert are_items(["The bank was shut.", "She sat on the bank."])
    assert not are_items(["new york", "c#", "1"])


@pytest.mark.parametrize(
    "value",
    [
        "Thu Jan 13 10:05:00 +0000 2000",
        "Thu, 13 Jan 2000 10:05:00 -0800 (PST)",
        "January 13th, 2000 Thursday",
        "1/13/00, 9:05 PM",
        "13.01.00",
        "13-Jan-00",
        "947757900",
        "947757900000",
    ],
)
def test_dates_as_mail_chats_and_programs_write_them(value):
    column = Column("created", [value, "n.d."])
    assert column.show(column.numbers[0]) == "2000-01-13"
    assert np.isnan(column.numbers[1]) and not column.remark


def test_what_only_looks_like_a_date():
    assert Column("population", ["947757900"]).kind == "number"
    for values in (["1.2.10", "3.14.15"], ["May", "June"], ["10:30", "9:15"], ["1990s", "2000s"]):
        assert Column("date", values).kind == "text"
    early = [f"1/2/2023 10:{n // 60:02}:{n % 60:02}" for n in range(300)]
    column = Column("date", [*early, "13/2/2023"])
    assert column.show(column.numbers[0]) == "2023-02-01"
