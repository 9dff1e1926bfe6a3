"""The shape of the space: the cosines of random pairs, the leading components, and the hubs."""

from functools import partial

import numpy as np

from wvexplorer.gui.context import Context
from wvexplorer.gui.panels.notices import ExplainingPage
from wvexplorer.gui.panels.search import go_to_word
from wvexplorer.gui.plotting.chart import Bars, Chart, Strokes
from wvexplorer.gui.theme import MARGIN
from wvexplorer.gui.widgets.basic import button, column, label, number, row, stretched
from wvexplorer.gui.widgets.table import TableColumn, TableRow, TableView
from wvexplorer.model.vectors.geometry import SAMPLE, Geometry, geometry
from wvexplorer.workspace.background_results import or_reason
from wvexplorer.workspace.scene.scene import Scene

_NARROW_CONE = 0.1
_SHARE_TIP = f"The share of words that have it among their ten nearest, of at most {SAMPLE:,}."


class ShapePage(ExplainingPage):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.summary = label()
        tip = "Add this step, and see what it does to these figures."
        add = partial(context.menus.trigger, "drop-top")
        self.offer = button("Remove the top components", tip, add)
        self.cosines = Chart("cosines", "The cosines of random pairs. The dashed line is the mean.")
        self.shares = Chart("leading components", "Each one's share of the variance.")
        self.hubs = TableView("hubs", "Double-click a word to select it.")
        self.hubs.chosen_row.connect(lambda word: go_to_word(self.store, word))
        body = stretched(row(column(self.cosines, self.shares), self.hubs), 3, 2)
        layout = column(self.summary, body, row(self.offer, None), margin=MARGIN)
        self.set_content(stretched(layout, 0, 1))

    def depends_on(self, scene: Scene) -> object:
        return scene.embedding

    def redraw(self, scene: Scene) -> None:
        work = or_reason(partial(geometry, scene.embedding))
        found = self.results.get("shape", scene.embedding, work)
        if not isinstance(found, Geometry):
            self.show_reason(found or "Measuring the shape of the space…")
            return
        self.show_content()
        noun, worst = scene.space.noun, found.hubs[0]
        self.summary.setText(
            f"Two random {noun}s have a cosine of {number(found.mean_cosine, 2)}, and the first "
            f"component holds {found.top_share:.1%} of the variance. “{worst.word}” is a "
            f"neighbour of {worst.share:.1%} of all {noun}s; a fair share is "
            f"{100 * found.fair_share:.2g}%."
        )
        self.offer.setVisible(found.mean_cosine > _NARROW_CONE and scene.embedding.dim > 10)
        self.hubs.show_rows(
            (TableColumn("Hub"), TableColumn("Neighbour of", _SHARE_TIP, 1, True)),
            [TableRow((hub.word, hub.share), hub.word) for hub in found.hubs],
        )

        counts, edges = np.histogram(found.cosines, 80, (-1, 1))
        heights, width = 100 * counts / counts.sum(), edges[1] - edges[0]
        look = self.cosines.begin(f"Cosine of two random {noun}s", "Pairs, %")
        top = 1.1 * heights.max()
        self.cosines.draw(
            Bars(np.column_stack([edges[:-1] + width / 2, heights]), look.accent, width),
            Strokes(np.array([(found.mean_cosine, y) for y in (0, top)]), look.text, dashed=True),
        )
        self.cosines.show_range((-1.05, 0), (1.05, top))

        places = range(1, len(found.shares) + 1)
        self.shares.begin("Principal component", "Variance, %", {n: str(n) for n in places})
        tops = np.column_stack([places, 100 * np.array(found.shares)])
        self.shares.draw(Bars(tops, look.accent, 0.8))
        self.shares.show_range((0.4, 0), (len(places) + 0.6, 110 * found.top_share))
