"""How a source is read, shown and open to change: a text's tokens, or a table's columns."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from textwrap import shorten
from typing import Any

from PySide6.QtWidgets import QFormLayout, QPlainTextEdit, QWidget
from shiboken6 import isValid

from wvexplorer.formats.files.columns import DIMENSION, LABEL, METADATA, ROLES
from wvexplorer.gui.context import Context
from wvexplorer.gui.widgets.basic import Choice, boxed, check_box, column, label, row
from wvexplorer.gui.widgets.column_roles import ColumnRoles
from wvexplorer.gui.widgets.dialogs import FormDialog
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.recipe import SETTINGS, Recipe
from wvexplorer.model.text.tokens import Tokens
from wvexplorer.spaces.key import Key, Source
from wvexplorer.spaces.load import Request, look_at, read_tokens
from wvexplorer.spaces.space import Reading, Space
from wvexplorer.workspace.background_results import or_reason
from wvexplorer.workspace.state.edits import for_new_source

ENCODINGS = {
    "Detect": None,
    "UTF-8": "utf-8",
    "UTF-16": "utf-16",
    "Western (Windows-1252)": "cp1252",
    "Central European (Windows-1250)": "cp1250",
    "Cyrillic (Windows-1251)": "cp1251",
    "Greek (Windows-1253)": "cp1253",
    "Turkish (Windows-1254)": "cp1254",
    "Hebrew (Windows-1255)": "cp1255",
    "Arabic (Windows-1256)": "cp1256",
    "Japanese (Shift JIS)": "cp932",
    "Chinese (GB 18030)": "gb18030",
    "Chinese (Big5)": "cp950",
    "Korean (Windows-949)": "cp949",
}
_HINT = "Labels name the points, dimensions place them, and metadata can colour them."


_BYTES = 100_000
_SENTENCES, _TOKENS = 30, 60


@dataclass(frozen=True)
class TokenSample:
    sentences: tuple[str, ...]
    """Each is what lies between two boundaries, with dots between its tokens."""
    boundary: str
    reading: Reading

    @property
    def choices(self) -> str:
        encodings = ", ".join(filter(None, self.reading.encodings))
        column = self.reading.text_column
        return (
            f"Read as {encodings or 'text'}"
            + (f", from the column '{column}'" if column else "")
            + f"; windows stop at the end of a {self.boundary}."
        )


def sample_of(source: Source, recipe: Recipe, progress: Progress = silent) -> TokenSample:
    request = Request(source, recipe, look_at(source))
    if request.found.kind != "corpus":
        raise InputError(f"{source.title} holds vectors, so there is no text to preview.")
    stages, reading = read_tokens(request, progress, _BYTES)
    return start_of(stages.tokens, recipe, reading)


def start_of(tokens: Tokens, recipe: Recipe, reading: Reading) -> TokenSample:
    boundary = tokens.natural_boundary if recipe.boundary == "auto" else recipe.boundary
    edges = [*tokens.starts(boundary).tolist(), len(tokens)][: _SENTENCES + 1]
    sentences = (
        " · ".join(tokens.types[each] for each in tokens.ids[start:end][:_TOKENS].tolist())
        + (" …" if end - start > _TOKENS else "")
        for start, end in pairwise(edges)
    )
    return TokenSample(tuple(sentences), boundary, reading)


def offer_preview(context: Context, space: Space) -> None:
    """Say in the banner how a text was read, and how it begins."""
    assert space.tokens
    sample = start_of(space.tokens, space.recipe, space.reading)
    if sample.sentences and not context.banner.isVisible():
        start = shorten(sample.sentences[0], 70, placeholder=" …")
        offer = "Preview and change…", partial(show_preview, context)
        context.banner.note(f"{sample.choices} It begins: {start}", [offer], "preview")


def ask_about_odd_tokens(context: Context, space: Space) -> None:
    """The last guard, for a layout that no reader knows."""
    assert space.build
    stopped = space.build.plan.counting.stopwords
    odd = tuple(token for token in space.reading.odd_tokens if token not in stopped)

    def leave_out() -> None:
        recipe = replace(space.recipe, stopwords=(*stopped, *odd))
        context.store.switch("leave out tokens", space.key._replace(recipe=recipe))

    if odd:
        context.banner.note(
            f"Among the commonest tokens are tags, times or escapes: {', '.join(odd)}. "
            "How should this text be read?",
            [("Without them", leave_out), ("Preview and change…", partial(show_preview, context))],
            "load",
        )


def show_preview(context: Context) -> None:
    form = PreviewForm(context)
    dialog = FormDialog(context.parent, "Preview the tokens", form, form.apply, "Use these")
    dialog.resize(640, 560)
    dialog.open()


class PreviewForm(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._store = context.store
        self._source, self._recipe, self._steps = context.store.wanted
        self.encoding = Choice(
            "How the file's bytes become letters; change it if accents look wrong",
            partial(self._change_source, "encoding"),
            ENCODINGS.items(),
        )
        self.encoding.show_value(self._source.encoding)
        self.text_column = Choice(
            "The column that holds the text", partial(self._change_source, "text_column")
        )
        self.label_column = Choice(
            "The column that names each row's category",
            partial(self._change_source, "label_column"),
        )
        self._form = form = QFormLayout()
        form.addRow("&Encoding", self.encoding)
        form.addRow("Te&xt column", self.text_column)
        form.addRow("L&abel column", self.label_column)
        form.setRowVisible(self.encoding, bool(self._source.files))
        self._show_columns(())
        self.choices: dict[str, Choice] = {}
        for name in ("language", "boundary", "tokenizer"):
            setting = SETTINGS[name]
            options = [(each.capitalize(), each) for each in setting.choices]
            self.choices[name] = Choice(setting.help, partial(self._change_recipe, name), options)
            self.choices[name].show_value(getattr(self._recipe, name))
            form.addRow(f"&{setting.title}", self.choices[name])
        for name in ("phrases", "keep_case"):
            setting = SETTINGS[name]
            box = check_box(setting.title, setting.help, partial(self._change_recipe, name))
            box.setChecked(getattr(self._recipe, name))
            form.addRow("", box)
        self.summary = label("Reading…", "hint")
        self.tokens = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.tokens.setToolTip("The start of the text, with a dot between tokens")
        self.setLayout(column(form, self.summary, self.tokens))
        self._read()

    def apply(self) -> None:
        store, key = self._store, Key(self._source, self._recipe, self._steps)
        if key != store.wanted:
            is_new = store.state.source.locations != self._source.locations
            store.switch("change the reading", key, for_new_source if is_new else lambda same: same)

    def _change_source(self, name: str, value: Any) -> None:
        self._source = replace(self._source, **{name: value})
        self._read()

    def _change_recipe(self, name: str, value: Any) -> None:
        self._recipe = replace(self._recipe, **{name: value})
        self._read()

    def _read(self) -> None:
        work = or_reason(partial(sample_of, self._source, self._recipe))
        self._store.run("preview", work, self._show, quiet=True)

    def _show(self, sample: TokenSample | str) -> None:
        if not isValid(self):  # closed meanwhile
            return
        if isinstance(sample, str):
            self.summary.setText(sample)
            self.tokens.clear()
            return
        more = " The whole text will yield more phrases than its start."
        self.summary.setText(sample.choices + more if self._recipe.phrases else sample.choices)
        self.tokens.setPlainText("\n\n".join(sample.sentences))
        self._show_columns(sample.reading.columns)

    def _show_columns(self, names: tuple[str, ...]) -> None:
        for choice, chosen in (
            (self.text_column, self._source.text_column),
            (self.label_column, self._source.label_column),
        ):
            choice.set_options([("Automatic", None), *((name, name) for name in names)])
            choice.show_value(chosen)
            self._form.setRowVisible(choice, bool(names))


def show_columns(context: Context, space: Space) -> None:
    source, before = space.source, space.reading.roles
    roles = ColumnRoles(before, ROLES, [LABEL], METADATA) if before else None
    tip = "How the file's bytes become letters; change it if accents look wrong"
    encodings = [source.encoding]
    encoding = Choice(tip, encodings.append, ENCODINGS.items())
    encoding.show_value(source.encoding)
    encoding.setMinimumContentsLength(24)

    def apply() -> None:
        after = roles.columns if roles else []
        for role in (LABEL, DIMENSION):
            if role in {c.role for c in before} - {c.role for c in after}:
                raise InputError(f"Give at least one column the role {role.capitalize()}.")
        changes = [
            (new.name, new.role) for old, new in zip(before, after, strict=True) if old != new
        ]
        kept = [each for each in source.columns if each[0] not in dict(changes)]
        chosen = replace(source, encoding=encodings[-1], columns=(*kept, *changes))
        if chosen != source:
            context.store.switch(
                "change the reading", context.store.state.key._replace(source=chosen)
            )

    parts: list[QWidget] = [label(_HINT, "hint"), roles] if roles else []
    content = boxed(column(*parts, row(label("Encoding", wrap=False), encoding, None)))
    dialog = FormDialog(context.parent, "Columns and encoding", content, apply, "Use these")
    dialog.resize(720, 460 if roles else 0)
    dialog.open()
