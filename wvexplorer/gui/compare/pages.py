"""The three pages of the Compare view. Each draws what the view hands it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QGridLayout, QWidget

from wvexplorer.gui import theme
from wvexplorer.gui.compare import commands
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.widgets.basic import ElidedLabel, button, column, label, number, row
from wvexplorer.gui.widgets.table import Cell, Column, Row, Table
from wvexplorer.model import comparison
from wvexplorer.workspace.caption import describe_plane
from wvexplorer.workspace.edits import select
from wvexplorer.workspace.layout import Layout
from wvexplorer.workspace.material import Material
from wvexplorer.workspace.scene import Scene
from wvexplorer.workspace.side_by_side import Beside
from wvexplorer.workspace.state import Camera

if TYPE_CHECKING:
    from wvexplorer.gui.window import Window

_CHANGED_WORDS = 50


class OtherMap(MapView):
    """Another embedding under the same state, resting where the first map does."""

    figure_name = "other map"

    def __init__(self, window: "Window", first: MapView) -> None:
        self.other: tuple[Material, Layout] | None = None
        super().__init__(window)
        self._first = first

    def depends_on(self, scene: Scene) -> object:
        return scene, self.other

    def scene_to_draw(self, scene: Scene) -> Scene:
        if self.other is None:
            return scene
        drawn = Scene(replace(scene.state, epoch=None), self.other[0])
        drawn.layout = self.other[1]
        return drawn

    def home(self) -> Camera | None:
        return self._first.home() or super().home()


class MapsPage(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self.first = MapView(window)
        self.second = OtherMap(window, self.first)
        self.titles = ElidedLabel("figure"), ElidedLabel("figure")
        self.caption = label(
            kind="hint",
            tip="Mismatch is what the best turn and scale leave unexplained: 0% for the same "
            "shape, 100% for nothing in common.",
        )
        maps = QGridLayout()
        for place, view in enumerate((self.first, self.second)):
            maps.addWidget(self.titles[place], 0, place)
            maps.addWidget(view, 1, place)
            maps.setColumnStretch(place, 1)
        maps.setRowStretch(1, 1)
        layout = column(maps, self.caption)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def draw(self, scene: Scene, names: Sequence[str], other: Material, beside: Beside) -> None:
        for title, name in zip(self.titles, names, strict=True):
            title.setText(name)
        self.second.other = other, beside.layout
        right = describe_plane(self.second.scene_to_draw(scene))
        self.caption.setText(f"{beside.caption}\nRight: {right}")
        self.second.refresh()


class NeighboursPage(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._store, self._changes = window.store, comparison.Changes([], 0)
        self.summary, self.overall = label(kind="figure"), label(kind="hint")
        tip = "Click a word to see its neighbours."
        self.lists = Table("neighbours", tip), Table("other neighbours", tip)
        self.most, self.least = Table("changed most", tip), Table("changed least", tip)
        for table in (*self.lists, self.most, self.least):
            table.pressed_row.connect(self._select)
            table.chosen_row.connect(self._select)
        layout = column(self.summary, row(*self.lists), self.overall, row(self.most, self.least))
        layout.setStretch(1, 3)
        layout.setStretch(3, 2)
        self.setLayout(layout)

    def draw(
        self,
        names: Sequence[str],
        word: str,
        found: comparison.NeighborLists | None,
        changes: comparison.Changes,
    ) -> None:
        if found:
            self.summary.setText(
                f"{found.word}: {len(found.common)} of {len(found.lists[0])} neighbours are in "
                f"both lists (✓), an overlap of {found.overlap:.0%}."
            )
        else:
            why = f"'{word}' is not among the shared words. " if word else ""
            self.summary.setText(f"{why}Find a word, or click one below.")
        near, common = theme.current().near, found.common if found else []
        for side, table in enumerate(self.lists):
            rows = [
                Row((f"{n.word} ✓", n.cosine), n.word, near)
                if n.word in common
                else Row((n.word, n.cosine), n.word)
                for n in (found.lists[side] if found else ())
            ]
            table.show_rows([Column(names[side]), Column("Cosine", decimals=3)], rows)
        if changes is self._changes:
            return
        self._changes = changes
        self.overall.setText(
            f"The {len(changes.words):,} commonest shared words keep "
            f"{changes.mean_overlap:.0%} of their neighbours on average."
        )
        for table, title, words in (
            (self.most, "Changed most", changes.most(_CHANGED_WORDS)),
            (self.least, "Changed least", changes.least(_CHANGED_WORDS)),
        ):
            columns = [Column(title), Column("Overlap", decimals=0, percent=True)]
            table.show_rows(columns, [Row((c.word, c.overlap), c.word) for c in words])

    def _select(self, word: str) -> None:
        self._store.edit("select", lambda state: select(state, [word]))


class _Figure(Column):
    """A column whose rows are of different kinds: counts, and measures."""

    def show(self, cell: Cell) -> str:
        if cell is None:
            return "–"
        return cell if isinstance(cell, str) else number(cell, 0 if isinstance(cell, int) else 3)


class TablePage(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self.table = Table("comparison")
        self.caption = label(kind="hint")
        files = button(
            "Score files…",
            "Add scores on files of analogy questions or similarity ratings.",
            lambda: commands.score_files(window),
        )
        below = row(self.caption, files)
        below.setStretch(0, 1)
        self.setLayout(column(self.table, below))

    def draw(self, names: Sequence[str], shared: int, rows: Sequence[comparison.Row]) -> None:
        columns = [Column("Figure"), *(_Figure(name, decimals=3) for name in names)]
        self.table.show_rows(
            [*columns, Column("Measured on")],
            [Row((_title(r), *r.values, r.note), tip=f"{_title(r)}\n{r.note}") for r in rows],
        )
        self.caption.setText(
            f"Measured on the {shared:,} shared words. Select two words for their distances, or "
            "show a relation for its measures."
        )


def _title(line: comparison.Row) -> str:
    if line.measure == "seconds":
        return "Seconds to build"
    return f"{line.subject}: {line.measure}" if line.subject else line.measure.capitalize()
