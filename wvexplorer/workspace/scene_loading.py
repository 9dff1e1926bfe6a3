"""The job that loads a dataset, and prepares its map before the window gets it."""

from wvexplorer.jobs.runner import Task
from wvexplorer.workspace.loading.changed_text import load_after
from wvexplorer.workspace.loading.dataset import Dataset
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import State


def load_scene(earlier: Dataset | None, state: State, task: Task) -> Dataset:
    """`state` is the one that the dataset is likely to get."""

    def prepared(dataset: Dataset) -> Dataset:
        scene = Scene(state, dataset, waits=False)
        if dataset.epochs:  # the store turns each epoch's map to match the last
            _ = scene.fitted_layout
        else:
            scene.prepare()
        return dataset

    dataset = load_after(earlier, state.key, task, lambda interim: task.offer(prepared(interim)))
    task("Drawing the map", 1)
    dataset.embedding.lexicon.prepare_search()
    return prepared(dataset)
