"""Under the bias test: what it gave before a direction was removed, and what bias is left."""

from wvexplorer.gui.context import Context
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.widgets.basic import Finding, button, column, label, number, row, say
from wvexplorer.model.analysis.debiasing import BiasLeft, bias_left
from wvexplorer.spaces.steps.transforms import RemoveDirection
from wvexplorer.workspace.background_results import or_reason
from wvexplorer.workspace.reports.scores import bias_lists
from wvexplorer.workspace.scene.scene import Scene


class Debiasing(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        tip = "Take a direction such as he–she from every word, and see whether the bias goes."
        self.offer = button("Debias…", tip, lambda: context.menus.trigger("remove-direction"))
        self.effects, self.method = label(kind="heading"), label(kind="hint")
        self.finding = Finding(self.method, "Gonen and Goldberg's check")
        self.setLayout(column(row(self.offer, None), self.effects, self.finding))

    def depends_on(self, scene: Scene) -> object:
        return scene.space, scene.state.scoring.lists

    def redraw(self, scene: Scene) -> None:
        space, after = scene.space, scene.embedding
        removals = [(n, s) for n, s in enumerate(space.steps) if isinstance(s, RemoveDirection)]
        self.offer.setVisible(not removals)
        self.effects.hide()
        self.finding.hide()
        if not (removals and space.has_parents_rows):
            self.results.clear()
            return
        place, step = removals[-1]
        earlier = self.results.space("biased", space.key._replace(steps=space.steps[:place]), space)
        if earlier is None:
            return
        before, lists = earlier.embedding, [each.words for each in bias_lists(scene.state.scoring)]
        work = or_reason(lambda _: (before.weat(*lists), after.weat(*lists)))
        if isinstance(tests := self.results.get("both tests", (after, lists), work), tuple):
            then, now = (number(each.effect_size, 2) for each in tests)
            say(self.effects, f"Effect size before: {then}. Now: {now}.")
        check = or_reason(lambda _: bias_left(before, after, step.pairs))
        left = self.results.get("bias left", after, check)
        self.finding.setVisible(bool(left))
        self.finding.fold.setVisible(isinstance(left, BiasLeft))
        if isinstance(left, BiasLeft):
            self._show(left)
        else:
            self.finding.show_finding(left or "")

    def _show(self, left: BiasLeft) -> None:
        verdict = (
            "The bias is hidden, not gone: the words that leaned most can still be told apart."
            if left.is_above_chance
            else "Clustering no longer tells apart the words that leaned most. Another test might."
        )
        name = f"sorted rightly by clustering; chance is {left.chance:.0%}"
        self.finding.show_finding(verdict, f"{left.accuracy:.0%}", name)
        self.method.setText(
            f"The {left.words // 2:,} words at each end of the direction had a mean projection of "
            f"{left.projection_before:.2f} on it, and now have {left.projection_after:.2f}. "
            "K-means then divides them in two, without being told their ends."
        )
