"""What the Words panel offers while nothing is selected: things to try, and the source's themes."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from wvexplorer.formats.lists.pairs import shipped_relations
from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.plotting.painting import swatch
from wvexplorer.gui.widgets.basic import button, column, label, plain_tip, say
from wvexplorer.model.projection.regions import Grouping
from wvexplorer.model.text.content_words import most_telling
from wvexplorer.workspace.scene.asking import ask_text
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state import edits

_HINTS = {
    "word": "Click a word on the map for its neighbours, and a second one for their distance.",
    "document": "Click a document for its keywords and metadata, or search for one.",
    "item": "Click an item to see its whole text, its metadata and its neighbours. The search box "
    "finds text inside labels and columns.",
}
_WORDS_FOR_ANALOGIES = 10_000
"""Vectors from a single book have fewer, and get analogies wrong."""
_FEWEST_ARROWS, _LONGEST_WORD = 6, 14


@dataclass(frozen=True)
class Suggestion:
    title: str
    tip: str
    question: str = ""
    """As it would be typed in the search box."""
    action: str = ""
    """The name of a menu's action, if there is no question."""


def _hint(scene: Scene) -> str:
    if scene.space.noun == "word" and len(scene.state.selected_pairs) == 1:
        return "Click any word, and the selected arrow is copied to start there."
    if scene.space.noun == "word" and scene.state.tool == "arrow":
        return "Click the word that the arrow starts from, or drag from it to another."
    return _HINTS.get(scene.space.noun, "")


class Start(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._suggestions: list[Suggestion] = []
        self._themes: Grouping | None = None
        self.hint = label(kind="hint")
        self.try_title, self.themes_title = label(kind="heading"), label(kind="heading")
        self.tries = [button("", "", partial(self._try, place)) for place in range(3)]
        for each in self.tries:
            each.setStyleSheet("text-align: left")
            each.setMinimumWidth(40)
        self.themes = QListWidget()
        self.themes.setAccessibleName("Themes")
        self.themes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.themes.setCursor(Qt.CursorShape.PointingHandCursor)
        self.themes.itemClicked.connect(self._show_theme)
        self.themes.itemActivated.connect(self._show_theme)
        # The themes arrive last, so they stand last and push nothing down.
        parts = self.hint, self.try_title, *self.tries, self.themes_title, self.themes
        self.setLayout(column(*parts))

    def depends_on(self, scene: Scene) -> object:
        drawn = scene.drawn
        themes = drawn.find_regions(), drawn.colouring, self.store.is_loading
        return drawn.shown_inputs, themes, _hint(drawn), drawn.state.visible_pairs

    def redraw(self, scene: Scene) -> None:
        drawn = scene.drawn
        self.hint.setText(_hint(drawn))
        self._suggestions = suggestions(drawn) if drawn.space.noun == "word" else []
        say(self.try_title, "TRY" if self._suggestions else "")
        for place, each in enumerate(self.tries):
            each.setVisible(place < len(self._suggestions))
        for each, suggestion in zip(self.tries, self._suggestions, strict=False):
            each.setText(suggestion.title.replace("&", "&&"))
            each.setToolTip(plain_tip(suggestion.tip))
        self._show_themes(drawn)

    def _show_themes(self, scene: Scene) -> None:
        found = scene.find_regions()
        is_on_its_way = scene.regions is None or self.store.is_loading
        if found is None and not is_on_its_way:
            find = Scene(scene.state, scene.space).find_regions
            found = self.results.get("themes", scene.shown_inputs, find)
        self._themes = found[0] if found else None
        say(self.themes_title, "THEMES" if self._themes else "")
        self.themes.setVisible(bool(self._themes))
        self.themes.clear()
        for number, name in enumerate(self._themes.names if self._themes else ()):
            item = QListWidgetItem(name, self.themes)
            item.setToolTip(plain_tip(f"{name}\nClick to show only this theme. Esc comes back."))
            if scene.colouring.by == "cluster":
                item.setIcon(swatch(theme.current().regions[number]))
        self.themes.setFixedHeight(max(self.themes.sizeHintForRow(0), 0) * self.themes.count() + 4)

    def _try(self, place: int) -> None:
        suggestion, scene = self._suggestions[place], self.store.scene
        if suggestion.action:
            self.context.menus.trigger(suggestion.action)
        elif scene:
            on_map = Scene(replace(scene.state, view="map"), scene.space, waits=False)
            self.store.edit("select", lambda _: ask_text(on_map, suggestion.question))

    def _show_theme(self, item: QListWidgetItem) -> None:
        number = self.themes.row(item)
        if self._themes and self.store.scene and number >= 0:
            words = self.store.scene.drawn.embedding.words
            rows = np.flatnonzero(self._themes.groups == number).tolist()
            show = partial(edits.show_region, item.text(), [words[row] for row in rows])
            self.store.edit("isolate", lambda state: replace(show(state), view="map"))


def suggestions(scene: Scene) -> list[Suggestion]:
    """One word, two words, and the best arrows that these vectors allow."""
    embedding = scene.embedding
    ranked = embedding.ranking.among(scene.shown_or_usable)
    rows = most_telling(embedding.words, ranked, scene.space.content_words, edits.FIRST_FEATURED)
    if pairs := scene.drawable(scene.state.visible_pairs):  # the picture is about these words
        rows = np.array([embedding.index(word) for pair in pairs for word in pair])
    # Any other word might be read as arithmetic, or not fit on a button.
    plain = [
        row
        for row in rows.tolist()
        if embedding.words[row].isalpha() and len(embedding.words[row]) <= _LONGEST_WORD
    ]
    stems = [embedding.words[row][:4].lower() for row in plain]
    plain[1:] = [row for row, stem in zip(plain, stems, strict=True) if stem != stems[0]]
    if len(plain) < 2:
        return []
    unit = embedding.unit_rows(plain)
    first, partner = (embedding.words[plain[n]] for n in (0, 1 + (unit[1:] @ unit[0]).argmax()))
    found = [
        Suggestion(f"Nearest to {first}", f"Or search for: {first}", first),
        Suggestion(
            f"Angle of {first} and {partner}",
            f"Or search for: {first} {partner}",
            f"{first} {partner}",
        ),
    ]
    return [*found, _arrows_to_try(scene)]


def _arrows_to_try(scene: Scene) -> Suggestion:
    def has_pairs(name: str) -> bool:
        return len(scene.drawable(shipped_relations()[name])) >= _FEWEST_ARROWS

    if len(scene.embedding) >= _WORDS_FOR_ANALOGIES and has_pairs("capital"):
        tip = "Draw arrows from countries to their capitals, and see how parallel they are."
        return Suggestion("Arrows from country to capital", tip, action="relation-capital")
    for name, title in (("plural", "singular to plural"), ("past-tense", "present to past")):
        if has_pairs(name):
            tip = "Draw these arrows, and see how parallel they are."
            return Suggestion(f"Arrows from {title}", tip, action=f"relation-{name}")
    return Suggestion("Draw an arrow", "Then drag from one word to another.", action="arrow")
