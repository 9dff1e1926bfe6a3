"""The documents that a state asks for."""

from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.spaces.space import Space
from wvexplorer.spaces.steps.documents import documents_of
from wvexplorer.workspace.scene.lookup import Lookup


def documents_inputs(scene: Lookup) -> object:
    return scene.state.mapped_unit, scene.embedding


def documents_or_reason(scene: Lookup, progress: Progress = silent) -> Space | str:
    try:
        return documents_of(scene.space, scene.embedding, scene.state.mapped_unit, progress)
    except InputError as error:
        return str(error)
