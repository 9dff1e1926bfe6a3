"""Vectors as they were before training ended."""

from dataclasses import dataclass, replace

from wvexplorer.spaces.key import Step
from wvexplorer.spaces.space import Making, Space


@dataclass(frozen=True)
class AtEpoch(Step):
    number: int
    is_instant = True

    def derive(self, parent: Space, making: Making) -> Space:
        """Its `detail` is the epoch. One that was not kept gives the last vectors, and none."""
        for epoch in parent.epochs[:-1]:
            if epoch.number == self.number:
                return parent.with_vectors(self, epoch.vectors, epoch)
        return replace(parent, steps=(*parent.steps, self), parent=parent)
