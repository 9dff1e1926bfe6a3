"""The default build on a corpus and on one ten times as long: python benchmarks/scaling.py CORPUS

Plain copies would bring no new words and no new pairs. So in each copy, words of like frequency
trade places, and the rare ones get new spellings.
"""

import tempfile
from pathlib import Path

import numpy as np
from harness import Meter, corpus_parser, in_fresh_process

import wvexplorer as wv
from wvexplorer.formats.corpus.reader import read_corpus
from wvexplorer.model.text.tokenize import tokenize
from wvexplorer.model.threads import blocks

FIXED_WORDS, BAND, RARE = 1_000, 10, 8


def write_copies(corpus: list[Path], target: Path, copies: int) -> None:
    tokens, random = tokenize(read_corpus(corpus).documents), np.random.default_rng(0)
    ends = np.where(np.append(tokens.begins("sentence")[1:], True), ".\n", " ").astype(object)
    with target.open("w", encoding="utf-8") as file:
        for copy in range(copies):
            words = np.array(tokens.types, object)
            if copy:
                words[tokens.frequencies < RARE] += f"x{copy}"
                for start in range(FIXED_WORDS, len(words), BAND):
                    random.shuffle(words[start : start + BAND])
            for part in blocks(len(tokens), 1_000_000):
                file.write("".join(words[tokens.ids[part]] + ends[part]))


def build(path: Path) -> tuple[Meter, int]:
    with Meter() as meter:
        embedding = wv.build(path)
    return meter, len(embedding)


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--times", type=int, default=10)
    options = parser.parse_args()
    print("copies      MB     words  seconds  ratio  peak GB")
    first = None
    with tempfile.TemporaryDirectory() as folder:
        for copies in (1, options.times):
            path = Path(folder, "corpus.txt")
            in_fresh_process(write_copies, options.corpus, path, copies)
            meter, words = in_fresh_process(build, path)
            first = first or meter.seconds
            print(
                f"{copies:6} {path.stat().st_size / 1e6:7,.0f} {words:9,} {meter.seconds:8.1f} "
                f"{meter.seconds / first:6.1f} {meter.peak_bytes / 1e9:8.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
