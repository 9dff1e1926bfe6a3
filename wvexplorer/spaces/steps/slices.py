"""A text cut into periods or categories, with the words that differ between them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from wvexplorer.model.change.ranking import ChangeRanking, rank_change, shared_basis
from wvexplorer.model.change.split import AUTO, Split, split_corpus
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text.tokens import Tokens
from wvexplorer.spaces.key import Step
from wvexplorer.spaces.memo import Memo
from wvexplorer.spaces.space import Making, Space


@dataclass(frozen=True)
class Slices(Step):
    """It takes only the corpus, since the slices are counted on a basis of their own."""

    by: str = ""
    cuts: tuple[str, ...] = ()
    only: tuple[str, ...] = ()
    group: str | None = AUTO

    def derive(self, parent: Space, making: Making) -> Space:
        """The same vectors. Its `detail` is the `ChangeRanking`, or why there is none."""

        def holding(detail: ChangeRanking | str) -> Space:
            return replace(parent, steps=(*parent.steps, self), parent=parent, detail=detail)

        def offer(early: ChangeRanking) -> None:
            if making.offer:
                making.offer(holding(early))

        if parent.tokens is None:
            return holding("There is no text behind these vectors.")
        try:
            found = self.rank(parent.tokens, parent.recipe, parent.memo, making.progress, offer)
        except InputError as error:
            return holding(str(error))
        return holding(found)

    def split(self, tokens: Tokens, recipe: Recipe) -> Split:
        return split_corpus(tokens, self.by, self.cuts, self.only, self.group, recipe.seed)

    def rank(
        self,
        tokens: Tokens,
        recipe: Recipe,
        memo: Memo,
        progress: Progress,
        offer: Callable[[ChangeRanking], None] = lambda _: None,
    ) -> ChangeRanking:
        """The text's `memo` keeps the result, and the basis for its next slices."""

        def work() -> ChangeRanking:
            split = self.split(tokens, recipe)
            basis = memo.get(
                "basis", tokens, lambda: shared_basis(tokens, recipe, progress, len(split.names))
            )
            return rank_change(basis, split, progress, offer)

        return memo.get("change", self, work)
