import io
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

from wvexplorer.jobs import wire
from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces.key import Source
from wvexplorer.spaces.load import Request, load
from wvexplorer.spaces.space import Space

ABANDON_A_WORKER = """
import os, psutil
from wvexplorer.jobs.process import call_in_process
from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces.load import Request
from wvexplorer.spaces.space import Space
from wvexplorer.spaces.key import Source

def die_once_it_works(stage, done):
    if stage != "Starting":
        print(psutil.Process().children()[0].pid, flush=True)
        os._exit(0)

request = Request(Source(("example:atlas",)), Recipe(dim=2000))
call_in_process("wvexplorer.spaces.worker", request, Space, die_once_it_works)
"""


def test_space_crosses_the_pipe_whole():
    recipe = Recipe(stopwords=("the",), power=1.0)
    sent, pipe = load(Request(Source(text="The cat sat. A café shut."), recipe)), io.BytesIO()
    wire.send(pipe, wire.pack(sent))
    got = wire.receive(io.BytesIO(pipe.getvalue()), (Space,))
    assert got.key == sent.key and got.build.plan == sent.build.plan
    assert got.embedding is got.build.embedding and got.embedding.words == sent.embedding.words
    np.testing.assert_array_equal(got.embedding.vectors, sent.embedding.vectors)
    assert (got.build.counts.matrix != sent.build.counts.matrix).nnz == 0
    with pytest.raises(EOFError):
        wire.receive(io.BytesIO(pipe.getvalue()[:-1]), (Space,))


def test_a_worker_does_not_outlive_a_killed_app():
    command = [sys.executable, "-c", ABANDON_A_WORKER]
    pid = int(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    with pytest.raises(psutil.NoSuchProcess):
        for _ in range(3000):
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                raise psutil.NoSuchProcess(pid)
            time.sleep(0.01)
