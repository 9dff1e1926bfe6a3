"""A file from someone else reaches only what came with it."""

import json
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest

import wvexplorer as wv
from wvexplorer.cli import main
from wvexplorer.formats.hub import download
from wvexplorer.spaces.gate import WithheldError, wanted
from wvexplorer.spaces.key import Location, Source, locations_in, relocated
from wvexplorer.workspace.lessons.draft import draft_of, save_lesson
from wvexplorer.workspace.lessons.lesson import read_lesson
from wvexplorer.workspace.storage.wvx import read_workspace

DIARY = "The zyzzyva sat on the mat. A zyzzyva ran to the dog. The dog sat."
START = 'version = 2\ntitle = "T"\n[[step]]\ntext = "."\nsource = "example:pets"\n'


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    for folder in ("private", "class/texts", "Downloads", "Desktop"):
        (tmp_path / folder).mkdir(parents=True)
    for name in ("private/diary.txt", "private/.keys", "class/.keys", "class/texts/own.txt"):
        (tmp_path / name).write_text(DIARY)
    (tmp_path / "private/pairs.csv").write_text("zyzzyva,dog\n")
    return tmp_path.resolve()


def lesson(folder, *fields):
    steps = "".join(f'[[step]]\ntext = "."\n{field}\n' for field in fields)
    (folder / "lesson.toml").write_text(START + steps)
    return folder / "lesson.toml"


def workspace(path, state, held=True):
    """As someone else's program might write it."""
    wv.save(
        wv.Embedding(["cat", "dog", "mat"], [[1, 0], [1, 1], [0, 1]]), own := path.with_stem("x")
    )
    with zipfile.ZipFile(own) as old, zipfile.ZipFile(path, "w") as new:
        manifest = {"format": "wvexplorer workspace", "version": 2, "linked": not held}
        changed = {"state.json": json.dumps(state), "workspace.json": json.dumps(manifest)}
        for name in old.namelist():
            new.writestr(name, changed.get(name) or old.read(name))
    return path


def link(path, target):
    try:
        path.symlink_to(target, target.is_dir())
    except OSError:
        pytest.skip("This user may not make links.")
    if not path.is_symlink():
        pytest.skip("This system makes no links.")


@pytest.mark.parametrize(
    "field",
    [
        'source = ["../private/diary.txt"]',
        'source = ["texts/own.txt", "../private/diary.txt"]',
        'source = ["example:pets", "../private/diary.txt"]',
        'source = "texts/../../private"',
        'source = ".keys"',
        'compare = { source = "~/private/diary.txt" }',
        'scoring.path = "~/private/.keys"',
        'comparing.questions = "~/private/diary.txt"',
        'arrows = { file = "~/private/pairs.csv" }',
        'groups = "~/private/pairs.csv"',
        'uses.vectors = [{ locations = ["~/private/diary.txt"] }, {}]',
        'state.source.locations = ["~/private/diary.txt"]',
        'state.bookmarks = [{ name = "b", state.source.locations = ["~/private/diary.txt"] }]',
    ],
)
def test_a_lesson_takes_no_outside_file_along(home, field, capsys):
    path = lesson(home / "class", field)
    read = read_lesson(path)
    assert wanted(read.locations)
    for _ in range(2):  # saving it does not make it one's own
        saved = save_lesson(draft_of(read), path)
        assert b"zyzzyva" not in saved.content and not saved.carried
        read = read_lesson(path)
    page = home / "page.html"
    assert main(["plot", str(lesson(home / "class", field)), "-o", str(page)]) == 1
    assert "--trust" in capsys.readouterr().err and not page.exists()


def test_what_lies_under_its_folder_is_read_and_listed_when_saved(home):
    read = read_lesson(path := lesson(home / "class", 'source = "texts"', 'source = "."'))
    assert not wanted(read.locations)
    draft = draft_of(read)
    del draft.steps[2]
    assert save_lesson(draft, path).notes == ["It holds a copy of the folder texts (1 in all)."]
    moved = shutil.move(path, home / "Downloads")
    (text,) = read_lesson(Path(moved)).steps[1].state.source.paths
    assert (text / "own.txt").read_text() == DIARY


@pytest.mark.parametrize("folder", ["", "Downloads", "Desktop"])
def test_a_folder_that_holds_everything_counts_for_nothing(home, folder):
    (beside := home / folder / "letter.txt").write_text(DIARY)
    assert wanted(read_lesson(lesson(home / folder, 'source = "letter.txt"')).locations) == [
        str(beside)
    ]


@pytest.mark.parametrize("target", ["private/diary.txt", "private", "class/.keys"])
@pytest.mark.parametrize("named", ["texts", "texts/link"])
def test_links_are_followed(home, target, named):
    link(home / "class/texts/link", home / target)
    read = read_lesson(lesson(home / "class", f'source = "{named}"', 'source = "texts/own.txt"'))
    assert wanted(read.locations) == [str(home / "class" / named)]


def test_a_circle_of_links_within_the_folder_ends(home):
    link(home / "class/texts/again", home / "class/texts")
    assert not wanted(read_lesson(lesson(home / "class", 'source = "texts"')).locations)


@pytest.mark.parametrize("output", ["page.html", "out.txt", "out.wvx"])
def test_a_linked_workspace_is_refused_until_it_is_trusted(home, capsys, output):
    state = {"source": {"locations": ["~/private/diary.txt"]}}
    path, out = workspace(home / "class/w.wvx", state, held=False), home / output
    command = ["convert", str(path), str(out)]
    if output == "page.html":
        command = ["plot", str(path), "-o", str(out)]
    assert main(command) == 1
    assert "diary.txt" in (said := capsys.readouterr().err) and "--trust" in said
    assert not out.exists()
    assert main([*command, "--trust"]) == 0
    assert output == "out.wvx" or "zyzzyva" in out.read_text("utf-8")


def test_a_bookmark_brings_no_outside_text_onto_a_page(home, capsys):
    mark = {"name": "b", "state": {"source": {"locations": ["./../private/diary.txt"]}}}
    state = {"source": {"locations": ["memory:mine"]}, "bookmarks": [mark]}
    path = workspace(home / "class/w.wvx", state)
    assert main(["plot", str(path), "-o", str(home / "page.html")]) == 1
    assert "--trust" in capsys.readouterr().err and not (home / "page.html").exists()
    assert wv.load(path).words[0] == "cat"  # which needs nothing from outside
    assert main(["convert", str(path), str(copy := home / "class/copy.wvx")]) == 0
    assert wanted(locations_in(read_workspace(copy).state)) == [str(home / "private/diary.txt")]


def test_nothing_is_downloaded_unasked(home, monkeypatch):
    monkeypatch.setattr(download, "fetch_first", lambda *_: pytest.fail("The hub was asked."))
    model = {"locations": ["hf:some/model"]}
    with pytest.raises(WithheldError, match="hf:some/model"):
        wv.load(workspace(home / "class/w.wvx", {"source": model}, held=False))
    state = {"source": {"locations": ["memory:mine"]}, "comparing": {"others": [[model, {}]]}}
    other = read_workspace(workspace(home / "class/w.wvx", state)).state.comparing.other
    assert wanted(other[0].locations) == ["hf:some/model"]


def test_what_this_machine_saved_opens_unasked_and_names_no_folder_of_its_own(
    home, tmp_path_factory, monkeypatch
):
    diary, path = home / "private/diary.txt", home / "class/texts/w.wvx"
    assert main(["build", str(diary), "-o", str(path)]) == 0
    with zipfile.ZipFile(path) as archive:
        assert b"class" not in archive.read("workspace.json") + archive.read("state.json")
    moved = shutil.move(path, home / "Downloads")
    assert read_workspace(moved).state.source.paths == [diary]
    monkeypatch.setenv("WVEXPLORER_HOME", str(tmp_path_factory.mktemp("another user")))
    assert read_workspace(moved).state.source.paths == []


def test_a_new_field_needs_only_its_type_to_be_gated():
    @dataclass(frozen=True)
    class Later:
        dictionary: Location
        sources: tuple[tuple[str, Source], ...]

    later = Later("a.txt", (("name", Source(("b.txt", "c.txt"))),))
    moved = relocated(later, lambda paths: tuple(path.upper() for path in paths))
    assert moved == Later("A.TXT", (("name", Source(("B.TXT", "C.TXT"))),))
