import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import orthogonal_procrustes
from scipy.stats import ortho_group
from sklearn.preprocessing import normalize

import wvexplorer as wv
from wvexplorer.cli import main
from wvexplorer.model.linalg import csls
from wvexplorer.model.vectors import translation


def languages(words=150, dims=(8, 8), noise=0.0, seed=0):
    """`a7` is `b7`. The second is turned, and its rows are in another order."""
    random, wide = np.random.default_rng(seed), max(dims)
    meanings = np.pad(random.normal(size=(words, min(dims))), ((0, 0), (0, wide - min(dims))))
    first, second = (
        meanings[:, :dim] @ ortho_group.rvs(dim, random_state=random)
        + noise * random.normal(size=(words, dim))
        for dim in dims
    )
    order = random.permutation(words)
    return (
        wv.Embedding([f"a{row}" for row in range(words)], first),
        wv.Embedding([f"b{row}" for row in order], 5 * second[order]),
    )


def pairs(*rows):
    return [(f"a{row}", f"b{row}") for row in range(*rows)]


@settings(max_examples=8, deadline=None)
@given(st.integers(0, 99), st.tuples(st.integers(8, 12), st.integers(8, 12)))
def test_a_planted_rotation_is_recovered(seed, dims):
    found = wv.align(*languages(dims=dims, seed=seed), pairs(50))
    assert (found.precision_at_1, found.tested, found.chance) == (1, 10, 1 / 150)
    np.testing.assert_allclose(found.vectors["a99"], found.target["b99"], atol=1e-3)
    assert found.translate("b99", 1, back=True)[0].word == "a99"


def test_the_first_fit_is_scipys(monkeypatch):
    monkeypatch.setattr(translation, "ROUNDS", 1)
    monkeypatch.setattr(translation, "mutual_best", lambda *_: (np.empty((0, 2), int), None))
    a, b = languages(noise=0.2)
    x, y = (normalize(normalize(e.vectors) - normalize(e.vectors).mean(axis=0)) for e in (a, b))
    rotation, _ = orthogonal_procrustes(x[:50], y[[b.index(word) for _, word in pairs(50)]])
    np.testing.assert_allclose(wv.align(a, b, pairs(50)).vectors.vectors, x @ rotation, atol=1e-4)


def test_self_learning_mends_a_short_dictionary(monkeypatch):
    given = *languages(400, (12, 12), 0.25), pairs(10), pairs(200, 400)
    learned = wv.align(*given).precision_at_1
    monkeypatch.setattr(translation, "LEARNED_FROM", 1)
    assert learned > wv.align(*given).precision_at_1 + 0.1


@pytest.mark.parametrize("in_bound", [15, 1_000])
def test_csls_is_exact_however_loose_its_bound(monkeypatch, in_bound):
    monkeypatch.setattr(csls, "_IN_BOUND", in_bound)
    found = wv.align(*languages(300, noise=0.4), pairs(100), pairs(200, 300))
    cosines = found.vectors.vectors @ found.target.vectors.T
    crowding = [np.sort(each, axis=1)[:, -10:].mean(axis=1) for each in (cosines, cosines.T)]
    scores = 2 * cosines - crowding[0][:, None] - crowding[1]
    ranks = [(scores[n] > scores[n, found.target.index(f"b{n}")]).sum() for n in range(200, 300)]
    assert 0.2 < found.precision_at_1 == np.mean(np.less(ranks, 1)) < 0.9
    assert found.precision_at_5 == np.mean(np.less(ranks, 5))
    for row in range(10):
        best, answers = np.argsort(-scores[row])[:7], found.translate(f"a{row}", 7)
        assert [each.word for each in answers] == [found.target.words[n] for n in best]
        np.testing.assert_allclose([each.score for each in answers], scores[row, best], atol=1e-5)


def test_several_translations_and_zero_vectors():
    a, b = languages()
    a = wv.Embedding([*a.words, "void"], np.vstack([a.vectors, np.zeros(8)]))
    b = wv.Embedding([*b.words, "vide"], np.vstack([b.vectors, np.zeros(8)]))
    found = wv.align(a, b, [*pairs(50), ("void", "vide")], [("a99", "b3"), *pairs(99, 101)])
    assert (found.precision_at_1, found.tested, len(found.dictionary)) == (1, 2, 50)
    assert len(found.translate("a1", 500)) == 150
    with pytest.raises(wv.InputError, match="zero vector"):
        found.translate("void")


def test_identical_spellings_serve_and_keep_their_language():
    a, b = languages()
    b = wv.Embedding([w.replace("b", "a") if int(w[1:]) < 40 else w for w in b.words], b.vectors)
    found = wv.align(a, b)
    assert found.translate("a99")[0].word == "b99"
    assert found.both.neighbors("a5")[0].word == "a5@ta"
    assert found.across([("a5@ta", "a6"), ("a1", "a2")]) == [("a6", "a5")]


def test_too_little_is_said_plainly():
    with pytest.warns(UserWarning, match="dictionary is too small"):
        assert wv.align(*languages(), pairs(3)).precision_at_1 is None
    with pytest.warns(UserWarning, match="too small or too unlike"):
        wv.align(*languages(noise=9), pairs(150))
    with pytest.raises(wv.InputError, match="needs a dictionary"):
        wv.align(*languages())
    with pytest.raises(wv.InputError, match="source's words come first"):
        wv.align(*languages()[::-1], pairs(50))


def test_the_commands(tmp_path, capsys):
    files = [str(tmp_path / name) for name in ("a.vec", "b.vec", "pairs.txt")]
    for each, file in zip(languages(), files, strict=False):
        wv.save(each, file)
    unknown = [(f"x{n}", "y") for n in range(6_000)]  # more than a relation may have
    (tmp_path / "pairs.txt").write_text("\n".join(map(" ".join, pairs(50) + unknown)))

    def run(*arguments):
        assert main([*arguments, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    assert run("translate", *files[:2], "a99", "--pairs", files[2])[0]["word"] == "b99"
    assert run("align", *files[:2], "--pairs", files[2])["precision_at_1"] == 1
    (tmp_path / "pairs.txt").write_text("a1,a2")
    shape = run("geometry", files[0], "--step", "drop-top:2", "--step", f"remove:{files[2]}")
    expected = wv.load(files[0]).drop_top(2).remove_direction([("a1", "a2")]).geometry()
    assert shape["top_share"] == pytest.approx(expected.top_share, abs=1e-5)
    assert shape["hubs"][0] == vars(expected.hubs[0])
    assert main(["geometry", files[0], "--step", "drop-top:x"]) == 1


def test_a_shared_spelling_beside_its_translation_is_the_targets_word():
    source, target = languages(dims=(8, 8))
    target = wv.Embedding(["a5" if w == "b7" else w for w in target.words], target.vectors)
    found = wv.align(source, target, pairs(60))
    assert (
        found.as_partner("a5", "a7") == found.both.words[len(source) + target.index("a5")] != "a5"
    )
    assert found.as_partner("a5", "a5") == "a5"
