"""A word's uses, and the groups that they fall into."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from wvexplorer.analyses import (
    CORPUS,
    LAYER,
    Argument,
    Corpus,
    LiveNumber,
    Run,
    command,
    from_one,
    pick,
    shown,
    text_of,
)
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MOST_USES
from wvexplorer.model.results import Listing, Rows

if TYPE_CHECKING:
    from wvexplorer.model.arrays import Floats
    from wvexplorer.spaces.steps.uses import SenseMap

GROUPS = Argument("-k N", "how many groups of uses (the clearest number)")
VECTORS_HELP = "for the words around each use (the corpus's own)"
_TYPICAL = 3


@dataclass(frozen=True)
class Use:
    text: str
    document: str
    sense: int | None
    """Its place in `senses`; None if no word around it has a vector."""
    metadata: dict[str, str]


@dataclass(frozen=True)
class Sense:
    name: str
    count: int
    words: list[str]
    typical: list[str]


@dataclass(frozen=True, eq=False)
class Senses(Listing):
    total: int
    """How often the word occurs, which may be more than `uses` holds."""
    separation: float
    chance: float
    senses: Rows[Sense]
    uses: Rows[Use] = field(repr=False)
    vectors: Floats = field(repr=False)
    """Uses x dimensions, before centring."""

    figures = ("total", "separation", "chance")
    table = "senses"


def _output(found: Senses, json: bool) -> object:
    figures = "total separation chance"
    if json:
        tables = {"senses": "name count words typical", "uses": "text document sense metadata"}
        return pick(found, figures, **tables) | {"vectors": found.vectors.tolist()}
    rows = [pick(each, "name count") | {"typical": each.typical[0]} for each in found]
    return pick(found, figures) | {"senses": rows}


def _name(found: Senses, number: str) -> str:
    return found.senses[from_one(number, len(found.senses)) - 1].name


def _first(found: Senses, number: str, column: str) -> str:
    from wvexplorer.model.columns import Column

    group = from_one(number, len(found.senses)) - 1
    values = Column(column, [use.metadata.get(column, "") for use in found.uses])
    dated = zip(found.uses, values.numbers.tolist(), strict=True)
    numbers = [value for use, value in dated if use.sense == group and not math.isnan(value)]
    if not numbers:
        raise InputError(f"These uses have no number or date in the column '{column}'.")
    return values.show(min(numbers))


@command(
    "group the uses of a word by the words around them",
    CORPUS,
    Argument("WORD"),
    GROUPS,
    Argument("--vectors SOURCE", VECTORS_HELP),
    Argument("--most N", "draw this many uses at most"),
    Argument("--model MODEL", "a transformer that reads each use, as hf:ORG/MODEL or a folder"),
    LAYER,
    output=_output,
    numbers={
        "senses": LiveNumber("Number of groups", lambda found: str(len(found.senses))),
        "sense-name": LiveNumber("Name of a group", _name),
        "sense-first": LiveNumber("A group's first year or date", _first),
        "sense-separation": LiveNumber(
            "Separation of the groups", lambda found: shown(found.separation)
        ),
        "sense-chance": LiveNumber("That separation by chance", lambda found: shown(found.chance)),
    },
)
def senses(
    run: Run,
    /,
    corpus: Corpus,
    word: str,
    vectors: Any = None,
    k: int | None = None,
    *,
    most: int = MOST_USES,
    model: Any = None,
    layer: int | None = None,
    **settings: Any,
) -> Senses:
    """Each use of `word` as a vector, in `k` groups. `vectors` stand in for the corpus's own.

    With a `model`, a use is the word's vector in its sentence at `layer`, by default the last.
    """
    from wvexplorer.model.analysis.senses import find_uses
    from wvexplorer.spaces.encoding import encode, model_at
    from wvexplorer.spaces.steps.uses import WordUses, to_read

    if model is not None:
        if vectors is not None:
            raise InputError("Give either vectors or a model, not both.")
        text = run.read(corpus, settings)
        uses = find_uses(text.tokens, word, None, most)
        encoded = encode(model_at(model), "word", to_read(uses), layer, run.progress)
        found = WordUses.by_model(text.key, uses, encoded, layer, run.progress)
        run.note(*found.uses.notes)
        return senses_on(found.divided(k))
    if layer is not None:
        raise InputError("A layer is one of a model's: give the model too.")
    if vectors is None:
        space = run.open_corpus(corpus, settings)
        text = text_of(space)
    else:
        text, space = run.read(corpus, settings), run.open(vectors, {})
    uses = find_uses(text.tokens, word, space.embedding, most)
    run.note(*uses.notes)
    return senses_on(WordUses(text.key, uses, run.progress).divided(k))


def senses_on(sense_map: SenseMap) -> Senses:
    """The result for uses that have been grouped, as those on the window's map have."""
    found, division, groups = sense_map.found, sense_map.division, Rows[Sense]()
    for number, (name, words) in enumerate(zip(division.names, division.words, strict=True)):
        typical = [quoted.text for quoted in sense_map.typical(number, _TYPICAL)]
        groups.append(Sense(name, len(division.members[number]), words, typical))
    uses = Rows[Use]()
    for row, (quoted, group) in enumerate(zip(found.passages, division.groups, strict=True)):
        metadata = {name: values[row] for name, values in found.columns.items()}
        uses.append(Use(quoted.text, quoted.origin, int(group) if group >= 0 else None, metadata))
    figures = found.uses.total, division.separation, division.chance
    return Senses(*figures, groups, uses, found.uses.vectors)
