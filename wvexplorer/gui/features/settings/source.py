"""What is open, how it was read, and the ways to read it otherwise."""

from dataclasses import replace
from typing import Any

from wvexplorer.formats.examples.catalogue import EXAMPLES
from wvexplorer.gui.context import Context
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
            lambda checked: self._reread(keep_markup=checked, old_readers=False),
        )
        self.kind = Choice(
            "Overrule what the file was taken for.",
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
        more = boxed(column(self.details, self._kind_row, self._limit_row, self.columns))
        self.fold = Fold("Details", "How the source was read", more)
        self.setLayout(
            column(
                self.title,
                self.summary,
                self.unfinished,
                self.all_tokens,
                self.keep_markup,
                self.fold,
            )
        )

    def depends_on(self, scene: Scene) -> object:
        return scene.space, self.store.is_loading

    def redraw(self, scene: Scene) -> None:
        space = scene.space
        source, reading = space.source, space.reading
        self.title.setText(source.title)
        self.title.setToolTip(plain_tip("\n".join(source.locations[:20])))
        kind = "A language model's word vectors" if reading.is_token_table else reading.format
        self.summary.setText(f"{kind}\n{_sizes(space)}")
        say(self.unfinished, space.unfinished)
        say(self.details, "\n\n".join(_details(space)))
        is_model = reading.is_token_table or source.all_tokens
        self.all_tokens.setVisible(is_model)
        self.all_tokens.setChecked(source.all_tokens)
        keeps_markup = source.keep_markup or source.old_readers
        self.keep_markup.setVisible(reading.is_corpus and (reading.has_markup or keeps_markup))
        self.keep_markup.setChecked(keeps_markup)
        self._kind_row.setVisible(bool(source.paths) and not is_model)
        self.kind.show_value("corpus" if reading.is_corpus else "vectors")
        rereadable = bool(source.paths or source.named(HUB))
        self._limit_row.setVisible(rereadable and not reading.is_corpus)
        self.limit.show_value(source.limit)
        self.columns.setVisible(bool(reading.roles and source.paths))
        self.fold.setVisible(rereadable or bool(self.details.text()))

    def _reread(self, **options: Any) -> None:
        source, recipe = self.store.wanted
        self.store.switch("read again", (replace(source, **options), recipe))


def _sizes(space: Space) -> str:
    embedding = space.embedding
    size = f"{len(embedding):,} {space.noun}s × {embedding.dim:,} dimensions"
    if not space.build:
        return size
    tokens = space.build.tokens
    documents = len(tokens.document_names)
    return (
        f"{len(tokens):,} tokens" + f" in {documents:,} documents" * (documents > 1) + f"\n{size}"
    )


def _details(space: Space) -> list[str]:
    reading, details = space.reading, list(space.notes)
    if example := EXAMPLES.get(space.source.named(EXAMPLE) or ""):
        details.insert(0, example.description)
    if encodings := [name for name in reading.encodings if name]:
        details.append(f"Encoding: {', '.join(encodings)}.")
    if reading.skipped:
        more = len(reading.skipped) - _MOST_SKIPPED
        listed = "\n".join(reading.skipped[:_MOST_SKIPPED])
        details.append(f"Skipped:\n{listed}" + f"\nand {more:,} more" * (more > 0))
    return details
