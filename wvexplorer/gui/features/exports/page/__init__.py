"""One HTML file to hand out, and its dialog. Its markup, style and script are in resources/page."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QProgressDialog, QSpinBox, QWidget

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.exports.page.document import Page, require_small
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.basic import check_box, form, label
from wvexplorer.model.limits import MAX_WORDS
from wvexplorer.model.wording import listed
from wvexplorer.workspace.lessons.lesson import Lesson

_MEASURING = "measure a page"
TakeStills = Callable[[Page, Callable[[], bool]], None]


def export_page(context: Context, lessons: Sequence[Lesson], take_stills: TakeStills) -> None:
    """These lessons, or else the map and its bookmarks."""
    store = context.store
    assert store.scene
    subject, at_hand = lessons or store.scene, store.spaces_of(store.scene)
    keys = (step.state.key.origin for lesson in lessons for step in lesson.steps)
    at_hand += filter(None, map(store.cache.get, keys))
    look = theme.DARK if theme.current().name == "dark" else theme.LIGHT

    def ask(page: Page, count: int) -> None:
        PageForm(context, page, count).ask()

    def finish(page: Page) -> None:
        waiting = QProgressDialog("Taking pictures of the steps…", "Cancel", 0, 0, context.parent)
        waiting.setWindowModality(Qt.WindowModality.WindowModal)
        waiting.setWindowTitle("Export web page")
        if any(view.wanted_stills for _, view in page.views):
            waiting.show()
        try:
            take_stills(page, lambda: not waiting.wasCanceled())
            if not waiting.wasCanceled():
                store.run(_MEASURING, lambda _: page.usual_count(), partial(ask, page))
        finally:
            waiting.hide()
            waiting.deleteLater()

    store.run("lay out a page", lambda told: Page(subject, look, at_hand, progress=told), finish)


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
        views = f"{len(page.views)} views" if len(page.views) > 1 else "the map"
        about = (
            f"One file with {views}, search, neighbours and analogies. "
            "It opens offline in any browser, also on a phone."
        )
        hint, size = label(" ".join([about, *page.notes]), "hint"), ("Size", self.file_size)
        noun = max(page.tables, key=lambda table: len(table.embedding)).noun
        rows: list[tuple[str, QWidget] | QWidget] = [hint, ("&Title", self.title)]
        rows += [(f"&{noun.title()}s", self.count), size]
        always, optional = _contents(page)
        rows.append(label(always, "hint"))
        if optional:
            texts = check_box("Include texts", "Untick it to leave them out", self._set_texts)
            texts.setChecked(True)
            rows += [texts, label(optional, "hint")]
        self.setLayout(form(*rows))
        self._measure()

    def ask(self) -> None:
        context = self._context
        dialog = dialogs.FormDialog(
            context.parent, "Export web page", self, self._export, "Export…"
        )
        dialog.finished.connect(lambda: context.store.jobs.cancel(_MEASURING))
        dialog.resize(440, dialog.heightForWidth(440))
        dialog.open()

    def _set_texts(self, included: bool) -> None:
        self._page.with_texts = included
        self._measure()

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


def _contents(page: Page) -> tuple[str, str]:
    """What always goes in, and the texts that may be left out."""
    colours = sorted({f"“{view.colour_column}”" for _, view in page.views if view.colour_column})
    always = "Labels always go in" + (
        f", with the values of {listed(colours)}." if colours else "."
    )
    texts = sorted({f"each {t.noun}'s “{t.text_column}”" for t in page.tables if t.text_column})
    if any(view.stills for _, view in page.views):
        texts.append("pictures of other tabs, which may quote the corpus")
    return always, f"These go in: {'; '.join(texts)}." if texts else ""
