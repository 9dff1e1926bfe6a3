"""What a step's fields change in the state that the step before it left.

The state is kept as version 1 saves it, so today's names and defaults cannot change a lesson.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from wvexplorer.formats.examples.catalogue import EXAMPLES
from wvexplorer.formats.files.folders import RESOURCES
from wvexplorer.formats.lists.pairs import read_pairs, shipped_relations
from wvexplorer.formats.lists.rows import read_text
from wvexplorer.formats.lists.words import parse_groups
from wvexplorer.model.errors import InputError
from wvexplorer.workspace.lessons.fields import about, only, typed
from wvexplorer.workspace.state.source import EXAMPLE, HUB, source_at
from wvexplorer.workspace.storage import version_1
from wvexplorer.workspace.storage.state_json import Json, state_from_json

VIEWS = ("map", "counts", "dimensions", "documents", "scores", "compare")
PANELS = ("words", "relations", "explain")
AUTO = "auto"  # stands for "not set", for which TOML has no value


def set_up(state: Json, table: Json, folder: Path) -> Json:
    if "source" in table and "corpus" in table:
        raise InputError("Give either a source or a corpus, not both.")
    # A camera would mean nothing once the plane has changed.
    state = {} if "source" in table or "corpus" in table else state | {"camera": None}
    for name in filter(table.__contains__, SETTINGS):
        with about(name):
            state = state | SETTINGS[name](state, table[name], folder)
            try:
                state_from_json(state, 1)
            except InputError as error:
                raise InputError(str(error).partition(": ")[2].replace("`$.", "`")) from error
    return state


def _as_saved(name: str, state: Json, value: object, _: Path | None = None) -> Json:
    """A field that is written as in a workspace. A table changes only what it names."""
    if isinstance(value, dict):
        return {name: state.get(name, {}) | value}
    return {name: None if value == AUTO else value}


def _words(value: object) -> list[str]:
    given = typed(value, str | list[str], 'a word, or a list such as ["cat", "dog"]')
    return [given] if isinstance(given, str) else given


def _existing(name: str, folder: Path) -> Path:
    try:
        (path := folder / Path(name).expanduser()).stat()
    except (OSError, RuntimeError, ValueError) as error:
        raise InputError(f"There is no file '{name}'; paths start from {folder}.") from error
    return path


def _source(_: Json, value: object, folder: Path) -> Json:
    names = typed(value, str | list[str], 'a name such as "example:pets", or a list of files')
    if not names:
        raise InputError("It is empty.")
    recipe: Json = {}
    if not (isinstance(names, str) and names.startswith((EXAMPLE, HUB))):
        names = source_at(_existing(name, folder) for name in _words(names)).locations
    elif names.startswith(EXAMPLE):
        only([example := names.removeprefix(EXAMPLE)], EXAMPLES, "example")
        recipe |= EXAMPLES[example].recipe
    return {"source": {"locations": _words(names)}, "recipe": recipe}


def _corpus(_: Json, value: object, _folder: Path) -> Json:
    if not (text := typed(value, str).strip()):
        raise InputError("It is empty.")
    return {"source": {"text": text}, "recipe": {}}


def _recipe(state: Json, value: object, _: Path) -> Json:
    only(changes := typed(value, Json), version_1.Recipe.__struct_fields__, "setting")
    recipe = {name: each for name, each in (state["recipe"] | changes).items() if each != AUTO}
    return {"recipe": recipe, "epoch": None}


def _compare(state: Json, value: object, folder: Path) -> Json:
    changes = dict(typed(value, Json))
    named = _source(state, changes.pop("source"), folder) if "source" in changes else state
    recipe = _recipe(state if named["source"] == state["source"] else named, changes, folder)
    return _as_saved("comparing", state, {"other": [named["source"], recipe["recipe"]]})


def _comparing(state: Json, value: object, folder: Path) -> Json:
    only(fields := dict(typed(value, Json)), ("page", "all_methods", "questions", "training_chart"))
    if "questions" in fields:
        fields["questions"] = [str(_existing(n, folder)) for n in _words(fields["questions"])]
    return _as_saved("comparing", state, fields)


def _counts(state: Json, value: object, _: Path) -> Json:
    cleared = {"cell": None} if (fields := typed(value, Json)).get("cell") in (AUTO, []) else {}
    return _as_saved("counts", state, fields | cleared)


def _relation(given: object, folder: Path) -> tuple[str, version_1.Pairs]:
    expected = "a relation's name, or a table such as { name = ..., pairs = ... }"
    fields = {"name": given} if isinstance(given, str) else typed(given, Json, expected)
    only(fields, ("name", "pairs", "file", "first"))
    with about("name"):
        name = typed(fields.get("name", ""), str)
    if "pairs" in fields:
        with about("pairs"):
            pairs = typed(fields["pairs"], version_1.Pairs, 'a list such as [["man", "woman"]]')
    elif "file" in fields:
        listed = read_pairs(_existing(typed(fields["file"], str), folder)).lists[0]
        name, pairs = name or listed.name, listed.pairs
    else:
        only([name], shipped_relations(), "relation")
        pairs = shipped_relations()[name]
    with about("first"):
        first = typed(fields.get("first", len(pairs) or 1), version_1.Count, "1 or more")
    return name or "arrows", pairs[:first]


def _arrows(_: Json, value: object, folder: Path) -> Json:
    named: Json = {}
    name = ""
    for given in value if isinstance(value, list) else [value]:
        name, pairs = _relation(given, folder)
        named[name] = list(dict.fromkeys([*named.get(name, ()), *pairs]))
    relations = [{"name": n, "pairs": named[n], "colour": i} for i, n in enumerate(named)]
    return {"relations": relations, "active_relation": name, "selected_pairs": []}


def _select(state: Json, value: object, _: Path) -> Json:
    """The results of arithmetic last as long as they are in use."""
    selection = list(dict.fromkeys(_words(value)))
    used = {*selection, *state.get("axes", {}).get("terms", ())}
    points = [p for p in state.get("points", ()) if p["kind"] != "expression" or p["name"] in used]
    return {"selection": selection, "points": points}


def _arithmetic(state: Json, value: object, folder: Path) -> Json:
    text = " ".join(typed(value, str).split())
    points = [point for point in _select(state, [], folder)["points"] if point["name"] != text]
    points.append({"name": text, "kind": "expression", "text": text})
    return {"selection": [text], "points": points, "selected_pairs": []}


def _axes(state: Json, value: object, _: Path) -> Json:
    if isinstance(value, str):
        only([value], ("all", "words", "arrows", "relation", "pair"), "kind of axes")
        terms = state.get("selection", ()) if value in ("words", "pair") else ()
        value = {"kind": value, "terms": terms}
    return {"axes": value}


def _groups(_: Json, value: object, folder: Path) -> Json:
    given = typed(value, str | dict[str, list[str]], "a file, or a table of lists of words")
    if isinstance(given, str):
        shipped = RESOURCES / "atlas" / "parts-of-speech.csv"
        path = shipped if given == shipped.stem else _existing(given, folder)
        given = parse_groups(read_text(path), path.name)
    groups = [{"name": name, "words": words} for name, words in given.items()]
    return {"groups": groups, "colouring": {"by": "groups" if groups else "none"}}


def _choice(name: str, known: tuple[str, ...], _: Json, value: object, _folder: Path) -> Json:
    only([chosen := typed(value, str)], known, name)
    return {name: "words" if chosen == "none" else chosen}


_AS_SAVED = ("epoch", "metric", "unit", "commonest", "tool", "analogy_method", "selected_pairs")

# Applied in this order, whatever their order in the file.
SETTINGS: dict[str, Callable[[Json, object, Path], Json]] = {
    "source": _source,
    "corpus": _corpus,
    "recipe": _recipe,
    "compare": _compare,
    "arrows": _arrows,
    "points": partial(_as_saved, "points"),
    "select": _select,
    "arithmetic": _arithmetic,
    "isolate": lambda _s, value, _: {"isolated": [words] if (words := _words(value)) else []},
    "axes": _axes,
    "groups": _groups,
    "colouring": lambda s, v, _: _as_saved("colouring", s, {"by": v} if isinstance(v, str) else v),
    "camera": lambda _s, value, _: {"camera": None if value in ("selection", AUTO) else value},
    "view": partial(_choice, "view", VIEWS),
    "panel": partial(_choice, "panel", (*PANELS, "none")),
    "counts": _counts,
    "comparing": _comparing,
    **{name: partial(_as_saved, name) for name in ("geometry", *_AS_SAVED)},
}
