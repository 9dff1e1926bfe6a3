from dataclasses import replace

from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.state import Bookmark, State
from wvexplorer.workspace.state.unsaved import has_unsaved_work


def test_going_to_a_saved_bookmark_is_not_unsaved_work_but_adding_to_it_is():
    early = edits.draw_arrow(State(), "a", "b")
    saved = replace(edits.draw_arrow(early, "c", "d"), bookmarks=(Bookmark("early", early),))
    shown = replace(early, bookmarks=saved.bookmarks)
    assert not has_unsaved_work(shown, saved)
    assert has_unsaved_work(edits.draw_arrow(shown, "e", "f"), saved)
    assert has_unsaved_work(replace(shown, bookmarks=()), saved)
