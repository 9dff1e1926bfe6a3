"""A word's uses: the way to their map, and their groups with typical sentences."""

import html
from collections import Counter
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QBoxLayout, QWidget

from wvexplorer.formats.hub.catalogue import DOWNLOADS, WORD_MODELS
from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.panel import Panel, add_on_demand
from wvexplorer.gui.panels.models import LayerSlider, choose_model, model_options
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.basic import (
    Choice,
    ElidedLabel,
    boxed,
    button,
    column,
    form,
    label,
    link_label,
    say,
)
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
_VECTORS_TIP = "A transformer that reads each use, or vectors for the words around it."
_SEPARATION_TIP = (
    "The mean silhouette by cosine: 0 for groups that overlap wholly, 1 for distinct points. "
    "Chance is the same figure with the words around the uses shuffled or, for a transformer, "
    "for one cloud of the same shape. Topics separate uses as well as senses do, so "
    "read the sentences."
)


def install(context: Context, under_word: QBoxLayout) -> None:
    store = context.store
    under_word.addWidget(SensesPanel(context))
    menu = context.menus.section("Analyse", 40, lambda: store.scene and word_with_uses(store.scene))
    tip = "Map each occurrence of the selected word, to see its senses"
    menu.add("uses", "&Uses of this word", tip, lambda: show_uses(store), "Ctrl+Shift+U")

    def create() -> QWidget:
        from wvexplorer.gui.features.senses.in_context import ContextPanel

        return ContextPanel(context)

    def ask() -> None:
        from wvexplorer.gui.features.senses.in_context import ask_for_sentences

        ask_for_sentences(context)

    add_on_demand(context, under_word, lambda state: state.is_in_context, create)
    tip = "Follow a word in your own sentences through the layers of a transformer"
    context.menus.section("Analyse", 41).add("in-context", "A word in &context…", tip, ask)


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
        self.vectors = Choice(_VECTORS_TIP, self._choose_vectors)
        self.layer = LayerSlider(0, lambda layer: self._change("layer", layer=layer))
        self.groups = link_label(self._show_only)
        choices = form(("Groups", self.count), ("Vectors", self.vectors))
        self._body = boxed(column(self.title, choices, self.layer, self.about, self.groups))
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
        self.vectors.set_options(_vector_options(settings.vectors, settings.model))
        self.vectors.show_value(settings.model or settings.vectors)
        encoded = senses and senses.found.encoded
        self.layer.setVisible(bool(encoded))
        if encoded:
            self.layer.show_layer(settings.layer, encoded.last)
        say(
            self.groups,
            _groups_html(senses, scene.drawn.colouring.by == "cluster") if senses else "",
        )
        if senses:
            remarks = senses.remarks
            if encoded:
                (pieces, _), *_ = Counter(encoded.pieces).most_common(1)
                remarks.append(f"Its pieces: [{' + '.join(pieces)}].")
            self.about.setText(" ".join(remarks))
        elif isinstance(scene.other_rows, str):
            self.about.setText(scene.other_rows)
        else:
            lacking = "The uses need the text, which has not been read."
            self.about.setText("Finding the uses…" if scene.space.tokens else lacking)

    def _choose_vectors(self, key: Key | str | None) -> None:
        def take(vectors: Key | None, model: str = "") -> None:
            self._change("vectors", vectors=vectors, model=model, layer=None)

        if not isinstance(key, str):
            take(key)
        elif key != _FILE:
            choose_model(self.context, key, lambda model: take(None, model))
        elif path := dialogs.open_path(self, "Vectors for the words around each use"):
            take(Key(source_at([path])))
        self.refresh(force=True)

    def _change(self, what: str, **fields: Any) -> None:
        def change(state: State) -> State:
            uses = replace(state.uses, **fields)
            unfiltered = edits.set_filter(state, Filter(SENSE))  # its names will be others
            return state if uses == state.uses else replace(unfiltered, uses=uses)

        self.store.edit(f"change the {what}", change, merge=what == "layer")

    def _show_only(self, number: str) -> None:
        if senses := self.store.scene and self.store.scene.drawn.senses:
            name = senses.division.names[int(number)]
            self.store.edit("filter", lambda state: edits.pick_category(state, SENSE, name))


def _vector_options(chosen: Key | None, model: str) -> list[tuple[str, object]]:
    options: dict[object, str] = {}
    for each in filter(lambda each: each.location not in WORD_MODELS, DOWNLOADS):
        key = Key(Source((each.location,), member=each.usual_member))
        options[key] = each.title if key == chosen else f"Download: {each.title} ({each.size})"
    if chosen:
        options.setdefault(chosen, chosen.source.title)
    tables = [*((title, key) for key, title in options.items()), ("From a file…", _FILE)]
    return [("This text's own", None), *model_options(WORD_MODELS, model), *tables]


def _groups_html(senses: SenseMap, is_key: bool) -> str:
    look, division, lines = theme.current(), senses.division, []
    for number, (name, members) in enumerate(zip(division.names, division.members, strict=True)):
        dot = f'<span style="color:{look.regions[number]}">●</span> ' if is_key else ""
        lines.append(
            f'<p style="margin:8px 0 0 0">{dot}'
            f'<a href="{number}" style="color:{look.text}; text-decoration:none">'
            f'<b>{html.escape(name)}</b></a> <span style="color:{look.muted}">{len(members):,}'
            "</span></p>"
        )
        for quoted in senses.typical(number, _TYPICAL):
            lines.append(f'<p style="margin:3px 0 0 0">{passage_html(quoted, look)}</p>')
    return "".join(lines)
