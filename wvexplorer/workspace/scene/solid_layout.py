"""Three components seen from one side."""

from dataclasses import replace

import numpy as np

from wvexplorer.workspace.scene.layout import Layout


def seen_from(solid: Layout, turn: tuple[float, float]) -> Layout:
    """`solid` has three axes. It is turned about the second, then tilted, by these degrees."""
    fit = solid.fit
    assert fit.plane
    (cos, tilt_cos), (sin, tilt_sin) = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    about = np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
    tilt = np.array([[1, 0, 0], [0, tilt_cos, -tilt_sin], [0, tilt_sin, tilt_cos]])
    rotation = (tilt @ about).astype(np.float32)
    turned = rotation @ solid.coordinates
    nearness = np.clip(0.65 + turned[2] / np.float32(fit.radius), 0, 1)
    across, up = (fit.radius * 0.85 * rotation[:2]).tolist()
    spokes = tuple(
        (title.text, across[axis], up[axis])
        for axis, title in enumerate(fit.titles)
        if fit.plane.directions[axis].any()
    )
    flat = replace(fit, plane=fit.plane.turned(rotation[:2].T), titles=(), spokes=spokes)
    presence = nearness if solid.presence is None else nearness * solid.presence
    return Layout(flat, turned[:2], presence, featured=solid.featured)
