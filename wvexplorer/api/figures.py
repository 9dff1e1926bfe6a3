"""The map as a figure, for scripts, notebooks and the plot command."""

import tempfile
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wvexplorer.analyses.relation import Pairs
from wvexplorer.api.map_options import set_up, with_uses
from wvexplorer.api.sources import Caller
from wvexplorer.formats.files.inputs import Location, local_path
from wvexplorer.model.errors import InputError
from wvexplorer.spaces import gate
from wvexplorer.spaces.key import has_scheme
from wvexplorer.spaces.resolver import resolve
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.scene.asking import show_documents
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.edits import FIRST_FEATURED, feature
from wvexplorer.workspace.state.state import State
from wvexplorer.workspace.storage.state_json import state_from_view
from wvexplorer.workspace.storage.wvx import is_workspace

if TYPE_CHECKING:  # its modules would slow every command's start
    from wvexplorer.workspace.lessons.lesson import Lesson


@dataclass(frozen=True)
class Style:
    width: int = 1200
    height: int = 800
    scale: float = 1
    dark: bool = False
    caption: bool = False
    title: str = ""
    font_size: float | None = None
    only_my_words: bool = False
    page_words: int | None = None
    page_texts: bool = False


@dataclass(frozen=True, eq=False)
class MapFigure:
    """It is drawn when it is saved, or shown in a notebook."""

    _scene: Scene = field(repr=False)
    _style: Style
    _workspace: Path | None = None
    """The file that holds the vectors of the scene's bookmarks."""

    def save(self, path: Location) -> None:
        """In the format that the suffix names."""
        for note in self._write(local_path(path)):
            warnings.warn(note, stacklevel=2)

    def _write(self, path: Path) -> list[str]:
        """Returns notes on what was left out."""
        if is_page(path):
            return save_page(self._scene, path, self._style, self._workspace)
        from wvexplorer.gui.shell import app

        app.application(headless=True)
        from wvexplorer.gui.features.exports.printout import save_figure

        options = {k: v for k, v in vars(self._style).items() if not k.startswith("page_")}
        save_figure(self._scene, path, **options)
        return []

    def _repr_png_(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.save(path := Path(folder, "figure.png"))
            return path.read_bytes()


def is_page(path: Path) -> bool:
    """Whether it names the interactive page. Raises InputError if it names no figure either."""
    if path.suffix.lower() not in (".svg", ".png", ".pdf", ".html"):
        raise InputError(f"The name must end in .svg, .png, .pdf or .html, unlike {path.name}.")
    return path.suffix.lower() == ".html"


def save_page(
    subject: "Scene | Lesson", path: Path, style: Style, workspace: Path | None = None
) -> list[str]:
    """Returns notes on what was left out."""
    from wvexplorer.gui.shell.app import application, require_qt

    require_qt()
    from wvexplorer.gui import theme
    from wvexplorer.gui.features.exports.page.document import Page

    look = theme.DARK if style.dark else theme.LIGHT
    if isinstance(subject, Scene):
        page = Page(subject, look, [subject.space], workspace)
        page.with_texts = style.page_texts
    else:
        application(headless=True)
        from wvexplorer.gui.shell.stills import take_stills

        take_stills(page := Page([subject], look))
    page.save(path, style.page_words, style.title)
    return page.notes


def workspace_named(given: object) -> Path | None:
    if isinstance(given, str | Path) and not has_scheme(str(given)):
        path = local_path(given)
        return path if is_workspace(path) else None
    return None


def plot(
    run: Caller,
    /,
    vectors: Any,
    path: Location | None = None,
    *,
    words: Iterable[str] | str = (),
    pairs: Pairs | None = None,
    about: str | None = None,
    axes: str | Sequence[Any] | None = None,
    layout: str | None = None,
    separation: float | None = None,
    colour: Mapping[str, Iterable[str]] | Location | None = None,
    where: Mapping[str, Any] | Iterable[str] | str | None = None,
    documents: bool = False,
    uses: str | None = None,
    k: int | None = None,
    uses_vectors: Location | None = None,
    view: Mapping[str, Any] | None = None,
    title: str = "",
    font_size: float | None = None,
    width: int = 1200,
    height: int = 800,
    scale: float = 1,
    dark: bool = False,
    caption: bool = False,
    only_my_words: bool = False,
    page_words: int | None = None,
    page_texts: bool = False,
    **settings: Any,
) -> MapFigure:
    """The map of an Embedding or a source, which is saved if there is a `path`."""
    sizes = {"width": width, "height": height, "scale": scale, "font_size": font_size or 1}
    for name, size in sizes.items():
        if not isinstance(size, Real):
            raise InputError(f"{name} must be a number, not {size!r}.")
    style = Style(int(width), int(height), scale, dark, caption, str(title or ""), font_size)
    style = replace(
        style, only_my_words=only_my_words, page_words=page_words, page_texts=page_texts
    )
    state, space = run.open_with_state(vectors, settings)
    if view is not None:
        state = state_from_view(view).with_key(state.key)
    elif not workspace_named(vectors):
        state = feature(state, FIRST_FEATURED)
    state = show_documents(Scene(state, space)) if documents else state
    state = with_uses(state, uses, k, uses_vectors)
    state, space = _with_its_text(run, state, space)
    state = set_up(run, state, space, words, pairs, about, axes, layout, separation, colour, where)
    figure = MapFigure(Scene(state, space), style, workspace_named(vectors))
    if path is not None:
        run.note(*figure._write(local_path(path)))
    return figure


def _with_its_text(run: Caller, state: State, space: Space) -> tuple[State, Space]:
    """A workspace's text is read again only if its map shows documents or uses of a word."""
    of_text = any(asked.kind in ("documents", "uses") for asked in state.trail)
    if space.tokens or not (of_text or any(point.kind == "document" for point in state.points)):
        return state, space
    from wvexplorer.workspace.storage.saved_text import as_reread, with_text

    if withheld := gate.wanted(state.source.locations):
        raise gate.WithheldError(withheld)
    with suppress(InputError):
        if space.reading.is_corpus and (whole := with_text(space.origin, run.progress)):
            state = as_reread(space.origin, whole, state)
            return state, resolve(state.key, {whole.key: whole}, run.progress)
    run.note(f"{state.source.title} is missing or has changed, so its texts are not drawn.")
    return state, space
