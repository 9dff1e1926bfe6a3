"""What a step's fields change in the state that the step before it left."""

from collections.abc import Callable
from functools import partial

from wvexplorer.formats.files.folders import RESOURCES
from wvexplorer.formats.lists.pairs import read_pairs, shipped_relations
from wvexplorer.formats.lists.rows import read_text
from wvexplorer.formats.lists.words import parse_groups
from wvexplorer.model.errors import InputError
from wvexplorer.model.vectors.expression import analogy_text
from wvexplorer.spaces.key import relocated
from wvexplorer.workspace.lessons.fields import about, only, typed, words_in
from wvexplorer.workspace.lessons.sources import (
    Files,
    Setup,
    named_source,
    start_from_corpus,
    start_from_source,
    start_from_state,
)
from wvexplorer.workspace.state.state import State
from wvexplorer.workspace.storage import version_1, version_2, version_3
from wvexplorer.workspace.storage.state_json import Json, state_from_json

VIEWS = ("map", "counts", "dimensions", "documents", "scores", "compare")
PANELS = ("words", "relations", "explain")
AUTO = "auto"  # stands for "not set", for which TOML has no value
_RECORDS = {1: version_1, 2: version_2, 3: version_3}
_ENDS_A_QUESTION = {"select", "arithmetic", "axes", "isolate", "layout"}


def starts_afresh(table: Json) -> bool:
    return bool(table.keys() & {"source", "corpus", "state"})


def set_up(setup: Setup, table: Json) -> State:
    if "source" in table and "corpus" in table:
        raise InputError("Give either a source or a corpus, not both.")
    setup.saved.pop("camera", None)  # it would mean nothing once the plane has changed
    for name in filter(table.__contains__, SETTINGS):
        with about(name):
            if name in _ENDS_A_QUESTION and not table.keys() & {"around", "analogy"}:
                setup.saved.pop("trail", None)
            try:
                changes = SETTINGS[name](setup, table[name])
                setup.saved |= changes
                state_from_json(setup.saved, setup.version)
            except InputError as error:
                if not str(error).startswith(invalid := "The state is not valid: "):
                    raise
                raise InputError(str(error).removeprefix(invalid).replace("`$.", "`")) from error
    # Fields that are written as in a workspace, such as `uses`, may name locations too.
    return relocated(state_from_json(setup.saved, setup.version), setup.files.locations)


def _as_saved(name: str, setup: Setup, value: object) -> Json:
    """A field that is written as in a workspace. A table changes only what it names."""
    if isinstance(value, dict) and isinstance(before := setup.saved.get(name, {}), dict):
        return {name: before | value}
    return {name: None if value == AUTO else value}


def _changed_recipe(setup: Setup, recipe: Json, value: object) -> Json:
    known = _RECORDS[setup.version].Recipe.__struct_fields__
    only(changes := typed(value, Json), known, "setting")
    changed = recipe | {"resolved": AUTO} | changes  # that was for the settings as they were
    return {name: each for name, each in changed.items() if each != AUTO}


def _recipe(setup: Setup, value: object) -> Json:
    return {"recipe": _changed_recipe(setup, setup.saved.get("recipe", {}), value), "epoch": None}


def _compare(setup: Setup, value: object) -> Json:
    changes, own = dict(typed(value, Json)), setup.saved
    named = named_source(changes.pop("source"), setup.files) if "source" in changes else own
    recipe = (own if named["source"] == own["source"] else named).get("recipe", {})
    other = [named["source"], _changed_recipe(setup, recipe, changes)]
    held = {"other": other} if setup.version == 1 else {"others": [other]}
    return _as_saved("comparing", setup, held)


def _comparing(setup: Setup, value: object) -> Json:
    known = _RECORDS[setup.version].Comparing.__struct_fields__
    only(fields := dict(typed(value, Json)), [n for n in known if n not in ("other", "others")])
    if "questions" in fields:
        fields["questions"] = [setup.files.existing((n,))[0] for n in words_in(fields["questions"])]
    return _as_saved("comparing", setup, fields)


def _scoring(setup: Setup, value: object) -> Json:
    if (fields := dict(typed(value, Json))).get("path"):
        (fields["path"],) = setup.files.existing((typed(fields["path"], str),))
    return _as_saved("scoring", setup, fields)


def _counts(setup: Setup, value: object) -> Json:
    cleared = {"cell": None} if (fields := typed(value, Json)).get("cell") in (AUTO, []) else {}
    return _as_saved("counts", setup, fields | cleared)


def _relation(given: object, files: Files) -> tuple[str, version_1.Pairs]:
    expected = "a relation's name, or a table such as { name = ..., pairs = ... }"
    fields = {"name": given} if isinstance(given, str) else typed(given, Json, expected)
    only(fields, ("name", "pairs", "file", "first"))
    with about("name"):
        name = typed(fields.get("name", ""), str)
    if "pairs" in fields:
        with about("pairs"):
            pairs = typed(fields["pairs"], version_1.Pairs, 'a list such as [["man", "woman"]]')
    elif "file" in fields:
        pairs = ()
        if path := files.readable(typed(fields["file"], str)):
            listed = read_pairs(path).lists[0]
            name, pairs = name or listed.name, listed.pairs
    else:
        only([name], shipped_relations(), "relation")
        pairs = shipped_relations()[name]
    with about("first"):
        first = typed(fields.get("first", len(pairs) or 1), version_1.Count, "1 or more")
    return name or "arrows", pairs[:first]


def _arrows(setup: Setup, value: object) -> Json:
    named: Json = {}
    name = ""
    for given in value if isinstance(value, list) else [value]:
        name, pairs = _relation(given, setup.files)
        named[name] = list(dict.fromkeys([*named.get(name, ()), *pairs]))
    relations = [{"name": n, "pairs": named[n], "colour": i} for i, n in enumerate(named)]
    return {"relations": relations, "active_relation": name, "selected_pairs": []}


def _select(setup: Setup, value: object) -> Json:
    """The results of arithmetic last as long as they are in use."""
    selection, state = list(dict.fromkeys(words_in(value))), setup.saved
    used = {*selection, *state.get("axes", {}).get("terms", ())}
    points = [p for p in state.get("points", ()) if p["kind"] != "expression" or p["name"] in used]
    return {"selection": selection, "points": points}


def _arithmetic(setup: Setup, value: object) -> Json:
    text = " ".join(typed(value, str).split())
    points = [point for point in _select(setup, [])["points"] if point["name"] != text]
    points.append({"name": text, "kind": "expression", "text": text})
    return {"selection": [text], "points": points, "selected_pairs": []}


def _around(setup: Setup, value: object) -> Json:
    selected = _select(setup, value)
    if not (words := selected["selection"]):
        return selected | {"trail": []}
    return selected | {"trail": [{"kind": "words" if words[1:] else "word", "terms": words}]}


def _analogy(setup: Setup, value: object) -> Json:
    words = typed(value, tuple[str, str, str], 'three words, such as ["man", "king", "woman"]')
    asked = {"kind": "analogy", "terms": words}
    return _arithmetic(setup, analogy_text(*words)) | {"trail": [asked]}


def _axes(setup: Setup, value: object) -> Json:
    if isinstance(value, str):
        only([value], ("all", "words", "arrows", "relation", "pair"), "kind of axes")
        terms = setup.saved.get("selection", ()) if value in ("words", "pair") else ()
        value = {"kind": value, "terms": terms}
    return {"axes": value}


def _groups(setup: Setup, value: object) -> Json:
    given = typed(value, str | dict[str, list[str]], "a file, or a table of lists of words")
    if isinstance(given, str):
        shipped = RESOURCES / "atlas" / "parts-of-speech.csv"
        path = shipped if given == shipped.stem else setup.files.readable(given)
        given = parse_groups(read_text(path), path.name) if path else {}
    groups = [{"name": name, "words": words} for name, words in given.items()]
    return {"groups": groups, "colouring": {"by": "groups" if groups else "none"}}


def _choice(name: str, known: tuple[str, ...], _: Setup, value: object) -> Json:
    only([chosen := typed(value, str)], known, name)
    return {name: "words" if chosen == "none" else chosen}


_AS_SAVED = ("epoch", "metric", "unit", "commonest", "tool", "analogy_method", "selected_pairs")
_NEWLY_SAVED = [
    name
    for name in version_3.State.__struct_fields__
    if name not in version_1.State.__struct_fields__
]

# Applied in this order, whatever their order in the file.
SETTINGS: dict[str, Callable[[Setup, object], Json]] = {
    "source": start_from_source,
    "corpus": start_from_corpus,
    "state": start_from_state,
    "recipe": _recipe,
    "compare": _compare,
    "arrows": _arrows,
    "points": partial(_as_saved, "points"),
    "select": _select,
    "arithmetic": _arithmetic,
    "around": _around,
    "analogy": _analogy,
    "isolate": lambda _, value: {"isolated": [words] if (words := words_in(value)) else []},
    "axes": _axes,
    "groups": _groups,
    "colouring": lambda s, v: _as_saved("colouring", s, {"by": v} if isinstance(v, str) else v),
    "camera": lambda _, value: {"camera": None if value in ("selection", AUTO) else value},
    "view": partial(_choice, "view", VIEWS),
    "panel": partial(_choice, "panel", (*PANELS, "none")),
    "counts": _counts,
    "comparing": _comparing,
    "scoring": _scoring,
    **{name: partial(_as_saved, name) for name in ("geometry", *_AS_SAVED, *_NEWLY_SAVED)},
}


def setting_names(version: int) -> list[str]:
    """A field of the state can be set from the version on that first saved it."""
    newer = set(_NEWLY_SAVED) - set(_RECORDS[version].State.__struct_fields__)
    if version == 1:
        newer |= {"state", "around", "analogy", "scoring"}
    return [name for name in SETTINGS if name not in newer]
