"""Shows only the parts of the window that a step asks for, and puts the rest back afterwards."""

from collections.abc import Collection

from PySide6.QtWidgets import QTabBar, QTabWidget, QWidget

from wvexplorer.gui.widgets.basic import OPTIONAL
from wvexplorer.gui.widgets.full_screen import FullScreen


class Controls:
    def __init__(
        self, screen: FullScreen, toolbar: QWidget, left: QWidget, views: QTabWidget
    ) -> None:
        self._screen, self._views = screen, views
        self._parts = {"toolbar": toolbar, "settings": left, "tabs": views.tabBar()}
        self._usual: dict[QWidget, bool] = {}
        """Whether each part was shown before any was taken away."""
        self.wanted: Collection[str] | None = None

    def show_only(self, wanted: Collection[str] | None) -> None:
        """None is all that the user had."""
        self.wanted = wanted
        for name, part in self._parts.items():
            if wanted is not None:
                self._usual.setdefault(part, self._screen.usually_shows(part))
                self._screen.show_usually(part, name in wanted)
            elif part in self._usual:
                self._screen.show_usually(part, self._usual.pop(part))
        self._show_inner_parts()

    def follow_pages(self) -> None:
        """A page is made when it is first shown, with all of its controls."""
        if self.wanted is not None:
            self._show_inner_parts()

    def _show_inner_parts(self) -> None:
        has_tabs = self.wanted is None or "tabs" in self.wanted
        for part in self._views.findChildren(QWidget, OPTIONAL):
            part.setVisible(self.wanted is None or "options" in self.wanted)
        for holder in (self._views, self._screen.panel):
            for bar in holder.findChildren(QTabBar):
                if bar is not self._views.tabBar():
                    bar.setVisible(has_tabs)
