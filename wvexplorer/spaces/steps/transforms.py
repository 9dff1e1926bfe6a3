"""The steps that change every vector by one affine map."""

from dataclasses import dataclass, field

from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.vector_table import VectorTable
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.vectors.relation import Pair
from wvexplorer.model.vectors.transforms import AffineMap
from wvexplorer.spaces.key import Step
from wvexplorer.spaces.space import Making, Space


class Transform(Step):
    """A run of these is one `Chain`, so that it makes one table however long it is."""

    family = "transform"

    @property
    def written(self) -> object:
        """As a program gives it in `steps`."""
        return vars(self)["kind"]

    def extend(self, so_far: AffineMap, progress: Progress) -> AffineMap:
        raise NotImplementedError

    def joined_with(self, following: Step) -> Step | None:
        return Chain((*self.parts, following)) if isinstance(following, Transform) else None

    def fit(self, table: VectorTable, progress: Progress = silent) -> AffineMap:
        return self.extend(AffineMap.identity(table), progress)

    def derive(self, parent: Space, making: Making) -> Space:
        """Its `detail` is the `AffineMap`."""
        fitted = self.fit(parent.embedding, making.progress)
        return parent.with_vectors(self, fitted.vectors(making.progress), fitted)


@dataclass(frozen=True)
class Chain(Transform):
    links: tuple[Step, ...]

    @property
    def parts(self) -> tuple[Step, ...]:
        return self.links

    def extend(self, so_far: AffineMap, progress: Progress) -> AffineMap:
        for link in self.links:
            assert isinstance(link, Transform)
            so_far = link.extend(so_far, progress)
        return so_far


def replayed(steps: tuple[Step, ...], built: Embedding) -> Embedding:
    """A build after these transforms, which are fitted to it afresh."""
    return Embedding(built.lexicon, Chain(steps).fit(built).vectors()) if steps else built


@dataclass(frozen=True)
class Centre(Transform):
    kind: str = "centre"

    def __str__(self) -> str:
        return "Centre"

    def extend(self, so_far: AffineMap, progress: Progress) -> AffineMap:
        return so_far.centred(progress)


@dataclass(frozen=True)
class DropTop(Transform):
    count: int = 3
    kind: str = "drop-top"

    def __str__(self) -> str:
        return f"Remove top {self.count:,}"

    @property
    def written(self) -> object:
        return f"{self.kind}:{self.count}"

    def extend(self, so_far: AffineMap, progress: Progress) -> AffineMap:
        return so_far.without_top(self.count, progress)


@dataclass(frozen=True)
class Whiten(Transform):
    kind: str = "whiten"

    def __str__(self) -> str:
        return "Whiten"

    def extend(self, so_far: AffineMap, progress: Progress) -> AffineMap:
        return so_far.whitened(progress)


@dataclass(frozen=True)
class RemoveDirection(Transform):
    pairs: tuple[Pair, ...] = field(hash=False)
    name: str = ""
    """Of the relation that the pairs came from."""
    kind: str = "remove"

    def __str__(self) -> str:
        first = "–".join(self.pairs[0]) if self.pairs else "a direction"
        return f"Remove {self.name or first}"

    @property
    def written(self) -> object:
        return list(self.pairs)

    def extend(self, so_far: AffineMap, progress: Progress) -> AffineMap:
        return so_far.without_direction(self.pairs)
