import gc
import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# The tests run side by side, and idle BLAS threads would spin on the others' cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["HF_HUB_OFFLINE"] = "1"
if os.name == "nt":  # where the offscreen platform finds no fonts by itself
    fonts = Path(os.environ["WINDIR"], "Fonts")
    if not any(fonts.glob("*.ttf")):  # Wine has none, and passes on no QT_ variable
        fonts = Path("/usr/share/fonts/truetype/dejavu").resolve()
    os.environ.setdefault("QT_QPA_FONTDIR", str(fonts))

settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")


def pytest_collection_finish():
    gc.freeze()  # or each full collection scans all that the imports made


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's cache, settings or unsaved work."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("WVEXPLORER_HOME", str(home))
    yield home
    if encoding := sys.modules.get("wvexplorer.spaces.encoding"):
        encoding.unload()


@pytest.fixture
def tiny_budgets(monkeypatch):
    """A budget such as 1MB is not refused, and sends even a short text by way of the disk."""
    monkeypatch.setattr("wvexplorer.model.work.work.Work.check", lambda *_, **__: None)
    monkeypatch.setattr("wvexplorer.model.work.work._LEAST_TEXT_BYTES", 2**15)
    monkeypatch.setattr("wvexplorer.model.build.bands._FEWEST_CELLS", 2**13)
