"""How far the SVD's neighbours depend on the solver: python benchmarks/agreement.py CORPUS

Each cell is the share of the ten nearest, of the 2,000 commonest words, that two results have in
common. The last row also draws the subsample again, if the corpus is long enough to have one.
"""

from pathlib import Path

import numpy as np
from harness import corpus_parser
from scipy.sparse.linalg import aslinearoperator, eigsh

from wvexplorer.model.build.pipeline import build
from wvexplorer.model.build.weighting import Weigher
from wvexplorer.model.linalg.measures import top_rows, unit_length
from wvexplorer.model.linalg.svd import Factors, factorize
from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces.key import source_at
from wvexplorer.spaces.load import Request, read_tokens


def arpack(matrix, rank: int, kept: Path | None) -> Factors:
    if kept and kept.exists():
        return Factors(**np.load(kept), total_square=0, exact=False)
    gram = aslinearoperator(matrix) @ aslinearoperator(matrix.T.tocsr())
    squares, left = eigsh(gram, rank, tol=1e-5)
    found = {"left": left[:, ::-1], "singular_values": np.sqrt(squares[::-1])}
    if kept:
        np.savez(kept, **found)
    return Factors(**found, total_square=0, exact=False)


def nearest(vectors) -> list[set[int]]:
    unit = unit_length(vectors).astype(np.float32)
    lists = []
    for part in np.array_split(np.arange(min(2000, len(unit))), 8):
        cosines = unit[part] @ unit.T
        cosines[np.arange(len(part)), part] = -np.inf
        lists += [set(top_rows(row, 10)) for row in cosines]
    return lists


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--keep", type=Path, metavar="NPZ", help="where to keep ARPACK's result")
    options = parser.parse_args()
    stages = read_tokens(Request(source_at(options.corpus), Recipe()))[0]
    built = build(stages, Recipe())
    rank, power = built.factors.rank, built.plan.power
    matrix = Weigher(built.counts, "ppmi").matrix()
    others = {
        "ARPACK": arpack(matrix, rank, options.keep),
        "another seed": factorize(matrix, rank, seed=1),
    }
    if built.plan.counting.subsample:
        others["another subsample"] = build(stages, Recipe(seed=1)).factors
    cuts = rank, rank * 9 // 10, rank // 2, rank // 10
    ours = [nearest(built.factors.vectors(dim, power)) for dim in cuts]
    print(f"{'dimensions':20}" + "".join(f"{dim:8}" for dim in cuts))
    for name, factors in others.items():
        theirs = (nearest(factors.vectors(dim, power)) for dim in cuts)
        shares = (
            np.mean([len(a & b) / len(a) for a, b in zip(*pair, strict=True)])
            for pair in zip(ours, theirs, strict=True)
        )
        print(f"{name:20}" + "".join(f"{share:8.3f}" for share in shares), flush=True)


if __name__ == "__main__":
    main()
