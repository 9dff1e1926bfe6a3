"""The Change page: it works out what the state asks for, and hands that to its parts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QStackedWidget

from wvexplorer.analyses import Text, change, text_of
from wvexplorer.analyses.change import Changes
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
from wvexplorer.model.errors import InputError
from wvexplorer.model.explain.formulas import isolated
from wvexplorer.model.progress import Progress
from wvexplorer.model.text.content_words import is_unsuitable
from wvexplorer.model.text.passages import passage
from wvexplorer.model.text.tokens import Tokens
from wvexplorer.workspace.background_results import offering, or_reason
from wvexplorer.workspace.reports.counts import Listing
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.edits import select
from wvexplorer.workspace.state.state import State
from wvexplorer.workspace.state.tab_settings import CompareSettings

_RANKING = "change"
_LIGHT_TOKENS = 200_000
_MOST_QUOTED, _LAST_SELECTED = 30, 10
_QUOTED_REACH = 80  # words on each side, so that nearly every sentence can be quoted whole


@dataclass(frozen=True, eq=False)
class _Sliced:
    columns: list[str]
    by: str
    slicing: Slicing | str
    """Or why there is none."""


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
        files = [("the files compared", "")] if state.comparing.others else []
        columns = [*sliced.columns, RANDOM_HALVES] if sliced else []
        self._slicing, by, self._is_early = None, "", False
        found: Changes | str | None = None
        if _uses_files(state):
            found = self._rank_files(scene)
        elif sliced is None:
            self.results.clear()
        elif isinstance(sliced.slicing, str):
            self.results.forget(_RANKING, "change-load")
            by, found = sliced.by, sliced.slicing
        else:
            by, self._slicing = sliced.by, sliced.slicing
            found = self._rank_slices(text_of(space), sliced.slicing)
        self.by.set_options([*files, *((title, title) for title in columns)])
        self.by.show_value(by)
        self._top.setVisible(found is not None)
        ranking = found.ranking if isinstance(found, Changes) else None
        self._word = _followed_word(_selected_words(scene), ranking)
        self._draw_slicing(scene)
        if isinstance(found, Changes):
            self._is_early = not found.ranking.is_final
            self._draw_found(scene, found)
            self._stack.setCurrentWidget(self._found)
        else:
            self.message.setText(found or "")
            self._stack.setCurrentWidget(self.message if found else self._no_text)
        self._notice_stopping()

    def _sliced(self, scene: Scene) -> _Sliced | None:
        space, wanted = scene.space, scene.state.comparing
        if space.build is None:
            return None
        return self.results.get(
            "change-slices",
            (space, wanted.by, wanted.cuts, wanted.only),
            lambda _: _sliced(text_of(space), wanted),
            at_once=len(space.build.tokens) < _LIGHT_TOKENS,
        )

    def _rank_slices(self, text: Text, slicing: Slicing) -> Changes | str:
        def work(progress: Progress) -> Changes:
            return change.rank_slices(text, slicing, progress, offering(progress))

        found = self.results.get(_RANKING, slicing, or_reason(work), quiet=False)
        return "Counting…" if found is None else found

    def _rank_files(self, scene: Scene) -> Changes | str:
        spaces, match_case = [scene.space], scene.state.scoring.match_case
        for key in scene.state.comparing.others:
            if (space := self.results.space("change-load", key, scene.space)) is None:
                return f"Opening {key.source.title}…"
            spaces.append(space)
        self.results.forget("change-load")
        work = or_reason(partial(change.rank_files, spaces, match_case))
        found = self.results.get(_RANKING, (spaces, match_case), work, quiet=False)
        return "Aligning…" if found is None else found

    def _draw_slicing(self, scene: Scene) -> None:
        slicing, wanted, built = self._slicing, scene.state.comparing, scene.space.build
        items = wanted.cuts or wanted.only
        self._list_field = "only" if wanted.only else "cuts"
        if slicing and slicing.column:
            items = items or tuple(map(slicing.column.show, slicing.cuts))
        elif slicing:
            items, self._list_field = tuple(slicing.names) * (slicing.by != RANDOM_HALVES), "only"
        self._list_title.setText("cut at" if self._list_field == "cuts" else "into")
        self.list.setText(_as_typed(items))
        self.list.setCursorPosition(0)
        for part in (self._list_title, self.list):
            part.setVisible(bool(items) and not _uses_files(scene.state))
        say(self.notes, " ".join(slicing.notes) if slicing else "")
        self.timeline.setVisible(slicing is not None)
        if slicing and built:
            uses = over_time.uses_by_document(built.tokens, slicing, self._word)
            self.timeline.show_uses(slicing, self._word if np.any(uses) else "", uses)

    def _draw_found(self, scene: Scene, found: Changes) -> None:
        ranking = found.ranking
        slicing, slices, word, space = self._slicing, ranking.slices, self._word, scene.space
        self.ranked.draw(ranking, word)
        is_ordered = slicing is None or slicing.column is not None
        self.word.draw(slices, word, change.word_verdict(ranking, word), is_ordered)
        other = self.word.second_word(_selected_words(scene))
        a, b = slices.lexicon.find(word), slices.lexicon.find(other)
        cosines = [over_time.PairCosine(name, None) for name in slices.names]
        if a is not None and b is not None:
            cosines = over_time.plain_cosines(slices, a, b)
            if slicing and scene.state.comparing.word_page == "pair":
                with_band = self.results.get(
                    "change-pair", (ranking, a, b), lambda task: found.cosines(word, other, task)
                )
                cosines = with_band or cosines
        self.word.draw_pair(other, cosines, is_ordered)
        quoted, built = scene.state.comparing.quoted, space.build
        if quoted and built and slicing and quoted[0] == word and quoted[1] in slicing.names:
            window = built.plan.counting.window
            self.sentences.show_listings(_sentences(built.tokens, slicing, window, *quoted))
            self._left.setCurrentWidget(self._quotes)
        else:
            self._left.setCurrentWidget(self.ranked)

    def _take_list(self) -> None:
        if self.list.isModified():
            self.list.setModified(False)
            read = change.typed_cuts if self._list_field == "cuts" else change.typed_list
            items = read(self.list.text())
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


def _uses_files(state: State) -> bool:
    return bool(state.comparing.others) and not state.comparing.by


def _sliced(text: Text, wanted: CompareSettings) -> _Sliced:
    columns = change.columns_to_split(text)
    try:
        slicing = change.slicing_of(text, wanted.by, wanted.cuts, wanted.only)
    except InputError as error:
        return _Sliced(columns, wanted.by or next(iter(columns), ""), str(error))
    return _Sliced(columns, slicing.by, slicing)


def _as_typed(items: Sequence[str]) -> str:
    return ("; " if any("," in item for item in items) else ", ").join(items)


def _selected_words(scene: Scene) -> list[str]:
    """Without sums, sentences and documents, which have no vector in a slice."""
    return [name for name in scene.state.selection[-_LAST_SELECTED:] if name in scene.embedding]


def _followed_word(selected: Sequence[str], ranking: Ranking | None) -> str:
    """The one selected last, or else the most changed that is no function word."""
    if selected or not (ranking and ranking.words):
        return selected[-1] if selected else ""
    slices = ranking.slices
    ranked = [each.word for each in ranking.findings_first[:200] if not is_unsuitable(each.word)]
    content = (word for word in ranked if slices.content_words[slices.lexicon.exact(word)])
    return next(content, ranked[0] if ranked else "")


def _sentences(
    tokens: Tokens, slicing: Slicing, window: int, word: str, name: str, other: str
) -> list[Listing]:
    """Of one word in a slice; or of two where they meet, and then of each."""
    number = slicing.names.index(name)
    places = {
        each: over_time.in_slice(slicing, over_time.positions_of(tokens, each), number)
        for each in filter(None, (word, other))
    }
    found: dict[str, Sequence[tuple[int, ...]]] = {}
    if other:
        met = over_time.together(tokens, places[word], places[other], window)
        found[f"“{isolated(word)}” near “{isolated(other)}”"] = met
    found |= {f"“{isolated(each)}”": at[:, None].tolist() for each, at in places.items()}
    listings, most = [], _MOST_QUOTED // (3 if other else 1)
    for title, spots in found.items():
        chosen = np.linspace(0, len(spots) - 1, min(most, len(spots))).round().astype(int)
        times = {0: "never", 1: "once"}.get(len(spots), f"{len(spots):,} times")
        sample = f" ({most} shown, evenly spread)" if len(spots) > most else ""
        quoted = [passage(tokens, spots[n][0], spots[n][-1], reach=_QUOTED_REACH) for n in chosen]
        listings.append((f"{title} in {name}: {times}{sample}", quoted))
    return listings
