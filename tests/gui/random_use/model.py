"""What the user has made. It is kept in a file, so that it outlives a kill."""

import json

from wvexplorer.formats.lists.pairs import shipped_relations

SHIPPED = {(a.lower(), b.lower()) for pairs in shipped_relations().values() for a, b in pairs}


def made_in(state):
    arrows = {(a.lower(), b.lower()) for each in state.relations for a, b in each.pairs}
    return {
        *(f"arrow {a} {b}" for a, b in arrows - SHIPPED),
        *(f"bookmark {mark.name}" for mark in state.bookmarks),
        *(f"group {group.name}" for group in state.groups),
        *(f"point {point.name}" for point in state.points if point.kind != "expression"),
    }


class Model:
    def __init__(self, path):
        self._path = path
        self.made = set(json.loads(path.read_bytes())) if path.exists() else set()
        self.discarded = set()
        """What the user has agreed to lose, by answering Discard."""
        self.undoable = set()
        """What a random click may take out, if Undo or Redo brings it back."""

    def add(self, made):
        self._keep(self.made | made)

    def check(self, history):
        """Nothing is missing, unless the user took it out."""
        if missing := self.made - made_in(history.present) - self.discarded:
            assert missing <= self.undoable, f"Lost: {missing - self.undoable}"
            for _, state in (*reversed(history.future), *reversed(history.past)):
                if not (missing := missing - made_in(state)):
                    break
            assert not missing, f"Lost beyond Undo: {missing}"
        self._keep(self.made & made_in(history.present))

    def _keep(self, made):
        if made != self.made:
            self.made = made
            (new := self._path.with_suffix(".new")).write_text(json.dumps(sorted(made)), "ascii")
            new.replace(self._path)
