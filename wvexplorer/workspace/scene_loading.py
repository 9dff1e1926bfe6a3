"""The job that loads a space, and prepares its map before the window gets it."""

from wvexplorer.jobs.runner import Task
from wvexplorer.spaces.changed_text import load_after
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import State


def load_scene(earlier: Space | None, state: State, task: Task) -> Space:
    """`state` is the one that the space is likely to get."""

    def prepared(space: Space) -> Space:
        scene = Scene(state, space, waits=False)
        if space.epochs:  # the store turns each epoch's map to match the last
            _ = scene.fitted_layout
        else:
            scene.prepare()
        return space

    space = load_after(earlier, state.key, task, lambda interim: task.offer(prepared(interim)))
    task("Drawing the map", 1)
    space.embedding.lexicon.prepare_search()
    return prepared(space)
