"""The sentence that keeps a picture honest: what its axes were fitted to, and what they hide."""

from wvexplorer.model.vectors.relation import consistency
from wvexplorer.workspace.scene.scene import Scene


def describe_plane(scene: Scene, separator: str = "  ·  ") -> str:
    fit, state = scene.layout.fit, scene.state
    parts = [
        f"Axes fitted to {fit.caption}",
        "unit-length vectors" if fit.plane.unit else "stored vectors",
    ]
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
            of = f" of {chosen.name}" * (len(shown) > 1)
            figures = f"{here:z.2f} here, {truly:z.2f}".replace("-", "−")
            parts.append(f"consistency{of} {figures} in all {scene.embedding.dim:,} dimensions")
    return separator.join(parts)
