"""From a source and a recipe to space. The window, the commands and the API all come here."""

import hashlib
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from wvexplorer.formats.examples.catalogue import example_documents
from wvexplorer.formats.files.folders import cache_folder
from wvexplorer.model.build.pipeline import EpochWatcher, Stages, build, tokenize_for
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import memory_bytes
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text.document import Document
from wvexplorer.model.text.spool import Spool
from wvexplorer.model.work.work import IN_MEMORY, Work
from wvexplorer.spaces.gate import require_allowed
from wvexplorer.spaces.key import EXAMPLE, HUB, MEMORY, Source
from wvexplorer.spaces.space import Reading, Space

# The readers are imported where they are used: the first start needs none of them.


@dataclass(frozen=True, eq=False)
class Request:
    source: Source
    recipe: Recipe
    stages: Stages | None = None
    """Stages of an earlier build of the same source that still hold, with its `reading`."""
    reading: Reading | None = None


def request_for(source: Source, recipe: Recipe, earlier: Space | None = None) -> Request:
    if earlier and earlier.build and earlier.source == source:
        return Request(source, recipe, earlier.build.stages_for(recipe), earlier.reading)
    return Request(source, recipe)


def load(
    request: Request,
    progress: Progress = silent,
    watch: EpochWatcher | None = None,
    work: Work | None = None,
) -> Space:
    source, recipe = request.source, request.recipe
    if not (request.stages or is_corpus(source)):
        return _load_vectors(source, recipe, progress)
    with _using(work, recipe) as work:
        progress = work.noting_resumption(progress)
        if request.stages and request.reading:
            stages, reading = request.stages, request.reading
        else:
            stages, reading = read_tokens(source, recipe, progress, work=work)
        built = build(stages, recipe, progress, watch, work)
    return Space(source, recipe, built.embedding, reading, built)


def is_corpus(source: Source) -> bool:
    require_allowed(source.locations)
    if title := source.named(MEMORY):
        raise InputError(f"'{title}' was handed over by a program, and cannot be read again.")
    if not source.paths:
        return source.named(HUB) is None
    if source.kind != "auto" or source.old_readers:
        return source.kind != "vectors"
    from wvexplorer.formats.recognise import vector_paths

    return not vector_paths(source.paths)


def work_for(recipe: Recipe) -> Work:
    memory = memory_bytes(recipe.memory) if recipe.memory else None
    return Work(memory, recipe.scheduler, cache_folder().absolute() / "builds")


def _using(work: Work | None, recipe: Recipe) -> AbstractContextManager[Work]:
    return nullcontext(work) if work else work_for(recipe)


def read_tokens(
    source: Source,
    recipe: Recipe,
    progress: Progress = silent,
    sample_bytes: int | None = None,
    work: Work | None = None,
) -> tuple[Stages, Reading]:
    """A sample is read in memory, on this machine. `work` is that of a build which goes on."""
    with _using(IN_MEMORY if sample_bytes else work, recipe) as used:
        used.cluster()  # so that a wrong address is told at once
        with Spool(used) as spool:
            documents, reading = read_documents(source, progress, sample_bytes, spool)
            return tokenize_for(documents, recipe, progress, used), reading


def files_stamp(source: Source) -> str:
    """Of the names, sizes and dates of its files."""
    if not source.paths:
        return ""
    from wvexplorer.formats.corpus.reader import corpus_files

    digest = hashlib.sha256()
    for name, path in corpus_files(source.paths, []).items():
        try:
            facts = path.stat()
        except OSError:  # reading it will say what is wrong
            continue
        digest.update(f"{name} {facts.st_size} {facts.st_mtime_ns}\n".encode())
    return digest.hexdigest()


def read_documents(
    source: Source,
    progress: Progress = silent,
    sample_bytes: int | None = None,
    spool: Spool | None = None,
) -> tuple[list[Document], Reading]:
    if not source.locations:
        return [Document(source.title, (source.text or "")[:sample_bytes])], Reading()
    if (name := source.named(EXAMPLE)) is not None:
        return example_documents(name), Reading("Model-written teaching text")
    from wvexplorer.formats.corpus.reader import read_corpus
    from wvexplorer.formats.recognise import without_figures

    corpus = read_corpus(
        source.paths,
        text_column=source.text_column,
        label_column=source.label_column,
        encoding=source.encoding,
        keep_markup=source.keep_markup,
        old_readers=source.old_readers,
        sample_bytes=sample_bytes,
        spool=spool,
        progress=progress,
    )
    if source.kind == "auto" and not source.old_readers:
        corpus = without_figures(corpus)
    return corpus.documents, Reading(
        notes=corpus.notes,
        skipped=corpus.skipped,
        encodings=tuple(dict.fromkeys(document.encoding for document in corpus.documents)),
        columns=corpus.columns,
        text_column=corpus.text_column,
        has_markup=corpus.has_markup,
    )


def _load_vectors(source: Source, recipe: Recipe, progress: Progress) -> Space:
    from wvexplorer.formats.hub.download import download_file, names_a_file
    from wvexplorer.formats.hub.token_table import is_model_folder, read_token_table
    from wvexplorer.formats.recognise import vector_paths
    from wvexplorer.formats.vectors.reader import read_vectors

    location, limit = source.locations[0], source.limit
    if len(source.paths) > 1:
        location = str((vector_paths(source.paths) or source.paths)[0])
    if source.named(HUB) is not None and names_a_file(location):
        location = str(download_file(location, progress))
    if location.startswith(HUB) or is_model_folder(Path(location)):
        file = read_token_table(
            location, all_tokens=source.all_tokens, limit=limit, progress=progress
        )
    else:
        file = read_vectors(
            Path(location),
            limit=limit,
            member=source.member,
            encoding=source.encoding,
            columns=source.roles,
            progress=progress,
        )
    if not file.embedding.usable.any():
        raise InputError(f"Every vector in {source.title} is zero or not a number.")
    notes = file.notes
    if len(source.locations) > 1:
        notes += (f"Vector files open one at a time, so this is {Path(location).name} alone.",)
    reading = Reading(file.format, is_corpus=False, notes=notes, roles=file.columns)
    return Space(source, recipe, file.embedding, reading, metadata=file.metadata)
