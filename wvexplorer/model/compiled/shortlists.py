"""Keeping each word's highest cosines as they stream past, so that no row of them is sorted."""

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.compiled.jit import kernel


@kernel
def keep_best(cosines: Floats, rows: Ints, columns: Ints, best: Floats, found: Ints) -> None:
    """Merge a tile of cosines (rows x columns) into the lists of its rows and of its columns.

    `best` and `found` are words x k: the cosines, highest first, and whom they are to.
    """
    worst = best[:, -1][columns]
    for i, row in enumerate(rows):
        line = cosines[i]
        for start in range(0, len(line), 64):
            part, bars, bar = line[start : start + 64], worst[start : start + 64], best[row, -1]
            hits = 0
            for j in range(len(part)):  # without a branch, this is vectorised
                hits += (part[j] > bar) | (part[j] > bars[j])
            for j in range(len(part) if hits else 0):
                column, cosine = columns[start + j], part[j]
                if column == row or not (cosine > best[row, -1] or cosine > bars[j]):
                    continue
                for own, other in ((row, column), (column, row)):
                    place = best.shape[1] - 1
                    if cosine > best[own, place] and other not in found[own]:
                        while place and best[own, place - 1] < cosine:
                            best[own, place] = best[own, place - 1]
                            found[own, place] = found[own, place - 1]
                            place -= 1
                        best[own, place], found[own, place] = cosine, other
                bars[j] = best[column, -1]
