# The app with its own Python, in dist/:  pyinstaller --noconfirm bundle/wvexplorer.spec

import shutil
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, copy_metadata
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

ROOT = Path(SPECPATH).parent
sys.path[:0] = str(ROOT), SPECPATH
from notices import notices
from wvexplorer.version import __version__

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
# PyInstaller's own hooks take just what these need.
HOOKED = {"llvmlite", "numba", "numpy", "pyqtgraph", "pyside6-essentials", "scipy"}
# Our dependencies import these if they can, and a developer's environment has them.
UNWANTED = [
    *("gensim", "hypothesis", "IPython", "matplotlib", "mypy", "openpyxl", "pandas", "PIL"),
    *("pytest", "safetensors", "sklearn", "tensorflow", "tkinter", "torch", "transformers"),
    *("dask", "distributed"),  # a cluster needs the same Python as its client
    "readline",  # under the GPL, and only Python's own prompt uses it
]

needed = {canonicalize_name(Requirement(each).name) for each in PROJECT["project"]["dependencies"]}
datas, binaries, hidden = [], [], []
for package, distributions in packages_distributions().items():
    for distribution in (needed - HOOKED) & set(map(canonicalize_name, distributions)):
        if package.endswith("__mypyc"):  # only compiled code imports it, so it is not found
            hidden.append(package)
        elif package.isidentifier():
            datas += collect_data_files(package, excludes=["**/*.pyi"])
            datas += copy_metadata(distribution)
            binaries += collect_dynamic_libs(package)

# What the wheel carries inside the package.
for folder, target in PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["sources"].items():
    datas.append((str(ROOT / folder), target))
as_source = {}
for module in (ROOT / "wvexplorer").rglob("*.py"):
    name = ".".join(module.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    hidden.append(name)
    # numba keys its cache by a kernel's file. Without one, it compiles anew in each working folder.
    if "@kernel" in module.read_text("utf-8"):
        as_source[name] = "py"

icon = None  # a Linux program has none of its own; its window has
if sys.platform != "linux":
    icon = str(Path(workpath, "icon.png"))  # PyInstaller converts it, with Pillow
    reader = QImageReader(str(ROOT / "resources" / "icon.svg"))
    reader.setScaledSize(QSize(1024, 1024))
    assert reader.read().save(icon), reader.errorString()

analysis = Analysis(
    [str(ROOT / "bundle" / "start.py")],
    pathex=[str(ROOT)],
    binaries=binaries,
    datas=datas,
    hiddenimports=hidden,
    excludes=UNWANTED,
    module_collection_mode=as_source,
)
parts = *analysis.pure, *analysis.binaries, *analysis.datas, *analysis.scripts
carried = [source for _, source, _ in parts]
licences = Path(workpath, "LICENSES.txt")
licences.write_text(notices(ROOT / "LICENSE", filter(None, carried)), "utf-8")
analysis.datas.append(("wvexplorer/resources/LICENSES.txt", str(licences), "DATA"))  # for About
modules = PYZ(analysis.pure)


def program(name, console):
    return EXE(
        modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon
    )


programs = [program("wvexplorer", console=sys.platform == "linux")]
if sys.platform == "win32":  # there, a program either has a console or opens without one
    programs.append(program("wvexplorer-cli", console=True))
# A folder, since a single file would unpack itself at every start.
collected = COLLECT(*programs, analysis.binaries, analysis.datas, name="wvexplorer")
shutil.copy(licences, Path(DISTPATH, "wvexplorer"))
if sys.platform == "darwin":
    BUNDLE(
        collected,
        name="wvexplorer.app",
        icon=icon,
        bundle_identifier="wvexplorer",
        version=__version__,
    )
