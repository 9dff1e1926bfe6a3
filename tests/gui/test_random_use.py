import json
import subprocess
import sys
from pathlib import Path


def test_nothing_that_an_impatient_user_made_is_ever_missing():
    command = [sys.executable, "-m", "tests.gui.random_use", "500", "4"]
    ended = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, check=False)
    assert ended.returncode == 0, ended.stderr.decode(errors="replace")[-5000:]
    counts = json.loads(ended.stdout)
    assert counts["actions"] == 500 and counts["kills"] >= 3
    assert all(counts.values()), counts
