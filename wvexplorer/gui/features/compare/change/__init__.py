"""The Change page: it works out what the state asks for, and hands that to its parts."""

from functools import partial
from itertools import chain, filterfalse

import numpy as np
from PySide6.QtWidgets import QStackedWidget

from wvexplorer.analyses.change import rank_spaces, typed_cuts, typed_list
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.compare.change.ranked import RankedWords, sentences
from wvexplorer.gui.features.compare.change.timeline import Timeline
from wvexplorer.gui.features.compare.change.word import WordPages
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.panels.notices import Notice
from wvexplorer.gui.widgets import basic
from wvexplorer.gui.widgets.basic import boxed, button, column, label, optional, row, say, stretched
from wvexplorer.gui.widgets.passages import Passages
from wvexplorer.model.change import following
from wvexplorer.model.change.ranking import ChangeRanking
from wvexplorer.model.change.split import AUTO, RANDOM_HALVES, Split, slice_columns
from wvexplorer.model.progress import Progress
from wvexplorer.model.text.content_words import is_unsuitable
from wvexplorer.spaces.steps.slices import Slices
from wvexplorer.workspace.background_results import or_reason
from wvexplorer.workspace.scene.scene import Scene

_RANKING = "change"
_LIGHT_TOKENS, _LAST_SELECTED = 200_000, 10


class ChangePage(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._split: Split | None = None
        self._word, self._is_early = "", False
        edit = partial(self.store.set_in, "comparing")
        self.by = basic.Choice(
            "The column whose periods or categories are compared. Random halves show what chance "
            "alone gives.",
            lambda by: edit("split", by=by, cuts=(), only=(), group=AUTO, quoted=None),
        )
        self.by.setMinimumContentsLength(12)
        self.group = basic.Choice(
            "What is shuffled among the slices to measure chance. Speeches belong to speakers, so "
            "a column that is nested in the slices, as author is in party, is shuffled whole.",
            lambda group: edit("choose what to shuffle", group=group),
        )
        self._shuffling = boxed(row(label("Shuffle", wrap=False), self.group))
        tip = "Where each new period begins, or the categories to compare, with commas between."
        self.list, self._list_title = basic.line_edit("Cuts or categories", tip), label(wrap=False)
        self.list.editingFinished.connect(self._take_list)
        self._list_field = "cuts"
        self.retry = button("Go on", "Finish the comparison that was stopped.", self._go_on)
        self.notes, self.timeline = label(kind="warning"), Timeline()
        self.timeline.setMinimumHeight(90)  # it yields to a lesson and a warning above it
        self.timeline.setMaximumHeight(125)
        self.timeline.cut.connect(lambda cuts: edit("move a cut", cuts=cuts, quoted=None))
        self.timeline.slice_clicked.connect(lambda number: self._quote(number, ""))
        self.ranked, self.word = RankedWords(self.store.select), WordPages(context, self._quote)
        self.sentences = Passages("The sentences behind what you clicked.")
        back = button(
            "‹ Changed words",
            "Close the sentences.",
            lambda: self.store.look_in("comparing", quoted=None),
        )
        self._quotes, self._left = boxed(column(row(back, None), self.sentences)), QStackedWidget()
        self._left.addWidget(self.ranked)
        self._left.addWidget(self._quotes)
        self.notice = Notice(context, "slices (but see Compare with > Several files)")
        self._found = boxed(stretched(row(self._left, self.word), 2, 3))
        self._left.setMinimumWidth(245)  # or the words give way to their figures
        self._stack = QStackedWidget()
        for page in (self.notice, self._found):
            self._stack.addWidget(page)
        by = label("Split by", wrap=False), self.by, self._list_title, self.list
        self._top = boxed(stretched(row(*by, self._shuffling, self.retry, None), 0, 0, 0, 100))
        self.setLayout(
            stretched(
                column(optional(self._top), self.notes, self.timeline, self._stack), 0, 0, 1, 1
            )
        )
        self.store.activity.connect(self._notice_stopping)

    def depends_on(self, scene: Scene) -> object:
        state = scene.state
        return scene.space, state.comparing, state.selection, state.scoring.match_case

    def redraw(self, scene: Scene) -> None:
        wanted, space = scene.state.comparing, scene.space.origin
        step = Slices(wanted.by, wanted.cuts, wanted.only, wanted.group)
        columns: list[str] = []
        split: Split | str | None = None
        if tokens := space.tokens:

            def prepare(progress: Progress) -> tuple[list[str], Split | str]:
                cut = or_reason(lambda _: step.split(tokens, space.recipe))
                return slice_columns(tokens), cut(progress)

            at_once = len(tokens) < _LIGHT_TOKENS
            prepared = self.results.get("change-split", (space, step), prepare, at_once=at_once)
            if prepared is None:
                return  # the last slices stay for the moment that it takes
            columns, split = prepared
        uses_files = bool(wanted.others) and not wanted.by
        self._split = split if isinstance(split, Split) and not uses_files else None
        found: ChangeRanking | str | None
        if uses_files:
            found = self._rank_files(scene)
        elif isinstance(split, Split):
            sliced = self.results.space(_RANKING, space.key.then(step), space)
            found = sliced.detail if sliced else "Counting…"
        else:
            self.results.forget(_RANKING, "change-load")
            found = split
        self._top.setVisible(found is not None)
        self._is_early = isinstance(found, ChangeRanking) and not found.is_final
        self._word = _followed_word(scene, found)
        self._draw_controls(scene, columns)
        if isinstance(found, ChangeRanking):
            self._draw_found(scene, found)
            self._stack.setCurrentWidget(self._found)
        else:
            self.notice.show_reason(found or "")
            self._stack.setCurrentWidget(self.notice)
        self._notice_stopping()

    def _rank_files(self, scene: Scene) -> ChangeRanking | str:
        spaces, match_case = [scene.space], scene.state.scoring.match_case
        for key in scene.state.comparing.others:
            if (space := self.results.space("change-load", key, scene.space)) is None:
                return f"Opening {key.source.title}…"
            spaces.append(space)
        self.results.forget("change-load")
        work = or_reason(partial(rank_spaces, spaces, match_case))
        return self.results.get(_RANKING, (spaces, match_case), work, quiet=False) or "Aligning…"

    def _draw_controls(self, scene: Scene, columns: list[str]) -> None:
        split, wanted, tokens = self._split, scene.state.comparing, scene.space.origin.tokens
        options = [(title, title) for title in (*columns, RANDOM_HALVES) if tokens]
        self.by.set_options([("the files compared", ""), *options] if wanted.others else options)
        usual = "" if wanted.others else next(iter(columns), "")
        self.by.show_value(split.by if split else wanted.by or usual)
        groups = [(f"by {title}", title) for title in columns if split and title != split.by]
        self.group.set_options([("documents", None), *groups])
        self.group.show_value(split.group if split else None)
        # A saved choice that gives an error must stay within reach.
        self._shuffling.setVisible(bool(groups) or wanted.group not in (None, AUTO))
        items = wanted.cuts or wanted.only
        self._list_field = "only" if wanted.only else "cuts"
        if split and split.column:
            items = items or tuple(map(split.column.show, split.cuts))
        elif split and split.by != RANDOM_HALVES:
            items, self._list_field = tuple(split.names), "only"
        self._list_title.setText("cut at" if self._list_field == "cuts" else "into")
        self.list.setText(("; " if any("," in item for item in items) else ", ").join(items))
        self.list.setCursorPosition(0)
        for part in (self._list_title, self.list):
            part.setVisible(bool(items and (wanted.by or not wanted.others)))
        say(self.notes, " ".join(split.notes) if split else "")
        self.timeline.setVisible(split is not None)
        if split and tokens:
            uses = following.uses_by_document(tokens, split, self._word)
            self.timeline.show_uses(split, self._word if np.any(uses) else "", uses)

    def _draw_found(self, scene: Scene, ranking: ChangeRanking) -> None:
        split, slices, word = ranking.split, ranking.slices, self._word
        self.ranked.draw(ranking, word)
        is_ordered = split is None or split.column is not None
        self.word.draw(slices, word, ranking.verdict_on(word), is_ordered)
        other = self.word.second_word(_selected_words(scene))
        a, b = slices.lexicon.find(word), slices.lexicon.find(other)
        cosines = [following.PairCosine(name, None) for name in slices.names]
        if a is not None and b is not None:
            cosines = following.plain_cosines(slices, a, b)
            if split and scene.state.comparing.word_page == "pair":
                work = partial(following.cosines_with_band, ranking, a, b)
                cosines = self.results.get("change-pair", (ranking, a, b), work) or cosines
        self.word.draw_pair(other, cosines, is_ordered)
        quoted = scene.state.comparing.quoted
        if quoted and split and quoted[0] == word and quoted[1] in split.names:
            self.sentences.show_listings(sentences(ranking, *quoted))
            self._left.setCurrentWidget(self._quotes)
        else:
            self._left.setCurrentWidget(self.ranked)

    def _take_list(self) -> None:
        if self.list.isModified():
            self.list.setModified(False)
            read = typed_cuts if self._list_field == "cuts" else typed_list
            items = read(self.list.text())
            self.store.set_in("comparing", "split", quoted=None, **{self._list_field: items})

    def _quote(self, number: int, other: str) -> None:
        if self._split and self._word:
            quoted = self._word, self._split.names[number], other
            self.store.look_in("comparing", quoted=quoted)
        elif other:  # there is no text behind these vectors
            self.store.select(other)

    def _notice_stopping(self) -> None:
        is_cut_short = self._is_early and not self.store.jobs.is_running(_RANKING)
        stopped = self.results.stopped()
        self.retry.setVisible(bool(stopped) or is_cut_short)
        if stopped:
            self.notice.show_reason("The comparison was not finished.")

    def _go_on(self) -> None:
        self.results.forget(_RANKING)
        self.results.retry()


def _selected_words(scene: Scene) -> list[str]:
    """Without sums, sentences and documents, which have no vector in a slice."""
    return [name for name in scene.state.selection[-_LAST_SELECTED:] if name in scene.embedding]


def _followed_word(scene: Scene, found: ChangeRanking | str | None) -> str:
    """The one selected last, or else the most changed."""
    ranked = (each.word for each in found.words) if isinstance(found, ChangeRanking) else ()
    return next(chain(reversed(_selected_words(scene)), filterfalse(is_unsuitable, ranked)), "")
