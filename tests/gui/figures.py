"""Exporting a figure through the dialog, and reading what it says."""

from xml.etree import ElementTree

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from wvexplorer.gui.features.exports.figure_dialog import ExportForm


def pixels_of(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.array(image.constBits(), int).reshape(image.height(), image.width(), 4)


def greys(image):
    small = image.scaled(160, 90, mode=Qt.TransformationMode.SmoothTransformation)
    return pixels_of(small).mean(axis=2)


def exported_texts(app, pick_file, folder, name, caption=False):
    pick_file(path := folder / f"{name}.svg")
    app.act("export-figure")
    form = app.dialog().findChild(ExportForm)
    form.figure.setCurrentIndex(form.figure.findText(name))
    assert form.figure.currentText() == name
    form.across.setValue(900)
    form.caption.setChecked(caption)
    app.press("Export", app.dialog())
    return [(each.text or "").strip() for each in ElementTree.parse(path).iterfind(".//{*}text")]
