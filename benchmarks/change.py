"""Planted changes, and what it costs to find them: python benchmarks/change.py CORPUS

The corpus is cut into documents of about 5,000 words, which get one of --slices years at random. In
the later half of the years, 15 words take over the uses of 15 others. The command runs in a process
of its own, from reading the text to printing the result.
"""

import json
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
from harness import corpus_parser, text_of

PLANTED = 15


def write_documents(text: str, folder: Path, years: range) -> set[str]:
    """Returns the words that took over."""
    random, pieces = np.random.default_rng(0), re.findall(r"(?s).{1,30000}[^\n]*", text)
    times = Counter(word for piece in pieces for word in re.findall(r"[a-z]+", piece))
    middling = [word for word, _ in times.most_common(3000)[500:] if len(word) > 3]
    takers, givers = random.choice(middling, (2, PLANTED), replace=False).tolist()
    taker_of = dict(zip(givers, takers, strict=True))
    pattern = re.compile(rf"\b(?:{'|'.join(givers)})\b", re.IGNORECASE)
    for number, piece in enumerate(pieces):
        if (year := random.choice(years)) in years[(len(years) + 1) // 2 :]:
            piece = pattern.sub(lambda found: taker_of[found[0].lower()], piece)
        (folder / f"{year}-part{number:05}.txt").write_text(piece, "utf-8")
    return set(takers)


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--slices", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        text = text_of(options.corpus)
        planted = write_documents(text, Path(folder), range(2001, 2001 + options.slices))
        command = [sys.executable, "-m", "wvexplorer", "change", folder, "--by", "year", "--json"]
        started = time.perf_counter()
        words = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        seconds = time.perf_counter() - started
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    peak = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"{seconds:.0f} s, {used.ru_utime + used.ru_stime:.0f} s of processor, {peak:,.0f} MB")
    found = {each["word"] for each in words if each["p_value"] <= 0.05}
    print(f"Planted words in the first 30: {len(planted & {e['word'] for e in words[:30]})}")
    print(f"Findings: {len(found & planted)} planted, and {sorted(found - planted)}")


if __name__ == "__main__":
    main()
