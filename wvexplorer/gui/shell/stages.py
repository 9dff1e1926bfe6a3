"""The stages of long work and its workers, on a card above the progress bar."""

import time
from itertools import pairwise

from PySide6.QtCore import QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QFrame, QWidget

from wvexplorer.gui.theme import GAP, MARGIN
from wvexplorer.gui.widgets.basic import column, label, row, say
from wvexplorer.jobs.runner import Runner, Task
from wvexplorer.model.progress import Stage
from wvexplorer.model.wording import clipped

LONG_SECONDS = 2.0
_MOST_CHARACTERS = 300


class StageCard(QFrame):
    """It floats, so it moves nothing, and it makes way for the pointer, so it blocks nothing."""

    def __init__(self, centre: QWidget, jobs: Runner) -> None:
        super().__init__(centre)
        self._centre, self._jobs = centre, jobs
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.names, self.figures = label(wrap=False), label(wrap=False)
        self.figures.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.workers = label(kind="hint")
        self.setLayout(column(row(self.names, self.figures), self.workers, margin=MARGIN))
        self.timer = QTimer(self, interval=100)  # a stage may be silent for long
        self.timer.timeout.connect(self.refresh)
        self.hide()

    def refresh(self) -> None:
        tasks, now = self._jobs.shown().values(), time.monotonic()
        task = next((each for each in tasks if _is_long(each, now)), None)
        if not tasks:
            self.timer.stop()
        if task is None:
            self.hide()
            return
        begun = [(Stage.of(stage), start) for stage, start in list(task.begun)]
        seconds: dict[str, float] = {}
        for (stage, start), (_, end) in pairwise([*begun, (Stage(""), now)]):
            seconds[stage.name] = seconds.get(stage.name, 0) + max(0, end - start)
        figures = {
            name: "{:.0f}:{:02}".format(*divmod(round(s), 60)) for name, s in seconds.items()
        }
        current = begun[-1][0].name
        figures[current] = f"{task.done:.0%} · {figures[current]}"
        self.names.setText("\n".join(figures))
        self.figures.setText("\n".join(figures.values()))
        say(self.workers, _workers([stage for stage, _ in begun if stage.workers]))
        self._place()

    def _place(self) -> None:
        width = max(self.fontMetrics().averageCharWidth() * 41, self.minimumSizeHint().width())
        height = max(self.heightForWidth(width), self.minimumSizeHint().height())
        corner = self._centre.rect().bottomRight() - QPoint(GAP, GAP)
        place = QRect(corner - QPoint(width, height), corner)
        self.setGeometry(place)
        self.setVisible(not place.contains(self._centre.mapFromGlobal(QCursor.pos())))
        self.raise_()


def _is_long(task: Task, now: float) -> bool:
    """And has more to show than the bar does."""
    has_more = len(task.begun) > 1 or (task.begun and Stage.of(task.stage).workers)
    return bool(has_more) and now - task.begun[0][1] >= LONG_SECONDS


def _workers(stages: list[Stage]) -> str:
    if not stages:
        return ""
    latest, counts = stages[-1], [int(stage.workers.split()[0]) for stage in stages]
    change = f", down from {max(counts)}" if counts[-1] < max(counts) else ""
    return clipped(f"{latest.workers}{change}\n{latest.details}".strip(), _MOST_CHARACTERS)
