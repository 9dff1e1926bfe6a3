import json
import sys

import numpy as np
import pyarrow as pa
import pytest

from tests.formats.vectors.samples import (
    COUNTS,
    LISTS,
    LONG,
    TABLES,
    TIDY,
    VECTORS,
    WORDS,
    V,
    joined,
    lines,
    npy,
    parquet,
    rows,
    workbook,
)
from wvexplorer.formats.files import records, text, workbooks
from wvexplorer.formats.files.packing import MemberChoiceError
from wvexplorer.formats.probe import probe
from wvexplorer.formats.vectors.reader import read_vectors
from wvexplorer.model.errors import InputError


def check(path, words=WORDS, vectors=VECTORS, **options):
    assert probe([path]).kind == "vectors"
    file = read_vectors(path, **options)
    assert file.embedding.words == words
    np.testing.assert_array_equal(file.embedding.vectors, np.float32(vectors))
    return file


@pytest.mark.parametrize("shape", TABLES)
def test_every_shape_gives_the_same_vectors(save, shape):
    check(save(TABLES[shape]))
    check(save(TABLES[shape]), WORDS[:3], VECTORS[:3], limit=3)


def test_what_is_no_dimension_is_named_and_kept(save):
    file = check(save(TABLES["another scale"]))
    assert "Not taken as dimensions: 'ppm' (another scale)." in file.notes
    assert float(file.metadata["ppm"][0]) == 9000 / 7
    assert [column.role for column in file.columns[:3]] == ["label", "metadata", "dimension"]
    assert file.columns[0].first_cells == tuple(WORDS[:4])


@pytest.mark.parametrize("shape", ["a count", "JSON Lines", "Excel", "Parquet"])
def test_the_user_overrules_the_roles(save, shape):
    path = save(TABLES[shape])
    chosen = [("N", "dimension"), ("V3:V4", "ignored")]
    assert not check(path, WORDS, np.c_[COUNTS, VECTORS[:, :2]], columns=chosen).metadata
    file = check(path, list(map(str, COUNTS)), columns=[("n", "label")])
    assert list(file.metadata.values()) == [WORDS]
    with pytest.raises(InputError, match=r"no column 'x', only .*V1"):
        read_vectors(path, columns=[("x", "metadata")])
    with pytest.raises(InputError, match="no column left"):
        read_vectors(path, columns=[("V1:V4", "metadata")])


def test_counts_sparse_rows_and_components_are_all_dimensions(save):
    counts = np.random.default_rng(0).poisson(0.5, (8, 30)) + np.eye(8, 30, dtype=int) * 900
    titles = ["", *(f"{a}{b}" for a in "abcde" for b in "fghijk")]
    titles[10:13] = "year", "class", "n"
    components = VECTORS * np.float32([512, 1, 1, 0])
    for header, matrix in (
        (titles, counts),
        (titles, np.log1p(counts).astype(np.float32)),
        (["word", "PC1", "PC2", "PC3", "PC4"], components),
        (["word", "male", "size", "age"], np.c_[np.sign(VECTORS[:, 0]), VECTORS[:, :2]]),
        (["word", "x", "y", "z"], np.c_[np.float32(COUNTS), VECTORS[:, :2]]),
    ):
        table = [header, *([word, *row] for word, row in zip(WORDS, matrix, strict=True))]
        assert not check(save(joined(table)), WORDS, matrix).metadata


def test_a_suspect_column_that_stays_is_named(save):
    path = save(joined(rows(lambda i, w, n, v: [w, n / 7, *v]), " "))
    assert "column 2 are far larger" in read_vectors(path).notes[0]
    check(path, columns=[("2", "ignored")])


def test_a_long_table_with_a_hole_is_refused(save):
    with pytest.raises(InputError, match=r"long table.*'dimension'.*missing"):
        read_vectors(save(joined([["word", "dimension", "value"], *LONG[:-1]])))


def test_an_index_in_a_bare_matrix_is_no_dimension(save):
    save("\n".join(WORDS), "metadata.tsv")
    check(save(joined(rows(lambda i, w, n, v: [i, *v]), "\t"), "vectors.tsv"))
    check(save(npy(np.c_[np.arange(8), VECTORS]), "vectors.npy"))


SHUFFLED = sorted(enumerate(WORDS), key=lambda pair: pair[1])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("vocab.txt", "".join(f"{word}\t{row}\n" for row, word in SHUFFLED)),
        ("vocab.txt", "".join(f"{word} {row + 1}\n" for row, word in SHUFFLED)),
        ("words.txt", "".join(f"{row} {word}\n" for row, word in SHUFFLED)),
        ("metadata.tsv", "".join(f"{word}\t{row}\n" for row, word in SHUFFLED)),
        ("words.csv", "id;word\n" + joined(SHUFFLED, ";")),
        ("metadata.tsv", "row\tword\n" + joined(SHUFFLED, "\t")),
        ("idx2word.json", "{" + ",".join(f'"{row}":"{word}"' for row, word in SHUFFLED) + "}"),
    ],
)
def test_a_word_list_is_joined_by_its_row_numbers(save, name, content):
    save(content, name)
    assert "by the row numbers" in check(save(npy(VECTORS), "emb.npy")).notes[-1]


def test_keras_keeps_row_0_for_padding(save):
    save("{" + ",".join(f'"{word}":{row + 1}' for row, word in SHUFFLED) + "}", "word_index.json")
    check(save(npy(np.r_[VECTORS[:1] * 0, VECTORS]), "weights.npy"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("vocab.txt", "".join(f"{word} {8 - row}\n" for row, word in enumerate(WORDS))),
        (
            "metadata.tsv",
            "id\tword\n" + joined(zip([3, 1, 0, 2, 7, 6, 5, 4], WORDS, strict=True), "\t"),
        ),
    ],
)
def test_counts_and_the_projectors_ids_are_no_row_numbers(save, name, content):
    save(content, name)
    assert "order of their lines" in check(save(npy(VECTORS), "emb.npy")).notes[-1]


def test_the_label_column_of_a_word_list_can_be_chosen(save):
    save(joined([["word", "upper"], *([w, w.upper()] for w in WORDS)], "\t"), "metadata.tsv")
    path = save(joined(LISTS, "\t"), "vectors.tsv")
    file = check(path, [word.upper() for word in WORDS], columns=[("upper", "label")])
    assert file.metadata == {"word": WORDS}


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("我们 你们 中国 北京 男人 女人 小猫 小狗", "gbk"),
        ("кот пёс дом лес мир год день ночь", "cp1251"),
    ],
)
def test_words_in_another_encoding(save, words, encoding):
    words = words.split()
    text = joined([[word, *v] for word, v in zip(words, LISTS, strict=True)], " ").encode(encoding)
    binary = b"8 4\n" + b"".join(
        word.encode(encoding) + b" " + v.tobytes() for word, v in zip(words, VECTORS, strict=True)
    )
    for path in (save(text, "a.txt"), save(binary, "a.bin")):
        assert not check(path, words, encoding=encoding).notes
        assert "--encoding" in check(path, words).notes[0]


def test_a_workbook_with_several_sheets_asks_which(save):
    path = save(workbook(Notes=[["Made in class"]], Small=TIDY[:4], Large=TIDY), "v.xlsx")
    with pytest.raises(MemberChoiceError, match="Small, Large"):
        read_vectors(path)
    check(path, member="large")


def test_texts_with_a_few_numbers_stay_texts(save):
    text = ["What a very fine day it is"] * 3
    for content in (
        parquet(text=text, stars=[4.5, 3.5, 1.5], ids=[list(range(20))] * 3),
        workbook(Reviews=[["text", "stars"], *([each, 4.5] for each in text)]),
        '{"tokens": ["a", "b"], "tags": [0, 1], "heads": [1, 0]}\n' * 3,
    ):
        assert probe([save(content)]).kind == "corpus"


def test_limits_and_the_missing_extra_are_named(save, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_CELLS", 10)
    monkeypatch.setattr(records, "MAX_VALUE_BYTES", 10)
    monkeypatch.setattr(text, "PIECE_BYTES", 10)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    for shape, message in (
        ("Excel", "10 cells"),
        ("JSON map", "limit.*JSON Lines"),
        ("Parquet", r"\.\[parquet\]"),
    ):
        with pytest.raises(InputError, match=message):
            read_vectors(save(TABLES[shape], shape))


@pytest.mark.parametrize("title", ["Total", "mean", "Yhteensä"])
def test_a_row_of_totals_is_no_word(save, title):
    last = VECTORS.mean(axis=0) if title == "mean" else VECTORS.sum(axis=0)
    table = [["word", *V], *rows(lambda i, w, n, v: [w, *v])]
    assert title in check(save(joined([*table, [title, *last]]))).notes[0]
    check(save(joined([*table, [title, *VECTORS[0]]])), [*WORDS, title], [*VECTORS, VECTORS[0]])


def test_vectors_deep_in_a_record_or_in_parquets_own_types(save):
    def answer(word, vector):
        body = {"data": [{"index": 0, "embedding": vector}]}
        reply = {"status_code": 200, "body": body}
        return json.dumps({"id": f"r{WORDS.index(word)}", "custom_id": word, "response": reply})

    check(save(lines(answer)))
    check(save(parquet(word=WORDS, v=pa.FixedShapeTensorArray.from_numpy_ndarray(VECTORS))))
    check(save(parquet(word=WORDS, v=[{"type": 1, "values": each} for each in LISTS])))


def test_a_title_that_is_also_a_word_does_not_hide_the_header(save):
    check(save("king,vector\n" + lines(lambda word, vector: f'{word},"{vector}"')))


SENTENCES = [f"We spoke of {word}, at length" for word in WORDS]


@pytest.mark.parametrize("name", ["docs.csv", "docs.jsonl", "docs.parquet", "said.txt", "d.xlsx"])
def test_an_array_takes_its_labels_from_the_one_table_of_its_length(save, tmp_path, name):
    table = [["id", "text"], *map(list, zip([3, 1, 0, 2, 7, 6, 5, 4], SENTENCES, strict=True))]
    content = {
        "docs.csv": "id,text\n" + "".join(f'{n},"{text}"\n' for n, text in table[1:]),
        "docs.jsonl": "".join(json.dumps({"text": text}) + "\n" for text in SENTENCES),
        "docs.parquet": parquet(text=SENTENCES),
        "said.txt": "\n".join(SENTENCES),
        "d.xlsx": workbook(Sheet=table),
    }
    save(content[name], name)
    path = save(npy(VECTORS), "out.npy")
    check(tmp_path, SENTENCES)
    save("too\nshort\n", "other.txt")
    check(path, SENTENCES)
    save("\n".join(WORDS), "other.txt")
    with pytest.raises(InputError, match=r"other.txt.* would each fit"):
        read_vectors(path)


def test_an_npz_keeps_all_its_arrays(tmp_path):
    np.savez(tmp_path / "a.npz", e=VECTORS, labels=list("abababab"), ids=range(8), texts=SENTENCES)
    assert check(tmp_path / "a.npz", SENTENCES).metadata["labels"] == list("abababab")


def test_sentences_beside_vectors_that_were_cut_are_refused(save):
    path = save("text,v\n" + "".join(f'"{text}",[0.1 0.2 ... 0.3]\n' for text in SENTENCES))
    assert probe([path]).kind == "vectors"
    with pytest.raises(InputError, match=r"cut the vectors to '\.\.\.'"):
        read_vectors(path)
