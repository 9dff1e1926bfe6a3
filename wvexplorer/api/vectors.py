"""Loading, building, counting, saving and showing."""

import sys
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from wvexplorer.analyses import Corpus
from wvexplorer.api.sources import (
    Caller,
    as_embedding,
    interpret,
    is_in_memory,
    origins,
    unused_in_memory,
)
from wvexplorer.formats.files.inputs import Location, is_workspace_name, local_path
from wvexplorer.model.build.bands import arrays_of
from wvexplorer.model.build.counts import count_tokens
from wvexplorer.model.build.plan import make_plan
from wvexplorer.model.errors import InputError
from wvexplorer.model.results import Cells, Result
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces.load import work_for
from wvexplorer.spaces.space import Space, handed_over
from wvexplorer.workspace.state.state import State

if TYPE_CHECKING:
    from wvexplorer.gui.opener import Opener

_CORNER = 10
# In IPython nothing else refers to a window once `show` has returned.
_windows: list[Any] = []


class CountCell(NamedTuple):
    word: str
    context: str
    value: float


@dataclass(frozen=True, eq=False, repr=False)
class CountMatrix(Result):
    """It shows its top left corner, and iterates over the cells that are not zero."""

    rows: list[str]
    columns: list[str]
    matrix: Any
    """A scipy sparse matrix."""
    frequencies: dict[str, int]
    """How often each word of `rows` occurs."""

    def __iter__(self) -> Iterator[CountCell]:
        cells = self.matrix.tocoo()
        for row, column, value in zip(cells.row, cells.col, cells.data, strict=True):
            if value:
                yield CountCell(self.rows[row], self.columns[column], float(value))

    def __repr__(self) -> str:
        return str(self)

    def _tables(self) -> list[Cells]:
        corner = self.matrix[:_CORNER, :_CORNER].toarray()
        lines = [
            [word, *(f"{value:.8g}" if value % 1 == 0 else f"{value:.4f}" for value in values)]
            for word, values in zip(self.rows, corner, strict=False)
        ]
        size = f"{len(self.rows):,} x {len(self.columns):,}"
        return [[[size, *self.columns[:_CORNER]], *lines]]


def load(run: Caller, /, source: Corpus, **settings: Any) -> Embedding:
    """The vectors of a vector file, a .wvx file, `example:NAME`, `hf:ORG/MODEL` or a corpus."""
    return _handed_out(run.load(*interpret(source, settings))[1])


def build(run: Caller, /, corpus: Corpus, **recipe: Any) -> Embedding:
    """Make vectors from a path, paths, `example:NAME` or token lists."""
    return _handed_out(run.open_corpus(corpus, recipe))


def count(run: Caller, /, corpus: Corpus, **recipe: Any) -> CountMatrix:
    """The word-by-context matrix; by default, the raw counts that one gets by hand."""
    key = run.corpus_key(corpus, recipe | {"preset": recipe.get("preset") or "textbook"})
    if key.steps:
        raise InputError("Steps change vectors, not counts: leave them out.")
    chosen = key.recipe
    with work_for(chosen) as work:
        tokens = run.read_tokens(key, work)
        plan = make_plan(chosen, tokens)
        counts = count_tokens(tokens, plan.counting, run.progress, work)
        matrix = counts.matrix
        if chosen.weighting:
            work.reserve(
                3 * sum(each.nbytes for each in arrays_of(matrix)), remedy="lower max_words"
            )
            matrix = plan.factoring.weigher(counts).matrix(run.progress)
    frequencies = dict(zip(counts.rows, counts.vocabulary.frequencies.tolist(), strict=True))
    return CountMatrix(list(counts.rows), list(counts.columns), matrix, frequencies)


def save(run: Caller, /, embedding: Embedding, path: Location) -> None:
    """Write vectors in the format that the suffix of `path` names."""
    vectors, target = as_embedding(embedding), local_path(path)
    space = handed_over(vectors, target.stem)
    if vectors in origins and origins[vectors][2].is_corpus and not is_workspace_name(target):
        space.metadata.pop("count", None)  # We added it, so its loss needs no warning.
    write(run, target, State(space.source), space)


def write(
    run: Caller, path: Path, state: State, space: Space, others: Sequence[Space] = ()
) -> None:
    if is_workspace_name(path):
        from wvexplorer.workspace.storage.wvx import save_workspace

        save_workspace(path, state, space, progress=run.progress, others=others)
    else:
        from wvexplorer.formats.vectors.writer import write_vectors

        run.note(*write_vectors(space.embedding, path, None, run.progress, space.metadata))


def show(vectors: Any = "example:atlas", **settings: Any) -> None:
    """Show an Embedding, KeyedVectors or a source. A script waits until the window is closed."""
    from wvexplorer.gui.shell import app

    ready = is_in_memory(vectors)
    opened = as_embedding(vectors) if ready else interpret(vectors, settings)
    if ready:
        for note in unused_in_memory(settings):
            warnings.warn(note, stacklevel=2)

    def start(opener: "Opener") -> None:
        if isinstance(opened, Embedding):
            opener.open_embedding(opened)
        else:
            opener.open(*opened)

    ipython = sys.modules.get("IPython")
    if shell := ipython and ipython.get_ipython():
        _windows[:] = [window for window in _windows if window.isVisible()]
        _windows.append(app.open_window(start))
        if not str(shell.active_eventloop).startswith("qt"):
            shell.enable_gui("qt")
    else:
        app.run(start)


def metadata_of(space: Space) -> dict[str, list[Any]]:
    """A file's columns as text, but the count of a text's words as numbers."""
    if space.reading.is_corpus and space.frequencies is not None:
        return {**space.metadata, "count": space.frequencies.tolist()}
    return dict(space.metadata)


def _handed_out(space: Space) -> Embedding:
    space.embedding.metadata.update(metadata_of(space))
    if not space.steps:  # or a caption would give a recipe for other vectors
        origins[space.embedding] = space.source, space.recipe, space.reading
    return space.embedding
