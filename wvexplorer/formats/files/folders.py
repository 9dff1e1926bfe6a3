"""Where the app keeps its own files. `WVEXPLORER_HOME` moves them all into one folder."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parents[2]
# A wheel carries these folders inside the package; a checkout has them beside the package.
RESOURCES = (_PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent) / "resources"
MANUAL = RESOURCES.parent / "docs"


def cache_folder() -> Path:
    home = os.environ.get("WVEXPLORER_HOME")
    return Path(home, "cache") if home else platformdirs.user_cache_path("wvexplorer", False)


def settings_folder() -> Path:
    """For settings and for unsaved work, which must outlive a cleared cache."""
    home = os.environ.get("WVEXPLORER_HOME")
    return Path(home, "settings") if home else platformdirs.user_data_path("wvexplorer", False)
