"""Whatever the window has remembered, it shows what a fresh start would."""

from dataclasses import replace
from functools import cache, partial

import numpy as np
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.workspace.test_store import wait
from wvexplorer.spaces.key import Key, Source
from wvexplorer.spaces.resolver import resolve
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state import edits, trail
from wvexplorer.workspace.state.state import Axes, Colouring, Filter, Group, Point, State
from wvexplorer.workspace.store import Store

KEY = Key(Source(("example:library",)))
WORD = st.sampled_from(["water", "light", "boat", "star", "soup", "garden", "unknown"])
WORDS = st.lists(WORD, min_size=3, max_size=5, unique=True)


def edit(change, *arguments):
    def made(*values):
        return lambda store: store.edit("edit", lambda state: change(state, *values))

    return st.builds(made, *arguments)


def field(name, values):
    return values.map(lambda value: lambda store: store.set("set", **{name: value}))


def arithmetic(state, a, b):
    return edits.add_point(state, Point(f"{a} + {b}", "expression", f"{a} + {b}"))


ACTIONS = st.one_of(
    edit(edits.click_on, WORD),
    edit(edits.draw_arrow, WORD, WORD),
    edit(edits.isolate, WORDS),
    edit(edits.step_out),
    edit(arithmetic, WORD, WORD),
    edit(edits.feature, st.sampled_from([None, 20, 60])),
    edit(edits.set_layout, st.sampled_from(["pca", "3d"])),
    edit(edits.fit_axes, st.sampled_from([Axes(), Axes("arrows"), Axes(components=(1, 2))])),
    edit(edits.set_groups, WORDS.map(lambda words: [Group("mine", tuple(words))])),
    edit(edits.set_filter, st.sampled_from([Filter(), Filter(text="a")])),
    edit(lambda state, word: trail.ask(state, "word", word), WORD),
    edit(lambda state, words: trail.ask(state, "analogy", *words[:3]), WORDS),
    edit(trail.show_uses, WORD),
    edit(trail.show_documents, st.sampled_from(["file", "paragraph"])),
    edit(trail.back),
    field("unit", st.booleans()),
    field("metric", st.sampled_from(["cosine", "euclidean"])),
    field("analogy_method", st.sampled_from(["3cosadd", "3cosmul"])),
    field("colouring", st.sampled_from(["cluster", "similarity", "frequency"]).map(Colouring)),
    st.sampled_from([8, 20]).map(lambda dim: partial(Store.change_recipe, label="dim", dim=dim)),
    st.sampled_from([Store.undo, Store.redo]),
)


def shown(scene):
    drawn, colours = scene.drawn, scene.drawn.colours
    return {
        "rows": list(drawn.embedding.words),
        "places": drawn.layout.coordinates,
        "caption": drawn.layout.fit.caption,
        "colours": colours and {n: v for n, v in vars(colours).items() if n != "title"},
        "regions": [grouping.names for grouping in drawn.regions],
        "neighbours": [each.word for each in drawn.neighbours],
        "points": {name: term.vector for name, term in scene.points.items()},
        "kept": drawn.neighbours_kept(),
    }


@cache
def library():
    return resolve(KEY, {})


@settings(max_examples=40, phases=[Phase.generate])
@given(st.lists(ACTIONS, min_size=4, max_size=12))
def test_a_remembered_scene_equals_a_fresh_one(actions):
    store = Store()
    try:
        store.go_to("open", State(*KEY), replace(library()))
        for action in actions:
            action(store)
            wait(store)
            remembered = shown(store.scene)
            origin = replace(store.scene.space.origin)  # which has a memo of its own
            fresh = resolve(store.state.key, {origin.key: origin})
            np.testing.assert_equal(remembered, shown(Scene(store.state, fresh)))
    finally:
        store.close()
