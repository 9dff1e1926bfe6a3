from itertools import combinations

import numpy as np
import pytest
from scipy.stats import false_discovery_control

import wvexplorer as wv
from wvexplorer.model.change import following
from wvexplorer.model.change import ranking as control
from wvexplorer.model.change.following import neighbours_in_slices, path_of
from wvexplorer.model.change.ranking import corrected, p_values, rank_files, shared_basis
from wvexplorer.model.change.split import RANDOM_HALVES, split_corpus
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text.document import Document
from wvexplorer.model.text.tokenize import tokenize
from wvexplorer.model.vectors.embedding import Embedding

TOPICS = [[f"{topic}x{letter}" for letter in "abcdefghij"] for topic in "klmnopqr"]


def corpus(seed, slices=2, change=lambda word, random: word, dim=8):
    """Each sentence is of one topic. The last slice's words go through `change`."""
    random, texts = np.random.default_rng(seed), []
    for number in range(60):
        topics = random.integers(len(TOPICS), size=random.integers(15, 40))
        lines = [list(random.choice(TOPICS[topic], 6)) for topic in topics]
        if number % slices == slices - 1:
            lines = [[change(word, random) for word in line] for line in lines]
        texts.append(lines)
    documents = [
        Document(str(n), ". ".join(map(" ".join, lines)), metadata={"era": str(n % slices)})
        for n, lines in enumerate(texts)
    ]
    tokens = tokenize(documents)
    return (
        texts,
        shared_basis(tokens, Recipe(window=2, dim=dim, decay="flat")),
        split_corpus(tokens, "era"),
    )


def by_hand(texts, words):
    counts = np.zeros((len(words), len(words)))
    for line in (line for lines in texts for line in lines):
        for (i, a), (j, b) in combinations(enumerate(map(words.index, line)), 2):
            counts[a, b] += j - i <= 2
            counts[b, a] += j - i <= 2
    contexts = counts.sum(axis=0) ** 0.75
    return np.log(np.maximum(counts / counts.sum(1)[:, None] / (contexts / contexts.sum()), 1))


def unit(rows):
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


def test_scores_neighbours_and_cosines_match_a_dense_calculation():
    texts, space, split = corpus(0, slices=3, dim=40)
    ranking, words = control.rank_change(space, split), space.counts.rows
    _, values, right = np.linalg.svd(by_hand(texts, words))

    def project(owners):
        hands = (
            [t for t, owner in zip(texts, owners, strict=True) if owner == n] for n in range(3)
        )
        return np.array([by_hand(hand, words) @ right[:40].T for hand in hands])

    def distances(projected):
        pairs = combinations(unit(projected[..., :30]), 2)
        return np.mean([1 - (a * b).sum(axis=1) for a, b in pairs], axis=0)

    real = project(np.arange(60) % 3)
    shuffled = [project(split.shuffle(0, n).owners) for n in range(ranking.shuffles)]
    expected = distances(real) / np.mean(list(map(distances, shuffled)), axis=0)
    assert [ranking.by_word[word].score for word in words] == pytest.approx(expected, rel=1e-3)
    counted = [sum(line.count(words[0]) for t in texts[n::3] for line in t) for n in range(3)]
    assert list(ranking.by_word[words[0]].counts) == counted

    def cosines(projected):
        vectors = unit(projected / np.sqrt(values[:40]))
        return np.einsum("swd,sd->sw", vectors, vectors[:, 0])

    lists = neighbours_in_slices(ranking.slices, 0, 3)
    nearest = np.argsort(-cosines(real), axis=1)[:, 1:4]
    assert [[words.index(near.word) for near in found] for found in lists] == nearest.tolist()
    pair = following.cosines_with_band(ranking, 0, other := nearest[0, 0])
    assert [each.cosine for each in pair] == pytest.approx(cosines(real)[:, other], abs=1e-3)
    chance = np.mean([cosines(each)[:, other] for each in shuffled], axis=0)
    assert [each.chance for each in pair] == pytest.approx(chance, abs=1e-3)
    spread = np.std([cosines(each)[:, other] for each in shuffled])
    assert all(1.5 * spread < each.cosine - each.low < 5 * spread for each in pair)


def test_planted_changes_are_found_and_a_word_that_only_gets_rare_is_not():
    swaps = {"kxa": "lxa", "lxa": "kxa", "mxb": "nxb"}

    def change(word, random):
        is_thinned = word in ("oxa", "pxa", "qxa") and random.random() < 0.85
        return "" if is_thinned else swaps.get(word, word)

    _, space, split = corpus(1, change=change)
    early = []
    ranking = control.rank_change(space, split, offer=early.append)
    # Their neighbours' company has changed too, and may rank among them.
    assert all(ranking.by_word[word].is_finding for word in ("kxa", "lxa", "nxb"))
    assert ranking.words[0].word in ("kxa", "lxa")
    assert not any(ranking.by_word[word].is_finding for word in TOPICS[-1])
    assert not any(ranking.by_word[word].is_finding for word in ("oxa", "pxa", "qxa"))
    assert "mxb" not in ranking.by_word
    assert [(each.is_final, each.words[0].p_value) for each in early] == [(False, None)]
    row = ranking.slices.lexicon.find("kxa")
    path = path_of(ranking.slices, row, neighbours_in_slices(ranking.slices, row))
    for topic, step in (("k", 0), ("l", 1)):
        centre = path.places[[word[0] == topic for word in path.words]].mean(axis=0)
        assert min(path.steps, key=lambda n: np.linalg.norm(path.steps[n] - centre)) == step


def test_random_halves_give_no_findings_and_say_so():
    _, space, _ = corpus(2)
    halves = (split_corpus(space.tokens, RANDOM_HALVES, seed=seed) for seed in range(3))
    for ranking in (control.rank_change(space, each) for each in halves):
        assert ranking.verdict.startswith("No findings")
        assert np.mean([each.score for each in ranking.words]) == pytest.approx(1, abs=0.15)


def test_a_long_text_shuffles_on_only_if_a_lone_word_needs_it(monkeypatch):
    monkeypatch.setattr(control, "_LONG_TEXT", 0)
    assert control.rank_change(*corpus(3)[1:]).shuffles == 8
    monkeypatch.setattr(control, "p_values", lambda distances, _: lone(*distances.shape))
    ranking = control.rank_change(*corpus(3)[1:])
    assert (ranking.shuffles, len(ranking.findings)) == (24, 1)


def lone(rows, words):
    """One word beats every shuffle of every word."""
    return np.r_[1 / (1 + (rows - 1) * words), np.ones(words - 1)]


def test_p_values_are_uniform_under_chance_whatever_the_frequency():
    random = np.random.default_rng(0)
    rarities = np.geomspace(1e-3, 0.4, 6000) * random.lognormal(0, 0.2, (9, 6000))
    distances = rarities**0.7 * random.lognormal(0, 0.1 + rarities.mean(axis=0), (9, 6000))
    p = p_values(distances, rarities)
    for third in np.split(p, 3):
        assert [np.mean(third <= level) for level in (0.05, 0.5)] == pytest.approx(
            [0.05, 0.5], rel=0.3
        )
    assert corrected(p) == pytest.approx(false_discovery_control(p))


def test_files_are_aligned_whatever_their_turn_and_width():
    random = np.random.default_rng(0)
    words, vectors = [f"word{n}" for n in range(200)], random.normal(size=(200, 8))
    moved = np.r_[-vectors[:1], vectors[1:]] @ np.linalg.qr(random.normal(size=(12, 12)))[0][:8]
    sides = [
        Embedding(words, vectors),
        Embedding(words[::-1], moved[::-1]),
        Embedding(words, -vectors),
    ]
    ranking = rank_files("abc", sides)
    assert ranking.words[0].word == "word0"
    assert ranking.words[0].distance == pytest.approx(4 / 3) and ranking.words[1].distance < 0.05
    assert ranking.slices.vectors[0, 1:] == pytest.approx(ranking.slices.vectors[1, 1:], abs=0.02)
    assert "no control" in ranking.verdict
    compared = [(each.word, each.score) for each in wv.compare(*sides[:2]).words]
    assert compared == [(each.word, each.score) for each in rank_files("ab", sides[:2]).words]


def test_content_words_come_first_and_then_findings(monkeypatch):
    monkeypatch.setitem(globals(), "TOPICS", [["we", *TOPICS[0][1:]], *TOPICS[1:]])
    swaps = {"we": "lxa", "lxa": "we", "mxb": "nxb"}
    ranking = control.rank_change(*corpus(1, change=lambda word, _: swaps.get(word, word))[1:])
    assert (ranking.words[0].word, ranking.words[-1].word) == ("lxa", "we")
    assert ranking.words[-1].is_finding and "“we” is listed last" in ranking.verdict
    flags = [each.is_finding for each in ranking.words[:-1]]
    assert flags == sorted(flags, reverse=True)


def test_made_up_parties_give_findings_only_if_authors_are_ignored():
    random, documents = np.random.default_rng(1), []
    for author in range(12):
        # Each has the words in topics of their own, a little unlike everyone else's.
        own = np.array(TOPICS)
        own[:, :3] = random.permuted(own[:, :3], axis=0)
        for number in range(5):
            text = ". ".join(
                " ".join(random.choice(own[n], 6)) for n in random.integers(8, size=60)
            )
            metadata = {"party": "ab"[author % 2], "author": f"author {author}"}
            documents.append(Document(f"{author} {number}", text, metadata=metadata))
    tokens = tokenize(documents)
    basis = shared_basis(tokens, Recipe(dim=8))
    grouped, plain = (
        control.rank_change(basis, split_corpus(tokens, "party", group=each))
        for each in ("auto", None)
    )
    assert len(plain.findings) > 5 and not grouped.findings
    assert "same “author” were kept together" in grouped.verdict
    bands = [following.cosines_with_band(each, 0, 1)[0] for each in (grouped, plain)]
    assert bands[0].cosine == bands[1].cosine and bands[0].low != bands[1].low
