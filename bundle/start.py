"""What the bundle's program runs: the command, or a worker that the app has started."""

import multiprocessing
import os
import runpy
import sys

from wvexplorer.formats.files.folders import cache_folder

# Or numba would write into the bundle, which breaks a signature.
os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder() / "kernels"))
multiprocessing.freeze_support()

# The app starts a worker as `sys.executable -P -m MODULE`, and here that is this program.
if sys.argv[1:3] == ["-P", "-m"]:
    del sys.argv[:3]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
else:
    from wvexplorer.cli import main

    sys.exit(main())
