"""A word in typed sentences: which word, its pieces, and its cosines layer by layer."""

import html
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import regex

from wvexplorer.formats.hub.catalogue import WORD_MODELS
from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.panels.models import LayerSlider, choose_model, model_options
from wvexplorer.gui.plotting.chart import Chart, Curve, Dots, Name, Names
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.basic import (
    Choice,
    boxed,
    button,
    column,
    form,
    label,
    link_label,
    number,
    row,
)
from wvexplorer.gui.widgets.boxes import TextBox
from wvexplorer.model.errors import InputError
from wvexplorer.model.items import Marked
from wvexplorer.model.text.stopwords import ENGLISH
from wvexplorer.model.transformer import TABLE
from wvexplorer.spaces.steps.in_context import MOST_SENTENCES, ByLayer, InContext
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state import trail

_EXAMPLE = (
    "We sat on the bank of the river.",
    "The bank approved my loan.",
    "Reeds grow along the muddy bank.",
    "She paid the cheque into her bank.",
)
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|\w+|[^\w\s]")
_LONGEST_SENTENCE = 2_000


def ask_for_sentences(context: Context) -> None:
    before = context.store.state.context
    box = TextBox("\n".join([each.text for each in before.sentences] or _EXAMPLE))
    options = model_options(WORD_MODELS, before.model)
    model = Choice("The transformer that reads the sentences.", lambda _: None, options)
    model.show_value(before.model or next(iter(WORD_MODELS)))

    def take() -> None:
        sentences = _marked(box.toPlainText(), before.sentences)
        shown = replace(before, sentences=sentences)
        # They are kept first, since the model may be refused or may fail to arrive.
        if context.store.state.is_in_context:
            _show(context, shown, before.model)
        else:
            context.store.set("type sentences", context=shown)
        choose_model(context, model.value, partial(_show, context, shown))

    hint = label("One sentence on each line. Afterwards, click the word to follow in each.", "hint")
    content = boxed(column(hint, box, row(label("Model", wrap=False), model, None)))
    model.setMinimumContentsLength(20)
    dialog = dialogs.FormDialog(context.parent, "A word in context", content, take, "Show")
    dialog.resize(520, 320)
    dialog.open()
    box.setFocus()


def _marked(typed: str, before: Sequence[Marked]) -> tuple[Marked, ...]:
    """A new sentence starts with the word that it shares with most of the others."""
    texts = [" ".join(line.split()) for line in typed.splitlines() if _WORD.search(line)]
    if not 0 < len(texts) <= MOST_SENTENCES or max(map(len, texts)) > _LONGEST_SENTENCE:
        raise InputError(
            f"Type 1 to {MOST_SENTENCES} sentences of up to {_LONGEST_SENTENCE:,} characters."
        )
    times = Counter(word for text in texts for word in set(_WORD.findall(text.lower())))

    def rank(found: regex.Match[str]) -> tuple[bool, int, int]:
        word = found[0].lower()
        is_plain = word in ENGLISH or not word.isalnum()
        return not is_plain, times[word], len(word)

    known = {each.text: each for each in before}
    return tuple(
        known.get(text) or Marked(text, *max(_WORD.finditer(text), key=rank).span())
        for text in texts
    )


def _show(context: Context, shown: InContext, model: str) -> None:
    if model != shown.model:
        shown = replace(shown, model=model, layer=None)
    context.store.edit("show a word in context", lambda state: trail.show_in_context(state, shown))


class ContextPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.layer = LayerSlider(TABLE, self._go_to)
        self.cosine, self.against = label(kind="title", wrap=False), label(kind="hint")
        self.chart = Chart("cosine by layer", "The cosine of the two selected words at each layer.")
        self.chart.setFixedHeight(150)
        self.sentences = link_label(self._mark, "Click the word to follow in each sentence.")
        self.model = Choice("The transformer that reads the sentences.", self._choose)
        edit = button("Edit sentences…", "Type others.", lambda: ask_for_sentences(context))
        choice = form(("Model", self.model))
        self._found = boxed(column(self.layer, self.cosine, self.against, self.chart))
        self.setLayout(column(choice, self._found, self.sentences, row(edit, None)))

    def depends_on(self, scene: Scene) -> object:
        return scene.state.context, scene.drawn.space, scene.drawn.selected

    def redraw(self, scene: Scene) -> None:
        shown, by_layer = scene.state.context, scene.drawn.space.detail
        by_layer = by_layer if isinstance(by_layer, ByLayer) else None
        self.model.set_options(model_options(WORD_MODELS, shown.model))
        self.model.show_value(shown.model)
        self.sentences.setText(_sentences_html(shown.sentences, by_layer))
        self._found.setVisible(by_layer is not None)
        if by_layer is None:
            return
        self.layer.show_layer(shown.layer, by_layer.last)
        rows = [term.row for term in scene.drawn.selected if term.row is not None][-2:]
        a, b = rows if len(rows) == 2 else (0, min(1, len(shown.sentences) - 1))
        cosines, stage = by_layer.cosines[:, a, b], by_layer.layer - TABLE
        self.cosine.setText(f"Cosine {number(cosines[stage], 2)}")
        self.against.setText(
            f"Of the words in sentences {a + 1} and {b + 1}. Two random words have "
            f"{number(by_layer.baselines[stage], 2)} here. Select two points to compare others."
        )
        stages = np.arange(TABLE, by_layer.last + 1)
        ticks = {float(n): str(n) for n in stages[1:][:: -(-by_layer.last // 6)][1:]}
        look = self.chart.begin("Layer", "Cosine", {TABLE: "table"} | ticks)
        own, random = np.c_[stages, cosines], np.c_[stages, by_layer.baselines]
        self.chart.draw(
            Curve(random, look.muted, 1.5),
            Curve(own, look.accent, 2),
            Dots(own[[stage]], look.accent, 9),
            Names([Name("random words", random[len(random) // 2], look.muted)], own),
        )
        lowest = min(0, cosines.min(), by_layer.baselines.min())
        self.chart.show_range((TABLE - 0.7, lowest - 0.05), (by_layer.last + 0.4, 1.08))

    def _go_to(self, layer: int) -> None:
        self.store.look_in("context", layer=layer)

    def _choose(self, option: str) -> None:
        self.refresh(force=True)
        choose_model(self.context, option, partial(_show, self.context, self.store.state.context))

    def _mark(self, link: str) -> None:
        shown, (place, start, end) = self.store.state.context, map(int, link.split())
        sentences = list(shown.sentences)
        sentences[place] = Marked(sentences[place].text, start, end)
        _show(self.context, replace(shown, sentences=tuple(sentences)), shown.model)


def _sentences_html(sentences: Sequence[Marked], by_layer: ByLayer | None) -> str:
    look, lines = theme.current(), []
    for place, marked in enumerate(sentences):
        line, done = "", 0
        for word in _WORD.finditer(marked.text):
            is_marked = marked.start <= word.start() < marked.end
            style = f"{look.accent}; font-weight:bold" if is_marked else look.text
            line += (
                f'{html.escape(marked.text[done : word.start()])}<a href="{place} {word.start()} '
                f'{word.end()}" style="text-decoration:none; color:{style}">'
                f"{html.escape(word[0])}</a>"
            )
            done = word.end()
        pieces = html.escape(f"[{' + '.join(by_layer.pieces[place])}]") if by_layer else ""
        lines.append(
            f'<p style="margin:0 0 5px 0; color:{look.muted}">{place + 1}. {line} {pieces}</p>'
        )
    return "".join(lines)
