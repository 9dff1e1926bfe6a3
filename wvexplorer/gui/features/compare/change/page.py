"""The Change page: it works out what the state asks for, and hands that to its parts."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QStackedWidget

from wvexplorer.gui.context import Context
from wvexplorer.gui.features.compare.change.ranked import RankedWords
from wvexplorer.gui.features.compare.change.timeline import Timeline
from wvexplorer.gui.features.compare.change.word import WordPages
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.panels.explaining_page import NoText
from wvexplorer.gui.theme import MARGIN
from wvexplorer.gui.widgets import basic
from wvexplorer.gui.widgets.basic import boxed, button, column, label, row, say, stretched
from wvexplorer.gui.widgets.passages import Passages
from wvexplorer.model.change import over_time
from wvexplorer.model.change.slices import Ranking
from wvexplorer.model.change.slicing import RANDOM_HALVES, Slicing
from wvexplorer.workspace.background_results import or_reason
from wvexplorer.workspace.reports import change
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.edits import select

_RANKING = "change"
_LIGHT_TOKENS = 200_000


class ChangePage(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._slicing: Slicing | None = None
        self._word, self._is_early = "", False
        edit = partial(self.store.set_in, "comparing")
        self.by = basic.Choice(
            "The column whose periods or categories are compared. Random halves show what chance "
            "alone gives.",
            lambda by: edit("split", by=by, cuts=(), only=(), quoted=None),
        )
        self.by.setMinimumContentsLength(12)
        self.list, self._list_title = QLineEdit(), label(wrap=False)
        self.list.setAccessibleName("Cuts or categories")
        tip = "Where each new period begins, or the categories to compare, with commas between."
        self.list.setToolTip(basic.plain_tip(tip))
        self.list.editingFinished.connect(self._take_list)
        self._list_field = "cuts"
        self.retry = button("Go on", "Finish the comparison that was stopped.", self._go_on)
        self.notes, self.timeline = label(kind="warning"), Timeline()
        self.timeline.setMinimumHeight(90)  # it yields to a lesson and a warning above it
        self.timeline.setMaximumHeight(125)
        self.timeline.cut.connect(lambda cuts: edit("move a cut", cuts=cuts, quoted=None))
        self.timeline.slice_clicked.connect(lambda number: self._quote(number, ""))
        self.ranked, self.word = RankedWords(self._follow), WordPages(context, self._quote)
        self.sentences = Passages("The sentences behind what you clicked.")
        back = button(
            "‹ Changed words",
            "Close the sentences.",
            lambda: self.store.look_in("comparing", quoted=None),
        )
        self._quotes, self._left = boxed(column(row(back, None), self.sentences)), QStackedWidget()
        self._left.addWidget(self.ranked)
        self._left.addWidget(self._quotes)
        self.message, self._no_text = (
            label(kind="hint"),
            NoText(context, "slices (but see Compare with > Several files)"),
        )
        self.message.setMargin(3 * MARGIN)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._found = boxed(stretched(row(self._left, self.word), 2, 3))
        self._stack = QStackedWidget()
        for page in (self.message, self._found, self._no_text):
            self._stack.addWidget(page)
        top = row(
            label("Split by", wrap=False), self.by, self._list_title, self.list, self.retry, None
        )
        self._top = boxed(stretched(top, 0, 0, 0, 100))
        self.setLayout(
            stretched(column(self._top, self.notes, self.timeline, self._stack), 0, 0, 1, 1)
        )
        self.store.activity.connect(self._notice_stopping)

    def depends_on(self, scene: Scene) -> object:
        state = scene.state
        return scene.space, state.comparing, state.selection, state.scoring.match_case

    def redraw(self, scene: Scene) -> None:
        state, space = scene.state, scene.space
        sliced = self._sliced(scene)
        if space.build and sliced is None:
            return  # the last slices stay for the moment that it takes
        files = [("the files compared", "")] * bool(state.comparing.others)
        columns = [*sliced.columns, RANDOM_HALVES] if sliced else []
        self._slicing, by, self._is_early = None, "", False
        found: Ranking | str | None = None
        if change.uses_files(state):
            found = self._rank_files(scene)
        elif sliced is None:
            self.results.clear()
        elif isinstance(sliced.slicing, str):
            self.results.forget(_RANKING, "change-load")
            by, found = sliced.by, sliced.slicing
        else:
            by, self._slicing = sliced.by, sliced.slicing
            work = or_reason(partial(change.ranking_of, space, sliced.slicing))
            found = self.results.get(_RANKING, sliced.slicing, work, quiet=False) or "Counting…"
        self.by.set_options([*files, *((title, title) for title in columns)])
        self.by.show_value(by)
        self._top.setVisible(found is not None)
        ranking = found if isinstance(found, Ranking) else None
        self._word = change.followed_word(change.selected_words(scene), ranking)
        self._draw_slicing(scene)
        if isinstance(found, Ranking):
            self._is_early = not found.is_final
            self._draw_found(scene, found)
            self._stack.setCurrentWidget(self._found)
        else:
            self.message.setText(found or "")
            self._stack.setCurrentWidget(self.message if found else self._no_text)
        self._notice_stopping()

    def _sliced(self, scene: Scene) -> change.Sliced | None:
        space, state, wanted = scene.space, scene.state, scene.state.comparing
        if space.build is None:
            return None
        return self.results.get(
            "change-slices",
            (space, wanted.by, wanted.cuts, wanted.only),
            lambda _: change.sliced(space, state),
            at_once=len(space.build.tokens) < _LIGHT_TOKENS,
        )

    def _rank_files(self, scene: Scene) -> Ranking | str:
        spaces, match_case = [scene.space], scene.state.scoring.match_case
        for key in scene.state.comparing.others:
            if (space := self.results.space("change-load", key, scene.space)) is None:
                return f"Opening {key.source.title}…"
            spaces.append(space)
        self.results.forget("change-load")
        work = or_reason(partial(change.rank_files, spaces, match_case))
        return self.results.get(_RANKING, (spaces, match_case), work, quiet=False) or "Aligning…"

    def _draw_slicing(self, scene: Scene) -> None:
        slicing, wanted, built = self._slicing, scene.state.comparing, scene.space.build
        items = wanted.cuts or wanted.only
        self._list_field = "only" if wanted.only else "cuts"
        if slicing and slicing.column:
            items = items or tuple(map(slicing.column.show, slicing.cuts))
        elif slicing:
            items, self._list_field = tuple(slicing.names) * (slicing.by != RANDOM_HALVES), "only"
        self._list_title.setText("cut at" if self._list_field == "cuts" else "into")
        self.list.setText(change.as_typed(items))
        self.list.setCursorPosition(0)
        for part in (self._list_title, self.list):
            part.setVisible(bool(items) and not change.uses_files(scene.state))
        say(self.notes, " ".join(slicing.notes) if slicing else "")
        self.timeline.setVisible(slicing is not None)
        if slicing and built:
            uses = over_time.uses_by_document(built.tokens, slicing, self._word)
            self.timeline.show_uses(slicing, self._word if np.any(uses) else "", uses)

    def _draw_found(self, scene: Scene, ranking: Ranking) -> None:
        slicing, slices, word, space = self._slicing, ranking.slices, self._word, scene.space
        self.ranked.draw(ranking, word)
        is_ordered = slicing is None or slicing.column is not None
        self.word.draw(slices, word, change.word_verdict(ranking, word), is_ordered)
        other = self.word.second_word(change.selected_words(scene))
        a, b = slices.lexicon.find(word), slices.lexicon.find(other)
        cosines = [over_time.PairCosine(name, None) for name in slices.names]
        if a is not None and b is not None:
            cosines = over_time.plain_cosines(slices, a, b)
            if slicing and scene.state.comparing.word_page == "pair":
                shared = change.space_of(space)
                work = partial(over_time.cosines_with_band, shared, slicing, ranking, a, b)
                cosines = self.results.get("change-pair", (ranking, a, b), work) or cosines
        self.word.draw_pair(other, cosines, is_ordered)
        quoted, built = scene.state.comparing.quoted, space.build
        if quoted and built and slicing and quoted[0] == word and quoted[1] in slicing.names:
            window = built.plan.counting.window
            self.sentences.show_listings(change.sentences(built.tokens, slicing, window, *quoted))
            self._left.setCurrentWidget(self._quotes)
        else:
            self._left.setCurrentWidget(self.ranked)

    def _take_list(self) -> None:
        if self.list.isModified():
            self.list.setModified(False)
            text = self.list.text()
            items = change.typed_list(text)
            if self._list_field == "cuts":
                items = tuple(part for item in items for part in change.typed_cuts(item))
            self.store.set_in("comparing", "split", quoted=None, **{self._list_field: items})

    def _follow(self, word: str) -> None:
        self.store.edit("select", lambda state: select(state, [word]))

    def _quote(self, number: int, other: str) -> None:
        if self._slicing and self._word:
            quoted = self._word, self._slicing.names[number], other
            self.store.look_in("comparing", quoted=quoted)
        elif other:  # there is no text behind these vectors
            self._follow(other)

    def _notice_stopping(self) -> None:
        is_cut_short = self._is_early and not self.store.jobs.is_running(_RANKING)
        self.retry.setVisible(bool(stopped := self.results.stopped()) or is_cut_short)
        if stopped:
            self.message.setText("The comparison was not finished.")

    def _go_on(self) -> None:
        self.results.forget(_RANKING)
        self.results.retry()
