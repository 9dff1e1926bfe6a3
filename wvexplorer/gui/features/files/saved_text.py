"""Finding the text behind a saved workspace."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from wvexplorer.gui import dialogs
from wvexplorer.gui.features.files.workspace_file import workspace_file_of
from wvexplorer.workspace.loading.dataset import Dataset
from wvexplorer.workspace.state.source import MEMORY, Source, source_at
from wvexplorer.workspace.storage.reread_text import reread
from wvexplorer.workspace.storage.wvx import found_beside, missing_paths, relocated

if TYPE_CHECKING:
    from wvexplorer.gui.shell.window import Window


def install(window: "Window") -> None:
    workspace_file_of(window).opened.connect(partial(_read_if_at_hand, window))
    window.store.load_failed.connect(partial(_ask_if_moved, window))


def lacks_text(window: "Window") -> bool:
    scene = window.store.scene
    return bool(scene and scene.dataset.reading.is_corpus and scene.dataset.build is None)


def find_text(window: "Window") -> None:
    source, path = window.store.state.source, workspace_file_of(window).path
    source = found_beside(source, path) if path else source
    if missing_paths(source) or source.named(MEMORY) is not None:
        _ask_where(window, f"Where is {source.title}? It is not where it was when this was saved.")
    else:
        _read(window, source)


def _read_if_at_hand(window: "Window", dataset: Dataset) -> None:
    """Examples and typed text need no asking, unless reading them means training again."""
    source = dataset.source
    at_hand = not source.paths and source.named(MEMORY) is None
    if lacks_text(window) and at_hand and dataset.recipe.method == "svd":
        _read(window, source)


def _ask_if_moved(window: "Window", source: Source, _: Exception) -> None:
    if lacks_text(window) and source == window.store.state.source and missing_paths(source):
        _ask_where(window, f"Another recipe needs the text. Where is {source.title}?")


def _ask_where(window: "Window", question: str) -> None:
    def choose(is_folder: bool) -> None:
        if is_folder:
            paths = list(filter(None, [dialogs.open_folder(window, "Find the text")]))
        else:
            paths = dialogs.open_paths(window, "Find the text")
        if paths and lacks_text(window):
            locations = source_at(paths).locations
            _read(window, replace(window.store.state.source, locations=locations))

    offers = [
        ("Choose files…", partial(choose, False)),
        ("Choose a folder…", partial(choose, True)),
    ]
    window.banner.note(question, offers, "text")


def _read(window: "Window", source: Source) -> None:
    store, keeper = window.store, workspace_file_of(window)
    assert store.scene
    saved = store.scene.dataset

    def is_still_showing() -> bool:
        return bool(store.scene and store.scene.dataset is saved and not store.is_loading)

    def take(dataset: Dataset) -> None:
        if is_still_showing():
            if keeper.saved and keeper.saved.source == saved.source:
                keeper.saved = relocated(keeper.saved, source)
            store.go_to("read the text", relocated(store.state, source), dataset)
            store.cache.put(dataset)  # another recipe can start from its stages

    def done(result: tuple[Dataset, bool]) -> None:
        dataset, is_same = result
        if is_same:
            take(dataset)
        elif is_still_showing():
            window.banner.problem(
                f"{source.title} has changed since this workspace was saved, so its counts do not "
                "match the saved vectors.",
                [("Rebuild from it", partial(take, dataset))],
                "text",
            )

    store.run("read the text", partial(reread, saved, source), done)
