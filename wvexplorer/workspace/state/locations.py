"""The files that a state names, and the same state with them in other places."""

from dataclasses import replace

from wvexplorer.spaces.key import Paths, Relocation, relocated_source
from wvexplorer.workspace.state.state import State


def relocated(state: State, move: Relocation) -> State:
    """This is the one list of the fields that hold paths."""

    def file(path: str) -> str:
        return move((path,))[0] if path else path

    comparing, key = state.comparing, state.uses.vectors
    return replace(
        state,
        source=relocated_source(state.source, move),
        comparing=replace(
            comparing,
            others=tuple((relocated_source(s, move), recipe) for s, recipe in comparing.others),
            questions=tuple(map(file, comparing.questions)),
        ),
        scoring=replace(state.scoring, path=file(state.scoring.path)),
        uses=replace(state.uses, vectors=key and (relocated_source(key[0], move), key[1])),
        bookmarks=tuple(replace(m, state=relocated(m.state, move)) for m in state.bookmarks),
    )


def paths_in(state: State) -> list[Paths]:
    """The active source's come first."""
    found: dict[Paths, Paths] = {}
    relocated(state, lambda paths: found.setdefault(paths, paths))
    return list(found)
