"""The ways to open texts and vectors, and the preview of how a text is read."""

from functools import partial

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from wvexplorer.formats.examples.catalogue import EXAMPLES
from wvexplorer.formats.hub.catalogue import DOWNLOADS
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.opening.recent import RecentFiles
from wvexplorer.gui.opener import Opener
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.menus import always
from wvexplorer.model.errors import InputError
from wvexplorer.spaces.key import EXAMPLE, HUB, Paths, Source
from wvexplorer.spaces.space import SAMPLE_NOTE, Space
from wvexplorer.spaces.steps.transforms import DropTop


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
        if is_worth_it and space.source.paths and space.source.locations != offered:
            from wvexplorer.gui.features.opening.preview import offer_preview

            offer_preview(context, space)
        offered = space.source.locations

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
