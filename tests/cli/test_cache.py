"""Listing and clearing the working files, also in a folder that machines share."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

from wvexplorer.cli import main
from wvexplorer.model.work import scratch
from wvexplorer.model.work.scratch import HOST, Scratch


@pytest.fixture
def root(private_folders):
    return private_folders / "cache/builds"


@pytest.fixture(scope="module")
def ended():
    with subprocess.Popen([sys.executable, "-c", ""]) as process:
        return process.pid


def filled(root, key, size, owner=None):
    """A build's folder, which is ours unless another `owner` is named."""
    made = Scratch.named(root, key)
    (made.folder / "shard").write_bytes(bytes(size))
    if owner:
        made.leave()
        (made.folder / "nobody.owner").rename(made.folder / f"{owner}.owner")
    return made


def listed(capsys, *flags):
    assert main(["cache", "--json", *flags]) == 0
    found = json.loads(capsys.readouterr().out)
    return found["freed"], {each["bytes"]: each for each in found["entries"]}


def test_all_that_is_not_in_use_is_cleared(root, ended, capsys):
    ours = filled(root, "ours", 1)
    filled(root, "elsewhere", 2, f"{ended}@other.example")
    filled(root, "crashed", 4, f"{ended}@{HOST}")
    cancelled = filled(root, "cancelled", 8, "nobody").folder
    for each in (*cancelled.iterdir(), cancelled):
        os.utime(each, (0, each.stat().st_mtime - 3600))
    (root.parent / "vectors").mkdir()
    for name, size in {"vectors/a": 16, "vectors/b": 32, "encoded.sqlite": 64, "mine": 9}.items():
        (root.parent / name).write_bytes(bytes(size))
    mapped = np.memmap(root.parent / "vectors/a", mode="c")

    freed, entries = listed(capsys)
    states = {size: each["state"] for size, each in entries.items()}
    assert states == (
        dict.fromkeys((1, 2, 16), "in use")
        | dict.fromkeys((4, 8), "resumable")
        | dict.fromkeys((32, 64), "unused")
    )
    assert (freed, entries[2]["users"]) == (0, [f"{ended}@other.example"])
    assert entries[8]["age"] >= 3600

    freed, entries = listed(capsys, "--clear")
    assert (freed, set(entries)) == (4 + 8 + 32 + 64, {1, 2, len(mapped)})
    assert ours.has_results
    assert len(list(root.iterdir())) == 2
    assert (root.parent / "mine").exists()


def test_the_table_and_what_was_freed(root, capsys):
    assert main(["cache"]) == 0
    assert "holds 0.0 MB" in capsys.readouterr().err
    filled(root, "cancelled", 1_500_000, "nobody")
    main(["cache"])
    assert "1.5 MB" in capsys.readouterr().out
    main(["cache", "--clear"])
    assert "Freed 1.5 MB" in capsys.readouterr().err


def test_another_machines_build_is_neither_taken_over_nor_swept(root, ended, monkeypatch):
    monkeypatch.setattr(scratch, "RESUMABLE_DAYS", -1)
    for pid in (ended, os.getpid()):  # which mean nothing here
        theirs = filled(root, pid, 1, f"{pid}@other").folder
        assert not Scratch.named(root, pid).has_results
        assert {each.name for each in theirs.iterdir()} == {"shard", f"{pid}@other.owner"}


def test_a_crashed_build_of_this_machine_is_resumed(root, ended):
    filled(root, "key", 1, f"{ended}@{HOST}")
    assert Scratch.named(root, "key").has_results
