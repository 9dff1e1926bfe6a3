"""No export holds anything of a row that is hidden. Every secret here has "zq" in it."""

import base64
import csv
import json
import re
import zipfile
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from PySide6.QtWidgets import QApplication, QComboBox

import wvexplorer as wv
from wvexplorer.cli import main
from wvexplorer.formats.vectors.writer import WRITERS
from wvexplorer.gui import theme
from wvexplorer.gui.features.exports.printout import Printout
from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces.key import Source
from wvexplorer.spaces.load import Request, load
from wvexplorer.workspace.state import trail
from wvexplorer.workspace.state.state import (
    Axes,
    Bookmark,
    Colouring,
    Filter,
    Group,
    Meaning,
    Point,
    Relation,
    State,
)
from wvexplorer.workspace.storage.wvx import save_workspace

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

CONSENTING = (Filter("consent", values=("yes",)),)
SALARY = 987_654
TOPICS = ("river water boat fish shore reed", "money loan cash debt coin clerk")


def write_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def person(number):
    """Two in three withhold their consent, so they would lead any list."""
    if number % 3:
        return f"zq{number}x", "no", f"zqteam{number % 2}", SALARY
    return f"open{number}x", "yes", f"team{number % 2}", 1_000 + number


@pytest.fixture
def staff(tmp_path):
    """Vectors with columns."""
    rows = [["word", "consent", "team", "salary", "vector"]]
    for number, vector in enumerate(np.random.default_rng(0).normal(size=(180, 6)).round(3)):
        rows.append([*person(number), vector.tolist()])
    return write_csv(tmp_path / "staff.csv", rows)


@pytest.fixture
def letters(tmp_path):
    """Texts with columns."""
    random, rows = np.random.default_rng(0), [["name", "consent", "team", "salary", "text"]]
    for number in range(180):
        words = random.choice(TOPICS[number % 2].split(), 8).tolist()
        words[4] = "bank"
        if number % 3:
            words[0] = words[3] = words[5] = words[-1] = f"zq{'ab'[number % 2]}secret"
        rows.append([*person(number), " ".join(words)])
    return write_csv(tmp_path / "letters.csv", rows)


def data_in(page):
    return json.loads("".join(re.findall('"text/plain">(.*?)</script>', page.read_text("utf-8"))))


def text_in(path):
    if path.suffix == ".pdf":
        with pypdfium2.PdfDocument(path) as pdf:
            return pdf[0].get_textpage().get_text_range() + str(pdf.get_metadata_dict())
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return str(b"".join(map(archive.read, archive.namelist())).replace(b"\0", b""))
    text = path.read_text("latin-1")
    if path.suffix == ".html":
        for table in (data := data_in(path))["tables"]:  # it packs numbers of these rows alone
            size = len(table["words"]) * table["dim"] * table["bytes"]
            assert len(base64.b64decode(table["numbers"])) == size
        sizes = {len(table["words"]) * n for table in data["tables"] for n in (1, 2)}
        assert {len(base64.b64decode(blob)) for blob in data["blobs"]} <= sizes
    return text


def secrets_in(text):
    """Packed numbers spell "zq" by chance, but hardly a whole secret."""
    return re.findall(r"zq(?:\d+x\b|team|[ab]secret)|\b987,?654\b", text)


@pytest.mark.parametrize("suffix", ["html", "svg", "pdf"])
@pytest.mark.parametrize(
    ("source", "flags"),
    [
        ("staff", ""),
        ("staff", "--colour team"),
        ("staff", "--colour salary"),
        ("staff", "--colour frequency --layout 3d"),
        ("staff", "--about open3x"),
        ("staff", "--about open3x:open6x::open9x"),
        ("letters", "--documents"),
        ("letters", "--documents --colour name --page-texts"),
        ("letters", "--uses bank"),
        ("letters", "--uses bank --colour sense --page-texts"),
    ],
)
def test_the_command(qapp, request, tmp_path, source, flags, suffix):
    flags = flags.split()
    path = tmp_path / f"out.{suffix}"
    command = ["plot", str(request.getfixturevalue(source)), *flags, "--caption", "-o", str(path)]
    assert main([*command, "--where", "consent=yes"]) == 0
    text = text_in(path)
    assert not secrets_in(text)
    assert re.search(r"open\d+x|bank|river|money", text)
    if suffix == "html":
        assert len(data_in(path)["tables"][0]["words"]) == 60


def test_rows_keep_their_places_and_colours(staff, tmp_path):
    def drawn(**options):
        wv.plot(staff, page := tmp_path / "page.html", colour="team", **options)
        data = data_in(page)
        view, blobs = data["views"][0], list(map(base64.b64decode, data["blobs"]))
        x = view["places"][0]
        places = x["low"] + x["step"] * (np.frombuffer(blobs[x["levels"]], "<u2") - 1.0)
        legend = {name: colour for _, colour, name, _ in view["legend"]}
        return places, list(blobs[view["codes"]]), legend

    (places, codes, legend), left = drawn(), drawn(where="consent=yes")
    np.testing.assert_allclose(left[0], places[::3], atol=1e-4)
    assert left[1:] == (codes[::3], {name: legend[name] for name in ("team0", "team1")})


def test_isolating_hides_rows_with_columns_but_not_a_vocabulary(staff, tmp_path):
    wv.plot(staff, page := tmp_path / "page.html", words=["open0x", "open3x", "open6x"])
    assert data_in(page)["tables"][0]["words"] == ["open0x", "open3x", "open6x"]
    wv.plot("example:atlas", page, words=["france", "paris"])
    assert "tokyo" in data_in(page)["tables"][0]["words"]


EARLIER_WORK = {
    "selection": ("open0x", "zq1x"),
    "points": (Point("zq1x + open0x", "expression", "zq1x + open0x"),),
    "relations": (Relation("mine", (("open0x", "open3x"), ("zq2x", "open6x"))),),
    "groups": (Group("zqteam", ("zq1x",)), Group("ours", ("open0x", "zq2x"))),
    "colouring": Colouring("groups"),
    "axes": Axes("meaning", x=Meaning("zq1x", "open0x"), y=Meaning(relation="mine")),
}


def test_every_export_of_the_window(app, staff, pick_file, tmp_path):
    app.open(staff)
    app.store.set("work", **EARLIER_WORK)
    app.store.set("filter", filters=CONSENTING, bookmarks=(Bookmark("All", app.state),))
    app.store.look(table_is_open=True)
    app.settle()
    (folder := tmp_path / "out").mkdir()
    for action, name in (("figure", "a.svg"), ("figure", "a.pdf"), ("page", "a.html")):
        pick_file(folder / name)
        app.act(f"export-{action}")
        with suppress(StopIteration):
            app.press("Caption", app.dialog())
        app.press("Export", app.dialog())
    for name, writer in WRITERS.items():
        pick_file(folder / f"{name}{writer.suffix}")
        app.act("export-vectors")
        assert "without the 120 that are hidden" in app.texts(app.dialog())
        app.choose(app.dialog().findChild(QComboBox), f"{writer.title} ({writer.suffix})")
        app.press("Export", app.dialog())
    pick_file(folder / "words.csv")
    app.act("export-words")
    pick_file(folder / "rows.csv")
    app.press("Export…")
    Printout(app.window.map.paint_figure, 900, 600, theme.LIGHT).save(folder / "as-copied.svg")
    app.act("copy-python")
    (folder / "script.py").write_text(QApplication.clipboard().text(), "utf-8")
    QApplication.clipboard().clear()

    texts = {path.name: text_in(path) for path in folder.iterdir()}
    assert len(texts) >= 7 + len(WRITERS)
    assert not {name: secrets_in(text)[:3] for name, text in texts.items() if secrets_in(text)}
    assert not [name for name in texts if "open0x" not in texts[name] and ".tsv" not in name]
    assert [view["table"] for view in data_in(folder / "a.html")["views"]] == [0, 0]


def test_bookmarks_and_lesson_steps(app, letters, pick_file, tmp_path, capsys):
    app.open(letters)
    words, uses = app.state, trail.show_uses(app.state, "bank")
    marks = Bookmark("Words", words), Bookmark("Uses", uses)
    app.store.go_to("work", replace(uses, filters=CONSENTING, bookmarks=marks))
    app.settle()
    pick_file(saved := tmp_path / "saved.wvx")
    app.act("save")
    page = tmp_path / "page.html"
    assert main(["plot", str(saved), "--where", "bank", "-o", str(page)]) == 0
    assert not secrets_in(text_in(page))
    assert [view["title"] for view in data_in(page)["views"]] == ["The map", "Uses"]
    assert "'Words' is left out" in capsys.readouterr().err

    (lesson := tmp_path / "lesson.toml").write_text(
        'version = 3\ntitle = "Banks"\n[[step]]\nsource = "saved.wvx"\ntext = "{sense-name 1}"'
    )
    assert main(["plot", str(lesson), "-o", str(page)]) == 0
    assert not secrets_in(text_in(page))
    assert re.search("|".join(" ".join(TOPICS).split()), data_in(page)["views"][0]["text"])

    letters.unlink()  # without the uses, the map would fall back on everyone's words
    for source in (lesson, saved):
        assert main(["plot", str(source), "-o", str(tmp_path / "never.html")]) == 1


def test_with_nothing_left_an_export_says_so(app, staff):
    app.open(staff)
    app.store.set("filter", filters=(Filter(text="nobody"),))
    for action in ("export-page", "export-vectors", "copy-figure"):
        app.window.banner.hide()
        app.act(action)
        assert "The filters leave no" in app.banner
    app.act("export-figure")
    app.qtbot.waitUntil(lambda: "The filters leave no" in app.texts(app.dialog()))
    app.dialog().reject()


def test_a_saved_filter_that_no_longer_fits_stops_a_command(tmp_path, capsys):
    space = load(Request(Source(("example:pets",)), Recipe()))
    save_workspace(saved := tmp_path / "w.wvx", State(*space.key, filters=CONSENTING), space)
    assert main(["plot", str(saved), "-o", str(tmp_path / "page.html")]) == 1
    assert "no column 'consent'" in capsys.readouterr().err
