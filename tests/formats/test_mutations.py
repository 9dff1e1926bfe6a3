"""Seeded damage to each sample: a reader gives a result or an InputError, and nothing else."""

import os
import random
from contextlib import suppress

import pytest

from tests.formats.lists.test_question_columns import ANALOGIES, RATINGS
from tests.formats.lists.test_stop_words import LISTS
from tests.formats.vectors.samples import TABLES, VECTORS, WORDS, as_bytes, joined, npy
from wvexplorer.formats.lists.pairs import read_pairs
from wvexplorer.formats.lists.questions import columns_of, read_questions
from wvexplorer.formats.lists.rows import read_text
from wvexplorer.formats.lists.stop_words import parse_stop_words
from wvexplorer.formats.probe import probe
from wvexplorer.formats.vectors.reader import read_vectors
from wvexplorer.model.errors import InputError

ROUNDS = int(os.environ.get("WVEXPLORER_MUTATIONS", 8))
PIECES = [
    *(bytes([byte]) for byte in b"01 .,;:|\t\n\r\"'[]{}()-e#\\\0\xff"),
    *(b"null", b"nan", b"1e999", b"9" * 30, b"[]", b"{}", b'""', b"\\ud800", "²".encode()),
]


def mutations(content):
    chance = random.Random(len(content))
    for _ in range(ROUNDS):
        data = as_bytes(content)
        for _ in range(chance.choice([1, 1, 2, 5])):
            start = chance.randrange(min(len(data), chance.choice([40, 9999])) + 1)
            end = start + chance.choice([0, 1, 1, 3, 10, 40, 9999])
            new = chance.choice([b"", chance.choice(PIECES), data[start:end] * 2])
            data = data[:start] + new + data[end:]
        yield data


def open_vectors(path):
    assert probe([path]).kind in ("corpus", "vectors")
    with suppress(InputError):
        assert all(word.encode() for word in read_vectors(path).embedding.words)


@pytest.mark.parametrize("shape", TABLES)
def test_tables_of_vectors(tmp_path, shape):
    for data in mutations(TABLES[shape]):
        (tmp_path / "v").write_bytes(data)
        open_vectors(tmp_path / "v")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("vocab.txt", joined(enumerate(WORDS), " ")),
        ("words.csv", "row,word\n" + joined(reversed([*enumerate(WORDS)]))),
        ("vocab.json", str({w: i for i, w in enumerate(WORDS)}).replace("'", '"')),
        ("projector_config.pbtxt", 'embeddings { tensor_path: "v.npy" metadata_path: "v.npy" }'),
    ],
)
def test_the_files_beside_a_matrix(tmp_path, name, content):
    (tmp_path / "v.npy").write_bytes(npy(VECTORS))
    for data in mutations(content):
        (tmp_path / name).write_bytes(data)
        open_vectors(tmp_path)


def test_lists(tmp_path):
    path = tmp_path / "list.txt"
    for content in (*RATINGS, *ANALOGIES, *LISTS):
        for data in mutations(content):
            path.write_bytes(data)
            for read in (read_questions, columns_of, read_pairs):
                with suppress(InputError):
                    read(path)
            with suppress(InputError):
                assert all(word.encode() for word in parse_stop_words(read_text(path), "x"))
