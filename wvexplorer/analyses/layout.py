"""The map of all the words, and its regions. In Python, these are methods of `Embedding`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from wvexplorer.analyses import SOURCE, Argument, Run, command

if TYPE_CHECKING:
    from wvexplorer.model.projection.word_map import Region, WordMap
    from wvexplorer.model.results import Rows

SEPARATION = Argument("--separation TIMES", "1 to 4: pulls tsne's groups apart", type=float)


def _places(found: WordMap, json: bool) -> object:
    if json:
        return {"kept": found.kept, "words": list(found.words), "points": found.points.tolist()}
    places = zip(found.words, found.points.tolist(), strict=True)
    return {"kept": found.kept, "points": [{"word": w, "x": x, "y": y} for w, (x, y) in places]}


@command(
    "print each word's place on a map, and how much the map keeps",
    SOURCE,
    Argument("--layout pca|tsne", "tsne keeps neighbours near"),
    SEPARATION,
    output=_places,
)
def layout(
    run: Run, /, vectors: Any, layout: str = "pca", separation: float = 1, **settings: Any
) -> WordMap:
    embedding = run.open(vectors, settings).embedding
    return embedding.layout(layout, settings.get("seed", 0), separation)


@command(
    "list the named groups of words",
    SOURCE,
    Argument("--fine", "list the regions' parts"),
    output=lambda found, json: [
        {"name": each.name, "words": each.words if json else len(each.words)} for each in found
    ],
)
def regions(run: Run, /, vectors: Any, fine: bool = False, **settings: Any) -> Rows[Region]:
    found = run.open(vectors, settings).embedding.regions(fine)
    if not found:
        run.note("There are too few words to find regions among.")
    return found
