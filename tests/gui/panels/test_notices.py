from dataclasses import replace

import numpy as np
import pytest

from tests.gui.pages import EVERY_PAGE, go
from wvexplorer.workspace.state.tab_settings import GeometrySettings


def test_ready_made_vectors_show_what_they_can(app, tmp_path):
    vectors = np.random.default_rng(0).normal(size=(40, 12))
    lines = (f"w{row} " + " ".join(map(str, each)) for row, each in enumerate(vectors))
    (tmp_path / "made.vec").write_text("\n".join(["40 12", *lines]))
    app.open(str(tmp_path / "made.vec"))
    page = go(app, "dimensions-spectrum")
    assert "their own PCA" in app.texts(page) and not page.cut.isVisible()
    for action in ("dimensions-matrices", "documents-matrix", "documents-plot", "documents-map"):
        page = go(app, action)
        assert "no text behind" in app.texts(page)
    app.type_into(page.sentence, "w1 zebra w2")
    assert "zebra" in app.banner and "w1" not in app.banner
    assert app.scene.focus.vector == pytest.approx(vectors[1:3].mean(axis=0), abs=1e-6)


@pytest.mark.parametrize("settings", [{}, {"dim": 1}, {"max_words": 2, "dim": 2}])
def test_a_state_that_has_outlived_its_source_is_still_shown(app, settings):
    app.open("example:pets")
    app.store.change_recipe("change", **settings)
    app.settle()
    stale = GeometrySettings(
        dimension=99, pca_dimensions=(-4, -4), pca_angle=1e9, pca_step="project"
    )
    for unit in ("auto", "file", "category"):
        view = replace(stale, document_unit=unit, axis_words=("gone",), compared=("gone", "line 2"))
        app.store.look(geometry=view)
        for action in EVERY_PAGE:
            assert app.texts(go(app, action)) and not app.banner
            assert app.window.width() == 1280 and app.window.height() == 720
