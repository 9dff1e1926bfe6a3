"""A build keeps within `memory`, or refuses before the work and names a budget that will do."""

import re
import subprocess
import sys

import pytest

import wvexplorer as wv
from tests.texts import prose
from wvexplorer.model import limits
from wvexplorer.model.errors import InputError
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.work.work import PROGRAM_BYTES, Work
from wvexplorer.spaces.key import source_at
from wvexplorer.spaces.load import Request, load

PEAK = """
import re, sys, wvexplorer as wv
wv.build(sys.argv[1], memory=sys.argv[2])
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def orders(lines):
    return "".join(f"order a{n} of b{n} was sent to c{n}.\n" for n in range(lines))


def named_budget(function, *arguments, **settings):
    with pytest.raises(InputError, match="raise memory") as caught:
        function(*arguments, **settings)
    return re.search(r"needs about (\S+) of", str(caught.value))[1]


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize("text", [orders(60_000), prose(12_000, 3_000)], ids=["ids", "prose"])
def test_the_budget_that_a_refusal_names_is_kept(tmp_path, text):
    (path := tmp_path / "a.txt").write_text(text, "utf-8")
    budget = named_budget(wv.build, path, memory="50MB")
    kilobytes = subprocess.check_output([sys.executable, "-c", PEAK, path, budget])
    assert 0.4 < 1024 * int(kilobytes) / limits.memory_bytes(budget) <= 1


@pytest.mark.parametrize("method", ["svd", "skipgram", "glove"])
def test_vectors_that_cannot_fit_are_refused_before_counting(tmp_path, method):
    (path := tmp_path / "a.txt").write_text(orders(5_000), "utf-8")
    recipe, stages = Recipe(method=method, min_count=1, dim=4_000, memory="600MB"), set()
    named_budget(load, Request(source_at([path]), recipe), lambda stage, _: stages.add(stage))
    assert stages == {"Reading text", "Finding words"}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "measure",
    [
        lambda folder, **settings: wv.stability(folder, "wörd9", **settings),
        lambda folder, **settings: wv.documents(folder, "file", **settings),
        lambda folder, **settings: wv.change(folder, "year", **settings),
    ],
    ids=["stability", "documents", "change"],
)
def test_what_is_made_from_a_text_later_has_its_budget(tmp_path, monkeypatch, measure):
    for year in range(1990, 1996):
        (tmp_path / f"{year}.txt").write_text(prose(60, 60, seed=year), "utf-8")
    budgets, check = [], Work.check
    monkeypatch.setattr(
        Work, "check", lambda work, *a, **k: budgets.append(work) or check(work, *a, **k)
    )
    measure(tmp_path, memory="300MB")
    assert len(set(budgets)) > 1 and {each.budget.memory for each in budgets} == {300_000_000}


@pytest.mark.parametrize(
    ("own", "files"),
    [
        ("0::/\n", {"memory.max": 900, "memory.current": 500, "memory.stat": "inactive_file 200"}),
        (
            "0::/job/step\n",
            {
                "job/step/memory.max": "max",
                "job/memory.max": 700,
                "job/memory.current": 100,
                "job/memory.stat": "anon 100",
            },
        ),
        (
            "5:cpu,cpuacct:/docker/1\n4:memory:/docker/1\n",
            {
                "memory/memory.limit_in_bytes": 800,
                "memory/memory.usage_in_bytes": 300,
                "memory/memory.stat": "total_inactive_file 100",
            },
        ),
    ],
    ids=["container", "batch job", "version 1"],
)
def test_the_default_budget_is_within_a_containers_limit(tmp_path, monkeypatch, own, files):
    for name, value in (files | {"own": own}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(re.sub(r"00$", "00000000", str(value)))  # in MB
    monkeypatch.setattr(limits, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(limits, "_GROUPS", tmp_path)
    assert limits.free_memory() == 600_000_000
    assert Work().memory == (600_000_000 + PROGRAM_BYTES) // 2
    with pytest.raises(InputError, match=r"0\.6 GB is free"):
        wv.build([orders(5_000).split()], min_count=1, dim=4_000)
