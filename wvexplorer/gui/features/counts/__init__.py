"""The text, its counts, and why two words are close."""

from dataclasses import replace

from PySide6.QtWidgets import QBoxLayout, QWidget

from wvexplorer.gui.context import Context
from wvexplorer.gui.opener import Opener
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.panels.pages import Pages
from wvexplorer.gui.widgets.basic import button, row
from wvexplorer.spaces.key import EXAMPLE, Source
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.tab_settings import CountsSettings


class _WayToExplain(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        tip = "Follow the selection back to its counts and sentences."
        self.button = button("", tip, lambda: context.store.look(panel="explain"))
        self.button.hide()
        self.setLayout(row(self.button))

    def depends_on(self, scene: Scene) -> object:
        return scene.selected

    def redraw(self, scene: Scene) -> None:
        self.button.setVisible(len(scene.selected) == 2)
        has_text = scene.space.build is not None
        self.button.setText("Explain this cosine" if has_text else "Work through the formulas")


def install(
    context: Context, opener: Opener, views: Pages, panels: Pages, under_word: QBoxLayout
) -> None:
    store = context.store

    def create_view() -> QWidget:
        from wvexplorer.gui.features.counts.view import CountsPage

        return CountsPage(context, opener)

    def create_panel() -> QWidget:
        from wvexplorer.gui.features.counts.explain import ExplainPanel

        return ExplainPanel(context)

    def export() -> None:
        from wvexplorer.gui.features.counts.view import export_counts

        export_counts(context)

    def has_text() -> bool:
        return store.scene is None or store.scene.space.reading.is_corpus

    tip = "The co-occurrence matrix: how often each word stands near each other one"
    views.add("counts", "Counts", tip, create_view, has_text)
    tip = "The contexts, sentences and formulas behind the selected words"
    panels.add("explain", "Explain", tip, create_panel, lambda: store.state.selection)
    under_word.addWidget(_WayToExplain(context))
    menu = context.menus.section("Analyse", 40)
    tip = "Type a few sentences, and watch the counts and the map follow"
    menu.add("live-text", "&Live text", tip, lambda: _start_typing(context, views), "Ctrl+Shift+L")
    menu = context.menus.section("File/Export", 31, lambda: store.scene and store.scene.space.build)
    menu.add("export-counts", "&Counts…", "Save the matrix of the Counts tab as CSV", export)


def _start_typing(context: Context, views: Pages) -> None:
    """Edit the text in use if it is short, and otherwise start from three sentences."""
    from wvexplorer.gui.features.counts.view import CountsPage
    from wvexplorer.workspace.reports.counts import editable_text

    store = context.store
    if store.scene and editable_text(store.scene.space) is not None:
        store.look(view="counts", counts=replace(store.state.counts, editor=True))
    else:
        context.menus.trigger("leave-lesson")
        context.banner.hide()
        store.open(
            Source((f"{EXAMPLE}pets",)),
            then=lambda state: replace(state, view="counts", counts=CountsSettings()),
        )
    page = views.page("counts")
    assert isinstance(page, CountsPage)
    page.editor.take_keyboard()
