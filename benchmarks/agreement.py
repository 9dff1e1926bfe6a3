"""How far the SVD's neighbours depend on the solver: python benchmarks/agreement.py CORPUS

Each cell is the share of the ten nearest that two results have in common. The first table is of
the 2,000 commonest words, at fewer and fewer dimensions. The second is by band of frequency, from
up to 2,000 words of each.
"""

from pathlib import Path

import numpy as np
from harness import corpus_parser
from scipy.sparse.linalg import aslinearoperator, eigsh

from wvexplorer.model.build.pipeline import build
from wvexplorer.model.linalg.measures import top_rows, unit_length
from wvexplorer.model.linalg.svd import Factors
from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces.key import source_at
from wvexplorer.spaces.load import Request, read_tokens

BANDS = (0, 2_000), (2_000, 10_000), (10_000, 30_000), (30_000, 10**9)


def arpack(matrix, rank: int, kept: Path | None) -> Factors:
    if kept and kept.exists():
        return Factors(**np.load(kept), total_square=0, exact=False)
    gram = aslinearoperator(matrix) @ aslinearoperator(matrix.T.tocsr())
    squares, left = eigsh(gram, rank, tol=1e-5)
    found = {"left": left[:, ::-1], "singular_values": np.sqrt(squares[::-1])}
    if kept:
        np.savez(kept, **found)
    return Factors(**found, total_square=0, exact=False)


def nearest(vectors, start: int = 0, stop: int = 2000) -> list[set[int]]:
    unit = unit_length(vectors).astype(np.float32)
    lists, rows = [], np.arange(start, min(stop, len(unit)))
    for part in np.array_split(rows[:: -(-len(rows) // 2000)], 8):
        cosines = unit[part] @ unit.T
        cosines[np.arange(len(part)), part] = -np.inf
        lists += [set(top_rows(row, 10)) for row in cosines]
    return lists


def shared(ours: list[set[int]], theirs: list[set[int]]) -> str:
    return f"{np.mean([len(a & b) / len(a) for a, b in zip(ours, theirs, strict=True)]):8.3f}"


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--keep", type=Path, metavar="NPZ", help="where to keep ARPACK's result")
    parser.add_argument("--no-arpack", action="store_true", help="it takes minutes on a long text")
    options = parser.parse_args()
    stages = read_tokens(Request(source_at(options.corpus), Recipe()))[0]
    built = build(stages, Recipe())
    rank, power = built.factors.rank, built.plan.power
    matrix = built.plan.factoring.weigher(built.counts).matrix()
    others = {} if options.no_arpack else {"ARPACK": arpack(matrix, rank, options.keep)}
    others["another seed"] = build(stages, Recipe(seed=1)).factors
    cuts = rank, rank * 9 // 10, rank // 2, rank // 10
    ours = [nearest(built.factors.vectors(dim, power)) for dim in cuts]
    print(f"{'dimensions':20}" + "".join(f"{dim:8}" for dim in cuts))
    for name, factors in others.items():
        theirs = (nearest(factors.vectors(dim, power)) for dim in cuts)
        print(f"{name:20}" + "".join(map(shared, ours, theirs)), flush=True)
    bands = [band for band in BANDS if band[0] < len(built.embedding)]
    ours = [nearest(built.embedding.vectors, *band) for band in bands]
    print(f"{'from rank':20}" + "".join(f"{start:8}" for start, _ in bands))
    for name, factors in others.items():
        theirs = (nearest(factors.vectors(built.plan.dim, power), *band) for band in bands)
        print(f"{name:20}" + "".join(map(shared, ours, theirs)), flush=True)


if __name__ == "__main__":
    main()
