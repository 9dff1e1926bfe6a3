"""The ways to open texts and vectors, among them the list of what was opened lately."""

import os
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from wvexplorer.formats.examples.catalogue import EXAMPLES
from wvexplorer.formats.hub.catalogue import DOWNLOADS
from wvexplorer.gui.context import Context
from wvexplorer.gui.opener import ATLAS, Opener
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.menus import always
from wvexplorer.model.errors import InputError
from wvexplorer.spaces.key import EXAMPLE, HUB, Paths, Source
from wvexplorer.spaces.space import SAMPLE_NOTE, Space
from wvexplorer.spaces.steps.transforms import DropTop
from wvexplorer.workspace.lessons.shipped import title_of

_MOST = 10


def install(context: Context, opener: Opener, settings: QSettings) -> None:
    store, menus, parent = context.store, context.menus, context.parent

    def open_files() -> None:
        opener.open_locations(dialogs.open_paths(parent, "Open"))

    def open_folder() -> None:
        if folder := dialogs.open_folder(parent, "Open a folder of texts, or a model's folder"):
            opener.open_locations([folder])

    def take_text(text: str) -> None:
        if not text.strip():
            raise InputError("Type or paste some text first.")
        opener.open(Source(text=text))

    def paste() -> None:
        hint, text = "Three sentences are enough for a map.", QApplication.clipboard().text()
        dialogs.ask_text(parent, "Paste text", hint, take_text, "Map it", text)

    menu = menus.section("File/Open", when=always)
    tip = "Open texts, vectors, a saved workspace or a lesson"
    menu.add("open", "&Files…", tip, open_files, "Open")
    tip = "Open all the texts in a folder"
    menu.add("open-folder", "A f&older…", tip, open_folder, "Ctrl+Shift+O")
    tip = "Make a map of text that you type or paste"
    menu.add("paste", "&Pasted text…", tip, paste, "Paste")
    RecentFiles(context, opener, settings)
    menu = menus.section("File/Open/Examples", 10, always)
    for name, example in EXAMPLES.items():
        run = partial(opener.open_locations, [EXAMPLE + name])
        menu.add(f"example-{name}", example.title, example.description, run)

    def get(source: Source) -> None:
        """A model's table is at its best without its top components. ORG/MODEL/FILE is no model."""
        is_model = (source.named(HUB) or "").count("/") < 2
        opener.open(source, steps=(DropTop(),) if is_model else ())

    menu = menus.section("File/Open/Download vectors", 10, always)
    for each in DOWNLOADS:
        title = f"{each.title}  ({each.size}, {each.licence})"
        run = partial(get, Source((each.location,)))
        menu.add(f"download-{each.title}", title, each.description, run)
    tip = "Download the word vectors of any model on Hugging Face"
    ask = partial(dialogs.ask_for_model, parent, "Get a model's vectors")
    menu.add("download-other", "Another model…", tip, lambda: ask(get))

    def reload() -> None:
        store.switch("read again", store.wanted, fresh=True)

    tip = "Read the source again and rebuild, keeping your arrows"
    menus.section("File", 10).add("reload", "&Reload", tip, reload, "F5")
    _install_preview(context, opener)


def _install_preview(context: Context, opener: Opener) -> None:
    store = context.store
    offered: Paths = ()

    def has_corpus() -> object:
        return store.is_loading or (store.scene and store.scene.space.reading.is_corpus)

    def show() -> None:
        from wvexplorer.gui.features.opening.preview import show_preview

        show_preview(context)

    def offer(space: Space) -> None:
        """Once for a large corpus, as its first picture comes, or for a table."""
        nonlocal offered
        is_worth_it = space.unfinished == SAMPLE_NOTE or space.reading.text_column
        if is_worth_it and space.source.files and space.source.locations != offered:
            from wvexplorer.gui.features.opening.preview import offer_preview

            offer_preview(context, space)
        offered = space.source.locations
        if space.reading.odd_tokens and space.build and not space.unfinished:
            from wvexplorer.gui.features.opening.preview import ask_about_odd_tokens

            ask_about_odd_tokens(context, space)

    tip = "See how the text is read and cut into words, and change that"
    context.menus.section("File", 11, has_corpus).add("preview", "Preview the &tokens…", tip, show)
    context.store.previewed.connect(offer)
    context.store.loaded.connect(offer)

    def has_vectors() -> object:
        space = store.scene and store.scene.space
        is_file = space and space.source.paths and not space.reading.is_token_table
        return is_file and not has_corpus()

    def show_columns() -> None:
        from wvexplorer.gui.features.opening import preview

        if store.scene:
            preview.show_columns(context, store.scene.space)

    tip = "See which columns of the file were taken for labels and dimensions, and change that"
    menu = context.menus.section("File", 11, has_vectors)
    menu.add("columns", "&Columns and encoding…", tip, show_columns)


class RecentFiles:
    def __init__(self, context: Context, opener: Opener, settings: QSettings) -> None:
        self._context, self._opener, self._settings = context, opener, settings
        self._menu, self._has_started = context.menus.menu("File/Open/Recent", 10), False
        context.store.loaded.connect(self._offer_last)
        opener.opened.connect(self._remember)
        self._menu.aboutToShow.connect(self._fill)

    def _entries(self) -> list[str]:
        stored = self._settings.value("recent", [], list)
        return [str(entry) for entry in stored if entry] if isinstance(stored, list) else []

    def _remember(self, locations: tuple[str, ...]) -> None:
        self._has_started = True
        entry = "\n".join(locations)
        others = [other for other in self._entries() if other != entry]
        self._settings.setValue("recent", [entry, *others][:_MOST])

    def _offer_last(self, space: Space) -> None:
        """Only at a start with nothing else to open."""
        is_start, self._has_started = not self._has_started and space.source == ATLAS, True
        paths = (Path(entry) for entry in self._entries() if is_start and os.path.isfile(entry))  # noqa: PTH113
        if path := next((each for each in paths if each.suffix.lower() in (".wvx", ".toml")), None):
            run = partial(self._opener.open_locations, [path])
            if str(path) == self._settings.value("lesson"):
                run = partial(self._context.menus.trigger, "last-lesson")
            note = f"Last time you had {_title(Source((str(path),)))} open."
            self._context.banner.note(note, [("Carry on", run)], "hint")

    def _fill(self) -> None:
        self._menu.clear()
        for entry in self._entries():
            source = Source(tuple(entry.split("\n")))
            title = _title(source).replace("&", "&&")
            self._menu.addAction(title, partial(self._opener.open, source))
        if self._menu.isEmpty():
            self._menu.addAction("Nothing yet").setEnabled(False)


def _title(source: Source) -> str:
    is_lesson = len(source.paths) == 1 and source.paths[0].suffix.lower() == ".toml"
    return f"“{title_of(source.paths[0])}” (a lesson)" if is_lesson else source.title
