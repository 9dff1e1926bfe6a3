import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from wvexplorer.formats.files.spreadsheet import table_text, write_matrix, write_table
from wvexplorer.model.progress import silent


@pytest.mark.parametrize("word", ["=1+1", "+x", "-ing", "@home", " =A1", "\t=1"])
def test_text_never_becomes_a_formula(word):
    assert table_text([[word, 1]]) == f"'{word},1\n"


def test_numbers_stay_numbers():
    row = ["<b>", -0.5, -3, np.float32(-0.25), None, float("nan")]
    assert table_text([row], "\t") == "<b>\t-0.5\t-3\t-0.25\t\t\n"


@given(st.lists(st.text('a,"\r\n=;é'), min_size=2, max_size=4))
def test_a_cell_stays_one_cell(row):
    (read,) = csv.reader(io.StringIO(table_text([row]), newline=""))
    assert [cell.removeprefix("'") for cell in read] == row
    assert not any(cell.lstrip().startswith("=") for cell in read)


def test_a_file_tells_excel_that_it_is_utf8(tmp_path):
    write_table(tmp_path / "t.tsv", [["é", 1]])
    assert (tmp_path / "t.tsv").read_bytes() == "\ufeffé\t1\n".encode()


def test_a_sparse_matrix_is_written_with_its_zeros():
    # The first row's cells are stored out of order, and the last row's 0 is stored.
    cells = [0.1, 3e20, 2, 0], [2, 0, 1, 2], [0, 2, 2, 4]
    matrix, text = sparse.csr_array(cells, (3, 4)), io.StringIO()
    write_matrix(text, ["a,b", "=c", "é"], "wxyz", matrix, silent)
    lines = [",w,x,y,z", f'"a,b",{3 * 10**20},0,0.1,0', "'=c,0,0,0,0", "é,0,2,0,0", ""]
    assert text.getvalue() == "\n".join(lines)
