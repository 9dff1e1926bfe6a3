"""Lines of working, and sentences with their words marked."""

import html
from collections.abc import Sequence

from PySide6.QtWidgets import QTextBrowser

from wvexplorer.gui import theme
from wvexplorer.gui.widgets.basic import outline_focus, plain_tip
from wvexplorer.model.text.passages import Passage
from wvexplorer.workspace.reports.counts import Quotes


def passage_html(passage: Passage, look: theme.Theme) -> str:
    colours = {"word": look.accent, "context": look.near}
    text = "".join(
        f'<b style="color:{colours[role]}">{html.escape(run)}</b>' if role else html.escape(run)
        for run, role in passage.pieces
    )
    note, origin = (
        f'<span style="color:{look.muted}">{html.escape(part)}</span>'
        for part in (passage.note, f"({passage.origin})" if passage.origin else "")
    )
    return f"{note} {text} {origin}"


class Passages(QTextBrowser):
    def __init__(self, tip: str) -> None:
        super().__init__()
        self.setToolTip(plain_tip(tip))
        outline_focus(self)
        self.setTabChangesFocus(True)
        self.setMinimumSize(100, 70)

    def show_listings(self, listings: Sequence[Quotes], steps: Sequence[str] = ()) -> None:
        look, lines = theme.current(), []
        for title, passages in listings:
            lines.append(f"<b>{html.escape(title)}</b>")
            lines += ["<br>".join(map(html.escape, steps))] if steps else []
            lines += [passage_html(passage, look) for passage in passages]
        self.setHtml("".join(f'<p style="margin:0 0 5px 0">{line}</p>' for line in lines))
