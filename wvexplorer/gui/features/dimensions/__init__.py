"""The Dimensions tab: spectrum, shape, top words, and SVD, PCA and word2vec by hand."""

from PySide6.QtWidgets import QWidget

from wvexplorer.gui.context import Context
from wvexplorer.gui.panels.pages import Pages


def install(context: Context, views: Pages) -> None:
    def create() -> QWidget:
        from wvexplorer.gui.features.dimensions import (
            ends,
            matrices,
            pca,
            shape,
            skipgram,
            spectrum,
        )

        tabs = Pages(context, "geometry.page")
        tip = "The singular values: how much each dimension holds, and how many to keep"
        tabs.add("spectrum", "Spectrum", tip, lambda: spectrum.SpectrumPage(context))
        tip = "How alike any two words are, and which words are everyone's neighbours"
        tabs.add("shape", "Shape", tip, lambda: shape.ShapePage(context))
        tip = "The highest and the lowest words on each dimension"
        tabs.add("ends", "Top words", tip, lambda: ends.EndsPage(context))
        tip = "X, U, S, Vᵀ and the reconstruction, for a small matrix"
        tabs.add("matrices", "SVD in numbers", tip, lambda: matrices.MatricesPage(context))
        tip = "Centre, covariance, eigenvectors and projection, in a plane"
        tabs.add("pca", "PCA step by step", tip, lambda: pca.PcaPage(context))
        tip = "One step of skip-gram by hand: a pair, its negatives, the loss and the move"
        tabs.add("skipgram", "word2vec", tip, lambda: skipgram.SkipgramPage(context))
        return tabs

    views.add("dimensions", "Dimensions", "From the matrix to a few dimensions", create)
