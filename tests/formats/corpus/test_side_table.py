import shutil

import pytest

from tests.formats.corpus.rows import columns_of
from wvexplorer.formats.corpus.reader import read_corpus


@pytest.fixture
def folder(tmp_path):
    (made := tmp_path / "speeches").mkdir()
    for name in ("1861-Lincoln", "1913-Wilson", "1933-Roosevelt"):
        (made / f"{name}.txt").write_text("We hold these words.")
    return made


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize(
    "table",
    [
        "file,party\n1861-Lincoln.txt,Republican\n1913-Wilson.txt,Democratic\n",
        "My list\n\nparty;id\r\nRepublican ;1861-LINCOLN\r\n\r\nDemocratic;1913-wilson\r\n",
        "path,party\nC:\\speeches\\1861-Lincoln.txt,Republican\n./1913-Wilson.txt,Democratic\n",
    ],
)
def test_a_table_beside_the_files_is_their_metadata(folder, table, packed):
    (folder / "list.csv").write_text(table, "utf-8", newline="")
    archive = type(folder)(shutil.make_archive(folder, "zip", folder.parent, folder.name))
    corpus = read_corpus([archive if packed else folder])
    columns = columns_of(corpus.documents)
    assert columns["party"] == ["Republican", "Democratic", ""]
    assert columns["year"] == ["1861", "1913", "1933"]
    assert "no row for 1933-Roosevelt.txt." in corpus.notes[-1]
    assert corpus.text_column is None


def test_a_table_of_texts_stays_text_and_keeps_its_other_columns(folder):
    (folder / "posts.csv").write_text("text,stars\nA fine speech.,5\nToo long by half.,\n")
    documents = read_corpus([folder]).documents
    assert columns_of(documents)["stars"] == ["", "", "", "5", ""]
