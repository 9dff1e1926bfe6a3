"""The settings that make the vectors. Each shows the value in use, whoever chose it."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QBoxLayout, QCheckBox, QLineEdit, QWidget

from wvexplorer.formats.lists.stop_words import parse_stop_words
from wvexplorer.gui.context import Context
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.basic import (
    Choice,
    Fold,
    boxed,
    button,
    check_box,
    column,
    label,
    row,
    stretched,
)
from wvexplorer.gui.widgets.boxes import NumberBox
from wvexplorer.model.recipe import OF_THE_MACHINE, SETTINGS, Recipe
from wvexplorer.spaces.space import SAMPLE_NOTE
from wvexplorer.workspace.scene.scene import Scene

_COMMON = ("method", "preset", "window", "weighting", "dim", "epochs")
_MORE = (
    *("context", "document", "direction", "decay", "boundary", "min_count", "max_words"),
    *(
        "max_contexts",
        "stopwords",
        "subsample",
        "smoothing",
        "power",
        "negative",
        "learning_rate",
        "x_max",
    ),
    *("alpha", "threads", "seed", "language", "tokenizer", "keep_case", "phrases"),
    *OF_THE_MACHINE,
)
_TRAINED = ("skipgram", "cbow", "glove")
_ONLY_FOR_METHODS = {
    **dict.fromkeys(("weighting", "smoothing", "power", "context"), ("svd",)),
    **dict.fromkeys(("epochs", "learning_rate", "threads"), _TRAINED),
    **dict.fromkeys(("x_max", "alpha"), ("glove",)),
    **dict.fromkeys(("decay", "max_contexts"), ("svd", "glove")),
    "negative": ("skipgram", "cbow"),
}
_ONLY_FOR_CONTEXT = {
    **dict.fromkeys(("window", "direction", "decay", "boundary"), "word"),
    "document": "document",
}
_TITLES = {
    "svd": "SVD",
    "skipgram": "Skip-gram (word2vec)",
    "cbow": "CBOW (word2vec)",
    "glove": "GloVe",
    "count": "None",
    "log": "Log counts",
    "ppmi": "PPMI",
    "tfidf": "TF-IDF",
}
# The field's names that say too little by themselves are defined where they stand.
_DEFINITIONS = {
    "decay": "How much less a distant word counts than a close one.",
    "power": "At 1 the strongest dimensions dominate; at 0 all weigh the same.",
}
_TITLE_WIDTH = 84
_STOP_LISTS = (
    ("None", ()),
    ("By language", "auto"),
    ("English", "english"),
    ("My list…", "typed"),
    ("From a file…", "file"),
)


class RecipePanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.controls: dict[str, QWidget] = {}
        self._lines: dict[str, QWidget] = {}
        self.reset = button("Reset", "Let the corpus choose every setting again.", self._reset)
        more = boxed(column(self._form(_MORE), self.reset))
        self.fold = Fold("More", "The settings that are seldom changed", more)
        self.setLayout(column(self._form(_COMMON), self.fold))

    def depends_on(self, scene: Scene) -> object:
        return scene.space, self.store.wanted

    def redraw(self, scene: Scene) -> None:
        space, recipe = scene.space, self.store.wanted.recipe
        built = space.build if space.unfinished != SAMPLE_NOTE else None
        used = built.plan.values() if built else {}
        for name, control in self.controls.items():
            value = getattr(recipe, name)
            if value in (None, "auto") and name not in ("max_words", "max_contexts", "stopwords"):
                value = used.get(name, value)
            if name == "stopwords" and value and not isinstance(value, str):
                value = "typed"
            if isinstance(control, QCheckBox):
                control.setChecked(value)
            elif isinstance(control, Choice | NumberBox):
                control.show_value(value)
            elif isinstance(control, QLineEdit) and not control.isModified():
                control.setText(value or "")
            self._lines[name].setVisible(_applies(name, recipe))
        self.reset.setEnabled(recipe != self._usual)

    def _form(self, names: tuple[str, ...]) -> QBoxLayout:
        for name in names:
            setting = SETTINGS[name]
            control = self.controls[name] = self._control(name)
            control.setAccessibleName(setting.title)
            control.setMinimumWidth(60)  # it gives way to the panel's scroll bar
            line = column()
            title = label(setting.title, wrap=False, tip=setting.help)
            title.setMinimumWidth(_TITLE_WIDTH)
            if isinstance(control, QCheckBox):
                line.addWidget(control)
            elif name == "method":  # its choices need the whole width
                line.addLayout(column(title, control))
            else:
                line.addLayout(stretched(row(title, control), 1, 1))
            if name in _DEFINITIONS:
                line.addWidget(label(_DEFINITIONS[name], "hint"))
            self._lines[name] = boxed(line)
        return column(*(self._lines[name] for name in names))

    def _control(self, name: str) -> QWidget:
        setting, change = SETTINGS[name], partial(self._change, name)
        if name == "stopwords":
            return Choice(
                "Words to leave out of the vocabulary.", self._choose_stop_words, _STOP_LISTS
            )
        if name in OF_THE_MACHINE:
            return self._text_box(name, "Auto" if name == "memory" else "None")
        if setting.choices:
            options = [
                (_TITLES.get(choice, choice.capitalize()), choice) for choice in setting.choices
            ]
            choice = Choice(setting.help, change, options)
            choice.setPlaceholderText("Auto")
            return choice
        if setting.bounds:
            empty = "All" if name.startswith("max_") else "Auto"
            tip = f"{setting.help} Clear the box for the default."
            return NumberBox(tip, change, setting.bounds, setting.whole, empty)
        return check_box(setting.title, setting.help, change)

    def _text_box(self, name: str, empty: str) -> QLineEdit:
        def take() -> None:
            if box.isModified():
                box.setModified(False)
                self._change(name, box.text().strip() or None)

        box = QLineEdit(placeholderText=empty)
        box.setToolTip(SETTINGS[name].help)
        box.editingFinished.connect(take)
        return box

    def _change(self, name: str, value: Any) -> None:
        changes = {name: getattr(Recipe(), name) if value is None else value}
        if name == "preset":  # settings changed by hand would mask the preset's
            changes |= dict.fromkeys(
                ("min_count", "subsample", "weighting", "smoothing", "power", "as_in")
            )
            changes["decay"] = self.store.wanted.source.starting_recipe(value).decay
        elif name == "method":
            changes |= {"context": "word", "learning_rate": None, "epochs": None}
        self.store.change_recipe(f"change {SETTINGS[name].title.lower()}", **changes)
        self.refresh(force=True)

    def _reset(self) -> None:
        self.store.switch("reset the settings", self.store.wanted._replace(recipe=self._usual))

    @property
    def _usual(self) -> Recipe:
        wanted = self.store.wanted
        return wanted.source.starting_recipe(wanted.recipe.preset)

    def _choose_stop_words(self, choice: object) -> None:
        def take(text: str) -> None:
            self._change("stopwords", parse_stop_words(text, "The list"))

        if choice == "typed":
            listed = self.store.wanted.recipe.stopwords
            known = "" if isinstance(listed, str) else " ".join(listed)
            hint = "Words to leave out, separated by spaces, commas or lines."
            dialogs.ask_text(self, "Stop words", hint, take, "Use these", known)
        elif choice != "file":
            self._change("stopwords", choice)
        elif path := dialogs.open_path(self, "Open a list of stop words"):
            from wvexplorer.formats.lists.rows import read_text

            with self.context.banner.reporting():
                take(read_text(path))
        self.refresh(force=True)


def _applies(name: str, recipe: Recipe) -> bool:
    if name == "smoothing" and (
        recipe.weighting in ("log", "tfidf")
        or (recipe.context == "document" and not recipe.weighting)
    ):
        return False
    return (
        recipe.method in _ONLY_FOR_METHODS.get(name, (recipe.method,))
        and _ONLY_FOR_CONTEXT.get(name, recipe.context) == recipe.context
    )
