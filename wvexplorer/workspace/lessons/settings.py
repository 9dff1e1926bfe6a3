"""What a step's fields do to the state that the step before it left."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from wvexplorer.formats.examples.catalogue import EXAMPLES
from wvexplorer.formats.files.folders import RESOURCES
from wvexplorer.formats.lists.pairs import read_pairs, shipped_relations
from wvexplorer.formats.lists.rows import read_text
from wvexplorer.formats.lists.words import parse_groups
from wvexplorer.model.errors import InputError
from wvexplorer.model.recipe import SETTINGS as RECIPE_SETTINGS
from wvexplorer.model.recipe import Recipe, chosen_settings, recipe_from
from wvexplorer.workspace.lessons.fields import about, only, typed
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.source import EXAMPLE, HUB, Source, source_at
from wvexplorer.workspace.state.state import Axes, Group, Pair, Point, State
from wvexplorer.workspace.storage.state_json import state_from_json

VIEWS = ("map", "counts", "dimensions", "documents", "scores", "compare")
PANELS = ("words", "relations", "explain")
AUTO = "auto"
"""Stands for "not set", for which TOML has no value."""


def set_up(state: State, table: dict[str, Any], folder: Path) -> State:
    if "source" in table and "corpus" in table:
        raise InputError("Give either a source or a corpus, not both.")
    state = replace(state, camera=None)  # it would mean nothing once the plane has changed
    for name, apply in SETTINGS.items():
        if name in table:
            with about(name):
                state = apply(state, table[name], folder)
    return state


def _as_saved(name: str, state: State, value: object, _: Path | None = None) -> State:
    """A field that is written as it is in a saved workspace."""
    try:
        return state_from_json({name: None if value == AUTO else value}, state)
    except InputError as error:
        reason = str(error).removeprefix("The state is not valid: ").replace("`$.", "`")
        raise InputError(reason) from error


def _words(value: object) -> tuple[str, ...]:
    given = typed(value, str | list[str], 'a word, or a list such as ["cat", "dog"]')
    return (given,) if isinstance(given, str) else tuple(given)


def _existing(name: str, folder: Path) -> Path:
    try:
        path = folder / Path(name).expanduser()
        path.stat()
    except (OSError, RuntimeError, ValueError) as error:
        raise InputError(f"There is no file '{name}'; paths start from {folder}.") from error
    return path


def _located(value: object, folder: Path) -> Source:
    names = typed(value, str | list[str], 'a name such as "example:pets", or a list of files')
    if not names:
        raise InputError("It is empty.")
    if isinstance(names, list):
        return source_at(_existing(name, folder) for name in names)
    if names.startswith(EXAMPLE):
        only([names.removeprefix(EXAMPLE)], EXAMPLES, "example")
    return source_at([names if names.startswith((EXAMPLE, HUB)) else _existing(names, folder)])


def _source(_: State, value: object, folder: Path) -> State:
    source = _located(value, folder)
    return State(source, source.usual_recipe())


def _corpus(_: State, value: object, _folder: Path) -> State:
    if not (text := typed(value, str).strip()):
        raise InputError("It is empty.")
    return State(Source(text=text))


def _changed(recipe: Recipe, value: object) -> Recipe:
    changes = typed(value, dict[str, Any])
    only(changes, RECIPE_SETTINGS, "setting")
    wanted = chosen_settings(recipe) | {n: None if v == AUTO else v for n, v in changes.items()}
    return _as_saved("recipe", State(), chosen_settings(recipe_from(wanted))).recipe


def _recipe(state: State, value: object, _: Path) -> State:
    return replace(state, recipe=_changed(state.recipe, value), epoch=None)


def _compare(state: State, value: object, folder: Path) -> State:
    changes = dict(typed(value, dict[str, Any]))
    source = _located(changes.pop("source"), folder) if "source" in changes else state.source
    recipe = _changed(state.recipe if source == state.source else source.usual_recipe(), changes)
    return replace(state, comparing=replace(state.comparing, other=(source, recipe)))


def _comparing(state: State, value: object, folder: Path) -> State:
    fields = dict(typed(value, dict[str, Any]))
    only(fields, ("page", "all_methods", "questions", "training_chart"))
    if "questions" in fields:
        fields["questions"] = [str(_existing(n, folder)) for n in _words(fields["questions"])]
    return _as_saved("comparing", state, fields)


def _counts(state: State, value: object, _: Path) -> State:
    fields = typed(value, dict[str, Any])
    cleared = {"cell": None} if fields.get("cell") in (AUTO, []) else {}
    return _as_saved("counts", state, fields | cleared)


def _relation(given: object, folder: Path) -> tuple[str, tuple[Pair, ...]]:
    expected = "a relation's name, or a table such as { name = ..., pairs = ... }"
    fields = {"name": given} if isinstance(given, str) else typed(given, dict[str, Any], expected)
    only(fields, ("name", "pairs", "file", "first"))
    with about("name"):
        name = typed(fields.get("name", ""), str)
    if "pairs" in fields:
        with about("pairs"):
            pairs = typed(fields["pairs"], tuple[Pair, ...], 'a list such as [["man", "woman"]]')
    elif "file" in fields:
        listed = read_pairs(_existing(typed(fields["file"], str), folder)).lists[0]
        name, pairs = name or listed.name, listed.pairs
    else:
        only([name], shipped_relations(), "relation")
        pairs = shipped_relations()[name]
    with about("first"):
        if (first := typed(fields.get("first", len(pairs) or 1), int)) < 1:
            raise InputError("It must be 1 or more.")
    return name or "arrows", pairs[:first]


def _arrows(state: State, value: object, folder: Path) -> State:
    state = replace(state, relations=(), active_relation="", selected_pairs=())
    for given in value if isinstance(value, list) else [value]:
        name, pairs = _relation(given, folder)
        state = edits.add_pairs(state, pairs, name)
    return state


def _select(state: State, value: object, _: Path) -> State:
    return edits.select(state, _words(value))


def _arithmetic(state: State, value: object, _: Path) -> State:
    text = " ".join(typed(value, str).split())
    return edits.add_point(edits.clear_selection(state), Point(text, "expression", text))


def _isolate(state: State, value: object, _: Path) -> State:
    words = _words(value)
    return replace(state, isolated=(words,) if words else ())


def _axes(state: State, value: object, _: Path) -> State:
    if isinstance(value, str):
        only([value], ("all", "words", "arrows", "relation", "pair"), "kind of axes")
        value = {"kind": value, "terms": state.selection if value in ("words", "pair") else ()}
    return _as_saved("axes", replace(state, axes=Axes()), value)


def _groups(state: State, value: object, folder: Path) -> State:
    given = typed(value, str | dict[str, list[str]], "a file, or a table of lists of words")
    if isinstance(given, str):
        shipped = RESOURCES / "atlas" / "parts-of-speech.csv"
        path = shipped if given == shipped.stem else _existing(given, folder)
        given = parse_groups(read_text(path), path.name)
    return edits.set_groups(state, (Group(name, tuple(words)) for name, words in given.items()))


def _colouring(state: State, value: object, _: Path) -> State:
    return _as_saved("colouring", state, {"by": value} if isinstance(value, str) else value)


def _camera(state: State, value: object, _: Path) -> State:
    return state if value == "selection" else _as_saved("camera", state, value)


def _view(state: State, value: object, _: Path) -> State:
    only([view := typed(value, str)], VIEWS, "view")
    return replace(state, view=view)


def _panel(state: State, value: object, _: Path) -> State:
    only([panel := typed(value, str)], (*PANELS, "none"), "panel")
    return replace(state, panel="words" if panel == "none" else panel)


_AS_SAVED = ("epoch", "metric", "unit", "commonest", "tool", "analogy_method", "selected_pairs")

# Applied in this order, whatever their order in the file.
SETTINGS: dict[str, Callable[[State, object, Path], State]] = {
    "source": _source,
    "corpus": _corpus,
    "recipe": _recipe,
    "compare": _compare,
    "arrows": _arrows,
    "points": partial(_as_saved, "points"),
    "select": _select,
    "arithmetic": _arithmetic,
    "isolate": _isolate,
    "axes": _axes,
    "groups": _groups,
    "colouring": _colouring,
    "camera": _camera,
    "view": _view,
    "panel": _panel,
    "counts": _counts,
    "geometry": partial(_as_saved, "geometry"),
    "comparing": _comparing,
    **{name: partial(_as_saved, name) for name in _AS_SAVED},
}
