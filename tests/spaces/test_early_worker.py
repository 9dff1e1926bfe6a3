import numpy as np
import psutil
import pytest

from wvexplorer.jobs.spawn import started_early, waiting
from wvexplorer.model.progress import silent
from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces import FIRST_SOURCE, WORKER, worker
from wvexplorer.spaces.key import Source
from wvexplorer.spaces.load import Request, load

ATLAS = Request(Source((FIRST_SOURCE,)), Recipe())


@pytest.fixture(autouse=True)
def no_process_is_left():
    before = set(psutil.Process().children())
    yield
    assert set(psutil.Process().children()) <= before


def test_the_first_atlas_comes_from_the_process_and_is_the_usual_one(monkeypatch):
    monkeypatch.delattr(worker, "load")
    with started_early(WORKER, FIRST_SOURCE):
        early = worker.load_in_background(ATLAS, silent)
        assert not waiting
    usual = load(ATLAS)
    assert early.embedding.words == usual.embedding.words and early.reading == usual.reading
    np.testing.assert_allclose(early.embedding.vectors, usual.embedding.vectors, atol=1e-4)


def test_another_recipe_is_built_as_asked():
    with started_early(WORKER, FIRST_SOURCE):
        space = worker.load_in_background(Request(ATLAS.source, Recipe(dim=7)), silent)
    assert space.embedding.dim == 7


def test_the_atlas_is_built_here_if_the_process_has_died():
    before = set(psutil.Process().children())
    with started_early(WORKER, FIRST_SOURCE):
        (child,) = set(psutil.Process().children()) - before
        child.kill()
        assert "paris" in worker.load_in_background(ATLAS, silent).embedding


def test_a_process_that_is_never_asked_is_stopped():
    with started_early(WORKER, FIRST_SOURCE):
        pass
    assert not waiting
