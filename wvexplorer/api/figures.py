"""The map as a figure, for scripts, notebooks and the plot command."""

import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from pathlib import Path
from typing import Any

from wvexplorer.api import sources
from wvexplorer.api.map_options import set_up
from wvexplorer.api.sources import Location
from wvexplorer.api.vectors import opened, warn
from wvexplorer.model.errors import InputError
from wvexplorer.model.vectors.relation import Pair
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.storage.state_json import state_from_view


@dataclass(frozen=True)
class Style:
    width: int = 1200
    height: int = 800
    scale: float = 1
    dark: bool = False
    caption: bool = False
    title: str = ""
    font_size: float | None = None


@dataclass(frozen=True, eq=False)
class Figure:
    """It is drawn when it is saved, or shown in a notebook."""

    _scene: Scene = field(repr=False)
    _style: Style

    def save(self, path: Location) -> None:
        """In the format that the suffix names."""
        from wvexplorer.gui.shell import app

        app.application(headless=True)
        from wvexplorer.gui.features.exports.printout import save_figure

        save_figure(self._scene, sources.local_path(path), **vars(self._style))

    def _repr_png_(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.save(path := Path(folder, "figure.png"))
            return path.read_bytes()


def plot(
    vectors: Any,
    path: Location | None = None,
    *,
    words: Iterable[str] | str = (),
    pairs: Iterable[Pair] | Location | None = None,
    about: str | None = None,
    axes: str | Sequence[Any] | None = None,
    layout: str | None = None,
    separation: float | None = None,
    colour: Mapping[str, Iterable[str]] | Location | None = None,
    view: Mapping[str, Any] | None = None,
    title: str = "",
    font_size: float | None = None,
    width: int = 1200,
    height: int = 800,
    scale: float = 1,
    dark: bool = False,
    caption: bool = False,
    **settings: Any,
) -> Figure:
    """The map of an Embedding or a source, which is saved if there is a `path`."""
    sizes = {"width": width, "height": height, "scale": scale, "font_size": font_size or 1}
    for name, size in sizes.items():
        if not isinstance(size, Real):
            raise InputError(f"{name} must be a number, not {size!r}.")
    style = Style(int(width), int(height), scale, dark, caption, str(title or ""), font_size)
    state, dataset, read = opened(vectors, settings)
    if view is not None:
        state = replace(state_from_view(view), source=state.source, recipe=state.recipe)
    state, notes = set_up(state, dataset, words, pairs, about, axes, layout, separation, colour)
    warn([*read, *notes])
    figure = Figure(Scene(state, dataset), style)
    if path is not None:
        figure.save(path)
    return figure
