"""The Arrows panel: the list of relations, above the report on the current one."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QScrollArea

from wvexplorer.formats.lists.pairs import shipped_relations
from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.relations import commands
from wvexplorer.gui.features.relations.report import Report
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.panels.notices import SmallCorpusNote
from wvexplorer.gui.plotting.painting import swatch
from wvexplorer.gui.widgets.basic import button, column, label, menu_button, plain_tip, row
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state import relation_edits
from wvexplorer.workspace.state.state import Pair

_EMPTY = (
    "A relation is a set of arrows, such as country → capital. Choose a ready-made one, type "
    "pairs, or draw them with the Arrow tool, to see how parallel they really are."
)
_LISTED = 5


class RelationsPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._is_drawing = False
        menus = context.menus
        tip = "Type pairs, import them, or show a relation that comes with the app."
        add = menu_button("Add arrows", tip, menus.menu(commands.ADDING))
        tip = "Rename, colour, export or delete the highlighted relation, or find more pairs."
        self.edit = menu_button("Edit", tip, menus.menu(commands.EDITING))
        self.hint = label(_EMPTY, "hint")
        self.list = QListWidget()
        self.list.setAccessibleName("Relations")
        self.list.setToolTip(
            plain_tip("Tick the relations to draw. The highlighted one is measured below.")
        )
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._activate)
        self.list.itemChanged.connect(self._tick)
        self.list.itemDoubleClicked.connect(lambda _: commands.rename_relation(context))
        self.rest = button("", "Add the rest of this ready-made relation.", self._add_rest)
        self.report = Report(context)
        parts = self.hint, self.list, self.rest, SmallCorpusNote(context), self.report
        self.setLayout(column(row(add, self.edit, None), *parts, None, margin=theme.MARGIN))
        self.report.find_button.clicked.connect(self._reveal_found)

    def depends_on(self, scene: Scene) -> object:
        return scene.embedding, scene.state.relations, scene.state.active_relation

    def redraw(self, scene: Scene) -> None:
        relations = scene.state.relations
        self.hint.setVisible(not scene.state.relation(scene.state.active_relation))
        self.edit.setVisible(bool(relations))
        self.list.setVisible(bool(relations))
        # A list has no signals that only users cause. Items are reused, since one may be sending.
        self._is_drawing = True
        while self.list.count() > len(relations):
            self.list.takeItem(self.list.count() - 1)
        for place, relation in enumerate(relations):
            item = self.list.item(place) or QListWidgetItem(self.list)
            item.setIcon(swatch(theme.current().category(relation.colour)))
            item.setText(f"{relation.name}  ({len(relation.pairs):,})")
            item.setCheckState(
                Qt.CheckState.Checked if relation.visible else Qt.CheckState.Unchecked
            )
        names, active = [relation.name for relation in relations], scene.state.active_relation
        self.list.setCurrentRow(names.index(active) if active in names else -1)
        self._is_drawing = False
        look = theme.current()
        self.list.setStyleSheet(
            f"QListView {{ selection-background-color: {look.tint}; selection-color: {look.text} }}"
        )
        self.list.setFixedHeight(max(self.list.sizeHintForRow(0), 0) * min(len(names), _LISTED) + 4)
        rest = len(self._rest(scene))
        self.rest.setVisible(bool(rest))
        self.rest.setText(f"Add the other {rest} pairs" if rest > 1 else "Add the last pair")

    def _rest(self, scene: Scene) -> list[Pair]:
        shipped = shipped_relations().get(scene.state.active_relation, ())
        return relation_edits.not_yet_in(scene.embedding, scene.state.active_pairs, shipped)

    def _add_rest(self) -> None:
        if scene := self.store.scene:
            name, rest = scene.state.active_relation, self._rest(scene)
            self.store.edit(
                "add pairs", lambda s: relation_edits.add(s, scene.embedding, name, rest)
            )

    def _activate(self, place: int) -> None:
        if not self._is_drawing and place >= 0:
            name = self.store.state.relations[place].name
            self.store.set("choose relation", active_relation=name, selected_pairs=())

    def _tick(self, item: QListWidgetItem) -> None:
        if self._is_drawing or not (scene := self.store.scene):
            return
        name = scene.state.relations[self.list.row(item)].name
        if item.checkState() == Qt.CheckState.Checked:
            self.store.edit(
                "show relation", lambda s: relation_edits.add(s, scene.embedding, name, ())
            )
        else:
            hidden = relation_edits.change(scene.state, name, visible=False)
            self.store.edit("hide relation", lambda _: replace(hidden, selected_pairs=()))

    def _reveal_found(self) -> None:
        """The found pairs appear below the edge of the panel, so scroll there when they do."""
        viewport = self.parentWidget()
        area = viewport.parentWidget() if viewport else None
        if isinstance(area, QScrollArea) and self.report.found.isHidden():
            bar = area.verticalScrollBar()
            once = Qt.ConnectionType.SingleShotConnection
            bar.rangeChanged.connect(lambda _, end: bar.setValue(end), once)
