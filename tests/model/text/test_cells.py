import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wvexplorer.model.text.document import Cells, Document
from wvexplorer.model.text.tokenize import tokenize


@given(st.lists(st.text("aé😀 \n", max_size=3), max_size=4), st.sampled_from([1, 64, 256, 257]))
def test_cells_read_as_the_list_does(some, times):
    values = [value * (n % 3) for n in range(times) for value in some]
    cells, numbers = Cells.of(values), np.arange(len(values))[::-37]
    assert list(cells) == values and len(cells) == len(values)
    assert cells.take(numbers) == [cells[n] for n in numbers] == values[::-37]
    assert cells.is_blank == (not any(values))


def test_the_marks_that_join_rows_and_cells_mean_nothing_in_a_file():
    tokens = tokenize([Document("a\0b", "one \1 two"), Document("c", "three")])
    assert list(tokens.document_names) == ["a b", "c"] and list(tokens.document_starts) == [0, 2]
