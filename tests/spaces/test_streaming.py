import csv
import errno
import gc
import io
import json
import os
import tarfile
import tracemalloc
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import wvexplorer as wv
from tests.texts import prose
from wvexplorer.formats.corpus import documents, parts, reader
from wvexplorer.formats.files import delimited, records, text
from wvexplorer.model.build import counts
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import silent
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text import chunks
from wvexplorer.model.train import glove
from wvexplorer.model.train.settings import default_settings
from wvexplorer.model.work import scratch, stored
from wvexplorer.spaces import worker
from wvexplorer.spaces.key import source_at
from wvexplorer.spaces.load import Request, load, read_tokens, request_for

pytestmark = pytest.mark.usefixtures("tiny_budgets")
LINES = prose(900, 200).splitlines()
TIGHT = Recipe(memory="1MB", dim=5)
ROWS = [{"id": n, "text": f'{line}\n"So", {n}.'} for n, line in enumerate(LINES)]


def as_csv():
    writer = csv.DictWriter(file := io.StringIO(), ["id", "text"])
    writer.writeheader()
    writer.writerows(ROWS)
    return file.getvalue()


FRENCH = "Déjà très âgé.\n".encode() * 4000
FILES = {
    "late.txt": ("plain words here. " * 500 + "Un café, déjà très âgé.\n" * 3000).encode("cp1252"),
    "wide.txt": "\r\n".join(LINES).encode("utf-16"),
    "web.txt": "".join(f"<p>{line} &amp; http://example.org/a</p>\n" for line in LINES).encode(),
    "rows.csv": as_csv().encode(),
    "stray.tsv": "".join(["id\ttext\n", *(f"1\t{line}\n" for line in LINES), '2\t"a" b']).encode(),
    "rows.jsonl": "\n".join(map(json.dumps, [*ROWS, {"text": "Last.", "late": 1.5}])).encode(),
    "array.json": json.dumps(ROWS, indent=1).encode(),
    "one line.txt": " ".join(LINES * 2).encode(),
    "two codes.txt": ("a b. " * 5000 + "café très âgé.\n" * 2000).encode("cp1252") + FRENCH,
    "wiki_00": "".join(f'<doc id="1" title="a">\n{line}\n</doc>\n' for line in LINES).encode(),
}


@pytest.fixture
def litter(private_folders):
    def found():
        gc.collect()
        return [path.name for path in (private_folders / "cache" / "builds").rglob("*")]

    return found


@pytest.fixture
def source(tmp_path):
    (tmp_path / "a.txt").write_text("\n".join(LINES), "utf-8")
    return source_at([tmp_path / "a.txt"])


def in_small_pieces(monkeypatch, size=1000):
    for module in (documents, parts, reader):
        monkeypatch.setattr(module, "LONG_BYTES", 20 * size)
    monkeypatch.setattr(text, "PIECE_BYTES", size)
    monkeypatch.setattr(delimited, "BATCH_CHARACTERS", size)
    monkeypatch.setattr(records, "RECORDS_AT_ONCE", 250)


@pytest.mark.parametrize("name", [*FILES, "all.tar.gz", "all.zip"])
def test_a_file_that_is_streamed_reads_as_it_does_whole(tmp_path, monkeypatch, name):
    for each, data in FILES.items():
        (tmp_path / each).write_bytes(data)
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for each in ("wide.txt", "rows.csv", "web.txt"):
            archive.write(tmp_path / each, f"top/{each}")
    if name == "all.tar.gz":
        with tarfile.open(tmp_path / name, "w:gz", compresslevel=1) as archive:
            for each in ("wide.txt", "rows.csv"):
                archive.add(tmp_path / each, each)

    def read(recipe):
        stages, reading = read_tokens(Request(source_at([tmp_path / name]), recipe))
        found = stages.tokens
        assert bool(stored.folder_of(found.ids)) == (recipe is TIGHT)
        arrays = found.ids.tolist(), found.breaks.tolist()
        columns = {title: list(cells) for title, cells in found.document_columns.items()}
        return found.types, arrays, list(found.document_names), columns, reading

    whole = read(Recipe())
    in_small_pieces(monkeypatch)
    assert read(TIGHT) == whole


def test_a_broken_record_far_into_a_stream_is_found_by_its_line(tmp_path, monkeypatch):
    in_small_pieces(monkeypatch)
    lines = list(map(json.dumps, ROWS))
    lines[700] = '{"text": oops}'
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    with pytest.raises(InputError, match="on line 701"):
        wv.count(tmp_path / "a.jsonl", memory="1MB")


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_a_long_text_is_never_held_in_memory(tmp_path, monkeypatch, name):
    in_small_pieces(monkeypatch, 20_000)
    monkeypatch.setattr(stored, "SCANNED", 10_000)
    monkeypatch.setattr("wvexplorer.model.work.work._LEAST_TEXT_BYTES", 2**20)
    monkeypatch.setattr("wvexplorer.model.build.bands._FEWEST_CELLS", 2**16)
    monkeypatch.setattr("wvexplorer.model.text.tokenize._STREAM_BLOCK", 10_000)
    monkeypatch.setattr(counts, "_LOTTERY_BLOCK", 10_000)
    monkeypatch.setattr(counts, "_PAIRS_AT_ONCE", 50_000)
    peaks = []
    for copies in (1, 60):  # The first loads the modules.
        rows = (f'{n},"{line}"' for n, line in enumerate(LINES * copies))
        (tmp_path / name).write_text(
            "\n".join(["id,text", *rows] if "csv" in name else LINES * copies), "utf-8"
        )
        tracemalloc.start()
        wv.count(tmp_path / name, memory="20MB", text_column="text" if "csv" in name else None)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    # The buffers take one and a half times this text, so a copy of it would show.
    assert peaks[1] < 2 * (tmp_path / name).stat().st_size


def test_glove_shuffles_the_same_pairs_on_disk(source, monkeypatch):
    monkeypatch.setattr(glove, "_RUN", 1_000)
    settings, random = default_settings("glove", 1), np.random.default_rng(0)
    held, mapped = (
        glove.shuffled_cells(load(Request(source, recipe)).build.counts.matrix, settings, random)
        for recipe in (Recipe(dim=5), TIGHT)
    )
    assert stored.folder_of(mapped) and len(mapped) > 5_000
    np.testing.assert_array_equal(np.sort(mapped), np.sort(held))
    assert abs(np.corrcoef(mapped["word"][:1_000], np.arange(1_000))[0, 1]) < 0.1
    assert mapped["word"][:1_000].mean() == pytest.approx(held["word"].mean(), rel=0.1)


def test_the_working_files_go_with_the_space(source, litter):
    space = load(Request(source, TIGHT))
    assert space.text_fingerprint == load(Request(source, Recipe(dim=5))).text_fingerprint
    twin = load(Request(source, TIGHT))
    del space
    assert "ids" in litter() and twin.build.tokens.ids.any()
    del twin
    assert litter() == []


def test_the_window_takes_the_files_over_from_its_worker(source, litter, monkeypatch):
    monkeypatch.setattr(worker, "HEAVY_BYTES", 0)
    monkeypatch.setattr(worker, "HEAVY_TOKENS", 0)
    source.paths[0].write_text("\n".join(LINES * 20), "utf-8")  # too long for this budget
    first = worker.load_in_background(Request(source, Recipe(memory="300MB", dim=5)), silent)
    wider = Recipe(memory="300MB", dim=5, window=7)
    second = worker.load_in_background(request_for(source, wider, first), silent)
    del first
    assert stored.folder_of(second.build.tokens.ids) and litter().count("ids") == 1
    np.testing.assert_allclose(
        second.embedding.vectors, wv.build(source.paths, dim=5, window=7).vectors, atol=1e-6
    )
    del second
    assert litter() == []


@pytest.mark.parametrize("stage", ["Finding words", "Counting pairs", "Adding up", "Factoring"])
def test_an_interrupted_build_resumes(source, litter, monkeypatch, stage):
    monkeypatch.setattr(counts, "_PAIRS_AT_ONCE", 4_000)
    made = []
    for module, name in ((chunks, "_numbered"), (counts.ShardCounter, "count")):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a, real=real: made.append(real) or real(*a))
    expected, shards = load(Request(source, TIGHT)).embedding.vectors, len(made)

    def interrupt(now, done):
        if now == stage and (done > 0.2 or stage == "Factoring"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load(Request(source, TIGHT), interrupt)
    assert len(made) > shards and litter()
    np.testing.assert_array_equal(load(Request(source, TIGHT)).embedding.vectors, expected)
    assert len(made) == 2 * shards and litter() == []


@pytest.mark.parametrize("stage", ["Adding up", "Factoring"])
def test_shards_that_a_power_cut_has_damaged_are_made_again(source, private_folders, stage):
    def interrupt(now, done):
        if now == stage and (done or stage == "Factoring"):
            raise KeyboardInterrupt

    expected = load(Request(source, TIGHT)).embedding.vectors
    with pytest.raises(KeyboardInterrupt):
        load(Request(source, TIGHT), interrupt)
    shards = sorted((private_folders / "cache" / "builds").rglob("interim-*"))
    for number, path in enumerate(shards):
        data = path.read_bytes()
        half = data[: len(data) // 2]
        if path.name != "interim-bands":
            path.write_bytes([b"", half, half.ljust(len(data), b"\0")][number % 3])
    assert len(shards) > 10
    np.testing.assert_array_equal(load(Request(source, TIGHT)).embedding.vectors, expected)


def test_shards_are_not_used_after_an_edit_that_keeps_size_and_date(source, litter, monkeypatch):
    def interrupt(stage, _):
        if stage == "Factoring":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load(Request(source, TIGHT), interrupt)
    path, before = source.paths[0], source.paths[0].stat()
    path.write_bytes(path.read_bytes().replace("örd".encode(), b"ords"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size
    monkeypatch.setattr(scratch, "RESUMABLE_DAYS", -1)
    assert "words0" in load(Request(source, TIGHT)).embedding.words
    assert litter() == []


def test_shards_are_not_used_after_an_edit_to_the_labels_alone(tmp_path):
    def write(labels):
        rows = (f"{labels[n % 3]},{line.replace(',', '')}" for n, line in enumerate(LINES))
        (tmp_path / "a.csv").write_text("\n".join(["label,text", *rows]), "utf-8")
        os.utime(tmp_path / "a.csv", (0, 0))
        return source_at([tmp_path / "a.csv"])

    def interrupt(stage, _):
        if stage == "Factoring":
            raise KeyboardInterrupt

    recipe = replace(TIGHT, context="document", document="category")
    with pytest.raises(KeyboardInterrupt):
        load(Request(write("aab"), recipe), interrupt)
    again = load(Request(write("abb"), recipe)).build.counts.matrix
    fresh = load(Request(write("abb"), replace(recipe, memory=None))).build.counts.matrix
    assert (again != fresh).nnz == 0


@pytest.mark.parametrize("room", [0, 20, 40])
def test_a_full_disk_is_named_and_leaves_nothing(source, litter, monkeypatch, room):
    written, real = iter(range(room)), Path.open

    def open_until_full(path, mode="r", *more, **options):
        if mode == "wb" and next(written, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return real(path, mode, *more, **options)

    monkeypatch.setattr(Path, "open", open_until_full)
    with pytest.raises(InputError, match=r"disk is full.*WVEXPLORER_HOME"):
        wv.build(source.paths, memory="1MB")
    assert litter() == []


@pytest.mark.parametrize("size", ["2", "lots", "-1GB", "0GB", "1,000MB", True])
def test_a_bad_size_is_explained(source, size):
    with pytest.raises(InputError, match="such as 500MB or 2GB"):
        wv.count(source.paths, memory=size)


@pytest.mark.parametrize("size", ["2GB", " 1,5 g", "512MiB", 10**9, 2e9])
def test_sizes_as_people_write_them(source, size):
    assert wv.count(source.paths, memory=size).rows[0] == "wörd0"
