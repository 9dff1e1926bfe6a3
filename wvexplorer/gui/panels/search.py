"""The search box: words with completion, arithmetic and analogies."""

import re
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QStringListModel, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from wvexplorer.analyses import abridged
from wvexplorer.gui.context import Context
from wvexplorer.gui.opener import offer_downloads
from wvexplorer.gui.widgets.banner import Offer
from wvexplorer.gui.widgets.basic import plain_tip
from wvexplorer.model.errors import InputError, UnknownWordError
from wvexplorer.model.limits import MAX_EXPRESSION_LENGTH
from wvexplorer.spaces.key import EXAMPLE
from wvexplorer.workspace.scene import asking
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import State
from wvexplorer.workspace.store import Store

_LAST_WORD = re.compile(r"[^\s+*/(),:]*$")
_QUOTES = "Put awkward words in quotes. Ctrl+F comes here."


class SearchBox(QLineEdit):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.setProperty("kind", "search")
        self.setAccessibleName("Search")
        self.setPlaceholderText("A word, a sentence, or king - man + woman")
        self.setToolTip(plain_tip("\n".join([*_examples("whale", "ship", "sea"), _QUOTES])))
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

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if not self.text():
            self._complete("")

    def _complete(self, text: str) -> None:
        scene, popup = self._context.store.scene, self.suggester.popup()
        last = _LAST_WORD.search(text)
        found = []
        if scene and last and last[0].strip("-"):
            lexicon, start = scene.embedding.lexicon, text[: last.start()]
            found = lexicon.completions(text) or [start + w for w in lexicon.completions(last[0])]
        elif scene and not text:
            rows = scene.embedding.ranking.among(
                scene.space.content_words & scene.embedding.usable
            )[:3]
            found = (
                _examples(*(scene.embedding.words[row] for row in rows)) if len(rows) > 2 else []
            )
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
        """Show the picture for what `text` asks and empty the box; or say why not."""
        scene, text, banner = self._context.store.scene, text.strip(), self._context.banner
        if scene is None:
            return
        try:
            _show(self._context.store, asking.ask_text(scene, text, by_meaning=True))
        except UnknownWordError as error:
            known, unknown = asking.known_and_unknown(scene, text)
            if known:
                _show(self._context.store, asking.ask_about(scene, *known))
            self._explain_unknown(scene, error.word, text, unknown[1:])
        except InputError as error:
            banner.problem(str(error), topic="search")
        else:
            banner.dismiss("search")
            self.clear()

    def take_keyboard(self) -> None:
        if self.isVisible():
            self.setFocus()
            self.selectAll()

    def _explain_unknown(self, scene: Scene, word: str, text: str, others: list[str]) -> None:
        error = scene.space.unknown(word)
        offers: list[Offer] = [
            (near, partial(self.search_for, text.replace(word, near))) for near in error.suggestions
        ]
        message = f"{error.statement} Did you mean one of these?" if offers else error.statement
        if others:
            message = f"No vector for {abridged([word, *others])}. {message}"
        built, store = scene.space.build, self._context.store
        if built and 0 < (times := built.tokens.frequency(word)) < built.plan.counting.min_count:
            keep = partial(store.change_recipe, "change min. count", min_count=times)
            offers.append((f"Lower it to {times}", keep))
        if scene.space.source.named(EXAMPLE):
            offers.append(("Get real vectors", partial(offer_downloads, self._context)))
        self._context.banner.problem(message, offers, "search")


def _examples(first: str, second: str, third: str) -> list[str]:
    """One of each kind of thing that can be typed."""
    return [
        first,
        f"{first} {second} {third}",
        f"({first} + {second}) / 2",
        "king - man + woman",
        "france is to paris as japan is to",
        "man : king :: woman : ?",
    ]


def go_to_word(store: Store, word: str) -> None:
    """As a double click on the map does."""
    if store.scene and store.scene.term(word):
        _show(store, asking.walk_to(store.scene, word))


def _show(store: Store, state: State) -> None:
    panel = "explain" if state.panel == "explain" else "words"
    if state.view not in ("map", "compare"):  # a map beside other things has no way back
        state = replace(state, trail=store.state.trail, camera=store.state.camera)
    store.edit("select", lambda _: replace(state, panel=panel))
