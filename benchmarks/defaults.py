"""The default build, and one setting changed at a time: python benchmarks/defaults.py CORPUS

A default is worth changing if another value is better on several corpora, and on question files
that played no part in choosing it.
"""

from dataclasses import replace

from harness import corpus_parser, score_cells, score_titles, scores

from wvexplorer.formats.corpus.reader import read_corpus
from wvexplorer.model.build.pipeline import build, tokenize_for
from wvexplorer.model.progress import silent
from wvexplorer.model.recipe import Recipe

ALTERNATIVES = {
    "power": (0.0, 0.25, 0.5, 1.0),
    "dim": (100, 240, 400),
    "subsample": (0.0, 1e-3, 1e-4, 3e-5, 1e-5),
    "window": (2, 5, 10),
}


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--vary", nargs="+", choices=ALTERNATIVES, default=ALTERNATIVES)
    options = parser.parse_args()
    recipe = Recipe()
    default = build(tokenize_for(read_corpus(options.corpus).documents, recipe, silent), recipe)
    used = default.plan.values()
    print(f"{len(default.tokens):,} tokens;", ", ".join(f"{n} {used[n]}" for n in ALTERNATIVES))
    print(f"{'':18}{score_titles(options)}")
    print(f"{'default':18}{score_cells(scores(default.embedding, options))}", flush=True)
    for name in options.vary:
        for value in ALTERNATIVES[name]:
            if value != used[name]:
                other = replace(recipe, **{name: value})
                found = scores(build(default.stages_for(other), other).embedding, options)
                print(f"{f'{name} {value}':18}{score_cells(found)}", flush=True)


if __name__ == "__main__":
    main()
