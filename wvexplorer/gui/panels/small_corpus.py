"""The note that analogies need more text than this."""

from wvexplorer.gui.context import Context
from wvexplorer.gui.opener import offer_downloads
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.widgets.basic import boxed, button, column, label, row
from wvexplorer.spaces.key import EXAMPLE
from wvexplorer.workspace.scene.scene import Scene

_ENOUGH_TOKENS = 5_000_000


class SmallCorpusNote(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.message = label(kind="warning")
        tip = "Download vectors that were trained on billions of words."
        offer = button("Get real vectors", tip, lambda: offer_downloads(context))
        self.body = boxed(column(self.message, row(offer, None)))
        self.setLayout(column(self.body))

    def depends_on(self, scene: Scene) -> object:
        return scene.space

    def redraw(self, scene: Scene) -> None:
        space = scene.space
        tokens = len(space.build.tokens) if space.build else _ENOUGH_TOKENS
        # The atlas is small, but was written so that its analogies hold.
        is_small = tokens < _ENOUGH_TOKENS and space.source.named(EXAMPLE) != "atlas"
        self.body.setVisible(is_small and not space.unfinished)
        self.message.setText(
            f"This text is {tokens:,} words long. Analogies need many millions, so most will fail."
        )
