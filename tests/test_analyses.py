import inspect
import json
import re
import subprocess
import sys
import typing
from dataclasses import replace
from pathlib import Path

import pytest

import wvexplorer as wv
from wvexplorer.analyses import Run, analyses
from wvexplorer.analyses.change import change
from wvexplorer.api.sources import Caller
from wvexplorer.cli import main
from wvexplorer.workspace.reports.provenance import python_script
from wvexplorer.workspace.scene.scene import Scene

ROOT = Path(__file__).parents[1]

EVERY_HELP = """
import contextlib, sys
from wvexplorer.cli import commands, main

for arguments in (["--help"], *([name, "--help"] for name in commands.all_commands())):
    with contextlib.suppress(SystemExit):
        main(arguments)
assert "numpy" not in sys.modules
"""

WITH_THE_EXAMPLE = """
import sys
import wvexplorer as wv
from wvexplorer import analyses
from wvexplorer.cli import main

analyses.__path__.append(sys.argv[1])
from wvexplorer.spaces.space import handed_over
from wvexplorer.workspace.lessons.text import as_plain, fill, parse_text
from wvexplorer.workspace.reports.provenance import python_script
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import State

table = wv.Embedding(["a", "b", "c"], [[1, 0], [0, 1], [-3, 4]])
wv.save(table, path := sys.argv[1] + "/v.wvx")
assert main(["farthest", path, "a", "-k", "2", "--json"]) == 0
found = wv.farthest(table, "a")
assert [each.word for each in found] == ["c", "b", "a"]
assert found.notes == ["There are only 3 words."]
space = handed_over(table, "v")
scene = Scene(State(space.source, selection=("a",), panel="farthest"), space)
assert as_plain(fill(parse_text("{farthest a}"), scene)) == "c"
assert "print(wv.farthest(e, 'a'))" in python_script(scene, path)
"""


def python(*arguments):
    done = subprocess.run(
        [sys.executable, "-c", *arguments], capture_output=True, text=True, cwd=ROOT
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_no_help_waits_for_numpy():
    assert "--similarity-columns" in python(EVERY_HELP)


def test_the_manuals_new_analysis_is_one_file(tmp_path):
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    example = re.search(r"## Add an analysis.*?```python\n(.*?)```", page, re.S)[1]
    (tmp_path / "farthest.py").write_text(example, "utf-8")
    assert json.loads(python(WITH_THE_EXAMPLE, str(tmp_path))) == [
        {"word": "c", "cosine": pytest.approx(-0.6)},
        {"word": "b", "cosine": 0},
    ]


@pytest.mark.parametrize("name", analyses())
def test_each_argument_has_a_parameter_to_go_to(name):
    analysis = analyses()[name]
    taken = {*inspect.signature(analysis.function).parameters}
    taken |= {*inspect.signature(analysis.output).parameters}
    assert {argument.dest for argument in analysis.arguments} <= taken


@pytest.mark.parametrize("name", [name for name in wv.__all__ if name.islower()])
def test_a_public_function_describes_itself(name):
    function = getattr(wv, name)
    parameters = list(inspect.signature(function).parameters)
    assert function.__name__ == name and function.__doc__ and "run" not in parameters
    assert list(typing.get_type_hints(function)) == [*parameters, "return"]
    assert getattr(sys.modules[function.__module__], name) is function  # for multiprocessing


def test_a_note_is_a_warning_at_the_callers_line_and_stays_with_the_result():
    with pytest.warns(UserWarning, match="limit had no effect") as caught:
        found = wv.senses("example:mouse", "mouse", limit=5)
    assert found.notes == [str(each.message) for each in caught]
    assert caught[0].filename == __file__
    assert list(found) == found.senses


def test_method_is_taken_in_both_senses(capsys):
    flags = "--method cbow --method 3cosmul --epochs 1 --threads 1 --json"
    assert main(["analogy", "example:pets", "cat", "dog", "milk", *flags.split()]) == 0
    table = wv.build("example:pets", method="cbow", epochs=1, threads=1)
    best = table.analogy("cat", "dog", "milk", method="3cosmul")[0]
    assert json.loads(capsys.readouterr().out)[0] == {"word": best.word, "score": best.score}


@pytest.mark.filterwarnings("ignore:Too small")
def test_the_script_of_the_change_page_prints_its_table(qapp, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    state, space = Caller().open_with_state("example:gazette", {})
    wanted = replace(state.comparing, page="change", by="year", cuts=("2010",))
    exec(python_script(Scene(replace(state, view="compare", comparing=wanted), space)), {})
    assert str(change(Run(), space, "year", [2010])) in capsys.readouterr().out
