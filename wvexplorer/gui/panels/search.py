"""The search box: words with completion, and arithmetic on them."""

import re
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QStringListModel, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCompleter, QLineEdit

from wvexplorer.gui.map.cameras import camera_for
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.opener import offer_downloads
from wvexplorer.gui.widgets.banner import Offer
from wvexplorer.gui.widgets.basic import plain_tip
from wvexplorer.model.errors import InputError, UnknownWordError
from wvexplorer.model.limits import MAX_EXPRESSION_LENGTH
from wvexplorer.model.vectors import expression
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.scene.terms import point_term
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.source import EXAMPLE
from wvexplorer.workspace.state.state import Point, State

_LAST_WORD = re.compile(r"[^\s+*/(),]*$")


class SearchBox(QLineEdit):
    def __init__(self, main_map: MapView) -> None:
        super().__init__()
        self._context, self._map = main_map.context, main_map
        self.setProperty("kind", "search")
        self.setAccessibleName("Search")
        self.setPlaceholderText("Find a word, or try: king - man + woman")
        self.setToolTip(
            plain_tip(
                "A word, several words, or arithmetic such as (cat + dog) / 2. Put awkward words "
                "in quotes. Ctrl+F comes here."
            )
        )
        self.setMaxLength(MAX_EXPRESSION_LENGTH + 1)
        self.setMinimumWidth(180)
        self._completions = QStringListModel(self)
        self.suggester = QCompleter(self._completions, self)
        self.suggester.setWidget(self)
        self.suggester.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.suggester.setMaxVisibleItems(12)
        self.suggester.activated[str].connect(self._take_completion)  # type: ignore[index]
        self.textEdited.connect(self._complete)
        self.returnPressed.connect(self._submit)

    def event(self, event: QEvent) -> bool:
        # An empty box has nothing to edit, so Ctrl+Z and the like stay the window's.
        if event.type() == QEvent.Type.ShortcutOverride and not self.text():
            assert isinstance(event, QKeyEvent)
            with_control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            if with_control and not event.matches(QKeySequence.StandardKey.Paste):
                event.ignore()
                return True
        return super().event(event)

    def _complete(self, text: str) -> None:
        scene, popup = self._context.store.scene, self.suggester.popup()
        last = _LAST_WORD.search(text)
        found = []
        if scene and last and last[0].strip("-"):
            lexicon, start = scene.embedding.lexicon, text[: last.start()]
            found = lexicon.completions(text) or [start + w for w in lexicon.completions(last[0])]
        self._completions.setStringList(found)
        assert popup
        if found:
            self.suggester.complete()
            popup.setCurrentIndex(popup.model().index(-1, -1))  # Enter means what was typed
        else:
            popup.hide()

    def _take_completion(self, text: str) -> None:
        self.setText(text)
        self._submit()

    def _submit(self) -> None:
        popup = self.suggester.popup()
        assert popup
        if popup.isVisible() and popup.currentIndex().isValid():
            self.setText(popup.currentIndex().data(Qt.ItemDataRole.DisplayRole))
        popup.hide()
        if self.text().strip():
            self.search_for(self.text())

    def search_for(self, text: str) -> None:
        """Select what `text` names, bring it into view and empty the box; or say why not."""
        scene, text, banner = self._context.store.scene, text.strip(), self._context.banner
        if scene is None:
            return
        try:
            if scene.term(text):
                go_to_word(self._map, text)
            elif expression.is_expression(text, scene.embedding):
                _go_to_expression(self._map, scene, text)
            else:
                go_to_word(self._map, *text.replace(",", " ").split() or [text])
        except UnknownWordError as error:
            self._explain_unknown(scene, error.word, text)
        except InputError as error:
            banner.problem(str(error), topic="search")
        else:
            banner.dismiss("search")
            self.clear()

    def take_keyboard(self) -> None:
        if self.isVisible():
            self.setFocus()
            self.selectAll()

    def _explain_unknown(self, scene: Scene, word: str, text: str) -> None:
        error = scene.dataset.unknown(word)
        offers: list[Offer] = [
            (near, partial(self.search_for, text.replace(word, near))) for near in error.suggestions
        ]
        message = f"{error.statement} Did you mean one of these?" if offers else error.statement
        built, store = scene.dataset.build, self._context.store
        if built and 0 < (times := built.tokens.frequency(word)) < built.plan.counting.min_count:
            keep = partial(store.change_recipe, "change min. count", min_count=times)
            offers.append((f"Lower it to {times}", keep))
        if scene.dataset.source.named(EXAMPLE):
            offers.append(("Get real vectors", partial(offer_downloads, self._context)))
        self._context.banner.problem(message, offers, "search")


def go_to_word(main_map: MapView, *words: str) -> None:
    """Add words to the selection and bring them into view."""
    scene = main_map.store.scene
    assert scene
    if unknown := [word for word in words if not scene.term(word)]:
        scene.embedding[unknown[0]]  # raises the error that says why
    names = [term.name for term in scene.terms(words)]
    _select_and_frame(main_map, edits.add_to_selection(scene.state, *names))


def _go_to_expression(main_map: MapView, scene: Scene, text: str) -> None:
    point = Point(" ".join(text.split()), "expression", text)
    point_term(point, scene.dataset, scene.embedding, scene.state.unit)
    _select_and_frame(main_map, edits.add_point(edits.clear_selection(scene.state), point))


def _select_and_frame(main_map: MapView, state: State) -> None:
    store, panel = main_map.store, "explain" if state.panel == "explain" else "words"
    store.edit("select", lambda _: replace(state, panel=panel))
    if (scene := store.scene) and main_map.picture:
        store.look(camera=camera_for(scene, main_map.renderer.viewport) or scene.state.camera)
