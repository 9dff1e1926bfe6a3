"""Making the first space of a source, in this process: reading vectors, or building them."""

import hashlib
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from wvexplorer.formats.examples.catalogue import example_documents
from wvexplorer.formats.files.folders import cache_folder
from wvexplorer.formats.files.inputs import Probe
from wvexplorer.model.build.counts import Counts
from wvexplorer.model.build.pipeline import Stages, build, tokenize_for
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import memory_bytes
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text.chunks import is_compiled
from wvexplorer.model.text.document import Document, Spools
from wvexplorer.model.text.words import new_table
from wvexplorer.model.train.settings import Epoch
from wvexplorer.model.work.work import COMPILER_BYTES, IN_MEMORY, Work
from wvexplorer.spaces.gate import require_allowed
from wvexplorer.spaces.key import EXAMPLE, HUB, MEMORY, Source, is_missing
from wvexplorer.spaces.space import Reading, Space

# The readers are imported where they are used: the first start needs none of them.

_MOST_BYTES_HASHED = 2**30

_TABLE_IN_JSON = '{"columns": ['
"""How a source's text begins if it holds the texts or the data frame that a program gave."""


@dataclass(frozen=True, eq=False)
class Request:
    source: Source
    recipe: Recipe
    probe: Probe | None = None
    """What the source was found to be, if it has been looked at."""
    stamp: str = ""
    stages: Stages | None = None
    """Stages of an earlier build of the same source that still hold, with its `reading`."""
    reading: Reading | None = None

    @property
    def found(self) -> Probe:
        return self.probe or look_at(self.source)


@dataclass(frozen=True, eq=False)
class TrainingBegins:
    """Comes once, before the first epoch, so that epochs need carry only their vectors."""

    stages: Stages
    reading: Reading


def look_at(source: Source) -> Probe:
    """The one place where a source is recognised. Pass the result on."""
    require_allowed(source.locations)
    if title := source.named(MEMORY):
        raise InputError(f"'{title}' was handed over by a program, and cannot be read again.")
    if source.named(HUB) is not None:
        return Probe("model", source.locations)
    if not source.files:
        return Probe("corpus", (), size=len(source.text or ""))
    from wvexplorer.formats.probe import probe

    return probe(source.files, source.kind)


def request_for(source: Source, recipe: Recipe, earlier: Space | None = None) -> Request:
    """It starts from the stages of an `earlier` space of this source, if its files are unchanged
    or gone."""
    built = earlier.build if earlier else None
    stages = built.stages_for(recipe) if built else None
    if earlier and stages and is_missing(source.locations):
        return Request(source, recipe, Probe("corpus", ()), earlier.stamp, stages, earlier.reading)
    found = look_at(source)
    request = Request(source, recipe, found, _stamp(found, recipe))
    if earlier and stages and earlier.stamp == request.stamp:
        return replace(request, stages=stages, reading=earlier.reading)
    return request


def load(
    request: Request,
    progress: Progress = silent,
    watch: Callable[[TrainingBegins | Epoch], None] | None = None,
) -> Space:
    source, recipe = request.source, request.recipe
    if not (request.stages or request.stamp):
        found = request.found
        request = replace(request, probe=found, stamp=_stamp(found, recipe))
    if not request.stages and request.found.kind != "corpus":
        return replace(_read_vectors(request, progress), stamp=request.stamp)
    with work_for(recipe) as work:
        progress = work.noting(progress)
        if request.stages and request.reading:
            stages, reading = request.stages, request.reading
        else:
            stages, reading = read_tokens(request, progress, work=work)

        def on_epoch(counts: Counts, epoch: Epoch) -> None:
            assert watch
            if epoch.number == 0:
                watch(TrainingBegins(Stages(stages.tokens, counts, None, stages.seconds), reading))
            watch(epoch)

        built = build(stages, recipe, progress, on_epoch if watch else None, work)
    recipe = recipe.resolved_to(built.plan.values(), len(built.tokens))
    return Space(source, recipe, built.embedding, reading, built, stamp=request.stamp)


def work_for(recipe: Recipe) -> Work:
    memory = memory_bytes(recipe.memory) if recipe.memory else None
    return Work(memory, recipe.scheduler, cache_folder().absolute() / "builds")


def read_tokens(
    request: Request,
    progress: Progress = silent,
    sample_bytes: int | None = None,
    work: Work | None = None,
) -> tuple[Stages, Reading]:
    """A sample is read in memory, on this machine. `work` is that of a build which goes on."""
    given = IN_MEMORY if sample_bytes else work
    using: AbstractContextManager[Work] = nullcontext(given) if given else work_for(request.recipe)
    with using as used:
        used.cluster()  # so that a wrong address is told at once
        with Spools(used) as spools, ThreadPoolExecutor(1) as meanwhile:
            is_here = not (sample_bytes or used.scheduler) and used.spare > 2 * COMPILER_BYTES
            if is_here and request.probe and is_compiled(request.probe.size):
                meanwhile.submit(lambda: new_table(True).number_text(""))  # loads numba
            documents, reading = read_documents(request, progress, sample_bytes, spools)
            return tokenize_for(documents, request.recipe, progress, used), reading


def read_documents(
    request: Request,
    progress: Progress = silent,
    sample_bytes: int | None = None,
    spools: Spools | None = None,
) -> tuple[list[Document], Reading]:
    source = request.source
    text = source.text or ""
    if not (source.locations or text.startswith(_TABLE_IN_JSON)):
        return [Document(source.title, text[:sample_bytes])], Reading()
    if (name := source.named(EXAMPLE)) is not None:
        return example_documents(name), Reading("Model-written teaching text")
    from wvexplorer.formats.corpus.reader import read_corpus, read_records, without_figures

    if not source.locations:
        corpus = read_records(text, source.text_column, source.label_column, source.keep_markup)
    else:
        corpus = read_corpus(
            request.found,
            text_column=source.text_column,
            label_column=source.label_column,
            encoding=source.encoding,
            keep_markup=source.keep_markup,
            sample_bytes=sample_bytes,
            spools=spools,
            progress=progress,
        )
        if source.kind == "auto":
            corpus = without_figures(corpus, spools.work if spools else IN_MEMORY)
    return corpus.documents, Reading(
        notes=corpus.notes,
        skipped=corpus.skipped,
        encodings=tuple(dict.fromkeys(document.encoding for document in corpus.documents)),
        columns=corpus.columns,
        text_column=corpus.text_column,
        has_markup=corpus.has_markup,
        odd_tokens=corpus.odd_tokens,
    )


def _stamp(found: Probe, recipe: Recipe) -> str:
    """Differs once the files do. A text goes by its bytes, since an edit can keep size and date."""
    by_content = found.kind == "corpus" and found.size <= _MOST_BYTES_HASHED
    by_content &= not recipe.scheduler  # only the workers read it
    digest = hashlib.sha256()
    for name, path in found.members.items():
        if name in found.versions:
            digest.update(f"{name} {found.sizes[name]} {found.versions[name]}\n".encode())
            continue
        with suppress(OSError):  # reading it will say what is wrong
            facts = os.stat(path)  # noqa: PTH116
            digest.update(f"{name} {facts.st_size}\n".encode())
            if not by_content:
                digest.update(f"{facts.st_mtime_ns} {facts.st_ctime_ns}".encode())
            elif Path(path).is_file():  # a pipe can be read only once
                with Path(path).open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest() if found.members else ""


def _read_vectors(request: Request, progress: Progress) -> Space:
    from wvexplorer.formats.hub.download import download_file, names_a_file
    from wvexplorer.formats.hub.token_table import read_token_table
    from wvexplorer.formats.probe import probe
    from wvexplorer.formats.vectors.reader import read_vectors

    source, found = request.source, request.found
    location = found.paths[0]
    if names_a_file(location):
        found = probe([download_file(location, progress)], "vectors")
    if found.kind == "model":
        file = read_token_table(
            location, all_tokens=source.all_tokens, limit=source.limit, progress=progress
        )
    else:
        file = read_vectors(
            found,
            limit=source.limit,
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
    return Space(source, request.recipe, file.embedding, reading, metadata=file.metadata)
