"""Opening sources, and telling the user how it went."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QInputDialog

from wvexplorer.formats.files.packing import MemberChoiceError
from wvexplorer.formats.lists.pairs import shipped_relations
from wvexplorer.gui.context import Context
from wvexplorer.gui.widgets.banner import Offer
from wvexplorer.model.errors import InputError
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces import FIRST_SOURCE
from wvexplorer.spaces.key import HUB, Source, Step, is_missing, source_at
from wvexplorer.spaces.load import look_at
from wvexplorer.spaces.space import Space, handed_over
from wvexplorer.spaces.steps.transforms import DropTop
from wvexplorer.workspace.event import Event
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.state import State

ATLAS = Source((FIRST_SOURCE,))
_FIRST_ARROWS = 10
_TOP_REMOVED = (
    f"The top {DropTop().count} components were removed, which improves most models' neighbours; "
    "for the raw vectors, click ✕ under Steps."
)
_FIRST_HINT = "Each arrow joins a country to its capital. Click a word, or drop in your own text."


class Opener:
    def __init__(self, context: Context) -> None:
        self._context, self._store = context, context.store
        self._told: tuple[Source, tuple[str, ...]] | None = None
        self.draft: Source | None = None
        """Text that is being typed. Its editor says how the next load of it goes."""
        self.words_that_fit: Callable[[], int] = lambda: edits.FIRST_FEATURED
        """How many the map has room to label."""
        self.takers: list[Callable[[Source], bool]] = []
        """Asked last to first; one that opens the source in its own way returns True."""
        self.savers: list[Callable[[], bool]] = []
        """One that has something else to save than the workspace does so, and returns True."""
        self.opened: Event[[tuple[str, ...]]] = Event()
        """Locations that are worth opening again."""
        self.file_of_vectors: Callable[[], Path | None] = lambda: None
        """The saved workspace that holds the very vectors that are showing."""
        self.unsaved_lesson: Callable[[], object] | None = None
        """Gives the lesson that is being written as JSON, to be kept against a crash."""
        self.lesson_restored: Event[[object]] = Event()
        self._store.loaded.connect(self._announce)
        self._store.load_failed.connect(self._explain)
        self._store.changed.connect(self._drop_hint)

    def open(
        self, source: Source, recipe: Recipe | None = None, steps: tuple[Step, ...] = ()
    ) -> None:
        self._context.banner.hide()
        self._told = None
        if recipe is None and source.text is not None:
            recipe = source.starting_recipe()
        with self._context.banner.reporting():
            if not any(takes(source) for takes in reversed(self.takers)):
                self._store.open(source, recipe, self._first_picture, steps)

    def open_locations(self, locations: Iterable[str | Path]) -> None:
        if (source := source_at(locations)).locations:
            self.open(source)

    def open_embedding(self, embedding: Embedding, title: str = "Your vectors") -> None:
        if not embedding.usable.any():
            raise InputError("Every one of these vectors is zero or not a number.")
        space = handed_over(embedding, title)
        self._store.go_to(f"open {title}", self._first_picture(State(space.source)), space)

    def _first_picture(self, state: State) -> State:
        """Always a linear one: t-SNE would smear arrows, and takes a while."""
        if state.source != ATLAS:
            return edits.feature(state, self.words_that_fit())
        state = edits.feature(state, None)  # its commonest words are only its sentences' frames
        first = shipped_relations()["capital"][:_FIRST_ARROWS]
        capitals = [(country.lower(), city.lower()) for country, city in first]
        return replace(edits.show_relation(state, "capital", capitals), panel="relations")

    def _announce(self, space: Space) -> None:
        banner, source = self._context.banner, space.source
        banner.dismiss("load")
        if self._is_draft(source):
            return
        if source.files or source.named(HUB):
            self.opened.emit(source.locations)
        notes = space.notes
        if skipped := len(space.reading.skipped):
            notes += (
                f"Files without text were skipped ({skipped:,}). Settings > Details lists them.",
            )
        told, self._told = self._told, (source, notes)
        if told == self._told:
            return
        if source.named(HUB) and self._store.wanted.steps == (DropTop(),):
            notes = (_TOP_REMOVED, *notes)
        if notes:
            show = partial(self._context.menus.trigger, "columns")
            is_table = bool(space.reading.roles and source.paths)
            banner.note(" ".join(notes), [("Columns…", show)] if is_table else [], "load")
        elif source == ATLAS and told is None and self._store.state.visible_pairs:
            banner.note(
                _FIRST_HINT, [("Get real vectors", partial(offer_downloads, self._context))], "hint"
            )

    def _drop_hint(self) -> None:
        if self._store.state.selection or self._store.state.trail:  # the user has got going
            self._context.banner.dismiss("hint")

    def _explain(self, source: Source, error: Exception) -> None:
        if not isinstance(error, InputError):
            self._store.problem.emit(error)
        elif isinstance(error, MemberChoiceError):
            self._ask_which(source, error.members)
        elif not self._is_draft(source):
            offers = [*self._other_readings(source, error), *self._store.ways_on]
            self._context.banner.problem(str(error), offers, "load")

    def _is_draft(self, source: Source) -> bool:
        draft, self.draft = self.draft, None
        return source is draft

    def _ask_which(self, source: Source, members: tuple[str, ...]) -> None:
        dialog = QInputDialog(self._context.parent)
        dialog.setWindowTitle("Which vectors?")
        dialog.setLabelText("Choose one of these sets of vectors.")
        dialog.setOption(QInputDialog.InputDialogOption.UseListViewForComboBoxItems)
        dialog.setComboBoxItems(members)
        dialog.textValueSelected.connect(lambda member: self.open(replace(source, member=member)))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _other_readings(self, source: Source, error: InputError) -> list[Offer]:
        """A text that was taken for vectors or for figures can be overruled."""
        is_open = source.kind == "auto" and bool(source.paths) and not is_missing(source.locations)
        mistaken = is_open and look_at(source).kind != "corpus"
        as_text = partial(self.open, replace(source, kind="corpus"))
        return [("Read as text", as_text)] if mistaken or "--kind corpus" in str(error) else []


def offer_downloads(context: Context) -> None:
    context.menus.pop_up("File/Open/Download vectors")
