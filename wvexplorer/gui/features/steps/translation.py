"""Translation: choosing the other language and a dictionary, and what the rotation gives."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QBoxLayout

from wvexplorer.analyses import Run
from wvexplorer.analyses.translate import read_dictionary
from wvexplorer.gui.context import Context
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.panels.search import go_to_word
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.basic import Choice, Finding, boxed, button, column, label
from wvexplorer.gui.widgets.table import TableColumn, TableRow, TableView
from wvexplorer.model.errors import InputError
from wvexplorer.model.vectors.relation import Pair
from wvexplorer.model.vectors.translation import LANGUAGE, Aligned
from wvexplorer.spaces.key import Key, source_at
from wvexplorer.spaces.steps.translate import RotateOnto
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.state import Axes, Colouring, State

_SHOWN, _ROTATION_MS = 5, 2_500
_FEATURED = 60
"""Fewer than usual, since a word and its translation compete for the same room."""
_COLUMNS = (
    TableColumn("Translation"),
    TableColumn("CSLS", "Twice the cosine, less each word's mean cosine to its ten nearest.", 3),
)
_CSLS = "CSLS is a cosine score that marks down words which are near to everything."


def install(main_map: MapView, menu_path: str, left: QBoxLayout, under_word: QBoxLayout) -> None:
    context, store = main_map.context, main_map.store

    def choose() -> None:
        if paths := dialogs.open_paths(context.parent, "Text or vectors in another language"):
            source = source_at(paths)
            has_text = store.scene and store.scene.space.origin.reading.is_corpus
            recipe = replace(store.state.recipe, language="auto") if has_text else None
            store.add_step(RotateOnto(Key(source, recipe or source.usual_recipe())), _on_one_map)

    tip = "Rotate these vectors onto those of another language, and show both on one map"
    context.menus.section(menu_path, 50).add("translate", "T&ranslate into…", tip, choose)
    store.loaded.connect(lambda _: _animate(main_map))
    left.addWidget(Rotation(main_map))
    under_word.insertWidget(0, Translations(context))


def _on_one_map(state: State) -> State:
    state = edits.fit_axes(replace(edits.clear_selection(state), isolated=(), filters=()), Axes())
    state = edits.feature(state, _FEATURED)
    return replace(state, colouring=Colouring("column", LANGUAGE), view="map", panel="words")


def _animate(main_map: MapView) -> None:
    """From where the source's words lie before the rotation."""
    scene = main_map.store.scene
    if not (scene and isinstance(scene.space.detail, Aligned) and scene.layout.fit.plane):
        return
    source, plane = scene.space.detail.source, scene.layout.fit.plane
    axes, shared = plane.directions[:2].astype(np.float32), min(source.dim, scene.embedding.dim)
    before = axes[:, :shared] @ source.vectors[:, :shared].T - (axes @ plane.origin)[:, None]
    start = scene.layout.coordinates.copy()
    np.copyto(own := start[:, : len(source)], before, where=np.isfinite(own))
    main_map.glide_from(start, _ROTATION_MS)


class Translations(Panel):
    """Of the selected word."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.table = TableView("translations", "Double-click a word to go to it.", _SHOWN)
        self.table.chosen_row.connect(lambda word: go_to_word(self.store, word))
        self._body = boxed(column(self.table, label(_CSLS, "hint")))
        self.setLayout(column(self._body))
        self._body.hide()

    def depends_on(self, scene: Scene) -> object:
        return scene.space, scene.focus

    def redraw(self, scene: Scene) -> None:
        found, number = scene.space.detail, scene.focus.row if scene.focus else None
        if isinstance(found, Aligned) and number is not None and scene.embedding.usable[number]:
            work = partial(found.translate_row, number, _SHOWN)
            answers = self.results.get("translations", (found, number), lambda _: work())
            rows = [TableRow((each.word, each.score), name) for name, each in answers or ()]
            self.table.show_rows(_COLUMNS, rows)
            self._body.show()
        else:
            self.results.clear()
            self._body.hide()


class Rotation(Panel):
    """Its dictionary, and how well it translates."""

    def __init__(self, main_map: MapView) -> None:
        super().__init__(main_map.context)
        self.statistics = label(kind="hint")
        self.finding = Finding(self.statistics)
        self.dictionary = Choice("The pairs that the rotation is fitted to.", self._choose)
        tip = "Watch the first language turn onto the second. Lines join the dictionary's pairs."
        self.replay = button("Replay the rotation", tip, partial(_animate, main_map))
        heading = label("Dictionary", "heading")
        self._body = boxed(column(heading, self.dictionary, self.finding, self.replay))
        self.setLayout(column(self._body))
        self._body.hide()

    def depends_on(self, scene: Scene) -> object:
        return scene.space, scene.layout.fit.plane is None, scene.state.view

    def redraw(self, scene: Scene) -> None:
        self._body.setVisible(isinstance(scene.space.detail, Aligned))
        self.replay.setVisible(scene.layout.fit.plane is not None and scene.state.view == "map")
        if isinstance(scene.space.detail, Aligned):
            self._show_precision(scene.space.detail)

    def _show_precision(self, found: Aligned) -> None:
        count = len(found.dictionary)
        used = f"{count:,} identical spellings" if found.is_by_spelling else f"{count:,} pairs"
        options = [(used, ""), ("A dictionary file…", "file"), ("My arrows", "arrows")]
        if not found.is_by_spelling:
            options.append(("Identical spellings", "spellings"))
        self.dictionary.set_options(options)
        self.dictionary.show_value("")
        sentence = found.warning or "Click a word to translate it."
        self.finding.fold.setVisible(bool(found.tested))
        if not found.tested:
            self.finding.show_finding(sentence)
            return
        chance = f"{100 * (found.chance or 0):.2g}%"
        tested = "words spelled alike" if found.is_by_spelling else "dictionary words"
        name = f"right, of {found.tested:,} held-out {tested}"
        self.finding.show_finding(sentence, f"{found.precision_at_1:.0%}", name)
        details = (
            f"The first answer is right for {found.precision_at_1:.0%} (chance: {chance}). "
            f"One of the first five is right for {found.precision_at_5:.0%}. "
            "These words were left out of a trial fit."
        )
        if found.is_by_spelling:
            details += " Only the same spelling counts as right. Other words were not tested."
        self.statistics.setText(details)

    def _choose(self, kind: str) -> None:
        self.dictionary.show_value("")
        with self.context.banner.reporting():
            if kind == "spellings":
                self._fit_to(None)
            elif kind == "arrows":
                self._fit_to(self._arrows())
            elif kind and (path := dialogs.open_path(self, "A dictionary in two columns")):
                self._fit_to(read_dictionary(Run(), path))

    def _arrows(self) -> tuple[Pair, ...]:
        scene = self.store.scene
        assert scene
        if pairs := scene.space.detail.across(scene.drawable(scene.state.visible_pairs)):
            return tuple(pairs)
        raise InputError("First draw arrows from words to their translations, with the Arrow tool.")

    def _fit_to(self, pairs: tuple[Pair, ...] | None) -> None:
        key = self.store.state.key
        steps = (replace(s, pairs=pairs) if isinstance(s, RotateOnto) else s for s in key.steps)
        self.store.switch("change the dictionary", key._replace(steps=tuple(steps)))
