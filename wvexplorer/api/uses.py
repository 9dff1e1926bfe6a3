"""A word's uses, and the groups that they fall into. The command prints this same result."""

from dataclasses import dataclass, field
from typing import Any

from wvexplorer.api import sources
from wvexplorer.api.sources import Given
from wvexplorer.api.vectors import opened, warn
from wvexplorer.model.analysis.uses import MOST_USES, find_uses
from wvexplorer.model.arrays import Floats
from wvexplorer.model.build.pipeline import build
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.results import Report, Rows
from wvexplorer.spaces.load import read_tokens
from wvexplorer.spaces.steps.uses import WordUses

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
class Senses(Report):
    total: int
    """How often the word occurs, which may be more than `uses` holds."""
    separation: float
    chance: float
    senses: Rows[Sense]
    uses: Rows[Use] = field(repr=False)
    vectors: Floats = field(repr=False)

    figures = ("total", "separation", "chance")
    table = "senses"


def senses(
    corpus: Given,
    word: str,
    vectors: Any = None,
    k: int | None = None,
    *,
    most: int = MOST_USES,
    **settings: Any,
) -> Senses:
    """Each use of `word` as a vector, in `k` groups. `vectors` stand in for the corpus's own."""
    found, notes = find_senses(corpus, word, vectors, k, most, settings)
    warn(notes)
    return found


def find_senses(
    corpus: Given,
    word: str,
    vectors: Any,
    k: int | None,
    most: int,
    settings: dict[str, Any],
    progress: Progress = silent,
) -> tuple[Senses, list[str]]:
    """The result, and notes."""
    source, recipe = sources.interpret(corpus, settings)
    sources.require_corpus(source)
    stages, reading = read_tokens(source, recipe, progress)
    if vectors is None:
        built = build(stages, recipe, progress)
        table, notes = built.embedding, built.notes
    else:
        _, space, notes = opened(vectors, {})
        table = space.embedding
    found = WordUses((source, recipe), find_uses(stages.tokens, word, table, most), progress)
    divided, groups = found.divided(k), Rows[Sense]()
    division = divided.division
    for number, (name, words) in enumerate(zip(division.names, division.words, strict=True)):
        typical = [quoted.text for quoted in divided.typical(number, _TYPICAL)]
        groups.append(Sense(name, len(division.members[number]), words, typical))
    uses: Rows[Use] = Rows()
    for row, (quoted, group) in enumerate(zip(found.passages, division.groups, strict=True)):
        metadata = {name: values[row] for name, values in found.columns.items()}
        uses.append(Use(quoted.text, quoted.origin, int(group) if group >= 0 else None, metadata))
    figures = found.uses.total, division.separation, division.chance
    said = [*reading.notes, *sources.text_notes(source, reading), *notes, *found.uses.notes]
    return Senses(*figures, groups, uses, found.uses.vectors), said
