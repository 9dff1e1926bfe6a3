"""The command line."""

import sys


def main() -> int:
    from wvexplorer.gui import app

    app.run(lambda window: window.opener.open_locations(sys.argv[1:] or ["example:atlas"]))
    return 0
