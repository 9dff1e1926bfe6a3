"""Time and score our trainers beside gensim and Stanford's GloVe, with equal settings and threads.

    python benchmarks/training.py CORPUS --analogies FILE --similarity FILE FILE [--glove FOLDER]

Everyone gets the same tokens, sentences and min_count. Tokenising and compiling are not timed;
GloVe's time includes counting and shuffling on both sides.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from harness import Meter, corpus_parser, score_cells, score_titles, scores

from wvexplorer.formats.corpus.reader import read_corpus
from wvexplorer.formats.examples.catalogue import example_documents
from wvexplorer.model.build.counts import count_tokens
from wvexplorer.model.build.pipeline import Stages, build, build_from_documents, tokenize_for
from wvexplorer.model.build.plan import Plan, make_plan
from wvexplorer.model.progress import silent
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text.tokens import Tokens
from wvexplorer.model.threads import core_count
from wvexplorer.model.vectors.embedding import Embedding

# For word2vec both sides use gensim's learning rate. For GloVe each side keeps its own default.
RECIPES = {
    "skipgram": Recipe(method="skipgram", epochs=5, subsample=1e-4, learning_rate=0.025),
    "cbow": Recipe(method="cbow", epochs=5, subsample=1e-3, learning_rate=0.025),
    "glove": Recipe(method="glove", epochs=15, subsample=0, x_max=10, alpha=0.75),
}
GENSIM_LONGEST_SENTENCE = 10_000


def sentences_of(tokens: Tokens, plan: Plan) -> list[list[str]]:
    cuts = [*tokens.starts(plan.counting.boundary).tolist(), len(tokens)]
    words = np.array(tokens.types, object)[tokens.ids].tolist()
    return [
        words[start : min(start + GENSIM_LONGEST_SENTENCE, stop)]
        for first, stop in pairwise(cuts)
        for start in range(first, stop, GENSIM_LONGEST_SENTENCE)
    ]


def run_ours(tokens: Tokens, recipe: Recipe, meter: Meter) -> Embedding:
    build_from_documents(example_documents("pets"), Recipe(method=recipe.method, epochs=1))
    stages = Stages(tokens)
    if recipe.method != "glove":
        # word2vec needs only the vocabulary from this stage, and gensim's is not timed either.
        stages = Stages(tokens, count_tokens(tokens, make_plan(recipe, tokens).counting))
    with meter:
        return build(stages, recipe).embedding


def run_gensim(tokens: Tokens, recipe: Recipe, meter: Meter) -> Embedding:
    from gensim.models import Word2Vec

    plan = make_plan(recipe, tokens)
    settings, sentences = plan.training, sentences_of(tokens, plan)
    model = Word2Vec(
        sg=settings.method == "skipgram",
        vector_size=settings.dim,
        window=settings.window,
        min_count=plan.counting.min_count,
        sample=settings.subsample,
        negative=settings.negative,
        alpha=settings.learning_rate,
        workers=settings.threads,
        seed=settings.seed,
    )
    model.build_vocab(sentences)
    with meter:
        model.train(sentences, total_examples=len(sentences), epochs=settings.epochs)
    return Embedding(model.wv.index_to_key, model.wv.vectors)


def run_stanford(programs: Path, tokens: Tokens, recipe: Recipe, meter: Meter) -> Embedding:
    plan = make_plan(recipe, tokens)
    settings = plan.training
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def run(program: str, source: str, target: str, flags: str) -> None:
            with (folder / source).open("rb") as given, (folder / target).open("wb") as made:
                command = [programs / program, "-verbose", "0", *flags.split()]
                done = subprocess.run(
                    command, stdin=given, stdout=made, stderr=subprocess.PIPE, cwd=folder
                )
            if done.returncode:
                raise SystemExit(f"{program} failed: {done.stderr.decode(errors='replace')}")

        text = "\n".join(map(" ".join, sentences_of(tokens, plan)))
        (folder / "text").write_text(text + "\n", encoding="utf-8")
        run("vocab_count", "text", "words", f"-min-count {plan.counting.min_count}")
        with meter:
            run("cooccur", "text", "counts", f"-vocab-file words -window-size {settings.window}")
            run("shuffle", "counts", "shuffled", f"-seed {settings.seed + 1}")
            run(
                "glove",
                "words",
                "log",
                f"-input-file shuffled -vocab-file words -save-file vectors -binary 1 "
                f"-vector-size {settings.dim} -iter {settings.epochs} -x-max {settings.x_max} "
                f"-alpha {settings.alpha} -threads {settings.threads} -seed {settings.seed + 1}",
            )
        words = [line.split()[0].decode() for line in (folder / "words").read_bytes().splitlines()]
        # Word vectors, then context vectors, each followed by its bias.
        halves = np.fromfile(folder / "vectors.bin").reshape(2, len(words), settings.dim + 1)
    return Embedding(words, halves.sum(axis=0)[:, :-1])


def stanford_programs(path: str) -> Path:
    for folder in (Path(path), Path(path, "build"), Path(path).parent):
        if (folder / "cooccur").is_file():
            return folder.resolve()
    raise argparse.ArgumentTypeError(f"{path} does not hold GloVe's built programs")


def parse_arguments() -> argparse.Namespace:
    parser = corpus_parser(__doc__)
    parser.add_argument("--methods", nargs="+", choices=RECIPES, default=list(RECIPES))
    parser.add_argument("--glove", type=stanford_programs, help="a built copy of Stanford's GloVe")
    parser.add_argument("--alone", action="store_true", help="leave gensim out")
    parser.add_argument("--epochs", type=int, help="instead of 5 for word2vec and 15 for GloVe")
    parser.add_argument("--threads", type=int, default=core_count())
    parser.add_argument("--dim", type=int, default=100)
    parser.add_argument("--min-count", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0)
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    tokens = tokenize_for(read_corpus(arguments.corpus).documents, Recipe(), silent).tokens
    print(f"{len(tokens):,} tokens, {arguments.dim} dimensions, {arguments.threads} threads")
    print(f"{'':18}{'seconds':>9}{'/ ours':>8}{score_titles(arguments)}")

    for method in arguments.methods:
        recipe = replace(
            RECIPES[method],
            epochs=arguments.epochs or RECIPES[method].epochs,
            window=5,
            negative=5,
            dim=arguments.dim,
            min_count=arguments.min_count,
            threads=arguments.threads,
            seed=arguments.seed,
        )
        runners: dict[str, Callable[[Tokens, Recipe, Meter], Embedding]] = {"ours": run_ours}
        if method != "glove" and not arguments.alone:
            runners["gensim"] = run_gensim
        if method == "glove" and arguments.glove:
            runners["Stanford"] = partial(run_stanford, arguments.glove)
        meters = {name: Meter() for name in runners}
        for name, runner in runners.items():
            meter = meters[name]
            embedding = runner(tokens, recipe, meter)
            print(
                f"{method:9}{name:9}{meter.seconds:9.1f}"
                f"{meter.seconds / meters['ours'].seconds:8.2f}"
                f"{score_cells(scores(embedding, arguments))}",
                flush=True,
            )


if __name__ == "__main__":
    main()
