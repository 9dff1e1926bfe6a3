"""Run the bundle in dist/ with no Python on its path. The tests cannot see what it lacks."""

import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from wvexplorer.model.progress import silent
from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces.key import Source
from wvexplorer.spaces.load import Request
from wvexplorer.spaces.worker import load_in_background

DIST = Path(sys.argv[1] if sys.argv[1:] else "dist").resolve()
APP, COMMAND = {
    "win32": ("wvexplorer/wvexplorer.exe", "wvexplorer/wvexplorer-cli.exe"),
    "darwin": ("wvexplorer.app/Contents/MacOS/wvexplorer",) * 2,
}.get(sys.platform, ("wvexplorer/wvexplorer",) * 2)
RUSSIAN = "Кошка сидит на ковре, а собака сидит на полу. Кошка видит собаку и уходит из дома. "


def run(line: str) -> str:
    print("wvexplorer", line, flush=True)
    return subprocess.check_output([DIST / COMMAND, *line.split()], encoding="utf-8")


def check() -> None:
    licences = (DIST / "wvexplorer" / "LICENSES.txt").read_text("utf-8")
    for part in ("GNU LESSER GENERAL PUBLIC", "GNU GENERAL PUBLIC", "\nnumpy ", "\nwordfreq "):
        assert part in licences, f"the notices lack {part.strip()}"

    run("build example:atlas -o atlas.wvx")
    assert "berlin" in run("analogy atlas.wvx france paris germany -k 1")
    for method in ("skipgram", "glove"):
        run(f"build example:library --method {method} --epochs 2 --dim 16 -o {method}.vec")
    assert list(Path("cache").rglob("*.nbi")), "the compiled kernels were not kept"
    run("plot atlas.wvx --layout tsne -o map.svg")
    assert "keeps" in Path("map.svg").read_text("utf-8")
    for name, start in (("map.png", b"\x89PNG"), ("map.pdf", b"%PDF"), ("map.html", b"<!doctype")):
        run(f"plot skipgram.vec --caption -o {name}")
        assert Path(name).read_bytes().startswith(start)

    # These need their libraries' own data files.
    Path("russian.txt").write_text(RUSSIAN * 9, "cp1251")
    Path("thai.txt").write_text("แมวนั่งบนเสื่อ หมานั่งบนพรม " * 9, "utf-8")
    Path("twice.txt").write_text("The cafÃ© sat on the mat.", "utf-8")
    for name, word in (("russian.txt", "кошка"), ("thai.txt", "แมว,"), ("twice.txt", "café")):
        assert word in run(f"counts {name}")
    assert "dimensions" in run("counts map.pdf")

    print("the window's worker", flush=True)
    sys.executable = str(DIST / APP)
    request = Request(Source(("example:library",)), Recipe(method="cbow", epochs=2, dim=16))
    assert load_in_background(request, silent).embedding.dim == 16


with tempfile.TemporaryDirectory() as folder:
    os.environ.pop("PYTHONPATH", None)
    os.environ.update(PATH=folder, WVEXPLORER_HOME=folder)
    with contextlib.chdir(folder):
        check()
print("The bundle works.")
