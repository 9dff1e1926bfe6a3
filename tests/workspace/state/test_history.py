from hypothesis import given
from hypothesis import strategies as st

from wvexplorer.workspace.state.history import History
from wvexplorer.workspace.state.state import State

A, B, C = (State(commonest=number) for number in (1, 2, 3))


def test_a_run_of_one_edit_merges_but_not_across_an_undo_or_another_edit():
    dragged = History(A).after("drag", B, merge=True).after("drag", C, merge=True)
    assert (dragged.present, dragged.past) == (C, (("drag", A),))
    assert len(dragged.after("cut", B, merge=True).past) == 2
    assert len(dragged.after("cut", B).undone().after("drag", A, merge=True).past) == 2


def test_amending_keeps_what_can_be_redone():
    assert History(A).after("edit", B).undone().amended(C).redone().present == B


@given(st.lists(st.sampled_from(["edit", "undo", "redo"])))
def test_it_behaves_as_a_list_with_a_cursor(moves):
    history, states, at = History(State()), [State()], 0
    for number, move in enumerate(moves, 1):
        if move == "edit":
            states, at = [*states[: at + 1], State(commonest=number)], at + 1
            history = history.after("edit", states[at])
        elif move == "undo" and at:
            history, at = history.undone(), at - 1
        elif move == "redo" and at + 1 < len(states):
            history, at = history.redone(), at + 1
        assert history.present == states[at]
        assert (len(history.past), len(history.future)) == (at, len(states) - at - 1)
