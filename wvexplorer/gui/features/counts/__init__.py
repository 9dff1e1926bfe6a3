"""The text, its counts, and why two words are close."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from wvexplorer.gui.feature import Action, Feature, Page
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.widgets.basic import button, row
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.source import EXAMPLE, Source
from wvexplorer.workspace.state.tab_settings import CountsSettings

if TYPE_CHECKING:
    from wvexplorer.gui.shell.window import Window


class _WayToExplain(Panel):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        tip = "Follow the selection back to its counts and sentences."
        self.button = button("", tip, lambda: window.store.look(panel="explain"))
        self.button.hide()
        self.setLayout(row(self.button))

    def depends_on(self, scene: Scene) -> object:
        return scene.selected

    def redraw(self, scene: Scene) -> None:
        is_pair, has_text = len(scene.selected) == 2, scene.dataset.build is not None
        is_word = len(scene.selected) == 1 and scene.selected[0].row is not None
        self.button.setVisible(is_pair or (is_word and has_text))
        for_pair = "Why are these two close?" if has_text else "Work through the formulas"
        self.button.setText(for_pair if is_pair else "Its contexts and sentences")


def _counts_page(window: "Window") -> QWidget:
    from wvexplorer.gui.features.counts.view import CountsPage

    return CountsPage(window)


def _explain_panel(window: "Window") -> QWidget:
    from wvexplorer.gui.features.counts.explain import ExplainPanel

    return ExplainPanel(window)


def _export(window: "Window") -> None:
    from wvexplorer.gui.features.counts.view import export_counts

    export_counts(window)


def _start_live_text(window: "Window") -> None:
    """Edit the text in use if it is short, and otherwise start from three sentences."""
    from wvexplorer.gui.features.counts.view import CountsPage
    from wvexplorer.workspace.reports.counts import editable_text

    store = window.store
    if store.scene and editable_text(store.scene.dataset) is not None:
        store.look(view="counts", counts=replace(store.state.counts, editor=True))
    else:
        window.menus.actions["leave-lesson"].trigger()
        window.banner.hide()
        store.open(
            Source((f"{EXAMPLE}pets",)),
            then=lambda state: replace(state, view="counts", counts=CountsSettings()),
        )
    page = window.views.page("counts")
    assert isinstance(page, CountsPage)
    page.editor.take_keyboard()


FEATURE = Feature(
    actions=(
        Action(
            "live-text",
            "Analyse",
            "&Live text",
            "Type a few sentences, and watch the counts and the map follow",
            _start_live_text,
            "Ctrl+Shift+L",
            section=40,
        ),
        Action(
            "export-counts",
            "Analyse",
            "Export counts…",
            "Save the matrix of the Counts tab as CSV",
            _export,
            section=41,
            enabled=lambda window: window.store.scene and window.store.scene.dataset.build,
        ),
    ),
    views=(Page("counts", "Counts", "The matrix that the vectors come from", _counts_page),),
    panels=(Page("explain", "Explain", "Contexts, sentences and formulas", _explain_panel),),
    word_sections=(_WayToExplain,),
)
