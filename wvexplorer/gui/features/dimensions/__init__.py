"""The Dimensions tab: the spectrum, each dimension's ends, the SVD and PCA in numbers."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from wvexplorer.gui.context import Context
from wvexplorer.gui.panels.pages import Pages

# Each page's name in the state, its title and its tooltip.
DIMENSION_PAGES = (
    ("spectrum", "Spectrum", "How much each dimension holds, and where to cut"),
    ("ends", "Top words", "The highest and the lowest words on each dimension"),
    ("matrices", "SVD in numbers", "X, U, S, Vᵀ and the reconstruction, for a small matrix"),
    ("pca", "PCA step by step", "Centre, covariance, eigenvectors and projection, in a plane"),
)


def install(context: Context, views: Pages) -> None:
    def create() -> QWidget:
        from wvexplorer.gui.features.dimensions import ends, matrices, pca, spectrum

        tabs = Pages(context, "geometry.page")
        tabs.add(*DIMENSION_PAGES[0], lambda: spectrum.SpectrumPage(context))
        tabs.add(*DIMENSION_PAGES[1], lambda: ends.EndsPage(context))
        tabs.add(*DIMENSION_PAGES[2], lambda: matrices.MatricesPage(context))
        tabs.add(*DIMENSION_PAGES[3], lambda: pca.PcaPage(context))
        return tabs

    def go(page: Any) -> None:
        geometry = replace(context.store.state.geometry, page=page)
        context.store.look(view="dimensions", geometry=geometry)

    views.add("dimensions", "Dimensions", "From the matrix to a few dimensions", create)
    menu = context.menus.section("Analyse/Dimensions", 50)
    for name, title, tip in DIMENSION_PAGES:
        menu.add(f"dimensions-{name}", title, tip, partial(go, name))
