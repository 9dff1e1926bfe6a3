import pytest

from wvexplorer.model.progress import silent
from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces import worker
from wvexplorer.spaces.key import Source
from wvexplorer.spaces.load import Request


@pytest.mark.parametrize("room, kept", [(5, [0, 4, 8, 11]), (0, [0, 11])])
def test_over_budget_the_snapshots_thin_evenly_and_the_last_stays(monkeypatch, room, kept):
    monkeypatch.setattr(worker, "EPOCH_BUDGET_BYTES", room * 5 * 4 * 4)  # 5 words x 4 floats
    request = Request(Source(text="a b c d e " * 40), Recipe(method="glove", epochs=11, dim=4))
    offered = []
    space = worker.load_in_background(request, silent, offered.append)
    assert [epoch.number for epoch in space.epochs] == kept
    assert (space.epochs[-1].vectors == space.embedding.vectors).all()
    assert len(space.build.training.losses) == 12
    assert max(len(each.epochs) for each in offered) <= max(room, 2)
