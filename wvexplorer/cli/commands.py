"""The commands that write a file, or list a source or the cache. The others are the analyses.

As there, whatever needs numpy is imported inside a function.
"""

from __future__ import annotations

import sys
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wvexplorer.analyses import COMMANDS, CORPORA, SOURCE, Argument, Command, analyses, command
from wvexplorer.analyses.layout import SEPARATION
from wvexplorer.analyses.relation import PAIRS_HELP
from wvexplorer.analyses.senses import GROUPS, VECTORS_HELP
from wvexplorer.cli.output import note
from wvexplorer.formats.files.inputs import in_use, is_workspace_name, local_path
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import silent

if TYPE_CHECKING:
    from wvexplorer.api.sources import Caller

_OUT_HELP = "the file to write; its suffix picks the format"
_OUTPUT = Argument("-o --output OUT", _OUT_HELP, dest="path", required=True)
_WHERE = Argument(
    "--where CONDITION",
    "keep the rows with COLUMN=VALUE, COLUMN=LOW..HIGH, or this text; may be repeated",
    action="append",
)
_LARGE_CSV_BYTES = 10**9


def all_commands() -> dict[str, Command]:
    return dict(sorted((analyses() | COMMANDS).items()))


@command("make vectors from text and save them", CORPORA, _OUTPUT)
def build(run: Caller, /, corpus: list[str], path: str, **settings: Any) -> None:
    run.corpus_key(corpus, settings)  # refuses vectors
    convert(run, corpus, path, **settings)


@command("save vectors in another format", SOURCE, Argument("OUT", _OUT_HELP, dest="path"))
def convert(run: Caller, /, vectors: str | list[str], path: str, **settings: Any) -> None:
    from wvexplorer.api.sources import holds_workspace, interpret
    from wvexplorer.api.vectors import write
    from wvexplorer.formats.vectors.writer import format_for
    from wvexplorer.workspace.storage.wvx import read_workspace

    target = _writable(run, path, vectors, settings)
    if not is_workspace_name(target):
        format_for(target)
    key = interpret(vectors, settings)
    state, space = run.load(*key)
    others = []
    if is_workspace_name(target) and holds_workspace(key.source):  # its bookmarks need theirs
        contents = read_workspace(key.source.paths[0], run.progress)
        others = [each for each in contents.spaces if each is not contents.active]
    write(run, target, state, space, others)
    words, dim = space.embedding.vectors.shape
    run.note(f"Wrote {words:,} x {dim:,} (words x dimensions) to {target}.")


@command("print the word-by-context matrix as CSV", CORPORA)
def counts(run: Caller, /, corpus: list[str], **settings: Any) -> None:
    from wvexplorer.api.vectors import count
    from wvexplorer.formats.files.spreadsheet import write_matrix

    table = count(run, corpus, **settings)
    height, width = table.matrix.shape
    if (size := 2 * height * width) > _LARGE_CSV_BYTES:
        run.note(
            f"The matrix is {height:,} x {width:,}, about {size / 1e9:,.0f} GB of CSV. For less, "
            "press Ctrl+C and set --max-words, --max-contexts or --min-count."
        )
    note(*run.notes)  # before the rows, which may take long
    run.notes.clear()
    # On a terminal the bar would be drawn between the rows.
    progress = silent if sys.stdout.isatty() else run.progress
    write_matrix(sys.stdout, table.rows, table.columns, table.matrix, progress)


def _cache_output(found: dict[str, Any], json: bool) -> object:
    from wvexplorer.cli.cache import as_table

    return found if json else as_table(found["entries"])


@command(
    "list or clear the working files",
    Argument("--clear", "remove all that no running process uses"),
    output=_cache_output,
)
def cache(run: Caller, /, clear: bool = False) -> dict[str, Any]:
    from wvexplorer.cli.cache import contents, megabytes

    found = contents(clear)
    held = megabytes(sum(each["bytes"] for each in found["entries"]))
    freed = f"Freed {megabytes(found['freed'])}. " if clear else ""
    run.note(f"{freed}{found['folder']} holds {held}.")
    return found


def _columns(found: tuple[list[str], dict[str, list[Any]]], json: bool) -> object:
    words, columns = found
    if json or not words:
        return columns
    return [["word", *columns], *zip(words, *columns.values(), strict=True)]


@command("print what is known about each word besides its vector", SOURCE, _WHERE, output=_columns)
def metadata(
    run: Caller, /, vectors: str, where: list[str] | None = None, **settings: Any
) -> tuple[list[str], dict[str, list[Any]]]:
    from wvexplorer.api.map_options import filters_for
    from wvexplorer.api.vectors import metadata_of
    from wvexplorer.workspace.scene.filters import passing

    space = run.open(vectors, settings)
    words, columns = list(space.embedding.words), metadata_of(space)
    if not columns:
        run.note(f"{space.source.title} holds nothing but words and vectors.")
        if not where:
            return [], {}
    left = passing(space, filters_for(space, where or ()))
    if left is None:
        return words, columns
    kept = {name: list(compress(values, left)) for name, values in columns.items()}
    return list(compress(words, left)), kept


@command(
    "save the map as SVG, PNG or PDF, or as a web page to explore",
    SOURCE,
    _OUTPUT,
    Argument("--words WORD...", "show just these words"),
    Argument("--pairs PAIRS", PAIRS_HELP),
    Argument("--about TEXT", "a word or an analogy, as typed in the search box"),
    Argument("--layout pca|tsne|3d", "tsne keeps neighbours near (pca)"),
    SEPARATION,
    Argument(
        "--axes AXIS...",
        "all, arrows or relation; or across and up, such as pc1 pc3, or he,man:she,woman capital",
        bare=True,
    ),
    Argument(
        "--colour --color BY",
        "none, regions, frequency, similarity, a metadata column, or a file of groups",
    ),
    _WHERE,
    Argument("--documents", "map a corpus's documents (see --document)"),
    Argument("--uses WORD", "map the uses of this word in a corpus"),
    GROUPS,
    Argument("--uses-vectors SOURCE", VECTORS_HELP),
    Argument("--title TEXT", "written above the map"),
    Argument("--font-size POINTS", "of the labels (9.75)", type=float),
    Argument("--only-my-words", "label no word that you did not name"),
    Argument("--page-words N", "how many go into a web page"),
    Argument("--page-texts", "let a web page's readers read each document or item"),
    Argument("--width N", "in pixels (1200)"),
    Argument("--height N", "in pixels (800)"),
    Argument("--scale N", "multiplies a PNG's resolution"),
    Argument("--dark", "draw on a dark background"),
    Argument("--caption", "state the source, the recipe and the axes"),
)
def plot(run: Caller, /, vectors: str, path: str, **options: Any) -> None:
    from wvexplorer.api import figures

    target = _writable(run, path, vectors, options)
    is_page = figures.is_page(target)
    if not vectors.lower().endswith(".toml"):
        figures.plot(run, vectors, target, **options)
    elif is_page:
        _plot_lesson(run, local_path(vectors), target, options)
    else:
        raise InputError("A lesson makes a web page: the output's name must end in .html.")


def _plot_lesson(run: Caller, file: Path, target: Path, options: dict[str, Any]) -> None:
    from wvexplorer.api.figures import Style, save_page
    from wvexplorer.spaces import gate
    from wvexplorer.workspace.lessons.lesson import read_lesson

    style = Style(**{name: options.pop(name) for name in vars(Style()) if name in options})
    if options.pop("trust", False):
        gate.trust(file)
    if options:
        flags = ", ".join("--" + name.replace("_", "-") for name in options)
        raise InputError(f"A lesson's steps say what is shown: leave out {flags}.")
    lesson = read_lesson(file)
    if withheld := gate.wanted(lesson.locations):
        raise gate.WithheldError(withheld)
    run.note(*save_page(lesson, target, style))


def _writable(run: Caller, output: str, source: str | list[str], options: dict[str, Any]) -> Path:
    """Refuse, before any long work, an output that is an input or cannot be written."""
    import tempfile

    from wvexplorer.formats.files.atomic import require_replaceable
    from wvexplorer.formats.vectors.writer import metadata_path

    path = local_path(output)
    if path.is_dir():
        raise InputError(f"{path} is a folder; name the file to write.")
    inputs = [source] if isinstance(source, str) else list(source)
    inputs += [options.get(name, "") for name in ("stopwords", "pairs", "colour", "uses_vectors")]
    in_use[id(run)] = tuple(str(local_path(name)) for name in inputs if name)
    for each in [path, metadata_path(path)] if path.suffix.lower() == ".tsv" else [path]:
        require_replaceable(each)
    try:
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    return path
