"""The left panel: what is open, and folded under it, how it was read and turned into vectors."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QBoxLayout

from wvexplorer.formats.examples.catalogue import EXAMPLES
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.settings.recipe import RecipePanel
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.widgets.basic import (
    Choice,
    ElidedLabel,
    Fold,
    boxed,
    button,
    check_box,
    column,
    label,
    plain_tip,
    row,
    say,
)
from wvexplorer.gui.widgets.boxes import NumberBox
from wvexplorer.model.limits import MAX_WORDS
from wvexplorer.spaces.key import EXAMPLE, HUB
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.scene.scene import Scene

_MOST_SKIPPED = 8


def install(context: Context, left: QBoxLayout) -> None:
    left.addWidget(SourcePanel(context))


class SourcePanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.title = ElidedLabel("title")
        self.summary, self.unfinished = label(kind="hint"), label(kind="warning")
        self.details = label(kind="hint")
        self.all_tokens = check_box(
            "Show all tokens",
            "Also show the pieces of words, with the model's own marks.",
            lambda checked: self._reread(all_tokens=checked),
        )
        self.keep_markup = check_box(
            "Keep markup",
            "Count tags, links, times and licences as words too.",
            lambda checked: self._reread(keep_markup=checked),
        )
        self.kind = Choice(
            "Say whether the file holds a text or vectors.",
            lambda kind: self._reread(kind=kind),
            [("Text", "corpus"), ("Vectors", "vectors")],
        )
        self.limit = NumberBox(
            "Read only this many words from the top of the file.",
            lambda limit: self._reread(limit=limit),
            (1, MAX_WORDS),
            empty="All",
        )
        self._kind_row = boxed(row(label("Read as", wrap=False), self.kind))
        self._limit_row = boxed(row(label("First words", wrap=False), self.limit))
        tip = "See which columns were taken for labels and dimensions, and change that."
        self.columns = button("Columns…", tip, lambda: context.menus.trigger("columns"))
        tip = "See how the text is cut into words, and change that."
        self.tokens = button("Preview the tokens…", tip, lambda: context.menus.trigger("preview"))
        choices = self.all_tokens, self.keep_markup, self._kind_row, self._limit_row
        reading = boxed(column(self.details, *choices, self.columns, self.tokens))
        self.fold = Fold("Details", "How the source was read", reading)
        self.recipe = RecipePanel(context)
        tip = "How the source is read, and how a text is turned into vectors"
        self.settings = Fold("Settings", tip, boxed(column(self.recipe, self.fold)))
        self._is_in_lesson = False
        self.setLayout(column(self.title, self.summary, self.unfinished, self.settings))

    def depends_on(self, scene: Scene) -> object:
        return scene.space, self.store.is_loading, self.store.set_aside is None

    def redraw(self, scene: Scene) -> None:
        space = scene.space.origin
        source, reading = space.source, space.reading
        self.title.setText(source.title)
        self.title.setToolTip(plain_tip("\n".join(source.locations[:20])))
        size, dim = len(scene.embedding), scene.embedding.dim
        credit = f"{reading.format}\n" if source.named(EXAMPLE) else ""  # it is model-written
        kind = "different word" if space.reading.is_corpus and space.noun == "word" else space.noun
        self.summary.setText(f"{credit}{size:,} {kind}s\n{dim:,} dimensions")
        say(self.unfinished, space.unfinished)
        say(self.details, "\n\n".join(_details(space)))
        is_model = reading.is_token_table or source.all_tokens
        self.all_tokens.setVisible(is_model)
        self.all_tokens.setChecked(source.all_tokens)
        keeps_markup = source.keep_markup
        self.keep_markup.setVisible(reading.is_corpus and (reading.has_markup or keeps_markup))
        self.keep_markup.setChecked(keeps_markup)
        self._kind_row.setVisible(bool(source.paths) and not is_model)
        self.kind.show_value("corpus" if reading.is_corpus else "vectors")
        rereadable = bool(source.files or source.named(HUB))
        self._limit_row.setVisible(rereadable and not reading.is_corpus)
        self.limit.show_value(source.limit)
        self.columns.setVisible(bool(reading.roles and source.paths))
        self.tokens.setVisible(reading.is_corpus)
        self.recipe.setVisible(reading.is_corpus)
        self.fold.toggle.setVisible(reading.is_corpus)
        if not reading.is_corpus:  # these are all the settings that it has
            self.fold.set_open(True)
        is_in_lesson = self.store.set_aside is not None
        if is_in_lesson != self._is_in_lesson:
            self._is_in_lesson = is_in_lesson
            self.settings.set_open(is_in_lesson)  # its steps ask for settings to be changed

    def _reread(self, **options: Any) -> None:
        wanted = self.store.wanted
        self.store.switch("read again", wanted._replace(source=replace(wanted.source, **options)))


def _details(space: Space) -> list[str]:
    reading = space.reading
    kind = "A language model's word vectors" if reading.is_token_table else reading.format
    if space.build:
        tokens = space.build.tokens
        kind += f": {len(tokens):,} tokens"
        if len(tokens.document_names) > 1:
            kind += f" in {len(tokens.document_names):,} documents"
    details = [kind, *space.notes]
    if example := EXAMPLES.get(space.source.named(EXAMPLE) or ""):
        details.insert(1, example.description)
    if encodings := [name for name in reading.encodings if name]:
        details.append(f"Encoding: {', '.join(encodings)}.")
    if reading.skipped:
        lines = ["Skipped:", *reading.skipped[:_MOST_SKIPPED]]
        if len(reading.skipped) > _MOST_SKIPPED:
            lines.append(f"and {len(reading.skipped) - _MOST_SKIPPED:,} more")
        details.append("\n".join(lines))
    return details
