"""What the Documents view shows for a state, and the edits that put texts on the map."""

from dataclasses import replace
from typing import Literal

import numpy as np

from wvexplorer.model.analysis.documents import DocumentTable
from wvexplorer.model.arrays import Floats
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.text.lexicon import Lexicon
from wvexplorer.model.text.units import DocumentUnit
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.state import Axes, Point, State
from wvexplorer.workspace.state.tab_settings import GeometrySettings


def axis_rows(view: GeometrySettings, table: DocumentTable, lexicon: Lexicon) -> list[int]:
    """The rows of the plot's two words; one that is missing or unknown is chosen to suit."""
    asked = [lexicon.find(word) for word in (*view.axis_words, "", "")[:2]]
    spare = (row for row in table.telling_rows() if row not in asked)
    return [next(spare, 0) if row is None else row for row in asked]


def compared_documents(view: GeometrySettings, table: DocumentTable, counts: Floats) -> list[int]:
    """Those asked for; else the longest arrow, and the one that is nearest to it by angle."""
    chosen = [table.numbers[name] for name in view.compared if name in table.numbers][:2]
    if not chosen:
        chosen.append(int(np.argmax(np.hypot(*counts.T))))
    if len(chosen) == 1:
        cosines = unit_length(counts) @ counts[chosen[0]]
        cosines[chosen[0]] = -1
        chosen.append(int(np.argmax(cosines)))
    return chosen


def document_point(label: str, name: str, unit: DocumentUnit) -> Point:
    """Its label is put in square brackets, which keeps it apart from words."""
    return Point(f"[{label}]", "document", name, unit, "tfidf")


def sentence_point(state: State, text: str) -> Point:
    text = " ".join(text.split())
    return Point(f"“{text}”", "sentence", text, pooling=state.geometry.pooling)


def skipped_words(scene: Scene, sentence: str) -> list[str]:
    """Those that have no vector, and so add nothing."""
    tokens = scene.space.tokens_of(sentence)
    return [word for word in tokens.types if word not in scene.embedding]


def remove_points(state: State, *kinds: str) -> State:
    gone = {point.name for point in state.points if point.kind in kinds}
    kept = replace(
        state,
        points=tuple(point for point in state.points if point.name not in gone),
        axes=Axes() if gone.intersection(state.axes.terms) else state.axes,
    )
    return edits.select(kept, (name for name in state.selection if name not in gone))


def set_pooling(state: State, pooling: Literal["mean", "sum"]) -> State:
    """For the sentences on the map, and for those to come."""
    points = tuple(
        replace(point, pooling=pooling) if point.kind == "sentence" else point
        for point in state.points
    )
    return replace(state, points=points, geometry=replace(state.geometry, pooling=pooling))
