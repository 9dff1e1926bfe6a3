"""One life of the window, in the hands of a user who never waits and loses nothing."""

import faulthandler
import gc
import os
import sys
import time
import traceback
from collections import deque
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QInputDialog, QLineEdit, QMessageBox

from tests.gui.driver import TEXT, Driver
from tests.gui.random_use.clicks import Clicker, open_dialog
from tests.gui.random_use.model import Model, made_in
from wvexplorer.gui.features.lessons.editor import LessonEditor
from wvexplorer.gui.features.workspace_files.workspace_file import WorkspaceFile
from wvexplorer.gui.map import view
from wvexplorer.gui.shell import app as application
from wvexplorer.gui.shell.window import Window
from wvexplorer.gui.widgets import dialogs
from wvexplorer.model.errors import InputError
from wvexplorer.spaces import resolver, worker
from wvexplorer.spaces.load import load
from wvexplorer.spaces.space import SAMPLE_NOTE
from wvexplorer.workspace.lessons.lesson import read_lesson
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.history import History
from wvexplorer.workspace.state.state import Bookmark, Group, Point
from wvexplorer.workspace.storage import autosave, wvx

Answer = QMessageBox.StandardButton
TRAINERS = "skipgram", "cbow", "glove"
MOST_MADE = 25
PAINT_EVERY = 25
HANG_SECONDS = 200


class Impatient(Driver):
    def settle(self, timeout=None):
        QApplication.processEvents()

    def type_into(self, widget, text):
        """As if pasted, which is quicker."""
        widget.setFocus()
        widget.selectAll()
        (widget if isinstance(widget, QLineEdit) else widget.findChild(QLineEdit)).insert(text)
        QTest.keyClick(widget, Qt.Key.Key_Return)

    def wait(self):
        self.settle()
        while self.store.jobs.is_running():
            time.sleep(0.002)
            self.settle()
        self.settle()


class User:
    def __init__(self, folder, seed, tally):
        self.folder, self.random, self.tally = folder, Random(seed), tally
        self.model, self.promised, self.recent = Model(folder / "model.json"), {}, deque(maxlen=30)
        self.is_careful = True
        """Meanwhile no load fails, and each question is answered with Discard."""
        self._stand_in_for_dialogs_and_slow_loads()
        self.window = Window()
        self.window.resize(1280, 720)
        self.window.show()
        self.app, self.store = Impatient(self.window, None), self.window.store
        self.clicker = Clicker(self.app, self.random, self.recent.append)

    @property
    def in_lesson(self):
        return self.store.set_aside is not None

    @property
    def own_history(self):
        """What is made within a lesson's step goes with the step. The user's own work waits."""
        return History(self.store.set_aside.state) if self.in_lesson else self.store.history

    def recover(self):
        """All that was made is offered back, or else is in a saved workspace."""
        self.window.opener.open_locations([self.folder / "pets.txt"])
        self.app.wait()
        saved = {path: wvx.read_workspace(path).state for path in self.folder.glob("*.wvx")}
        if autosave.abandoned():
            while self.random.random() < 0.3:
                self.offer("Restore").click()
                self.store.cancel()
                self.app.wait()
            self.offer("Restore").click()
            self.tally("restores")
        elif self.model.made:
            whole = [path for path, state in saved.items() if self.model.made <= made_in(state)]
            assert whole, f"Neither saved nor offered: {self.model.made}"
            self.window.opener.open_locations(whole[:1])
        self.app.wait()
        self.model.check(self.own_history)
        self.tally("recoveries")
        for older in autosave.abandoned():  # from a kill just after Restore
            autosave.discard(older)
        # Before the autosave hears of it, so that a kill never finds the model ahead of the copy.
        self.window.changed.connect(lambda: self.model.check(self.own_history))
        self.is_careful = False

    def offer(self, title):
        (button,) = (each for each in self.window.banner.buttons if each.text() == title)
        return button

    def step(self, number):
        moves = {
            self.click: 45,
            self.make: 12,
            self.pause: 14,
            self.change_recipe: 6,
            self.switch_method: 1,
            self.see_training: 0.4,
            self.switch_layout: 1,
            self.see_neighbour_map: 0.4,
            self.follow_lesson: 6 if self.in_lesson else 0.6,
            self.write_lesson: 0.6,
            self.cancel: 7,
            self.undo: 3,
            self.save: 3,
            self.export: 2,
            self.open: 2,
            self.edit_the_text: 0.3,
        }
        (move,) = self.random.choices(list(moves), list(moves.values()))
        if number < 3:  # so that even a short run has each
            move = (self.write_lesson, self.see_neighbour_map, self.see_training)[number]
        if len(self.model.made) > MOST_MADE:
            move = self.start_afresh
        if open_dialog():
            move = self.click
        self.recent.append(move.__name__ + " (in a lesson)" * self.in_lesson)
        self.tally("during a job", self.store.jobs.is_running())
        self.tally("in a lesson", self.in_lesson)
        self.tally("during training", self.store.is_training)
        self.tally("with a neighbour map", bool(self.store.scene.space.neighbour_maps))
        self.window.setUpdatesEnabled(number % PAINT_EVERY == 0)
        move()
        self.app.settle()
        self.model.check(self.own_history)
        if self.store.is_loading:
            # What an Undo's preview brings back goes again if its load fails or is cancelled.
            self.model.undoable |= made_in(self.own_history.present) - self.model.made
        self.model.add(made_in(self.own_history.present))
        assert not self.app.banner.startswith("Something unexpected")
        if not self.store.is_loading:
            self.model.undoable = set()
            if not self.store.jobs.is_running():
                self.model.discarded = set()
        self.check_files()
        if number % 50 == 0:
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            gc.collect(1)
            faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)

    def check_files(self):
        """Each write that was not cancelled has been made, and a workspace holds what it should."""
        while self.promised and not self.store.jobs.is_writing:
            path, made = self.promised.popitem()
            assert path.exists(), f"{path.name} was not written: {self.app.banner}"
            if path.suffix == ".wvx":
                assert made <= made_in(wvx.read_workspace(path, others=False).state)
                self.tally("saves")
            elif path.suffix == ".toml":
                assert read_lesson(path).steps
            else:
                path.unlink()
                self.tally("exports")

    def click(self):
        self.model.undoable |= self.model.made
        was_writing = self.store.jobs.is_writing
        self.clicker.step()
        self.model.undoable |= self.model.made
        if was_writing:  # it may have hit Cancel or Save
            self.promised.clear()

    def make(self):
        a, b = self.random.choices(self.store.scene.embedding.words, k=2)
        name = f"made {self.random.randrange(10**9)}"

        def add_mark(state):
            mark = Bookmark(name, replace(state, bookmarks=()))
            return replace(state, bookmarks=(*state.bookmarks, mark))

        ways = (
            lambda state: edits.draw_arrow(state, a, b),
            lambda state: edits.draw_arrow(state, b, a),
            lambda state: edits.set_groups(state, (*state.groups, Group(name, (a, b)))),
            lambda state: edits.add_point(state, Point(name, "sentence", f"{a} {b}")),
            add_mark,
        )
        before = made_in(self.own_history.present)
        self.store.edit("make", self.random.choice(ways))
        self.model.add(made_in(self.own_history.present) - before)

    def pause(self):
        time.sleep(self.random.uniform(0, 0.004))

    def change_recipe(self):
        self.store.change_recipe("recipe", window=self.random.randint(1, 40))

    def switch_method(self, methods=(*TRAINERS, "svd", "svd", "svd")):
        method, epochs = self.random.choice(methods), self.random.randint(8, 20)
        self.store.change_recipe("method", method=method, epochs=epochs)

    def see_training(self):
        """The next actions come while the epochs go by."""
        self.switch_method(TRAINERS)
        while self.store.is_loading and not self.store.is_training:
            self.pause()
            self.app.settle()
        self.tally("during training", self.store.is_training)

    def switch_layout(self):
        self.window.menus.trigger(self.random.choice(("layout-tsne", "layout-pca")))

    def see_neighbour_map(self):
        self.window.menus.trigger("layout-tsne")
        self.app.wait()

    def follow_lesson(self):
        if self.in_lesson:
            moves = "next-step", "next-step", "previous-step", "reset-step", "leave-lesson"
            self.window.menus.trigger(self.random.choice(moves))
        else:
            self.window.opener.open_locations([self.random.choice([*self.folder.glob("*.toml")])])

    def write_lesson(self):
        """A step that is added, written and saved is in the file."""
        with self._taking_care():
            self._stop_writing()
            self.app.act("add-step")
            editor = self.window.findChild(LessonEditor)
            if not (editor and editor.draft.steps):  # its vectors would have to be saved first
                assert self.app.banner
                return
            editor.form.boxes["text"].insertPlainText(text := f"Step {self.random.random()}.")
            self.asked = None
            self.app.act("save")
            self.app.wait()
            assert self.asked, editor.problem.text()
            assert len(read_lesson(self.asked).steps) == 1 and text in self.asked.read_text("utf-8")
            self.tally("saved lessons")

    def _stop_writing(self):
        if editor := self.window.findChild(LessonEditor):
            editor.finish()
        self.window.menus.trigger("leave-lesson")
        self.app.wait()

    @contextmanager
    def _taking_care(self):
        self.is_careful = True
        self.app.wait()
        yield
        self.app.wait()
        self.is_careful = False

    def cancel(self):
        if self.store.jobs.is_writing:
            self.promised.clear()
        self.tally("cancels", bool(self.store.jobs.shown()))
        self.window.status.cancel.click()

    def undo(self):
        if not self.store.is_loading:  # else it only cancels the load, which may lose nothing
            self.model.undoable |= self.model.made
        self.window.menus.trigger(self.random.choice(("undo", "undo", "redo")))

    def save(self):
        self._write(self.random.choice(("save", "save-as")))

    def export(self):
        self._write("export-words")

    def _write(self, action):
        self.promised = {path: set() for path in self.promised}  # Save may replace one of them
        self.asked = None
        made = made_in(self.store.state)
        self.window.menus.trigger(action)
        if self.asked:
            self.promised[self.asked] = made

    def open(self):
        places = ["example:weather", self.folder / "pets.txt", *sorted(self.folder.glob("*.wvx"))]
        self._open(self.random.choice(places))

    def start_afresh(self):
        with self._taking_care():
            self._open(self.folder / "blank.wvx")

    def _open(self, place):
        if self.store.jobs.is_writing:  # it would be opened later, when nothing has been agreed
            return
        # Nothing is asked, so all must be in a file. The title's star also counts a lesson's draft.
        if not self.window.findChild(WorkspaceFile).is_modified:
            saved = [wvx.read_workspace(path) for path in self.folder.glob("*.wvx")]
            assert any(self.model.made <= made_in(each.state) for each in saved)
            own = (self.store.set_aside or self.store.scene).space.origin
            if own.recipe.method != "svd" and not own.unfinished:  # training does not repeat
                held = (space.embedding.vectors for each in saved for space in each.spaces)
                assert any(np.array_equal(each, own.embedding.vectors) for each in held)
            self.model.discarded |= self.model.made
        self.recent.append(Path(place).name)
        self.window.opener.open_locations([place])

    def edit_the_text(self):
        (new := self.folder / "new").write_text(
            f"{TEXT} Cat number {self.random.random()}.", "ascii"
        )
        with suppress(PermissionError):  # Windows, while it is being read
            new.replace(self.folder / "pets.txt")

    def finish(self):
        """A save gives back the very state and vectors, and quitting leaves no copy."""
        self.is_careful = True
        for dialog in self.window.findChildren(QDialog):
            dialog.reject()
        self.app.wait()
        self._stop_writing()
        self._write("save-as")
        self.app.wait()
        path, state, vectors = self.asked, self.store.state, self.store.scene.embedding.vectors
        self.model.discarded |= self.model.made
        while self.store.history.past and len(self.store.history.future) < 30:
            self.store.undo()
            self.app.wait()
        self.window.opener.open_locations([path])
        self.app.wait()
        assert self.store.state == state
        np.testing.assert_array_equal(self.store.scene.embedding.vectors, vectors)
        assert self.window.close()
        assert not list(self.folder.rglob("state.json"))

    def _stand_in_for_dialogs_and_slow_loads(self):
        def answer(box):
            if not box.button(Answer.Discard):  # a lesson or workspace asks to read a file
                return self.random.choice((Answer.Yes, Answer.No))
            chosen = (
                Answer.Discard if self.is_careful or self.random.random() < 0.5 else Answer.Cancel
            )
            self.recent.append(f"{box.text()} {chosen.name}")
            if chosen == Answer.Discard:
                self.model.discarded |= self.model.made | made_in(self.own_history.present)
            return chosen

        def save_path(_parent, _title, suggestion, _kind):
            suffix = os.path.splitext(suggestion)[1]  # noqa: PTH122
            name = self.random.randrange(3 if suffix in (".wvx", ".toml") else 20)
            # A copy of a lesson's step is not to replace the user's own file.
            self.asked = self.folder / f"{'step' if self.in_lesson else ''}{name}{suffix}"
            return self.asked

        def slow_load(request, progress, offer=None):
            """Like a large text's: it shows a preview, takes its time, and may fail."""
            if request.recipe.method != "svd":
                return worker.load_in_background(request, progress, offer)
            space, luck = load(request, progress), Random(f"{request.recipe}{time.time()}")
            if offer and not self.is_careful:
                if luck.random() < 0.7:
                    offer(replace(space, unfinished=SAMPLE_NOTE))
                for _ in range(luck.randrange(4)):
                    time.sleep(0.02)
                    progress("Loading", 0.5)
                if luck.random() < 0.2:
                    raise InputError("This load failed.")
            return space

        def slow_worker(_module, request, _kind, progress, _types, follow):
            """It trains on the job's thread, and may die between two epochs."""

            def watch(message):
                follow(message)
                if not self.is_careful:
                    time.sleep(0.01)
                    if luck.random() < 0.03:
                        raise InputError("The worker has stopped.")

            luck = Random(time.time())
            return load(request, progress, watch)

        worker.call_in_process, worker.FRAME_SECONDS = slow_worker, 0
        QMessageBox.exec = answer
        QInputDialog.getInt = lambda *_: (5, True)
        dialogs.save_path = save_path
        dialogs.open_paths = lambda *_: []
        dialogs.open_path = dialogs.open_folder = lambda *_: None
        resolver.load_in_background = slow_load
        view.GLIDE_MS = 1


def live(folder, seed, actions, counts, names):
    """Recover, then act until `actions` have been made over all lives, or until killed."""
    user = None

    def tally(name, more=1):
        counts[names.index(name)] += more

    def fail(*error):
        traceback.print_exception(*error)
        print(
            "Seed",
            seed,
            "after",
            ", ".join(user.recent if user else ()),
            file=sys.stderr,
            flush=True,
        )
        os._exit(1)

    def act():
        tally("starts")
        user.recover()
        while (number := counts[names.index("actions")]) < actions:
            user.step(number)
            tally("actions")
        user.finish()

    sys.excepthook = fail
    faulthandler.enable()
    faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
    gc.disable()  # as in the app
    try:
        application.application(headless=True)
        user = User(folder, seed, tally)
        application.run_with_whole_errors(act)
    except Exception:
        fail(*sys.exc_info())
    os._exit(0)
