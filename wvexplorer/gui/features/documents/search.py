"""Beside the map of documents: where their vectors come from, and the nearest passages."""

import html

from wvexplorer.formats.hub.catalogue import SENTENCE_MODELS
from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.panels.models import choose_model, model_options
from wvexplorer.gui.widgets.basic import (
    Choice,
    ElidedLabel,
    button,
    column,
    form,
    label,
    link_label,
    number,
    row,
    say,
)
from wvexplorer.model.analysis.documents import LENGTH, OPENING, PLACE, TELLING
from wvexplorer.model.items import label_of, opening
from wvexplorer.model.linalg.measures import top_rows
from wvexplorer.model.vectors.texts import TextEmbedding
from wvexplorer.workspace.reports.documents import skipped_words
from wvexplorer.workspace.scene.asking import document_unit
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state import edits, trail
from wvexplorer.workspace.state.state import State

_LISTED, _CHARACTERS, _COLUMNS = 10, 240, 5
_VECTORS_TIP = (
    "A sentence model is better for short texts, and a multilingual one searches across "
    "languages. For long texts, the text's own vectors are as good and far quicker."
)


class SearchPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.vectors = Choice(_VECTORS_TIP, self._choose)
        self.title, self.about = ElidedLabel("heading"), label(kind="hint")
        self.hits = link_label(self._select)
        self.remove = button("Remove queries", "Take the typed sentences off the map.", self._clear)
        self.unit = Choice("What one point is. Shorter passages give closer matches.", self._cut)
        choice = form(("Points", self.unit), ("Vectors", self.vectors))
        self.setLayout(column(choice, self.title, self.about, self.hits, row(self.remove, None)))

    def depends_on(self, scene: Scene) -> object:
        state = scene.state
        return (
            state.mapped_unit,
            scene.drawn.space,
            scene.drawn.focus,
            state.sentence_model,
            state.filters,
            state.queries,
        )

    def redraw(self, scene: Scene) -> None:
        drawn, model = scene.drawn, scene.state.sentence_model
        self.vectors.set_options([("This text's own", ""), *model_options(SENTENCE_MODELS, model)])
        self.vectors.show_value(model)
        shown = scene.state.mapped_unit
        units = dict.fromkeys([document_unit(scene) or shown, shown, "paragraph", "line"])
        self.unit.set_options((f"One {unit} each", unit) for unit in units)
        self.unit.show_value(shown)
        self.remove.setVisible(bool(scene.state.queries))
        focus = drawn.focus if isinstance(drawn.space.detail, TextEmbedding) else None
        if focus is None or not focus.vector.any():
            say(self.title, "")
            say(self.hits, "")
            self.about.setText("Type a sentence in the search box to find passages by meaning.")
            return
        say(self.title, f"Nearest to {focus.name}")
        mean = number(drawn.embedding.mean_cosine, 2)
        remarks = [f"Two random documents have a cosine of {mean}."]
        if drawn.space.unfinished:
            remarks.append(f"{drawn.space.unfinished}.")
        query = next((each.text for each in drawn.state.points if each.name == focus.name), "")
        if query and not model and (skipped := skipped_words(scene, query)):
            remarks.append(f"These have no vector and were left out: {', '.join(skipped)}.")
        self.about.setText(" ".join(remarks))
        cosines = drawn.focus_cosines.copy()
        cosines[list(focus.parts)] = float("-inf")
        if drawn.passing is not None:
            cosines[~drawn.passing] = float("-inf")
        rows = top_rows(cosines, _LISTED).tolist()
        say(self.hits, "".join(_hit_html(drawn, row, cosines[row]) for row in rows))

    def _cut(self, unit: str) -> None:
        def change(state: State) -> State:
            queries = [each.name for each in state.points if each.kind == "query"]
            return edits.select(trail.show_documents(state, unit), queries[-1:])

        self.store.edit("change documents", change)

    def _choose(self, option: str) -> None:
        def take(model: str) -> None:
            self.context.banner.dismiss("search")  # it was about the other vectors
            self.store.set("change the vectors", sentence_model=model)

        self.refresh(force=True)
        choose_model(self.context, option, take)

    def _select(self, row: str) -> None:
        if scene := self.store.scene:
            self.store.select(scene.drawn.embedding.words[int(row)])

    def _clear(self) -> None:
        self.store.edit("remove queries", lambda state: edits.remove_queries(state, *state.queries))


def _hit_html(scene: Scene, row: int, cosine: float) -> str:
    look, columns = theme.current(), scene.space.metadata
    text, name = opening(columns[OPENING][row], _CHARACTERS), label_of(scene.embedding.words[row])
    if not text.startswith(name.removesuffix(" …")):
        text = f"{name}: {text}"
    own = (OPENING, LENGTH, TELLING, PLACE)
    facts = [
        f"{title} {cells[row]}"
        for title, cells in columns.items()
        if title not in own and cells[row]
    ]
    facts = [opening(fact, 60) for fact in facts[:_COLUMNS]]
    if PLACE in columns:
        facts.append(columns[PLACE][row])
    return (
        f'<p style="margin:0 0 7px 0"><b style="color:{look.near}">{number(cosine, 2)}</b> '
        f'<a href="{row}" style="color:{look.text}; text-decoration:none">{html.escape(text)}</a> '
        f'<span style="color:{look.muted}">{html.escape(" · ".join(facts))}</span></p>'
    )
