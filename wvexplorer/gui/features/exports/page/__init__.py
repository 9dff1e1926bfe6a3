"""One HTML file to hand out, and its dialog. Its markup, style and script are in resources/page."""

from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.exports.page.document import Page, require_small
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.basic import form, label
from wvexplorer.model.limits import MAX_WORDS
from wvexplorer.model.progress import Progress
from wvexplorer.workspace.lessons.lesson import Lesson

_MEASURING = "measure a page"


def export_page(context: Context, lesson: Lesson | None) -> None:
    """The lesson that is playing, or else the map and its bookmarks."""
    store = context.store
    assert store.scene
    subject, at_hand = lesson or store.scene, store.spaces_of(store.scene)
    if lesson:
        at_hand += filter(None, (store.cache.get(step.state.key.origin) for step in lesson.steps))
    look = theme.DARK if theme.current().name == "dark" else theme.LIGHT

    def prepare(progress: Progress) -> tuple[Page, int]:
        page = Page(subject, look, at_hand, progress=progress)
        return page, page.usual_count()

    store.run("lay out a page", prepare, lambda made: PageForm(context, *made).ask())


class PageForm(QWidget):
    def __init__(self, context: Context, page: Page, count: int) -> None:
        super().__init__()
        self._context, self._page, self._size = context, page, 0
        self.title = QLineEdit(page.title)
        self.title.setToolTip("It heads the page")
        least, most = page.words(1), page.words(MAX_WORDS)
        self.count = QSpinBox(minimum=least, maximum=most, value=count, singleStep=1_000)
        self.count.setGroupSeparatorShown(True)
        self.count.setSuffix(f" of {most:,}")
        self.count.setEnabled(least < most)
        self.count.setToolTip("Those in use always go in, and then the commonest")
        self.count.valueChanged.connect(self._measure)
        self.file_size = label(kind="figure")
        views = f"{len(page.views)} views of the map" if len(page.views) > 1 else "the map"
        about = (
            f"One file with {views}, search, neighbours and analogies. "
            "It opens offline in any browser, also on a phone."
        )
        hint, size = label(" ".join([about, *page.notes]), "hint"), ("Size", self.file_size)
        self.setLayout(form(hint, ("&Title", self.title), ("&Words", self.count), size))
        self._measure()

    def ask(self) -> None:
        context = self._context
        dialog = dialogs.FormDialog(
            context.parent, "Export web page", self, self._export, "Export…"
        )
        dialog.finished.connect(lambda: context.store.jobs.cancel(_MEASURING))
        dialog.resize(440, dialog.heightForWidth(440))
        dialog.open()

    def _measure(self) -> None:
        page, count, self._size = self._page, self.count.value(), 0
        self.file_size.setText("…")
        self._context.store.run(_MEASURING, lambda _: page.size(count), self._show_size, quiet=True)

    def _show_size(self, size: int) -> None:
        self._size = size
        self.file_size.setText(f"{size / 1e6:,.1f} MB" if size > 1e6 else f"{size / 1e3:.0f} kB")

    def _export(self) -> None:
        require_small(self._size)
        page, count, title = self._page, self.count.value(), self.title.text().strip()
        name = f"{title or page.title}.html"
        self._context.export(
            "Export web page", name, lambda path, _: page.save(path, count, title), "Web page"
        )
