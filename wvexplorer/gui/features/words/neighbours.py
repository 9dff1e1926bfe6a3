"""The neighbours of the word selected last, and how far they can be trusted."""

from collections import Counter

from PySide6.QtWidgets import QStyledItemDelegate

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.panels.search import go_to_word
from wvexplorer.gui.widgets.basic import (
    Choice,
    ElidedLabel,
    button,
    column,
    label,
    number,
    row,
    say,
)
from wvexplorer.gui.widgets.table import Cell, ShareBars, TableColumn, TableRow, TableView
from wvexplorer.jobs.runner import Task
from wvexplorer.model.analysis.resampling import RARE, REBUILDS, rebuilds, times_near
from wvexplorer.model.build.pipeline import Build
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import require_memory
from wvexplorer.model.linalg.measures import NEAREST
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces.steps.transforms import replayed
from wvexplorer.workspace.scene.lookup import NEIGHBOURS
from wvexplorer.workspace.scene.scene import LIT_NEIGHBOURS, Scene

COSINE_TIP = "The cosine of the angle between the vectors: 1 in one direction, 0 at a right angle."
BASELINE_TIP = "The mean cosine over all pairs. A cosine says little unless it is well above that."
EUCLIDEAN_TIP = "The straight-line distance between the stored vectors, in all their dimensions."
_COLUMNS = {
    "word": TableColumn("Word"),
    "item": TableColumn("Item"),
    "cosine": TableColumn("Cosine", COSINE_TIP, 3),
    "euclidean": TableColumn("Euclidean", EUCLIDEAN_TIP, 3),
    "count": TableColumn("Count", f"How often it occurs. Under {RARE} is too rare to trust.", 0),
    "stable": TableColumn(
        "Stability",
        f"The share of rebuilds that have it among the {NEAREST} nearest.",
        0,
        True,
        True,
    ),
}
_JOB = "stability"
_SHORT_WORD = 8
"""The letters that fit beside three columns of numbers."""
_QUICK_NUMBERS = 1_000_000


class Neighbours(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._checked: Embedding | None = None
        self._rebuilt: tuple[Embedding, ...] = ()
        """They serve every word, so they are kept for as long as those vectors are shown."""
        self._problem = ""
        self._last: tuple[object, Counter[str], int] = None, Counter(), 0
        self.title, self.rare = ElidedLabel("heading"), label(kind="warning")
        self.measure = Choice(
            "The measure for the order of the neighbours, and for the matrix.",
            lambda metric: self.store.set("change measure", metric=metric),
            [("by cosine", "cosine"), ("by Euclidean", "euclidean")],
        )
        self.measure.setMinimumContentsLength(10)
        self.table = TableView("neighbours", "Double-click a word to walk on to it.", NEIGHBOURS)
        self.table.chosen_row.connect(lambda word: go_to_word(self.store, word))
        self._bars = ShareBars(self.table, lambda look: look.near)
        self._plain = QStyledItemDelegate(self.table)
        tip = (
            f"Rebuild {REBUILDS} times from passages drawn at random (a bootstrap), and see which "
            "neighbours stay."
        )
        self.check, self.status = button("Check stability", tip, self._check), label(kind="hint")
        controls = row(self.measure, self.check, None)
        self.baseline = label(kind="hint", tip=BASELINE_TIP)
        notes = self.status, self.baseline
        self.setLayout(column(self.title, self.rare, controls, *notes, self.table))
        self.context.changed.connect(self._drop_stale)
        self.store.activity.connect(self.refresh)

    def depends_on(self, scene: Scene) -> object:
        checking = self._rebuilt, self._problem, self.store.jobs.is_running(_JOB)
        shown = scene.embedding, scene.space, scene.focus, scene.state.metric, scene.question
        return shown, checking, scene.layout.fit.rings and scene.colours

    def redraw(self, scene: Scene) -> None:
        if (focus := scene.focus) is None:
            return
        metric, counts, look = scene.state.metric, scene.space.frequencies, theme.current()
        self.measure.show_value(metric)
        self.title.setText(f"Nearest to {focus.name}")
        mean = number(scene.embedding.mean_cosine, 2)
        self.baseline.setText(f"Two random {scene.space.noun}s have a cosine of {mean}.")
        is_rare = counts is not None and focus.row is not None and counts[focus.row] < RARE
        self.rare.setText(f"{focus.name} is too rare here to trust its neighbours.")
        self.rare.setVisible(bool(is_rare))
        times, done = self._stability(scene, focus.row)
        is_item = scene.space.holds_items
        names = ["item" if is_item else "word"]
        is_tight = counts is not None and any(len(n.word) > _SHORT_WORD for n in scene.neighbours)
        names += [metric] if done or is_item or is_tight else ["cosine", "euclidean"]
        if counts is not None:
            names.append("count")
        if done:
            names.append("stable")
        lit, rows = 0 if scene.solution else LIT_NEIGHBOURS, []
        legend = scene.colours if scene.layout.fit.rings else None  # as on the map
        for place, near in enumerate(scene.neighbours):
            cells: dict[str, Cell] = vars(near) | {"stable": times[near.word] / max(done, 1)}
            if is_item:
                cells["item"] = scene.space.texts[scene.embedding.index(near.word)] or near.word
            if counts is not None:
                cells["count"] = int(counts[scene.embedding.index(near.word)])
            colour = look.near if place < lit else None
            category = legend.category_of(scene.embedding.index(near.word)) if legend else None
            if category is not None:
                colour = look.category(category)
            rows.append(TableRow([cells[name] for name in names], near.word, colour))
        for place in (2, 3):
            is_share = names[place : place + 1] == ["stable"]
            self.table.setItemDelegateForColumn(place, self._bars if is_share else self._plain)
        self.table.show_rows([_COLUMNS[name] for name in names], rows)

    def _stability(self, scene: Scene, row: int | None) -> tuple[Counter[str], int]:
        """How often each word was near, and in how many rebuilds."""
        metric = scene.state.metric
        rebuilt = self._rebuilt if scene.embedding is self._checked else ()
        applies = row is not None and _finished_build(scene) is not None
        is_running = self.store.jobs.is_running(_JOB)
        is_open = not (is_running or self._problem or len(rebuilt) == REBUILDS)
        self.check.setVisible(applies and is_open)
        count = f"{REBUILDS} rebuilds"
        if len(rebuilt) < REBUILDS:
            count = f"{len(rebuilt)} of {count}"
        about = f"How often each stays in the top {NEAREST}, in {count} from resampled text."
        status = self._problem or (about if rebuilt or is_running else "")
        say(self.status, status if applies else "")
        if row is None or not (applies and rebuilt):
            return Counter(), 0
        asked = self._checked, row, metric
        times = self.results.get(
            "times near",
            (asked, rebuilt),
            lambda _: times_near(rebuilt, row, metric),
            at_once=scene.embedding.vectors.size < _QUICK_NUMBERS,
        )
        if times is not None:
            self._last = asked, times, len(rebuilt)
        # The last bars stay for the moment that it takes, so that the list does not jump.
        return self._last[1:] if self._last[0] == asked else (Counter(), 0)

    def _check(self) -> None:
        assert self.store.scene
        space = self.store.scene.space
        built, self._checked = space.build, space.embedding
        numbers = range(len(self._rebuilt), REBUILDS)

        def work(task: Task) -> None:
            assert built
            needed = len(numbers) * built.embedding.vectors.nbytes
            require_memory(needed, "Keeping the rebuilds", "lower dim or max_words")
            for embedding in rebuilds(built, numbers, task, kept=REBUILDS):
                task.offer(replayed(space.listed_steps, embedding))

        self.store.jobs.start(_JOB, work, lambda _: None, self._fail, self._take)

    def _take(self, embedding: Embedding) -> None:
        self._rebuilt += (embedding,)

    def _fail(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self._problem = str(error)
        else:
            self.store.problem.emit(error)

    def _drop_stale(self) -> None:
        scene = self.store.scene
        if self._checked and not (scene and scene.embedding is self._checked):
            self._checked, self._rebuilt, self._problem = None, (), ""
            self._last = None, Counter(), 0
            self.results.clear()
            self.store.jobs.cancel(_JOB)
            self.refresh()


def _finished_build(scene: Scene) -> Build | None:
    """The build behind the vectors shown, unless they are a preview or an earlier epoch."""
    space = scene.space
    return None if space.unfinished or space.earlier_epoch is not None else space.build
