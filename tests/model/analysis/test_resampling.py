from collections import Counter

import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors

from wvexplorer.analyses.stability import stable_neighbors
from wvexplorer.model.analysis.resampling import mixed_rebuilds, passage_starts, rebuilds
from wvexplorer.model.analysis.shared import rank_shifts, same_text_baseline, share
from wvexplorer.model.build.pipeline import build_from_documents
from wvexplorer.model.errors import InputError
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text.document import Document

TOPICS = [[f"{topic}{n}" for n in range(11)] for topic in "abcdefgh"]
EVERY_WORD = [word for topic in TOPICS for word in topic]


def sentences(topics, count, seed=0):
    random = np.random.default_rng(seed)
    return [random.choice(topics[n], 6).tolist() for n in random.integers(len(topics), size=count)]


def built(lines, **settings):
    text = " ".join(" ".join(line) + "." for line in lines)
    return build_from_documents(
        [Document("", text)], Recipe(**{"dim": 8, "min_count": 1} | settings)
    )


def test_stability_equals_that_of_building_the_drawn_texts_afresh():
    lines = sentences([EVERY_WORD[:30]], 90)
    whole, times = built(lines), Counter()
    for number in range(20):  # In so short a text, each sentence is a passage.
        drawn = np.random.default_rng([0, number]).integers(90, size=90)
        again = built([lines[n] for n in drawn]).embedding
        nearest = NearestNeighbors(n_neighbors=10, metric="cosine").fit(again.vectors).kneighbors()
        times.update(again.words[row] for row in nearest[1][again.index("a0")])
    found = stable_neighbors(whole, "a0")
    assert [each.word for each in found] == [n.word for n in whole.embedding.neighbors("a0")]
    assert [each.share for each in found] == [times[each.word] / 20 for each in found]
    assert found[0].count == sum(line.count(found[0].word) for line in lines)


def test_real_neighbours_stay_and_those_of_a_shuffled_text_do_not():
    assert min(n.share for n in stable_neighbors(built(sentences(TOPICS, 600)), "a0")) == 1
    noise = stable_neighbors(built(sentences([EVERY_WORD], 600)), "a0")
    assert np.mean([each.share for each in noise]) < 0.5 and max(n.share for n in noise) < 0.9


@pytest.mark.parametrize("settings", [{}, {"context": "document"}, {"boundary": "document"}])
def test_a_word_that_is_not_drawn_has_no_vector(settings):
    lines = [["once", "a0", "a1"], *sentences(TOPICS, 60)]
    documents = [Document(str(n), " ".join(line) + ".") for n, line in enumerate(lines)]
    whole = build_from_documents(documents, Recipe(**settings))
    row = whole.embedding.index("once")
    drawn = [0 in np.random.default_rng([0, n]).integers(61, size=61) for n in range(8)]
    assert [each.usable[row] for each in rebuilds(whole, range(8))] == drawn != [True] * 8


def test_chapters_keep_their_own_passages():
    chapters = (
        f"Chapter {n + 1}\n\n" + " ".join(" ".join(line) + "." for line in sentences([topic], 60))
        for n, topic in enumerate(TOPICS)
    )
    recipe = Recipe(context="document", document="chapter")
    whole = build_from_documents([Document("", "\n\n".join(chapters))], recipe)
    for again in (*rebuilds(whole, range(3)), *mixed_rebuilds(whole, whole)):
        assert again.distance("d0", "d1").cosine == pytest.approx(1)
        assert again.distance("d0", "e0").cosine == pytest.approx(0, abs=1e-5)


def test_a_text_without_breaks_is_cut_and_a_short_one_refused():
    endless = built([EVERY_WORD * 25]).tokens
    assert passage_starts(endless, "sentence").tolist() == list(range(0, 2200, 100))
    with pytest.raises(InputError, match=r"too short to resample.* it has 5"):
        stable_neighbors(built(sentences([["a", "b", "c"]], 5)), "a")


def test_the_baseline_is_what_two_samples_give_and_a_real_change_falls_below_it():
    def overlaps(first, second):
        builds = [built(first), built(second)]
        shared = share([each.embedding for each in builds])
        overlap = np.mean([each.overlap for each in rank_shifts(shared)])
        return overlap, same_text_baseline(shared, builds).mean

    broad = [EVERY_WORD[:44], EVERY_WORD[44:]]
    overlap, baseline = overlaps(sentences(broad, 500), sentences(broad, 500, seed=1))
    assert overlap == pytest.approx(baseline, abs=0.05) and baseline < 0.4
    across = list(map(list, zip(*TOPICS, strict=True)))
    overlap, baseline = overlaps(sentences(TOPICS, 500), sentences(across, 500))
    assert overlap < baseline - 0.1
