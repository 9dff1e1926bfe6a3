"""Exporting a figure through the dialog, and reading what it says."""

from xml.etree import ElementTree

from wvexplorer.gui.features.exports.figure_dialog import ExportForm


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
