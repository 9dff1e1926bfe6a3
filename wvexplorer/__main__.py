import sys

from wvexplorer.cli import main

sys.exit(main())
