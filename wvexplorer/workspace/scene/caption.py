"""The sentences that keep a picture honest: what it was fitted to, and what it hides."""

from wvexplorer.model.linalg.measures import NEAREST
from wvexplorer.model.vectors.relation import consistency
from wvexplorer.spaces.steps.in_context import ByLayer
from wvexplorer.workspace.scene.scene import Scene


def describe_plane(scene: Scene, separator: str = "  ·  ") -> str:
    fit, state = scene.layout.fit, scene.state
    if fit.plane is None:
        warning = f"{separator}an arrow's direction means nothing here"
        return fit.caption + warning if state.visible_pairs else fit.caption
    parts = [
        f"Axes fitted to {fit.caption}",
        "unit-length vectors" if fit.plane.unit else "stored vectors",
        *([scene.senses.found.method] if scene.senses else []),
    ]
    if state.trail:
        return separator.join([*parts, "words far off this plane are faded"])
    if pairs := scene.drawable(state.visible_pairs):
        offsets = scene.offsets(pairs, fit.plane.unit)
        kept = float(fit.plane.shares_kept(offsets).mean())
        parts.append(f"the {'arrows keep' if len(pairs) > 1 else 'arrow keeps'} {kept:.0%} here")
    shown = [relation for relation in state.relations if relation.visible and relation.pairs]
    chosen = next((each for each in shown if each.name == state.active_relation), None)
    if chosen and (pairs := scene.drawable(chosen.pairs)):
        here = consistency(scene.offsets(pairs, fit.plane.unit) @ fit.plane.directions.T)
        truly = consistency(scene.offsets(pairs, unit=True))
        if here is not None and truly is not None:
            of = f" of {chosen.name}" if len(shown) > 1 else ""
            figures = f"{here:z.2f} here, {truly:z.2f}".replace("-", "−")
            parts.append(f"consistency{of} {figures} in all {scene.embedding.dim:,} dimensions")
    return separator.join(parts)


def describe_kept(scene: Scene) -> str:
    """Empty until the figure is known."""
    fit, kept = scene.layout.fit, scene.neighbours_kept()
    others = len(scene.measured_rows) - 1
    nearest = min(NEAREST, others)
    if fit.rings:
        return "Only distances from the centre are true, not those between the other words."
    if kept is None or not nearest or isinstance(scene.space.detail, ByLayer):
        return ""
    count, chance = kept * nearest, nearest * nearest / others
    figure = f"{count:.1f}".removesuffix(".0") if count >= 0.05 else "next to none"
    what = "These three axes keep" if fit.spokes else "This map keeps"
    if scene.layout.featured is not None:
        what = f"Among these {others + 1:,}, {what.lower()}"
    sentence = f"{what} {figure} of each {scene.space.noun}'s {nearest} nearest"
    if 0.05 <= chance < nearest:
        sentence += f" (chance: {chance:.1f})"
    # A single book has no separate groups, so a strong pull only makes one heap of it.
    is_heaped = scene.wants_neighbour_map and scene.state.separation > 1 and count < 1
    return f"{sentence}. Pull less to keep more." if is_heaped else f"{sentence}."


def describe_answer(scene: Scene) -> tuple[str, str] | None:
    """The answer to the analogy on the map, and how good it is in the full space."""
    question, solution = scene.question, scene.solution
    if not (question and solution and solution.answers and solution.gap):
        return None
    best, start, trail = solution.answers[0].word, question.start, scene.state.trail
    title = f"From {start}, the relation leads to {best}"
    if question.example:
        title = "{} is to {} as {} is to {}".format(*question.example, start, best)
    if (expected := trail[-1].terms[3:] if trail else ()) and best not in expected:
        title += f" (not {expected[0]})"
    notes = ["The plane was fitted to these words."]
    if solution.is_nearest_neighbor:
        notes.append(f"“{best}” is the word nearest to “{start}” anyway.")
    elif (first := solution.ranking[0]).is_input:
        notes.append(f"“{first.word}” is nearer, but is part of the question.")
    return title, " ".join(notes)
