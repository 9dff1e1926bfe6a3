"""Writing a lesson. The step that is edited plays meanwhile, so the bar is its preview."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QMessageBox,
    QPlainTextEdit,
    QTabWidget,
    QWidget,
)

from wvexplorer.gui.context import Context
from wvexplorer.gui.features.lessons.controller import LessonController
from wvexplorer.gui.features.lessons.step_form import StepForm
from wvexplorer.gui.opener import Opener
from wvexplorer.gui.theme import MARGIN
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.banner import Offer
from wvexplorer.gui.widgets.basic import (
    Fold,
    boxed,
    button,
    column,
    label,
    row,
    say,
    scrolling,
    stretched,
)
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_LESSON_STEPS
from wvexplorer.model.progress import Progress
from wvexplorer.workspace.lessons.draft import (
    Draft,
    DraftStep,
    Saved,
    draft_from_json,
    draft_of,
    draft_to_json,
    save_lesson,
    workspace_for,
)
from wvexplorer.workspace.lessons.lesson import Lesson
from wvexplorer.workspace.state.unsaved import all_work, without_hidden_work
from wvexplorer.workspace.storage.wvx import ChangedOnDiskError

_Answer = QMessageBox.StandardButton
_TOPIC = "lesson"
_LOOSE = "Your changes to the view are in no step yet: choose Retake, or Add this view."


class LessonEditor(QWidget):
    def __init__(
        self, context: Context, opener: Opener, lessons: LessonController, tabs: QTabWidget
    ) -> None:
        super().__init__(tabs)
        self.hide()
        self._context, self._store, self._opener = context, context.store, opener
        self._lessons, self._tabs = lessons, tabs
        self.draft, self._saved, self._number = Draft(), Draft(), 0
        self._path: Path | None = None
        self._on_disk: dict[Path, bytes] = {}
        """Each file as the editor last read or wrote it. Queued saves update it in their turn."""
        self._preview: Lesson | None = None
        self._copy: Draft | None = None
        self._loose: DraftStep | None = None
        """The view, while it holds work that the step lacks."""
        self.title, self.steps, self.problem = QLineEdit(), QListWidget(), label(kind="warning")
        self.title.setPlaceholderText("The lesson's title")
        self.title.textEdited.connect(self._retitle)
        self.steps.setAccessibleName("Steps")
        self.steps.setFixedHeight(84)
        self.steps.setWordWrap(False)
        self.steps.horizontalScrollBar().setStyleSheet("height: 0")
        self.steps.currentRowChanged.connect(self._choose)
        self.steps.itemClicked.connect(lambda _: None if self._is_playing else self._play())
        self.form = StepForm(self._edit, lambda: self._store.state)
        trigger = context.menus.trigger
        add = button("Add this view", "Make a step of what you see", partial(trigger, "add-step"))
        self._for_a_step = [
            button("Retake", "Give this step the view that you see now", self._retake),
            button("↑", "Move this step up", partial(self._move, -1)),
            button("↓", "Move this step down", partial(self._move, 1)),
            button("Delete", "Delete this step", self._delete),
            button("Preview", "See it as a class will; Esc comes back", self._present),
            button("Export…", "Save it as a web page to hand out", self._export),
            button("Save", "Save the lesson, with its texts if they are small", self.save),
        ]
        *arrange, preview, export, save = self._for_a_step
        close = button("Close", "Stop writing, and go back to your work", self.finish)
        arranging = row(add, *arrange)
        arranging.setSpacing(2)
        new = button("New lesson", "Start another, from this view", partial(trigger, "new-lesson"))
        self.learnt = QPlainTextEdit(placeholderText="What was learnt, one sentence a line")
        self.learnt.setAccessibleName("What was learnt")
        self.learnt.setTabChangesFocus(True)
        self.learnt.setFixedHeight(84)
        self.learnt.textChanged.connect(self._take_learnt)
        last = Fold("Ending", "What the lesson says after its last step.", self.learnt)
        top = stretched(row(self.title, new), 1)
        content = column(top, self.steps, arranging, self.form, last, None, margin=MARGIN)
        inside = boxed(content)
        finishing = row(preview, export, None, save, close)
        finishing.setSpacing(2)
        ending = column(self.problem, finishing, margin=MARGIN)
        self.setLayout(column(scrolling(inside), ending))
        self._inside = inside
        context.changed.connect(self._follow_player)
        lessons.reloaded.connect(self._follow_file)
        opener.savers.append(self._takes_saving)

    @property
    def _is_open(self) -> bool:
        return self._tabs.indexOf(self) >= 0

    @property
    def _is_unsaved(self) -> bool:
        return (self.draft != self._saved or bool(self._loose)) and bool(self.draft.steps)

    @property
    def _is_playing(self) -> bool:
        player = self._lessons.player
        return player is not None and player.lesson is self._preview

    def add_step(self) -> None:
        """After the one that is edited. A lesson that plays is the one that gets it."""
        view = self._view()
        if not self._is_open:
            self.edit_playing()
        if len(self.draft.steps) >= MAX_LESSON_STEPS:
            raise InputError(f"A lesson has at most {MAX_LESSON_STEPS} steps.")
        self._add(view)

    def start_new(self) -> None:
        view = self._view()
        if self.may_discard(self.start_new):
            self.draft, self._saved, self._path, self._preview = Draft(), Draft(), None, None
            self._add(view)

    def edit_playing(self) -> None:
        """Open the lesson that plays, or else an empty one."""
        player = self._lessons.player
        if not self._is_playing:
            if not self.may_discard():
                return
            self.draft = draft_of(player.lesson) if player else Draft()
            self._saved, self._path = self.draft.copy(), None  # the first save asks where
            self._number = player.number if player else 0
            self._preview = player.lesson if player else None
        self._show_tab()
        self._update()

    def restore(self, kept: object) -> None:
        """From a crash. It follows any steps that are being written now."""
        draft = draft_from_json(kept)
        self._number = len(self.draft.steps) if self._is_unsaved else 0
        if self._is_unsaved:
            self.draft.steps += draft.steps
        else:
            self.draft, self._saved, self._path = draft, Draft(), None
        self._show_tab()
        self._play()

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        for number, step in enumerate(self.draft.steps):
            if step.preview()[1] or not (step.text.strip() or step.kind):
                self.steps.setCurrentRow(number)
                say(self.problem, step.preview()[1] or "This step needs a text or a question.")
                return
        name = (self._lessons.path or Path(f"{self.draft.title}.toml")).name
        path = self._path or dialogs.save_path(self, "Save the lesson", name, "Lesson (*.toml)")
        if path:
            self._write(path, then, is_checked=path == self._path)

    def _write(self, path: Path, then: Callable[[], object], is_checked: bool = False) -> None:
        draft, on_disk = self.draft.copy(), self._on_disk

        def work(_: Progress) -> Saved:
            saved = save_lesson(draft, path, on_disk[path] if is_checked else None)
            on_disk[path] = saved.content
            return saved

        def done(saved: Saved) -> None:
            self._path, self._saved = path, draft
            self._keep_copy()
            if self._is_playing:
                self._lessons.watch(path)
            self._opener.opened.emit((str(path),))
            notes = [*saved.notes, _LOOSE] if self._loose else saved.notes
            self._context.banner.saved(path, *notes)
            then()

        def failed(error: Exception) -> None:
            self._path = None
            if not isinstance(error, InputError):
                raise error
            offers: list[Offer] = [("Save as…", partial(self.save, then))]
            if isinstance(error, ChangedOnDiskError):
                offers.append(("Replace it", partial(self._write, path, then)))
            self._context.banner.problem(str(error), offers)

        self._store.write(work, done, failed)

    def may_discard(self, after_saving: Callable[[], object] = lambda: None) -> bool:
        if not self._is_unsaved:
            return True
        answer = dialogs.ask_to_save(self, "Save the lesson that you are writing?")
        if answer == _Answer.Save:
            if self._loose:
                self._add(self._loose)
            self._show_tab()
            self.save(after_saving)
        return answer == _Answer.Discard

    def finish(self) -> None:
        if self.may_discard(self.finish):
            self._loose = None
            if self._is_playing:
                self._lessons.leave()
            self.draft, self._saved, self._preview = Draft(), Draft(), None
            self._keep_copy()
            self._tabs.removeTab(self._tabs.indexOf(self))
            self._context.banner.dismiss(_TOPIC)

    def _show_tab(self) -> None:
        if not self._is_open:
            self._tabs.addTab(self, "Lesson")
        self._tabs.setCurrentWidget(self)
        self._lessons.show_all(True)
        if panel := self._tabs.parentWidget():
            panel.show()
        self.setMinimumWidth(self._inside.minimumSizeHint().width() + 2 * MARGIN)

    def _view(self) -> DraftStep:
        if self._store.is_loading:
            raise InputError("Wait until the vectors are there.")
        state, player = replace(self._store.state, bookmarks=()), self._lessons.player
        if player is None:  # the rest is the user's own, perhaps from other sources
            state = without_hidden_work(state)
        playing = player.step.workspace if player else None
        workspace = workspace_for(state, playing, self._opener.file_of_vectors())
        return DraftStep(state, workspace, self._lessons.shows_panel and bool(state.selection))

    def _add(self, view: DraftStep) -> None:
        self._loose = None
        self._insert(min(self._number + 1, len(self.draft.steps)), view)
        self.form.boxes["text"].setFocus()

    def _insert(self, number: int, step: DraftStep) -> None:
        self.draft.steps.insert(number, step)
        self._number = min(number, len(self.draft.steps) - 1)
        self._show_tab()
        self._play()

    def _retake(self) -> None:
        with self._context.banner.reporting():
            view, self._loose = self._view(), None
            self._edit(state=view.state, workspace=view.workspace, frames_selection=False)
            self._play()

    def _move(self, by: int) -> None:
        if 0 <= self._number + by < len(self.draft.steps):
            self._insert(self._number + by, self.draft.steps.pop(self._number))

    def _delete(self) -> None:
        number, step = self._number, self.draft.steps.pop(self._number)
        self._number = max(0, min(number, len(self.draft.steps) - 1))
        self._play()
        offer = "Bring it back", partial(self._insert, number, step)
        self._context.banner.note(f"Step {number + 1} was deleted.", [offer], _TOPIC)

    def _present(self) -> None:
        self._play()
        self._context.menus.trigger("present")

    def _export(self) -> None:
        if not self._is_playing:
            self._play()
        self._context.menus.trigger("export-page")

    def _take_learnt(self) -> None:
        if self.learnt.toPlainText() != self.draft.learnt:
            self.draft.learnt = self.learnt.toPlainText()
            self._update()

    def _choose(self, number: int) -> None:
        if number not in (-1, self._number):
            self._number = number
            self._play()

    def _retitle(self, title: str) -> None:
        self.draft.title = title
        self._update()

    def _edit(self, **fields: Any) -> None:
        self.draft.steps[self._number] = replace(self.draft.steps[self._number], **fields)
        self._update()

    def _play(self) -> None:
        """Set the window up as the step does."""
        if self.draft.steps:
            path = self._lessons.path if self._is_playing else self._path
            self._preview = self.draft.preview()
            self._lessons.start(self._preview, self._number, path)
            self._lessons.show_all(True)
        elif self._is_playing:
            self._lessons.leave()
        self._show_draft()

    def _update(self) -> None:
        """The bar follows, and the view stays as it is."""
        if self._is_playing and (player := self._lessons.player):
            player.lesson = self._preview = self.draft.preview()
            self._lessons.bar.refresh()
        self._show_draft()

    def _show_draft(self) -> None:
        steps = self.draft.steps
        if self.title.text() != self.draft.title:
            self.title.setText(self.draft.title)
        if self.learnt.toPlainText() != self.draft.learnt:
            self.learnt.setPlainText(self.draft.learnt)
        titles = [
            " ".join(f"{number}. {step.title or step.text or step.ask}".split())[:80]
            for number, step in enumerate(steps, 1)
        ]
        self.steps.blockSignals(True)
        if titles != [self.steps.item(n).text() for n in range(self.steps.count())]:
            self.steps.clear()
            self.steps.addItems(titles)
        self.steps.setCurrentRow(self._number)
        self.steps.blockSignals(False)
        for widget in (*self._for_a_step, self.form):
            widget.setEnabled(bool(steps))
        step = steps[self._number] if steps else DraftStep(self._store.state)
        self.form.show_step(step)
        say(self.problem, step.preview()[1] or (_LOOSE if self._loose else ""))
        self._keep_copy()

    def _keep_copy(self) -> None:
        copy = self.draft.copy() if self._is_unsaved else None
        if copy and self._loose:
            copy.steps.insert(self._number + 1, self._loose)
        if copy != self._copy:
            self._copy = copy
            self._opener.unsaved_lesson = partial(draft_to_json, copy) if copy else None
            self._store.changed.emit()

    def _follow_player(self) -> None:
        player = self._lessons.player
        if player and self._is_playing and player.number != self._number:
            self._number = player.number
            self._show_draft()
        if not self._store.is_loading:
            self._follow_view()

    def _follow_view(self) -> None:
        """Playing a step sets the window up afresh, so what that would drop is offered back."""
        history, player, before = self._store.history, self._lessons.player, self._loose
        is_edited = self._is_open and self._is_playing and bool(history.past or history.future)
        work, self._loose = all_work(history.present), None
        if player and is_edited and work != all_work(player.step.state):
            with suppress(InputError):
                self._loose = before if before and work == all_work(before.state) else self._view()
        elif before and not is_edited:
            offer = "Add them as a step", partial(self._add, before)
            self._context.banner.note("Your changes to the view were in no step.", [offer], _TOPIC)
        if self._loose is not before:
            self._show_draft()

    def _takes_saving(self) -> bool:
        if takes := self._is_open and self._is_playing:
            self.save()
        return takes

    def _follow_file(self, before: Lesson) -> None:
        """The file of the lesson that is edited has been changed by another program."""
        player = self._lessons.player
        if not (player and before is self._preview):
            return
        if self.draft == self._saved:
            self.draft, self._preview = draft_of(player.lesson), player.lesson
            self._saved, self._number = self.draft.copy(), player.number
            if self._path:
                self._on_disk[self._path] = self._path.read_bytes()
            self._show_draft()
        else:
            self._path = None
            self._play()
            note = "The lesson's file has changed. Your changes here stay, and Save will ask where."
            self._context.banner.note(note, topic=_TOPIC)
