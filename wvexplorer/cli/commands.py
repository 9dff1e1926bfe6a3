"""One function for each command."""

import sys
from argparse import Namespace
from contextlib import nullcontext
from itertools import compress

from wvexplorer.api import figures, measures, sources
from wvexplorer.api.lists import missing_notes, usable_pairs
from wvexplorer.api.map_options import set_up, with_uses
from wvexplorer.api.row_filters import filters_for
from wvexplorer.api.slices import measure_change
from wvexplorer.api.texts import documents_in
from wvexplorer.api.uses import find_senses
from wvexplorer.api.vectors import metadata_of
from wvexplorer.cli.inputs import (
    lists_named,
    opened,
    pairs_named,
    settings,
    words_named,
    writable_output,
)
from wvexplorer.cli.output import emit, note, pick, print_table, progress_bar
from wvexplorer.formats.files.inputs import is_workspace_name
from wvexplorer.formats.files.spreadsheet import write_matrix
from wvexplorer.formats.lists.pairs import shipped_relations
from wvexplorer.formats.vectors.writer import format_for
from wvexplorer.model.analysis.uses import MOST_USES
from wvexplorer.model.errors import InputError, UnknownWordError
from wvexplorer.model.progress import silent
from wvexplorer.model.vectors.relation import analyse
from wvexplorer.spaces import gate
from wvexplorer.workspace.reports.documents import show_documents
from wvexplorer.workspace.scene.filters import passing
from wvexplorer.workspace.scene.scene import Scene

_TALLY = "accuracy correct answered total coverage"
_CHANGED_WORDS = 30
_LARGE_CSV_BYTES = 10**9


def build(args: Namespace) -> None:
    sources.require_corpus(sources.interpret(args.source, settings(args))[0])
    convert(args)


def convert(args: Namespace) -> None:
    path = writable_output(args)
    if not is_workspace_name(path):
        format_for(path)
    state, space = opened(args)
    with progress_bar() as progress:
        others = sources.other_spaces(args.source, progress) if is_workspace_name(path) else ()
        notes = sources.write(path, state, space, progress, others)
    words, dim = space.embedding.vectors.shape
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
    space = opened(args)[1]
    try:
        found = space.embedding.neighbors(args.word, args.k, args.metric)
    except UnknownWordError as error:
        raise space.unknown(error.word) from None
    emit([pick(each, "word cosine euclidean") for each in found], args.json)


def analogy(args: Namespace) -> None:
    embedding = opened(args, args.a, args.b, args.c)[1].embedding
    found = embedding.analogy(args.a, args.b, args.c, args.k, args.answer_by)
    emit([pick(each, "word score") for each in found], args.json)


def relation(args: Namespace) -> None:
    name, pairs = pairs_named(args.pairs)
    embedding = opened(args)[1].embedding
    note(*usable_pairs(embedding, name, pairs)[1])
    with progress_bar() as progress:
        report = analyse(embedding, pairs, progress)
    rows = [pick(pair, "source target length cosine rank predicted") for pair in report.pairs]
    found = pick(report, "consistency interval p_value pairing accuracy missing")
    emit(found | {"pairs": rows}, args.json)


def _exam(args: Namespace) -> measures.Exam:
    names = "analogies similarity top match_case analogy_columns similarity_columns"
    exam = measures.Exam.read(**pick(args, names))
    note(*exam.notes)
    return exam


def evaluate(args: Namespace) -> None:
    exam = _exam(args)
    embedding = opened(args)[1].embedding
    with progress_bar() as progress:
        scores = measures.examine(embedding, exam, args.answer_by, progress)
    result = {}
    if scores.analogies:
        rows = [pick(section, f"name {_TALLY}") for section in scores.analogies.sections]
        result["analogies"] = pick(scores.analogies, _TALLY) | {"sections": rows}
    if scores.similarity:
        result["similarity"] = pick(scores.similarity, "spearman answered total coverage")
    note(*scores.notes)
    emit(result, args.json)


def compare(args: Namespace) -> None:
    relations = dict([pairs_named(args.pairs)]) if args.pairs else shipped_relations()
    exam = _exam(args)
    spaces = [opened(args, only=number)[1] for number in (0, 1)]
    with progress_bar() as progress:
        found, notes = measures.set_side_by_side(
            spaces, relations, exam, not args.no_baseline, progress
        )
    note(*notes)
    if args.per_word:
        words = [pick(each, "word score distance overlap baseline") for each in found.words]
        emit(pick(found, "overlap baseline") | {"words": words}, args.json)
    else:
        rows = [pick(row, "group subject measure first second note") for row in found.measures]
        emit(rows, args.json)


def stability(args: Namespace) -> None:
    sources.require_corpus(sources.interpret(args.source, settings(args))[0])
    space = opened(args)[1]
    with progress_bar() as progress:
        found, notes = measures.resample(space, args.word, progress)
    note(*notes)
    emit([pick(each, "word share cosine count") for each in found], args.json)


def senses(args: Namespace) -> None:
    asked = args.word, args.vectors, args.k, args.most or MOST_USES, settings(args)
    with progress_bar() as progress:
        found, notes = find_senses(args.source, *asked, progress)
    note(*notes)
    result = pick(found, "total separation chance")
    if args.json:
        groups = [pick(each, "name count words typical") for each in found.senses]
        uses = [pick(each, "text document sense metadata") for each in found.uses]
        emit(result | {"senses": groups, "uses": uses, "vectors": found.vectors.tolist()}, True)
    else:
        rows = [pick(each, "name count") | {"typical": each.typical[0]} for each in found.senses]
        emit(result | {"senses": rows}, False)


def change(args: Namespace) -> None:
    if not args.word and (args.near or args.sentences):
        raise InputError("--near and --sentences need a word to follow: give --word.")
    cuts = ";".join(args.cuts) if len(args.cuts or ()) > 1 else "".join(args.cuts or ())
    only = args.only[0] if len(args.only or ()) == 1 else args.only
    with progress_bar() as progress:
        found, notes = measure_change(args.source, args.by, cuts, only, settings(args), progress)
    note(*dict.fromkeys([*notes, f"Slices: {', '.join(found.slices)}.", found.summary]))
    if not args.word:
        listed = found[: args.k or (None if args.json else _CHANGED_WORDS)]
        rows = [pick(each, "word score p_value distance counts") for each in listed]
    elif args.sentences:
        rows = [pick(each, "slice document text") for each in found.sentences(args.word, args.near)]
    elif args.near:
        cosines = found.cosines(args.word, args.near)
        rows = [pick(each, "slice cosine low high chance") for each in cosines]
    else:
        rows = [
            pick(each, "slice count per_10000 x y neighbors") for each in found.follow(args.word)
        ]
    for row in rows if not args.json else ():
        row |= {k: ", ".join(map(str, cell)) for k, cell in row.items() if isinstance(cell, tuple)}
    emit(rows, args.json)


def weat(args: Namespace) -> None:
    if len(args.lists) not in (1, 4):
        raise InputError(
            f"Give four lists, or one file or test that has them, not {len(args.lists)}."
        )
    lists = [each.words for each in lists_named(args.lists[0])] if len(args.lists) == 1 else []
    embedding = opened(args)[1].embedding
    found = embedding.weat(*(lists or [words_named(each, embedding) for each in args.lists]))
    note(*missing_notes(found.missing))
    words = [pick(each, "word group association") for each in found.words]
    emit(pick(found, "effect_size p_value missing") | {"words": words}, args.json)


def project(args: Namespace) -> None:
    embedding = opened(args)[1].embedding
    low, high = (words_named(end, embedding) for end in (args.low, args.high))
    words = args.words and [word for each in args.words for word in words_named(each, embedding)]
    found = embedding.project(low, high, words)
    note(*missing_notes(found.missing))
    rows: list[object] = list(found.words)
    if args.k and len(rows) > 2 * args.k:
        del rows[args.k : -args.k]
    ranked = [pick(each, "word position cosine") for each in rows]
    emit(pick(found, "missing") | {"words": ranked}, args.json)


def metadata(args: Namespace) -> None:
    space = opened(args)[1]
    if not (columns := metadata_of(space)):
        note(f"{space.source.title} holds nothing but words and vectors.")
    words = space.embedding.words
    if (left := passing(space, filters_for(space, args.where or ()))) is not None:
        columns = {name: list(compress(values, left)) for name, values in columns.items()}
        words = list(compress(words, left))
    if args.json:
        emit(columns, True)
    elif columns or args.where:
        print_table([["word", *columns], *zip(words, *columns.values(), strict=True)])


def documents(args: Namespace) -> None:
    sources.require_corpus(sources.interpret(args.source, settings(args))[0])
    state, space = opened(args)
    with progress_bar() as progress:
        found = documents_in(state, space, None, progress)
    names, columns = list(found.embedding.words), found.metadata
    if args.json:
        emit(
            {"words": names, "metadata": columns, "vectors": found.embedding.vectors.tolist()}, True
        )
    else:
        print_table([["document", *columns], *zip(names, *columns.values(), strict=True)])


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
    sizes = "width height scale font_size page_words"
    style = figures.Style(**pick(args, f"{sizes} dark caption title only_my_words"))
    is_page = figures.is_page(path)
    if args.source[0].lower().endswith(".toml"):
        from wvexplorer.workspace.lessons.lesson import read_lesson

        if not is_page:
            raise InputError("A lesson makes a web page: the output's name must end in .html.")
        file = sources.local_path(args.source[0])
        if args.trust:
            gate.trust(file)
        lesson = read_lesson(file)
        if withheld := gate.wanted(lesson.locations):
            raise gate.WithheldError(withheld)
        note(*figures.save_page(lesson, path, style))
        return
    state, space, missing = sources.ready_to_draw(*opened(args))
    note(*missing)
    axes = args.axes[0] if args.axes and len(args.axes) == 1 else args.axes
    shown = pick(args, "words pairs about layout separation colour where")
    state = show_documents(Scene(state, space)) if args.documents else state
    state = with_uses(state, args.uses, args.k, args.uses_vectors)
    state, notes = set_up(state, space, axes=axes, **shown)
    note(*notes)
    scene, workspace = Scene(state, space), figures.workspace_named(args.source[0])
    if is_page:
        note(*figures.save_page(scene, path, style, workspace))
    else:
        figures.Figure(scene, style).save(path)
