import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import wvexplorer as wv

TEXTS = ["The miller ground wheat.", "The baker sold bread."]
WORDS = {"the", "miller", "ground", "wheat", "baker", "sold", "bread"}
FRAME = pd.DataFrame({"year": [1900, 2000], "said": TEXTS, "who": ["Al", pd.NA]})
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize(
    "given",
    [
        TEXTS,
        [" ".join(TEXTS)],
        np.array(TEXTS),
        pd.Series([None, *TEXTS, np.nan, ""]),
        pd.Series([*TEXTS, None], dtype="string"),
        FRAME,
        FRAME.set_index("year"),
        FRAME[["said"]].to_numpy().tolist(),
        FRAME.to_numpy(),
        FRAME.to_dict("list"),
        FRAME.to_dict("records"),
        pa.table({"text": TEXTS}),
        dict(zip("ab", TEXTS, strict=True)),
        [TEXTS, TEXTS[:1]],
    ],
    ids=range(14),
)
def test_texts_as_programs_hold_them(given):
    assert set(wv.count(given, window=1).rows) == WORDS


def test_no_window_runs_from_one_text_into_the_next():
    counts = wv.count(["red fish", "blue fish"], window=2)
    assert counts.matrix[counts.rows.index("red"), counts.columns.index("blue")] == 0


def test_a_frames_other_columns_are_metadata_and_its_text_can_be_chosen():
    frame = pd.concat([FRAME] * 30)
    assert list(wv.change(frame, by="year", min_count=1).slices) == ["1900", "2000"]
    other = frame.assign(title="Of mills")
    assert set(wv.count(other, text_column="title").rows) == {"of", "mills"}


def test_counts_go_into_a_frame_and_show_as_a_matrix():
    counts = wv.count([["<b>", "cat", "<b>"]], window=1)
    cells = [{"word": a, "context": b, "value": 2} for a, b in (("<b>", "cat"), ("cat", "<b>"))]
    assert pd.DataFrame(counts).to_dict("records") == cells
    assert counts.frequencies == {"<b>": 2, "cat": 1}
    assert str(counts).splitlines()[1].split() == ["<b>", "0", "2"]
    assert "<b>" not in counts._repr_html_()


def test_one_string_of_prose_is_told_the_remedy():
    with pytest.raises(wv.InputError, match="put it in a list"):
        wv.count("The cat sat. The dog ran.")
    assert wv.count(["The cat sat. The dog ran."]).frequencies["the"] == 2


def test_paths_and_tokens_are_not_taken_for_texts():
    with pytest.raises(wv.InputError, match=r"my file\.txt does not exist"):
        wv.count(["my file.txt", "other file.txt"])
    assert "new_york" in wv.count([["new york", "is", "big"], ["so", "big"]]).rows
