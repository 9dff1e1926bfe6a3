import bz2
import gzip
import io
import lzma
import pickle
import struct
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from wvexplorer.formats.files.packing import MemberChoiceError
from wvexplorer.formats.probe import probe
from wvexplorer.formats.vectors.reader import read_vectors
from wvexplorer.formats.vectors.writer import WRITERS, write_vectors
from wvexplorer.model import limits
from wvexplorer.model.errors import InputError
from wvexplorer.model.vectors.embedding import Embedding

WORDS = ["the", "café", "run"]
VECTORS = np.array([[0.125, -1.5, 2.25], [1.75, 0.5, -0.25], [0.375, 2.5, 1.25]], np.float32)
ODD_WORDS = ["2010", "#", '"', "null", "nan", ",", "a\xa0b", "\xa0", "x\x85y", "=1+1", "<html>"]
SPACED_WORDS = ["new york", ". . .", "route 66", "web 2.0", "at a@b.org"]


def text(words=WORDS, vectors=VECTORS, gap=" ", end="\n"):
    return "".join(gap.join([w, *map(str, v)]) + end for w, v in zip(words, vectors, strict=True))


def binary(words=WORDS, vectors=VECTORS, end=b"\n"):
    stored = [word if isinstance(word, bytes) else word.encode() for word in words]
    records = (w + b" " + v.tobytes() + end for w, v in zip(stored, vectors, strict=True))
    return b"%d %d\n" % vectors.shape + b"".join(records)


def saved_by(save, *args, **kwargs):
    file = io.BytesIO()
    save(file, *args, **kwargs)
    return file.getvalue()


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def random_vectors(count, dim=5):
    return np.random.default_rng(0).standard_normal((count, dim), np.float32)


MATRIX = saved_by(np.savetxt, VECTORS, delimiter="\t")
NPZ = saved_by(np.savez, VECTORS, np.array(WORDS))
FORMS = {
    "glove": text(),
    "word2vec": "3 3\n" + text(),
    "untidy": "\ufeff3 3 \r\n" + text(end=" \r\n") + "\r\n\n",
    "carriage returns": text(end="\r"),
    "no last line end": text().strip(),
    "utf-16": text().encode("utf-16"),
    "tab after the word": "".join(line.replace(" ", "\t", 1) for line in text().splitlines(True)),
    "title": "My vectors\n\n" + text(),
    "csv": text(gap=","),
    "csv header": "Word,x,y,z\n" + text(gap=","),
    "pasted": "```csv\nword,a,b,c\n" + text(gap=",").replace("-", "−") + "```\n",
    "pandas": ",0,1,2\n" + text(gap=","),
    "pandas index": ",word,0,1,2\n" + text([f"{i},{w}" for i, w in enumerate(WORDS)], gap=","),
    "r": '"V1","V2","V3"\n' + text([f'"{word}"' for word in WORDS], gap=","),
    "excel": ("Title;;;\nword;a;b;c\n" + text(gap=";").replace(".", ",") + ";;;").encode("cp1252"),
    "tsv": text(gap="\t", end="\t\n"),
    "binary": binary(),
    "binary without line ends": binary(end=b""),
    "npz": NPZ,
    "gz": gzip.compress(binary()),
    "bz2": bz2.compress(text().encode()),
    "xz": lzma.compress(NPZ),
    "zip": zipped({"README": "About these.", "v/a.txt": text(), "__MACOSX/v/._a.txt": "x"}),
    "zipped projector": zipped({"tensors.tsv": MATRIX, "metadata.tsv": "\n".join(WORDS)}),
}


def check(path, words=WORDS, vectors=VECTORS, **options):
    assert probe([path]).kind == "vectors"
    result = read_vectors(path, **options)
    assert result.embedding.words == words
    np.testing.assert_array_equal(result.embedding.vectors, vectors)
    return result


@pytest.mark.parametrize("form", FORMS)
def test_every_form_is_known_by_content(save, form):
    check(save(FORMS[form]))
    check(save(FORMS[form]), WORDS[:2], VECTORS[:2], limit=2)


@pytest.mark.parametrize("word", ODD_WORDS + SPACED_WORDS)
@pytest.mark.parametrize("row", [0, 2])
def test_odd_words(save, word, row):
    words = [word if i == row else plain for i, plain in enumerate(WORDS)]
    vectors = random_vectors(3)
    for content in (
        text(words, vectors),
        "3 5\n" + text(words, vectors),
        text(words, vectors, "\t"),
        text(words, vectors, ","),
        binary(words, vectors),
        binary(words, vectors, b""),
    ):
        check(save(content), words, vectors)


def test_numbers_as_words(save):
    result = check(save("2010 5\na 0.5\nb 0.25\n"), ["2010", "a", "b"], [[5], [0.5], [0.25]])
    assert "looks like a header" in result.notes[0]
    check(save("2 1\na 0.5\nb 0.25\n"), ["a", "b"], [[0.5], [0.25]])
    check(save("3 2\na 1\nb 2\n"), ["3", "a", "b"], [[2], [1], [2]])
    check(save("2 2\n  1 2\n\u3000 3 4\n"), [" ", "\u3000"], [[1, 2], [3, 4]])
    check(save(text(["7", "3", "12"])), ["7", "3", "12"])
    check(save(text(["word", "a", "b"], gap=",")), ["word", "a", "b"])


def test_repairs_are_counted(save):
    vectors = np.array([[1, 2], [3, 4], [0, 0], [np.nan, 1], [5, 6], [7, 8]], np.float32)
    content = binary(["a", "a", "zero", "bad", "мир".encode()[:-1], "a"], vectors)
    result = check(save(content), ["a", "zero", "bad", "ми\ufffd"], vectors[[0, 2, 3, 4]])
    for count in ("Repaired 1 word", "2 duplicate words", "1 row of zeros", "1 row with NaN"):
        assert count in " ".join(result.notes)
    assert [n.word for n in result.embedding.neighbors("a")] == ["ми\ufffd"]


def test_other_columns_become_metadata(save):
    result = check(
        save("id,x,y,word,count,pos\n1,.5,2,a,9,det\n2,1,1,a,8,x\n3,3,4,b,7,noun\n"),
        ["a", "b"],
        [[0.5, 2], [3, 4]],
    )
    assert result.metadata == {"id": ["1", "3"], "count": ["9", "7"], "pos": ["det", "noun"]}


@pytest.mark.parametrize(
    ("matrix", "words"),
    [("vectors.tsv", "metadata.tsv"), ("m_tensor.tsv", "m_metadata.tsv"), ("vecs.tsv", "meta.tsv")],
)
def test_projector_metadata_has_a_header_only_with_several_columns(save, tmp_path, matrix, words):
    path = save(MATRIX, matrix)
    with pytest.raises(InputError, match="numbers but no words"):
        read_vectors(path)
    check(save('word\r\n"\r\nrun\r\n', words), ["word", '"', "run"])
    save("pos\tWord\ndet\tthe\nnoun\tcafé\nverb\trun\n\n", words)
    assert check(path).metadata == check(tmp_path).metadata == {"pos": ["det", "noun", "verb"]}
    save("the\nrun\n", words)
    with pytest.raises(InputError, match=f"3 vectors but {words} has 2 words"):
        read_vectors(path)


@pytest.mark.parametrize("matrix", [VECTORS, np.asfortranarray(VECTORS), VECTORS.astype(">f8")])
@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("m.txt", "\n".join(WORDS)),
        ("m.vocab", "the 9\ncafé 5\nrun 2\n"),
        ("vocab.json", '{"run": 2, "the": 0, "café": 1}'),
        ("words.npy", saved_by(np.save, np.array(WORDS))),
    ],
    ids=range(4),
)
def test_npy_with_a_word_list(save, matrix, name, words):
    save(words, name)
    path = save(saved_by(np.save, matrix), "m.npy")
    check(path)
    check(path, WORDS[:1], VECTORS[:1], limit=1)


def test_a_bare_matrix_has_no_header(save):
    save("a\nb\n", "metadata.tsv")
    check(save("1\t0\n0\t1\n", "vectors.tsv"), ["a", "b"], [[1, 0], [0, 1]])


def test_a_zip_with_several_members_asks_which(save):
    path = save(
        zipped({"g.3d.txt": text(), "g.2d.txt": text(WORDS, VECTORS[:, :2]), "README": "a"})
    )
    for member in (None, "g.9d.txt"):
        with pytest.raises(MemberChoiceError, match="--member") as raised:
            read_vectors(path, member=member)
        assert pickle.loads(pickle.dumps(raised.value)).members == ("g.2d.txt", "g.3d.txt")  # noqa: S301
    check(path, WORDS, VECTORS[:, :2], member="g.2d.txt")


BAD = {
    "promises 5 words in its header but ends after 3": "5 3\n" + text(),
    "promises 3 words in its header but ends after 2": binary()[:-5],
    "promises 4 dimensions": "3 4\n" + text(),
    "ends after its header": "400000 300\n",
    "line 4 has 1 number instead of 3.*cut off": text() + "cat 0.",
    "line 4 has 2 numbers instead of 3, so mend": text() + "2010 0.5 0.25\n" + text(),
    "line 1 has 2 numbers instead of 3": "a 0.5 0.25\n" + text(),
    "line 4 has 4 numbers instead of 3": text() + "a 0.125 0.5 0.25 0.75\n",
    "line 4 has 0 numbers": text(gap=",") + "Source: mine\n",
    "line 4 has 4 numbers": text(gap=",") + "a,1,2,3,4\n",
    "line 4 has 'x' where a number belongs": text() + "a 1.5 x 2.5\n",
    "cut off or damaged": gzip.compress(text().encode())[:-12],
    "download or copy it again": zipped({"a.txt": text()})[:-30],
    "web page": "<!DOCTYPE html>\n<html><body>Error 404</body></html>",
    "pickle.*save_word2vec_format": pickle.dumps(KeyedVectors(3)),
    "pickled Python objects": saved_by(np.savez, VECTORS, np.array(WORDS, object)),
    "native fastText model.*vec": struct.pack("<3i", 793712314, 12, 100),
    "error or sign-in page": "404: Not Found",
    "1 number in the vector of 'c'": 'w,v\na,"[0.5, 1.5]"\nb,"[1.5, 2.5]"\nc,[0.5]\n',
    "more than numbers in the vector of 'a'": "w,v\na,[0.5 1.5 ... 2.5]\nb,[0.5 1.5 ... 2.5]\n",
    "HDF5": b"\x89HDF\r\n\x1a\n" + bytes(99),
    "Arrow .Feather": b"ARROW1\0\0" + bytes(99),
    "GloVe's binary.*vectors.txt": random_vectors(9).astype(float).tobytes(),
    "not valid JSON on line 2": '{"a": [0.5, 1.5],\n "b": [1.5, 2.5',
    "Git LFS pointer": "version https://git-lfs.github.com/spec/v1\nsize 12\n",
    "shape .3, 3.*cut off": saved_by(np.save, VECTORS)[:-4],
    "does not fit its header|goes on after": binary(WORDS, VECTORS.astype(np.float64)),
    "limit of 20,000,000 words.*--limit": "99000000 3\n" + text(),
    "40,000 dimensions": binary(["a"], random_vectors(1, 40_000)),
}


@pytest.mark.parametrize("message", BAD)
def test_bad_files_are_explained(save, message):
    path = save(BAD[message], "model.bin")
    assert probe([path]).kind == "vectors"
    with pytest.raises(InputError, match=message):
        read_vectors(path)


def test_spaces_round_a_tables_words_count_only_if_they_tell_them_apart(save):
    check(save(text([" the ", "café", "run "], gap=",")), WORDS, VECTORS)
    check(save(text(["the", " the", "run"], gap=",")), ["the", " the", "run"], VECTORS)


def test_an_error_page_is_known_under_any_name(save):
    page = "<html><head><title>404 Not Found</title></head><body>No such file</body></html>"
    assert probe([save(page, "download")]).kind == "vectors"
    assert probe([save(page, "kept.html")]).kind == "corpus"


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("word,embedding\n", '{0},"[{1}, {2}, {3}]"\n'),
        (",word,embedding\n", '7,{0},"[ {1}  {2}\n {3} ]"\n'),
        ("embedding;token\r\n", "[{1}, {2}, {3}];{0}\r\n"),
        ("", "{0},{1} {2} {3}\n"),
        ("", "{0}\t{1},{2},{3}\n"),
        ("", '{{"word": "{0}", "vector": [{1}, {2}, {3}]}}\n'),
    ],
)
def test_a_whole_vector_may_stand_in_one_cell(save, header, row):
    path = save(header + "".join(row.format(w, *v) for w, v in zip(WORDS, VECTORS, strict=True)))
    assert probe([path]).kind == "vectors"
    check(path, WORDS, VECTORS)
    check(path, WORDS[:2], VECTORS[:2], limit=2)


def test_limits_hold_without_a_header(save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WORDS", 2)
    with pytest.raises(InputError, match="limit of 2 words"):
        read_vectors(save(text()))
    check(save(text()), WORDS[:2], VECTORS[:2], limit=2)


@pytest.mark.parametrize(
    "content",
    [
        "",
        "a b c\nc b a\n",
        "1 2\nbuckle my shoe\n3 4\nknock at the door\n",
        "It rained in 1990\nIt snowed in 1991\n",
        "good\t1\nbad\t0\n",
        "id,text,stars,votes\n1,What a very fine film,4.5,3\n2,I fell asleep half way,1.0,8\n",
        "one long line " * 400_000,
        "<!DOCTYPE html><p>A page",
        '{"text": "What a very fine day", "place": [48.85, 2.35]}\n' * 3,
    ],
    ids=range(9),
)
def test_corpora_are_not_taken_for_vectors(save, content):
    assert probe([save(content, "a.txt")]).kind == "corpus"


@pytest.mark.parametrize("is_binary", [False, True])
def test_gensim_reads_ours_and_we_read_gensims(tmp_path, is_binary):
    # Large enough to span several of the readers' blocks.
    words = ODD_WORDS + [f"слово{i}" for i in range(3000)]
    vectors = random_vectors(len(words), 200 if is_binary else 70)
    path = tmp_path / ("v.bin" if is_binary else "v.txt")
    write_vectors(Embedding(words, vectors), path)
    theirs = KeyedVectors.load_word2vec_format(path, binary=is_binary)
    assert theirs.index_to_key == words
    np.testing.assert_array_equal(theirs.vectors, vectors)
    theirs.save_word2vec_format(path, binary=is_binary)
    check(path, words, vectors)


def test_other_tools_read_glove_and_npz(tmp_path):
    write_vectors(Embedding(WORDS, VECTORS), tmp_path / "v.glove.txt")
    assert (tmp_path / "v.glove.txt").read_text("utf-8") == text()
    write_vectors(Embedding(WORDS, VECTORS), tmp_path / "v.npz")
    with np.load(tmp_path / "v.npz") as archive:
        assert archive["words"].tolist() == WORDS
        np.testing.assert_array_equal(archive["vectors"], VECTORS)


@pytest.mark.parametrize("format", WRITERS)
@given(
    words=st.lists(st.sampled_from(ODD_WORDS + WORDS), min_size=3, max_size=3, unique=True),
    vectors=arrays(
        np.float32, st.tuples(st.just(3), st.integers(2, 6)), elements=st.floats(width=32)
    ),
)
def test_what_is_written_comes_back_exactly(tmp_path, format, words, vectors):
    path = tmp_path / f"v{WRITERS[format].suffix}"
    write_vectors(Embedding(words, vectors), path)
    check(path, ["_" if (w, format) == ("\xa0", "projector") else w for w in words], vectors)


def test_no_line_of_projector_metadata_is_blank(tmp_path):
    write_vectors(Embedding(["\xa0", "\u3000", "\ufeff"], VECTORS), tmp_path / "v.tsv")
    assert (tmp_path / "v_metadata.tsv").read_text("utf-8").split() == ["_", "__", "___"]


def test_spaces_change_without_merging_words(tmp_path):
    embedding = Embedding(["a b", "a_b", "c\nd"], VECTORS)
    assert "Changed 2 words" in write_vectors(embedding, tmp_path / "v.vec")[0]
    check(tmp_path / "v.vec", ["a_b_", "a_b", "c_d"])
    with pytest.raises(InputError, match="end it in one of"):
        write_vectors(embedding, tmp_path / "v.doc")


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=20)
@given(start=st.integers(0, 700), length=st.sampled_from([0, 1, 2, 9, 999]), data=st.data())
def test_any_damage_gives_vectors_or_our_own_error(save, form, start, length, data):
    content = save(FORMS[form]).read_bytes()
    start %= len(content)
    pieces = st.lists(st.sampled_from('0 1.,;\t\n\r"e-x'), max_size=6).map("".join).map(str.encode)
    path = save(content[:start] + data.draw(pieces | st.binary()) + content[start + length :])
    assert probe([path]).kind in ("corpus", "vectors")
    with suppress(InputError):
        assert len(read_vectors(path).embedding)


@pytest.mark.parametrize("end", [b"", b"\n", b"\r\n"])
@pytest.mark.parametrize("odd", ["plain", "two words"])
def test_a_binary_file_of_several_megabytes(tmp_path, end, odd):
    vectors = np.random.default_rng(0).standard_normal((9_000, 100)).astype("<f4")
    words = [f"wörd{row}" for row in range(len(vectors))]
    words[3_000] = odd
    records = (f"{w} ".encode() + v.tobytes() + end for w, v in zip(words, vectors, strict=True))
    (path := tmp_path / "large.bin").write_bytes(b"9000 100\n" + b"".join(records))
    for limit in (None, 10, 4_000):
        read = read_vectors(path, limit=limit).embedding
        assert list(read.words) == words[:limit] and (read.vectors == vectors[:limit]).all()
