"""Our build, SVD, PCA, neighbours and scoring beside gensim's and scikit-learn's.

    python benchmarks/building.py CORPUS --analogies FILE --similarity FILE FILE [--chart PNG]

Each build runs in a fresh process. Ours starts from the raw file; gensim is fed ready-made tokens,
and only its training is timed.
"""

import argparse
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import training
from harness import (
    SCORED_WORDS,
    Meter,
    corpus_parser,
    in_fresh_process,
    score_cells,
    score_titles,
    scores,
)

import wvexplorer as wv
from wvexplorer.formats.lists.questions import read_analogies
from wvexplorer.model.analysis.evaluation import score_analogies
from wvexplorer.model.build.pipeline import build
from wvexplorer.model.build.weighting import Weigher
from wvexplorer.model.linalg.svd import factorize
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.threads import core_count
from wvexplorer.spaces.key import source_at
from wvexplorer.spaces.load import Request, read_tokens

BUILDS = {
    "SVD (default)": {},
    "SVD, 100d": {"dim": 100},
    "skip-gram": {"method": "skipgram"},
    "CBOW": {"method": "cbow"},
    "GloVe": {"method": "glove"},
}


def our_build(settings: dict, options: argparse.Namespace):
    with Meter() as meter:
        embedding = wv.build(options.corpus, **settings)
    return meter, scores(embedding, options)


def gensim_build(method: str, options: argparse.Namespace):
    tokens = read_tokens(Request(source_at(options.corpus), Recipe()))[0].tokens
    meter = Meter()
    recipe = replace(training.RECIPES[method], threads=core_count())
    embedding = training.run_gensim(tokens, recipe, meter)
    return meter, scores(embedding, options)


def compare_builds(options: argparse.Namespace) -> None:
    runs = {name: partial(our_build, settings) for name, settings in BUILDS.items()}
    runs |= {
        "gensim skip-gram": partial(gensim_build, "skipgram"),
        "gensim CBOW": partial(gensim_build, "cbow"),
    }
    print(f"{'':22}{'seconds':>8}{'/ default':>10}{'peak GB':>9}{score_titles(options)}")
    in_fresh_process(runs["SVD, 100d"], options)  # so that nothing is compiled below
    results = {}
    for name, run in runs.items():
        meter, found = in_fresh_process(run, options)
        results[name] = meter.seconds, found
        ratio = meter.seconds / results["SVD (default)"][0]
        print(
            f"{name:22}{meter.seconds:8.1f}{ratio:10.1f}{meter.peak_bytes / 1e9:9.2f}"
            f"{score_cells(found)}",
            flush=True,
        )
    if options.chart:
        draw_chart(results, options.chart)


def draw_chart(results: dict, path: Path) -> None:
    from wvexplorer.gui.shell import app

    app.application(headless=True)
    from wvexplorer.gui.plotting.chart import Chart, Dots, Name, Names

    chart = Chart("quality against time", "")
    look = chart.begin("Seconds (ours include reading and tokenising)", "Mean of the scores")
    names = [
        Name(
            name, np.array([seconds, np.mean(found)]), look.category(not name.startswith("gensim"))
        )
        for name, (seconds, found) in results.items()
    ]
    places = np.array([name.place for name in names])
    chart.draw(*(Dots(name.place, name.colour, 10) for name in names), Names(names, places))
    (_, lowest), (slowest, highest) = places.min(axis=0), places.max(axis=0)
    chart.show_range((0, lowest - 0.02), (1.3 * slowest, highest + 0.02))
    chart.resize(640, 380)
    chart.grab().save(str(path))


def side_by_side(title: str, ours, theirs, describe=lambda _: "") -> None:
    meters = Meter(), Meter()
    for name, meter, work in zip(
        ("ours", title.split(": ")[1]), meters, (ours, theirs), strict=True
    ):
        time.sleep(0.3)  # BLAS's threads spin on after the last turn
        with meter:
            result = work()
        extra = (meter.peak_bytes - meter.start_bytes) / 1e9
        row = f"{title.split(': ')[0]}, {name}"
        print(
            f"{row:30}{meter.seconds:8.3f}{meter.seconds / meters[0].seconds:8.1f}{extra:10.2f}"
            f"{describe(result)}",
            flush=True,
        )


def compare_parts(options: argparse.Namespace) -> None:
    from gensim.models import KeyedVectors
    from sklearn.decomposition import PCA, TruncatedSVD

    built = build(read_tokens(Request(source_at(options.corpus), Recipe()))[0], Recipe())
    embedding, rank, power = built.embedding, built.embedding.dim, built.plan.power
    matrix = Weigher(built.counts, "ppmi").matrix()

    def truncated_svd():
        solver = TruncatedSVD(rank, random_state=0)
        return solver.fit_transform(matrix) * solver.singular_values_ ** (power - 1)

    print(f"\n{'':30}{'seconds':>8}{'/ ours':>8}{'extra GB':>10}{score_titles(options)}")
    side_by_side(
        "SVD: TruncatedSVD",
        lambda: factorize(matrix, rank).vectors(rank, power),
        truncated_svd,
        lambda vectors: score_cells(scores(wv.Embedding(embedding.words, vectors), options)),
    )
    vectors = embedding.vectors
    # The first call loads our kernels. Only for doubles is the peer as exact as we always are.
    kinds = {"First PCA": vectors, "PCA": vectors, "Double PCA": vectors.astype(np.float64)}
    for name, points in kinds.items():
        side_by_side(
            f"{name}: scikit-learn",
            partial(wv.pca, points, 2),
            partial(PCA(2).fit_transform, points),
        )
    wv.Embedding(embedding.words[:9], vectors[:9]).make_compact_copy()  # compiles its kernels
    keyed = KeyedVectors(rank)
    keyed.add_vectors(embedding.words, vectors)
    keyed.fill_norms()
    words = [
        word
        for word, usable in zip(embedding.words[:300], embedding.usable, strict=False)
        if usable
    ]
    side_by_side(
        "300 neighbours: gensim",
        lambda: [embedding.neighbors(word) for word in words],
        lambda: [keyed.most_similar(word) for word in words],
    )
    for path in options.analogies:
        side_by_side(
            "Analogies: gensim",
            lambda path=path: (
                score_analogies(embedding, read_analogies(path), SCORED_WORDS).accuracy
            ),
            lambda path=path: keyed.evaluate_word_analogies(path, SCORED_WORDS)[0],
            lambda accuracy: score_cells([accuracy]),
        )


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--chart", type=Path, help="where to draw quality against time")
    parser.add_argument("--only", choices=("builds", "parts"))
    options = parser.parse_args()
    if options.only != "parts":
        compare_builds(options)
    if options.only != "builds":
        compare_parts(options)


if __name__ == "__main__":
    main()
