"""Figures about the uses of a word that the map shows."""

import numpy as np

from wvexplorer.model.errors import InputError
from wvexplorer.spaces.steps.uses import SenseMap
from wvexplorer.workspace.lessons.figures.common import Figures, from_one, shown
from wvexplorer.workspace.scene.scene import Scene


def _shown(scene: Scene) -> SenseMap:
    waiting = Scene(scene.state, scene.space)
    if senses := scene.drawn.senses or waiting.drawn.senses:
        return senses
    raise InputError(str(waiting.uses or "The map does not show the uses of a word."))


def _name(scene: Scene, number: str) -> str:
    names = _shown(scene).division.names
    return names[from_one(number, len(names)) - 1]


def _first(scene: Scene, number: str, column: str) -> str:
    senses = _shown(scene)
    members, values = senses.division.members, senses.space.column(column)
    numbers = values.numbers[members[from_one(number, len(members)) - 1]]
    if np.isnan(numbers).all():
        raise InputError(f"These uses have no number or date in the column '{column}'.")
    return values.show(float(np.nanmin(numbers)))


FIGURES: Figures = {
    "senses": lambda scene: str(len(_shown(scene).division.names)),
    "sense-name": _name,
    "sense-first": _first,
    "sense-separation": lambda scene: shown(_shown(scene).division.separation),
    "sense-chance": lambda scene: shown(_shown(scene).division.chance),
}
