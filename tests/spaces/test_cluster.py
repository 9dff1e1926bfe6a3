"""On a real cluster: a scheduler in this process, and workers in their own, all on loopback."""

import importlib
import json
import logging
import os
import re
import shutil
import socket
import ssl
import subprocess
import sys
import time
import zipfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import distributed
import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster

import wvexplorer as wv
from tests.texts import prose
from wvexplorer.cli import main
from wvexplorer.formats.corpus import documents, parts, reader
from wvexplorer.formats.files.folders import MANUAL
from wvexplorer.model.build import counts
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg import basis
from wvexplorer.model.progress import Stage
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text import chunks
from wvexplorer.model.text.tokens import Tokens
from wvexplorer.model.work import cluster as module
from wvexplorer.model.work.work import Work
from wvexplorer.spaces.key import source_at
from wvexplorer.spaces.load import Request, load, read_tokens
from wvexplorer.spaces.space import fingerprint_of

SETTINGS = {"dim": 12, "rank": 12, "min_count": 1, "memory": "4MB"}
ON_LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
SCHEDULER = f"""
import sys, time, distributed
options = {ON_LOOPBACK} | dict(scheduler_port=int(sys.argv[1]), protocol="tcp://")
with distributed.LocalCluster(n_workers=1, processes=False, **options):
    print(flush=True)
    time.sleep(100)
"""


@pytest.fixture(scope="module")
def cluster():
    options = {"threads_per_worker": 1, "silence_logs": logging.CRITICAL, **ON_LOOPBACK}
    with LocalCluster(n_workers=2, **options) as started:
        yield started


@pytest.fixture
def path(tmp_path, monkeypatch, tiny_budgets):
    monkeypatch.setattr(counts, "_PAIRS_AT_ONCE", 10_000)
    (tmp_path / "a.txt").write_text(prose(2_000), "utf-8")
    return tmp_path / "a.txt"


@pytest.fixture
def closed_address(monkeypatch):
    monkeypatch.setattr(module, "CONNECT_SECONDS", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"tcp://127.0.0.1:{server.getsockname()[1]}"


def agreement(one, other):
    def nearest(embedding, word):
        return {each.word for each in embedding.neighbors(word)}

    return np.mean([len(nearest(one, w) & nearest(other, w)) for w in one.words[:200]]) / 10


@pytest.mark.parametrize("chosen", [{"subsample": 1e-3}, {"direction": "left"}], ids=str)
def test_it_gives_what_one_machine_does(cluster, path, chosen):
    settings = SETTINGS | chosen
    here = load(Request(source_at([path]), Recipe(**settings | {"memory": None})))
    recipe, stages = Recipe(scheduler=cluster.scheduler_address, **settings), {}
    there = load(Request(source_at([path]), recipe), stages.__setitem__)
    assert (there.build.counts.matrix != here.build.counts.matrix).nnz == 0
    assert not there.build.factors.exact and agreement(here.embedding, there.embedding) >= 0.97
    names = "Reading text, Finding words, Counting pairs, Adding up, Weighting, Factoring"
    assert [Stage.of(each)[:2] for each in stages] == [(n, "2 workers") for n in names.split(", ")]


@pytest.fixture
def small_shares(cluster, monkeypatch):
    def cut_at(size):
        for name in ("documents", "parts"):
            importlib.import_module(f"wvexplorer.formats.corpus.{name}").LONG_BYTES = size

    monkeypatch.setattr(reader, "LONG_BYTES", 30_000)
    with Client(cluster, set_as_default=False) as client:
        client.run(cut_at, 30_000)
        yield
        client.run(cut_at, documents.LONG_BYTES)


def test_the_workers_read_an_address_in_ranges_and_we_read_nothing(
    cluster, server, tiny_budgets, small_shares, monkeypatch
):
    lines = prose(900).replace("Wörd1 ", "New York wör-\nd1 ").splitlines()
    (server.root / "a.txt").write_text("\n".join(lines), "utf-8")
    records = (json.dumps({"n": n, "text": line}) for n, line in enumerate(lines))
    (server.root / "b.jsonl").write_text("\n".join(records))
    with zipfile.ZipFile(server.root / "c.zip", "w") as archive:
        for seed in range(4):
            archive.writestr(f"{seed}.txt", prose(200, seed=seed))
    settings = SETTINGS | {"phrases": True}
    here = load(Request(source_at([server.root]), Recipe(**settings))).build

    monkeypatch.setattr(parts.PartReader, "read", None)
    monkeypatch.setattr(chunks, "_numbered", None)
    monkeypatch.setattr(counts.ShardCounter, "_count_block", None)
    monkeypatch.setattr(basis._Slab, "_each", None)
    recipe = Recipe(scheduler=cluster.scheduler_address, **settings)
    there = load(Request(source_at([f"{server.url}/"]), recipe)).build
    assert there.tokens.rejoined == here.tokens.rejoined > 0 and "new_york" in there.counts.rows
    assert fingerprint_of(there.tokens) == fingerprint_of(here.tokens)
    assert list(there.tokens.document_names) == list(here.tokens.document_names)
    assert (there.counts.matrix != here.counts.matrix).nnz == 0
    assert server.requests.count("/a.txt") > 2 * (server.root / "a.txt").stat().st_size / 30_000


@pytest.mark.skipif(sys.platform != "linux", reason="needs a path that differs by process")
@pytest.mark.parametrize("is_noticed_at_once", [True, False])
def test_files_that_the_workers_do_not_see_are_read_for_them(
    cluster, path, monkeypatch, is_noticed_at_once
):
    for each in (documents, reader):
        monkeypatch.setattr(each, "LONG_BYTES", 30_000)
    if not is_noticed_at_once:
        monkeypatch.setattr(module.Cluster, "sees", lambda *_: True)
    monkeypatch.chdir(path.parent)
    source = source_at([f"/proc/self/cwd/{path.name}"])
    here, there = (
        read_tokens(Request(source, Recipe(scheduler=address)))
        for address in (None, cluster.scheduler_address)
    )
    assert fingerprint_of(there[0].tokens) == fingerprint_of(here[0].tokens)
    assert ("do not see the files" in "".join(there[1].notes)) == is_noticed_at_once


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_stability_and_change_rebuild_on_the_workers(cluster, tmp_path, monkeypatch):
    (folder := tmp_path / "texts").mkdir()
    for year in range(1990, 1996):
        (folder / f"{year}.txt").write_text(prose(60, 60, seed=year), "utf-8")

    def measured(**settings):
        stable = [(each.word, each.share) for each in wv.stability(folder, "wörd9", **settings)]
        changed = wv.change(folder, "year", [1993], **settings)
        return stable, {each.word: round(each.score, 3) for each in changed}

    here = measured()
    monkeypatch.setattr(Tokens, "excerpt", None)
    assert measured(scheduler=cluster.scheduler_address) == here


def test_cancel_frees_the_workers_and_the_build_resumes(cluster, path):
    request = Request(source_at([path]), Recipe(scheduler=cluster.scheduler_address, **SETTINGS))

    def cancel(stage, done):
        if stage.startswith("Factoring") and done > 0.2:
            assert any(worker.actors for worker in cluster.scheduler.workers.values())
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load(request, cancel)
    while cluster.scheduler.tasks:
        time.sleep(0.05)
    stages = {}
    load(request, stages.__setitem__)
    names = [Stage.of(each).name for each in stages]
    assert "Adding up (resumed)" in names and "Counting pairs (resumed)" not in names


def keep_reporting(report):
    while True:
        report()
        time.sleep(0.01)


def test_cancel_stops_a_task_that_is_running(cluster, tmp_path):
    def is_running():
        return any(client.run(lambda dask_worker: dask_worker.state.executing_count).values())

    def cancel_once_running():
        if is_running():
            raise KeyboardInterrupt

    work = Work(None, cluster.scheduler_address, tmp_path)
    endless = partial(keep_reporting, work.within_task(print))
    with Client(cluster, set_as_default=False) as client:
        with pytest.raises(KeyboardInterrupt), work:
            work.run(endless, cancel_once_running)
        while is_running():
            time.sleep(0.05)
        assert not cluster.scheduler.tasks


def test_the_command_counts_on_it(cluster, path, capsys):
    assert main(["counts", str(path), "--max-words", "9"]) == 0
    alone = capsys.readouterr().out
    flags = ["--scheduler", cluster.scheduler_address, "--memory", "1GB"]
    assert main(["counts", str(path), "--max-words", "9", *flags]) == 0
    assert capsys.readouterr().out == alone


def test_a_saved_workspace_names_no_scheduler_and_may_not(cluster, path, closed_address):
    saved, forged = path.with_name("a.wvx"), path.with_name("b.wvx")
    flags = ["--scheduler", cluster.scheduler_address, "--max-words", "30", "-o", str(saved)]
    assert main(["build", str(path), *flags]) == 0
    with zipfile.ZipFile(saved) as archive, zipfile.ZipFile(forged, "w") as copy:
        for name in archive.namelist():
            data = archive.read(name)
            assert b"tcp://" not in data
            if name == "state.json":
                data = json.dumps(json.loads(data) | {"recipe": {"scheduler": closed_address}})
            copy.writestr(name, data)
    assert len(wv.load(saved)) == 30
    with pytest.raises(InputError, match="scheduler` is not a known field"):
        wv.load(forged)


def test_a_worker_that_is_killed_changes_nothing(cluster, path):
    with Client(cluster, set_as_default=False) as client:
        client.wait_for_workers(2)
        victims = list(client.run(lambda: psutil.Process().pid).values())
    due = dict(zip(("Counting pairs", "Factoring"), victims, strict=True))

    def kill_midway(stage, done):
        if done > 0.2 and (stage := Stage.of(stage).name) in due:
            psutil.Process(due.pop(stage)).kill()

    recipe = Recipe(scheduler=cluster.scheduler_address, **SETTINGS)
    there = load(Request(source_at([path]), recipe), kill_midway)
    here = load(Request(source_at([path]), Recipe(**SETTINGS)))
    assert not due and (there.build.counts.matrix != here.build.counts.matrix).nnz == 0
    np.testing.assert_allclose(there.embedding.vectors, here.embedding.vectors, atol=1e-3)


def test_an_unreachable_scheduler_is_told_quickly(path, closed_address, private_folders):
    started = time.monotonic()
    with pytest.raises(InputError, match=f"No Dask scheduler answers at {closed_address}"):
        wv.build(path, scheduler=closed_address)
    assert time.monotonic() - started < 20
    assert not list((private_folders / "cache" / "builds").iterdir())


def test_a_scheduler_without_workers_is_told(path, monkeypatch):
    monkeypatch.setattr(module, "CONNECT_SECONDS", 1.5)
    with LocalCluster(n_workers=0, **ON_LOOPBACK) as idle:  # noqa: SIM117
        with pytest.raises(InputError, match="has no workers"):
            wv.count(path, scheduler=idle.scheduler_address)


def test_another_version_of_dask_is_named(cluster, path, monkeypatch):
    ours = distributed.__version__
    theirs = {"packages": {"distributed": "2024.1.0", "python": "3.11.7.final.0"}}
    monkeypatch.setitem(cluster.scheduler.handlers, "versions", lambda: theirs)
    with pytest.raises(InputError, match=f"has Dask 2024.1.0, and this machine has {ours}"):
        wv.count(path, scheduler=cluster.scheduler_address)


@pytest.mark.skipif(os.name == "nt" or not shutil.which("openssl"), reason="needs sh and openssl")
def test_the_manuals_cluster_works_as_typed_and_only_with_its_key(path, closed_address, tmp_path):
    port, shared = closed_address.rpartition(":")[2], tmp_path / "shared"
    page = (MANUAL / "large" / "cluster.md").read_text("utf-8")
    page = page.replace("HOST:8786", f"127.0.0.1:{port}").replace("/shared/wvexplorer", str(shared))
    page = page.replace("--host WORKER", "--host 127.0.0.1").replace("/shared/corpus", "corpus")
    make_key, scheduler, worker, build = re.findall(r"```sh\n(.*?)```", page, re.DOTALL)
    (tmp_path / "corpus").mkdir()
    path.rename(tmp_path / "corpus" / path.name)
    programs = "".join(
        f'{name}() {{ "{sys.executable}" -m {name} "$@"; }}\n' for name in ("dask", "wvexplorer")
    )
    settings = {"HOME": str(tmp_path), "PYTHONPATH": str(Path(wv.__file__).parents[1])}

    def start(script):
        command = ["sh", "-ec", programs + script]
        return psutil.Popen(command, cwd=tmp_path, env=os.environ | settings)

    assert start(make_key).wait() == 0
    servers = [start(scheduler), start(worker)]
    try:
        while len(listening_in(servers[1])) < 3:  # a nanny, its worker and its status page
            assert all(each.poll() is None for each in servers)
            time.sleep(0.2)
        assert start(build).wait() == 0
        assert {ip for each in servers for ip in listening_in(each)} == {"127.0.0.1"}
        for scheme in ("tcp", "tls"):
            with pytest.raises(InputError, match="No Dask scheduler answers"):
                wv.count(tmp_path / "corpus", scheduler=f"{scheme}://127.0.0.1:{port}")
        # A client that trusts the scheduler is still turned away if it shows no key of its own.
        keyless = ssl.create_default_context(cafile=tmp_path / "cluster-key" / "cert.pem")
        keyless.check_hostname = False
        with (
            keyless.wrap_socket(socket.create_connection(("127.0.0.1", port), 10)) as connection,
            suppress(ssl.SSLError, ConnectionError),
        ):
            assert not connection.recv(1)
    finally:
        started = [each for shell in servers for each in (shell, *shell.children(recursive=True))]
        for each in started:
            with suppress(psutil.NoSuchProcess):
                each.kill()
        psutil.wait_procs(servers)
    assert len(wv.load(tmp_path / "corpus.bin")) > 100


def listening_in(shell):
    sockets = (each for child in shell.children(recursive=True) for each in child.net_connections())
    return [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN]


def test_nothing_tells_users_to_install_by_our_name():
    """It is not published, so a stranger could take it."""
    root = Path(wv.__file__).parents[1]
    files = [root / "README.md", *MANUAL.rglob("*.md"), *(root / "wvexplorer").rglob("*.py")]
    by_name = re.compile(r"""wvexplorer\[[a-z]|install ["']?wvexplorer""")
    assert not [each.name for each in files if by_name.search(each.read_text("utf-8"))]


def test_the_missing_extra_is_named(path, closed_address, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r'pip install "\.\[cluster\]"'):
        wv.count(path, scheduler=closed_address)


@pytest.mark.parametrize(("fate", "told"), [("kill", "was lost"), ("suspend", "no longer answers")])
def test_a_lost_scheduler_is_told_in_one_line(
    path, monkeypatch, caplog, closed_address, fate, told
):
    monkeypatch.setattr(module, "CONNECT_SECONDS", 2)
    if fate == "suspend":  # a killed one would seem silent while Dask still tries to reconnect
        monkeypatch.setattr(module, "SILENT_SECONDS", 1)
    port = closed_address.rpartition(":")[2]
    scheduler = psutil.Popen([sys.executable, "-c", SCHEDULER, port], stdout=subprocess.PIPE)

    def lose_it(stage, _):
        if stage.startswith("Counting pairs") and scheduler.poll() is None:
            getattr(scheduler, fate)()

    with scheduler:
        try:
            scheduler.stdout.readline()
            recipe = Recipe(scheduler=closed_address, **SETTINGS)
            with pytest.raises(InputError, match=told) as caught:
                load(Request(source_at([path]), recipe), lose_it)
        finally:
            with suppress(psutil.NoSuchProcess):
                scheduler.kill()
    assert "resumes" in caught.value.__notes__[0]
    assert not [each for each in caplog.records if each.exc_info]
    stages = []
    load(Request(source_at([path]), Recipe(**SETTINGS)), lambda stage, _: stages.append(stage))
    assert "Counting pairs (resumed)" in stages
