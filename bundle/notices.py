"""The licences of everything that a bundle carries, as one text."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import distributions, version
from pathlib import Path
from urllib.request import urlopen

QT_NOTICE = """\
This program uses Qt and Qt for Python (PySide6, shiboken6) {version}, copyright The Qt Company Ltd.
and others, under the GNU Lesser General Public License, version 3. That licence follows, and then
the GNU General Public License, which it extends.

The libraries are unchanged. They are separate files in this bundle, and you
may replace them with versions of your own.

Their source: https://download.qt.io/official_releases/
The licences of what Qt itself contains: https://doc.qt.io/qt-6/licenses-used-in-qt.html"""
_NAMES_A_LICENCE = re.compile(r"(?i)(^|/)(licen[cs]e|copying|notice)")


def notices(own_licence, carried):
    """`carried` are the paths of the files that go into the bundle."""
    carried = {Path(each).resolve() for each in carried}
    qt = [QT_NOTICE.format(version=version("shiboken6")), _gnu("LGPL-3"), _gnu("GPL-3")]
    sections = {
        "wvexplorer": _read(own_licence),
        "Qt and Qt for Python": "\n\n".join(qt),
        f"Python {sys.version.split()[0]}": _python_licence(),
    }
    for package in sorted(distributions(), key=lambda each: each.name.lower()):
        files = {Path(each.locate()).resolve() for each in package.files or ()}
        if package.name != "wvexplorer" and files & carried:
            sections[f"{package.name} {package.version}"] = _licences_of(package)
        carried -= files
    sections |= _system_licences(carried)
    return "".join(f"{title}\n{'=' * 80}\n\n{text}\n\n\n" for title, text in sections.items())


def _read(path):
    return Path(path).read_text("utf-8", "replace").strip()


def _gnu(name):
    """Qt's wheels hold no text of a licence."""
    if (copy := Path("/usr/share/common-licenses", name)).is_file():
        return _read(copy)
    with urlopen(f"https://www.gnu.org/licenses/{name.lower()}.0.txt", timeout=60) as response:
        return response.read().decode()


def _python_licence():
    folders = sysconfig.get_path("stdlib"), sys.base_prefix
    return _read(next(path for each in folders for path in Path(each).glob("LICENSE*")))


def _licences_of(package):
    about = package.metadata
    named = about.get("License-Expression") or about.get("License") or ""
    found = (each for each in package.files if _NAMES_A_LICENCE.search(each.as_posix()))
    texts = [_read(each.locate()) for each in found if each.suffix not in (".py", ".pyc")]
    # Some, such as wordfreq, credit their data only in their description.
    texts += re.findall(r"(?ms)^## Licen[cs]e$(.*?)(?=^## |\Z)", about.get("Description") or "")
    return "\n\n".join(dict.fromkeys(filter(None, [named, *texts])))


def _system_licences(carried):
    """A Linux bundle takes libraries along from the system that builds it."""
    libraries = sorted({f"*/{each.name}" for each in carried if ".so" in each.name})
    if not (libraries and shutil.which("dpkg-query")):
        return {}
    owners = subprocess.run(["dpkg-query", "-S", *libraries], capture_output=True, text=True).stdout
    names = sorted({line.partition(":")[0] for line in owners.splitlines()})
    copies = {name: Path("/usr/share/doc", name, "copyright") for name in names}
    return {name: _read(copy) for name, copy in copies.items() if copy.is_file()}
