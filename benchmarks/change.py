"""The power and the false alarms of `change`: python benchmarks/change.py CORPUS

A text is cut into documents of about 5,000 words, which get one of --slices years at random. In the
later half of the years, ten pairs of content words swap all their uses. Each try also runs without
the swaps, where any finding is a false alarm.

With --parties, CORPUS is a folder of speeches named like 1861-Lincoln.txt. So many speakers, those
with the most speeches, are divided into two made-up parties, and again any finding is a false
alarm. A document is a whole speech, or --words words of one.
"""

import re
import tempfile
import time
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
from harness import corpus_parser, text_of

import wvexplorer as wv
from wvexplorer.model.text.content_words import content_words

PAIRS = 10


def findings(texts: dict[str, str], by: str, **options: object) -> set[str]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in texts.items():
            (Path(folder) / name).write_text(text, "utf-8")
        return {each.word for each in wv.change(folder, by, **options) if each.is_finding}


def plant(text: str, slices: int, tries: int) -> None:
    pieces = re.findall(r"(?s).{1,30000}[^\n]*", text.lower())
    common = [word for word, _ in Counter(re.findall("[a-z]+", text.lower())).most_common(1000)]
    candidates = np.array(common)[content_words(common)]
    for seed in range(tries):
        random = np.random.default_rng(seed)
        first, second = random.choice(candidates, (2, PAIRS), replace=False).tolist()
        swaps = dict(zip(first + second, second + first, strict=True))
        pattern, plain, planted = re.compile(rf"\b(?:{'|'.join(swaps)})\b"), {}, {}
        for number, piece in enumerate(pieces):
            period = random.integers(slices)
            name = f"{2001 + period}-part{number:05}.txt"
            plain[name] = planted[name] = piece
            if 2 * period >= slices:
                planted[name] = pattern.sub(lambda found: swaps[found[0]], piece)  # noqa: B023
        started = time.process_time()
        found = findings(planted, "year")
        print(
            f"{time.process_time() - started:.0f} s of processor. Found {len(found & {*swaps})} of "
            f"{len(swaps)} planted, and {len(found - {*swaps})} others. "
            f"Without the swaps: {len(findings(plain, 'year'))}."
        )


def invent_parties(folder: Path, speakers: int, length: int, tries: int) -> None:
    files = {file: file.stem.partition("-")[2] for file in sorted(folder.glob("*.txt"))}
    most_heard = [name for name, _ in Counter(files.values()).most_common(speakers)]
    counts: dict[str | None, list[int]] = {"auto": [], None: []}
    for seed in range(tries):
        order = np.random.default_rng(seed).permutation(most_heard).tolist()
        rows = ["party,speaker,text"]
        for file in (file for file in files if files[file] in order):
            words = file.read_text("utf-8", "replace").replace('"', "").split()
            for start in range(0, len(words), length):
                text = " ".join(words[start : start + length])
                rows.append(f'{"ab"[order.index(files[file]) % 2]},{files[file]},"{text}"')
        for group, found in counts.items():
            found.append(len(findings({"speeches.csv": "\n".join(rows)}, "party", group=group)))
    for group, found in counts.items():
        print(f"group={group}: findings in {np.count_nonzero(found)} of {tries} tries: {found}")


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--slices", type=int, default=2)
    parser.add_argument("--tries", type=int, default=3)
    parser.add_argument("--parties", type=int, metavar="SPEAKERS")
    parser.add_argument("--words", type=int, default=100_000)
    options = parser.parse_args()
    warnings.simplefilter("ignore", UserWarning)
    if options.parties:
        invent_parties(options.corpus[0], options.parties, options.words, options.tries)
    else:
        plant(text_of(options.corpus), options.slices, options.tries)


if __name__ == "__main__":
    main()
