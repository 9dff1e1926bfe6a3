"""Merges pairs of unrelated words, and sees how well the groups of their uses part them again.

python benchmarks/senses.py CORPUS war:god revenue:freedom
"""

import re
import sys
import time

import numpy as np
from harness import text_of

from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces.key import Source
from wvexplorer.spaces.load import Request, load
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state import trail
from wvexplorer.workspace.state.state import State


def main(corpus: str, *pairs: str) -> None:
    text = text_of([corpus])
    was_first = {}
    for first, second in (pair.split(":") for pair in pairs):
        either = re.compile(rf"(?i)(?<![\w'’])({first}|{second})(?![\w'’])")
        was_first[first + second] = np.char.lower(either.findall(text)) == first
        text = either.sub(first + second, text)
    state = State(Source(text=text))
    space = load(Request(state.source, Recipe()))
    Scene(state, space).prepare()  # as the window has, which imports k-means
    print("word", "uses", "seconds", "groups", "in the right group", "by guessing", sep="\t")
    for word in (space.embedding.words[0], *was_first):
        start = time.process_time()
        drawn = Scene(trail.show_uses(state, word), space).drawn
        drawn.prepare()
        assert drawn.senses
        groups = drawn.senses.division.members
        cells = [word, len(drawn.embedding), f"{time.process_time() - start:.2f}", len(groups)]
        if len(truth := was_first.get(word, ())) == len(drawn.embedding):
            for parts in (groups, [np.arange(len(truth))]):
                right = sum(np.bincount(truth[rows]).max() for rows in parts)
                cells.append(f"{right / len(truth):.0%}")
        print(*cells, sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
