"""Finding the text behind a saved workspace."""

from dataclasses import replace
from functools import partial

from wvexplorer.gui.context import Context
from wvexplorer.gui.features.workspace_files.workspace_file import WorkspaceFile
from wvexplorer.gui.widgets import dialogs
from wvexplorer.workspace.loading.dataset import Dataset
from wvexplorer.workspace.state.source import MEMORY, Source, source_at
from wvexplorer.workspace.storage.reread_text import as_reread, reread
from wvexplorer.workspace.storage.wvx import found_beside, missing_paths


class SavedText:
    def __init__(self, context: Context, file: WorkspaceFile) -> None:
        self._context, self._store, self._file = context, context.store, file
        file.opened.connect(self._read_if_at_hand)
        self._store.load_failed.connect(self._ask_if_moved)

    def is_lacking(self) -> bool:
        scene = self._store.scene
        return bool(scene and scene.dataset.reading.is_corpus and scene.dataset.build is None)

    def find(self) -> None:
        source, path = self._store.state.source, self._file.path
        source = found_beside(source, path) if path else source
        if missing_paths(source) or source.named(MEMORY) is not None:
            self._ask_where(f"Where is {source.title}? It is not where it was when this was saved.")
        else:
            self._read(source)

    def _read_if_at_hand(self, dataset: Dataset) -> None:
        """Examples and typed text need no asking, unless reading them means training again."""
        source = dataset.source
        at_hand = not source.paths and source.named(MEMORY) is None
        if self.is_lacking() and at_hand and dataset.recipe.method == "svd":
            self._read(source)

    def _ask_if_moved(self, source: Source, _: Exception) -> None:
        if self.is_lacking() and source == self._store.state.source and missing_paths(source):
            self._ask_where(f"Another recipe needs the text. Where is {source.title}?")

    def _ask_where(self, question: str) -> None:
        files, folder = partial(self._choose, False), partial(self._choose, True)
        offers = [("Choose files…", files), ("Choose a folder…", folder)]
        self._context.banner.note(question, offers, "text")

    def _choose(self, is_folder: bool) -> None:
        if is_folder:
            paths = list(filter(None, [dialogs.open_folder(self._context.parent, "Find the text")]))
        else:
            paths = dialogs.open_paths(self._context.parent, "Find the text")
        if paths and self.is_lacking():
            self._read(replace(self._store.state.source, locations=source_at(paths).locations))

    def _read(self, source: Source) -> None:
        store, file = self._store, self._file
        assert store.scene
        saved = store.scene.dataset

        def is_still_showing() -> bool:
            return bool(store.scene and store.scene.dataset is saved and not store.is_loading)

        def take(dataset: Dataset) -> None:
            if is_still_showing():
                if file.saved and file.saved.source == saved.source:
                    file.saved = as_reread(file.saved, dataset)
                store.go_to("read the text", as_reread(store.state, dataset), dataset)
                store.cache.put(dataset)  # another recipe can start from its stages

        def done(result: tuple[Dataset, bool]) -> None:
            dataset, is_same = result
            if is_same:
                take(dataset)
            elif is_still_showing():
                self._context.banner.problem(
                    f"{source.title} has changed since this workspace was saved, so its counts do "
                    "not match the saved vectors.",
                    [("Rebuild from it", partial(take, dataset))],
                    "text",
                )

        store.run("read the text", partial(reread, saved, source), done)
