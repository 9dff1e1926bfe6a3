import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from wvexplorer.formats.vectors import cache
from wvexplorer.formats.vectors.reader import is_cached, read_vectors


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "SMALLEST_BYTES", 0)
    path = tmp_path / "v.csv"
    path.write_text("word,x,y,pos\na,1,2,det\nb,3,4,noun\nb,5,6,verb\n")
    return path


@pytest.fixture
def entries(private_folders):
    return lambda: list(private_folders.glob("cache/vectors/*"))


def contents(path, **options):
    file = read_vectors(path, **options)
    return file.embedding.words, file.embedding.vectors.tolist(), file.notes, file.metadata


def test_the_second_opening_parses_nothing(source):
    assert not is_cached(source)
    first, stages = contents(source), []
    assert is_cached(source)
    assert not is_cached(source, limit=1)
    assert contents(source, progress=lambda stage, done: stages.append(stage)) == first
    assert not stages


def test_a_changed_file_replaces_its_entry(source, entries):
    contents(source)
    source.write_text("c 7 8\n")
    assert contents(source)[:2] == (["c"], [[7, 8]])
    assert len(entries()) == 1


@pytest.mark.parametrize("has_ctime", [True, False])
def test_an_edit_that_keeps_size_and_date_is_noticed(source, monkeypatch, has_ctime):
    if not has_ctime:  # as on Windows, where nothing but the content tells
        entry = cache.entry_for([source], None)
        monkeypatch.setattr(cache, "entry_for", lambda *_: entry)
        monkeypatch.setattr(cache, "_records_changes", lambda _: False)
    before = source.stat()
    assert contents(source)[1][0] == [1, 2] and is_cached(source)
    time.sleep(0.02)  # a tick of the file system's clock
    source.write_text(source.read_text().replace("1,2", "7,8"))
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert contents(source)[1][0] == [7, 8]


def test_a_changed_word_list_is_noticed(source):
    source.write_text("1.5\t2\n3.5\t4\n")
    for words in (["a", "b"], ["cat", "dog"]):
        source.with_name("metadata.tsv").write_text("\n".join(words), "utf-8")
        assert contents(source)[0] == words


def test_damage_anywhere_in_an_entry_is_only_a_miss(source, entries):
    first = contents(source)
    (entry,) = entries()
    whole = entry.read_bytes()
    for at in range(0, len(whole), 7):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x80]) + whole[at + 1 :]):
            entry.unlink()
            entry.write_bytes(damaged)
            assert contents(source) == first


def test_a_cache_that_cannot_be_written_is_done_without(source, private_folders):
    (private_folders / "cache").write_text("a file is in the way")
    assert contents(source)[0] == ["a", "b"]
    assert not is_cached(source)


def test_the_longest_unused_entry_makes_room(source, entries, monkeypatch):
    contents(source, limit=10)
    monkeypatch.setattr(cache, "CAPACITY_BYTES", 2 * entries()[0].stat().st_size)
    contents(source, limit=11)
    for entry in entries():
        os.utime(entry, (0, 0))
    contents(source, limit=10)
    contents(source, limit=12)
    assert [is_cached(source, limit=limit) for limit in (10, 11, 12)] == [True, False, True]


def test_readers_at_once_agree(source):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(contents, [source] * 24))
    assert all(result == results[0] for result in results)


def test_cancel_leaves_nothing_behind(source, entries):
    class Cancelled(Exception):
        pass

    def cancel(stage, done):
        if "copy" in stage:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_vectors(source, progress=cancel)
    assert not entries()
