"""Dimensions, PCA step by step, and documents."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from wvexplorer.gui.feature import Action, Feature, Page

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

    from wvexplorer.gui.shell.window import Window

# Each page's name in the state, its title and its tooltip.
DIMENSION_PAGES = (
    ("spectrum", "Spectrum", "How much each dimension holds, and where to cut"),
    ("ends", "Ends", "The words at both ends of each dimension"),
    ("matrices", "SVD in numbers", "X, U, S, Vᵀ and the reconstruction, for a small matrix"),
    ("pca", "PCA step by step", "Centre, covariance, eigenvectors and projection, in a plane"),
)
DOCUMENT_PAGES = (
    ("matrix", "Words by documents", "How often each word occurs in each document"),
    ("plot", "On two words", "Documents as arrows on the counts of two words"),
    ("map", "On the map", "Documents and sentences among the words, and the nearest documents"),
)


def _dimensions(window: "Window") -> "QWidget":
    from wvexplorer.gui.features.dimensions.views import dimensions_view

    return dimensions_view(window)


def _documents(window: "Window") -> "QWidget":
    from wvexplorer.gui.features.dimensions.views import documents_view

    return documents_view(window)


def _go_to(view: str, page: dict[str, Any], window: "Window") -> None:
    window.store.look(view=view, geometry=replace(window.store.state.geometry, **page))


FEATURE = Feature(
    views=(
        Page("dimensions", "Dimensions", "From the matrix to a few dimensions", _dimensions),
        Page("documents", "Documents", "Whole texts as vectors", _documents),
    ),
    actions=tuple(
        Action(
            f"{view}-{name}",
            f"Analyse/{view.title()}",
            title,
            tip,
            partial(_go_to, view, {field: name}),
            section=50,
        )
        for view, field, pages in (
            ("dimensions", "page", DIMENSION_PAGES),
            ("documents", "documents_page", DOCUMENT_PAGES),
        )
        for name, title, tip in pages
    ),
)
