"""One function for each command."""

import sys
from argparse import Namespace
from contextlib import nullcontext
from dataclasses import replace

from wvexplorer.api import sources
from wvexplorer.cli.inputs import opened, pairs_named, settings, usable_pairs, writable_output
from wvexplorer.cli.output import emit, note, pick, progress_bar
from wvexplorer.formats.files.inputs import is_workspace_name
from wvexplorer.formats.files.spreadsheet import write_matrix
from wvexplorer.formats.lists.pairs import shipped_relations
from wvexplorer.formats.lists.questions import read_analogies, read_similarity
from wvexplorer.formats.vectors.writer import format_for
from wvexplorer.model.analysis import comparison, evaluation
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import silent
from wvexplorer.model.vectors.relation import analyse
from wvexplorer.workspace.reports.comparison import build_seconds
from wvexplorer.workspace.state import edits

_TALLY = "accuracy correct answered total coverage"
_LARGE_CSV_BYTES = 10**9


def build(args: Namespace) -> None:
    sources.require_corpus(sources.interpret(args.source, settings(args))[0])
    convert(args)


def convert(args: Namespace) -> None:
    path = writable_output(args)
    if not is_workspace_name(path):
        format_for(path)
    state, dataset = opened(args)
    with progress_bar() as progress:
        notes = sources.write(path, state, dataset, progress)
    words, dim = dataset.embedding.vectors.shape
    note(*notes, f"Wrote {words:,} x {dim:,} (words x dimensions) to {path}.")


def counts(args: Namespace) -> None:
    with progress_bar() as progress:
        table, notes = sources.count_source(args.source, settings(args), progress)
    note(*notes)
    height, width = table.matrix.shape
    if (size := 2 * height * width) > _LARGE_CSV_BYTES:
        note(
            f"The matrix is {height:,} x {width:,}, about {size / 1e9:,.0f} GB of CSV. For less, "
            "press Ctrl+C and set --max-words, --max-contexts or --min-count."
        )
    # On a terminal the bar would be drawn between the rows.
    with nullcontext(silent) if sys.stdout.isatty() else progress_bar() as progress:
        write_matrix(sys.stdout, table.rows, table.columns, table.matrix, progress)


def distance(args: Namespace) -> None:
    found = opened(args, args.a, args.b)[1].embedding.distance(args.a, args.b)
    emit(pick(found, "cosine cosine_distance angle euclidean dot"), args.json)


def neighbors(args: Namespace) -> None:
    found = opened(args, args.word)[1].embedding.neighbors(args.word, args.k, args.metric)
    emit([pick(each, "word cosine euclidean") for each in found], args.json)


def analogy(args: Namespace) -> None:
    embedding = opened(args, args.a, args.b, args.c)[1].embedding
    found = embedding.analogy(args.a, args.b, args.c, args.k, args.answer_by)
    emit([pick(each, "word score") for each in found], args.json)


def relation(args: Namespace) -> None:
    name, pairs = pairs_named(args.pairs)
    embedding = opened(args)[1].embedding
    usable_pairs(embedding, name, pairs)
    with progress_bar() as progress:
        report = analyse(embedding, pairs, progress)
    rows = [pick(pair, "source target length cosine rank predicted") for pair in report.pairs]
    emit(pick(report, "consistency pairing accuracy missing") | {"pairs": rows}, args.json)


def evaluate(args: Namespace) -> None:
    sections = read_analogies(args.analogies) if args.analogies else None
    ratings = read_similarity(args.similarity) if args.similarity else None
    if sections is None and ratings is None:
        sections = evaluation.questions_from_relations(shipped_relations())
    embedding = opened(args)[1].embedding
    result = {}
    with progress_bar() as progress:
        if sections is not None:
            score = evaluation.score_analogies(embedding, sections, args.top, progress=progress)
            rows = [pick(section, f"name {_TALLY}") for section in score.sections]
            result["analogies"] = pick(score, _TALLY) | {"sections": rows}
        if ratings is not None:
            rated = evaluation.score_similarity(embedding, ratings, args.top, progress)
            result["similarity"] = pick(rated, "spearman answered total coverage")
    for name, scores in result.items():
        if not scores["answered"]:
            note(f"No item of the {name} test has vectors for all of its words.")
    emit(result, args.json)


def compare(args: Namespace) -> None:
    relations = dict([pairs_named(args.pairs)]) if args.pairs else shipped_relations()
    analogies = {"Shipped relations": evaluation.questions_from_relations(shipped_relations())}
    if args.analogies:
        analogies = {args.analogies: read_analogies(args.analogies)}
    similarity = {args.similarity: read_similarity(args.similarity)} if args.similarity else None
    datasets = [opened(args, only=number)[1] for number in (0, 1)]
    with progress_bar() as progress:
        shared = comparison.share([dataset.embedding for dataset in datasets], progress)
        table = comparison.table(
            shared,
            relations=relations,
            analogies=analogies,
            similarity=similarity,
            seconds=[build_seconds(dataset) for dataset in datasets],
            top=args.top,
            progress=progress,
        )
    emit(
        [
            pick(row, "group subject measure")
            | {"first": row.values[0], "second": row.values[1], "note": row.note}
            for row in table
        ],
        args.json,
    )


def layout(args: Namespace) -> None:
    made = opened(args)[1].embedding.layout(
        args.layout or "pca", args.seed or 0, args.separation or 1
    )
    places = zip(made.words, made.points.tolist(), strict=True)
    if args.json:
        emit({"kept": made.kept, "words": list(made.words), "points": made.points.tolist()}, True)
    else:
        emit(
            {"kept": made.kept, "points": [{"word": w, "x": x, "y": y} for w, (x, y) in places]},
            False,
        )


def regions(args: Namespace) -> None:
    found = opened(args)[1].embedding.regions(args.fine)
    if not found:
        note("There are too few words to find regions among.")
    listed = (lambda words: words) if args.json else len
    emit([{"name": region.name, "words": listed(region.words)} for region in found], args.json)


def plot(args: Namespace) -> None:
    path = writable_output(args)
    if path.suffix.lower() not in (".svg", ".png", ".pdf"):
        raise InputError(f"A figure's name must end in .svg, .png or .pdf, unlike {path.name}.")
    name, pairs = pairs_named(args.pairs) if args.pairs else ("", ())
    state, dataset = opened(args, *args.words)
    embedding = dataset.embedding
    words = [embedding.words[embedding.index(word)] for word in args.words]
    if pairs:
        usable = usable_pairs(embedding, name, pairs)
        state = edits.select(edits.show_relation(state, name, usable), words)
    elif words:
        state = edits.isolate(state, words)
    if pairs or words:
        state = replace(state, camera=None)
    if args.layout:
        state = edits.set_layout(state, args.layout)
    if args.separation:
        state = replace(state, separation=args.separation, camera=None)

    from wvexplorer.gui.shell import app
    from wvexplorer.workspace.scene.scene import Scene

    app.application(headless=True)
    from wvexplorer.gui.features.exports.printout import save_figure

    save_figure(Scene(state, dataset), path, **pick(args, "width height scale dark caption"))
