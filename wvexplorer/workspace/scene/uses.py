"""The uses that a state asks for."""

from wvexplorer.model.analysis.uses import find_uses
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.spaces.changed_text import load_after, with_text
from wvexplorer.spaces.space import Space
from wvexplorer.spaces.steps.uses import WordUses
from wvexplorer.workspace.scene.lookup import Lookup


def uses_inputs(scene: Lookup) -> object:
    return scene.state.uses_word, scene.state.uses.vectors or scene.embedding


def uses_or_reason(
    scene: Lookup, vectors: Space | None = None, progress: Progress = silent
) -> WordUses | str:
    """`vectors` are those that the state names, if they are at hand."""
    corpus, key = scene.space, scene.state.uses.vectors
    try:
        if corpus.build is None and corpus.reading.is_corpus:
            corpus = with_text(corpus, progress) or corpus
        if corpus.build is None:
            return f"{corpus.source.title} has no text behind it, so there are no uses to show."
        table = (vectors or load_after(None, key, progress)).embedding if key else scene.embedding
        uses = find_uses(corpus.build.tokens, scene.state.uses_word, table)
        found = WordUses(corpus.key, uses, progress)
        found.divided(scene.state.uses.groups)
    except InputError as error:
        return str(error)
    return found
