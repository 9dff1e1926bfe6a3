import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import wvexplorer
from wvexplorer.model.cached import cached_property


def test_two_instances_work_out_a_property_at_once_and_each_only_once():
    both = threading.Barrier(2, timeout=10)

    class Scene:
        @cached_property
        def place(self):
            return both.wait()

    scenes = Scene(), Scene()
    with ThreadPoolExecutor(2) as threads:
        places = list(threads.map(lambda scene: scene.place, scenes))
    assert sorted(places) == [0, 1] and [scene.place for scene in scenes] == places


def test_nothing_in_the_workspace_uses_the_locking_one():
    for path in (Path(wvexplorer.__file__).parent / "workspace").rglob("*.py"):
        lines = path.read_text("utf-8").splitlines()
        assert not any("functools" in line and "cached_property" in line for line in lines), path
