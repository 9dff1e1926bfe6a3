"""A word's uses: the way to their map, and their groups with typical sentences."""

import html
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFormLayout

from wvexplorer.formats.hub.catalogue import DOWNLOADS
from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.basic import Choice, ElidedLabel, boxed, button, column, label, say
from wvexplorer.gui.widgets.passages import passage_html
from wvexplorer.model.analysis.senses import MOST_SENSES
from wvexplorer.spaces.key import Key, Source, source_at
from wvexplorer.spaces.steps.uses import SENSE, SenseMap
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state import edits, trail
from wvexplorer.workspace.state.state import Filter, State
from wvexplorer.workspace.store import Store

_TYPICAL = 2
_FILE = "file"
_SEPARATION_TIP = (
    "The mean silhouette by cosine: 0 for groups that overlap wholly, 1 for distinct points. "
    "Chance is the same figure with the words around the uses shuffled. Topics separate "
    "uses as well as senses do, so read the sentences."
)


def install(context: Context, under_word: QBoxLayout) -> None:
    store = context.store
    under_word.addWidget(SensesPanel(context))
    menu = context.menus.section("Analyse", 40, lambda: store.scene and word_with_uses(store.scene))
    tip = "Map each occurrence of the selected word, to see its senses"
    menu.add("uses", "&Uses of this word", tip, lambda: show_uses(store), "Ctrl+Shift+U")


def word_with_uses(scene: Scene) -> str:
    """The one word that is selected, if there is a text to find it in."""
    is_one_word = len(scene.selected) == 1 and scene.selected[0].row is not None
    return scene.selected[0].name if is_one_word and scene.space.tokens else ""


def show_uses(store: Store) -> None:
    if word := store.scene and word_with_uses(store.scene):
        store.edit("show uses", lambda state: trail.show_uses(state, word))


class SensesPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        tip = "Map each occurrence by the words around it, to see the word's senses."
        self.offer = button("Uses of this word", tip, lambda: show_uses(self.store))
        self.title, self.about = ElidedLabel("title"), label(kind="hint", tip=_SEPARATION_TIP)
        self.count = Choice(
            "How many groups to divide the uses into.", lambda k: self._change("groups", groups=k)
        )
        self.vectors = Choice("The vectors of the words around each use.", self._choose_vectors)
        self.groups = label()
        self.groups.setTextFormat(Qt.TextFormat.RichText)
        self.groups.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        self.groups.linkActivated.connect(self._show_only)
        form = QFormLayout()
        form.setSpacing(theme.GAP)
        form.addRow("Groups", self.count)
        form.addRow("Vectors", self.vectors)
        self._body = boxed(column(self.title, form, self.about, self.groups))
        self.setLayout(column(self.offer, self._body))
        self.offer.hide()
        self._body.hide()

    def depends_on(self, scene: Scene) -> object:
        state = scene.state
        return (
            scene.space,
            scene.selected,
            scene.other_rows,
            state.uses,
            state.uses_word,
            state.colouring,
        )

    def redraw(self, scene: Scene) -> None:
        word, settings, senses = scene.state.uses_word, scene.state.uses, scene.drawn.senses
        self.offer.setVisible(bool(word_with_uses(scene)) and not word)
        self._body.setVisible(bool(word))
        if not word:
            return
        self.title.setText(f"Uses of {word}")
        found = f" ({len(senses.division.names)})" if senses and not settings.groups else ""
        numbers = [(str(k), k) for k in range(1, MOST_SENSES + 1)]
        self.count.set_options([(f"The clearest number{found}", None), *numbers])
        self.count.show_value(settings.groups)
        self.vectors.set_options(_vector_options(settings.vectors))
        self.vectors.show_value(settings.vectors)
        say(
            self.groups,
            _groups_html(senses, scene.drawn.colouring.by == "cluster") if senses else "",
        )
        if senses:
            self.about.setText(" ".join(senses.remarks))
        elif isinstance(scene.other_rows, str):
            self.about.setText(scene.other_rows)
        else:
            lacking = "The uses need the text, which has not been read."
            self.about.setText("Finding the uses…" if scene.space.tokens else lacking)

    def _choose_vectors(self, key: Key | str | None) -> None:
        if key == _FILE:
            path = dialogs.open_path(self, "Vectors for the words around each use")
            key = Key(source_at([path])) if path else self.store.state.uses.vectors
        self._change("vectors", vectors=key)
        self.refresh(force=True)

    def _change(self, what: str, **fields: Any) -> None:
        def change(state: State) -> State:
            uses = replace(state.uses, **fields)
            unfiltered = edits.set_filter(state, Filter(SENSE))  # its names will be others
            return state if uses == state.uses else replace(unfiltered, uses=uses)

        self.store.edit(f"change the {what}", change)

    def _show_only(self, number: str) -> None:
        if senses := self.store.scene and self.store.scene.drawn.senses:
            name = senses.division.names[int(number)]
            self.store.edit("filter", lambda state: edits.pick_category(state, SENSE, name))


def _vector_options(chosen: Key | None) -> list[tuple[str, object]]:
    options: dict[object, str] = {None: "This text's own"}
    for each in DOWNLOADS:
        key = Key(Source((each.location,), member=each.usual_member))
        options[key] = each.title if key == chosen else f"Download: {each.title} ({each.size})"
    if chosen:
        options.setdefault(chosen, chosen.source.title)
    return [*((title, key) for key, title in options.items()), ("From a file…", _FILE)]


def _groups_html(senses: SenseMap, is_key: bool) -> str:
    look, division, lines = theme.current(), senses.division, []
    for number, (name, members) in enumerate(zip(division.names, division.members, strict=True)):
        dot = f'<span style="color:{look.regions[number]}">●</span> ' * is_key
        lines.append(
            f'<p style="margin:8px 0 0 0">{dot}'
            f'<a href="{number}" style="color:{look.text}; text-decoration:none">'
            f'<b>{html.escape(name)}</b></a> <span style="color:{look.muted}">{len(members):,}'
            "</span></p>"
        )
        for quoted in senses.typical(number, _TYPICAL):
            lines.append(f'<p style="margin:3px 0 0 0">{passage_html(quoted, look)}</p>')
    return "".join(lines)
