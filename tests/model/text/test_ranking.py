from collections import Counter

import numpy as np
import pytest
import wordfreq

from wvexplorer.model.text.ranking import rank_words
from wvexplorer.model.text.stopwords import ENGLISH
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces.space import handed_over


def counted(language):
    """The words of a random text, in order of appearance. Its rates differ from the list's."""
    random, words = np.random.default_rng(0), wordfreq.top_n_list(language, 3_000)
    listed = wordfreq.get_frequency_dict(language, "small")
    rates = np.array([listed[word] for word in words]) * random.lognormal(0, 0.8, len(words))
    return Counter(random.choice(words, 200_000, p=rates / rates.sum()).tolist())


def ranked(words):
    return [words[row] for row in rank_words(words).rows]


@pytest.mark.parametrize("language", ["en", "fr", "ru"])
def test_a_sorted_file_keeps_its_order_and_any_other_gets_the_lists(language):
    counts = counted(language)
    by_count = [word for word, _ in counts.most_common()]
    assert rank_words(by_count).by == "file" and ranked(by_count) == by_count
    expected = ranked(sorted(counts))
    assert expected[:3] == wordfreq.top_n_list(language, 3)
    for words in (list(counts), by_count[::-1], sorted(sorted(counts), key=len)):
        assert rank_words(words).by == "list" and ranked(words) == expected


def test_a_sorted_file_without_stop_words_is_still_sorted():
    words = [word for word, _ in counted("en").most_common() if word not in ENGLISH]
    assert rank_words(words).by == "file"


def test_other_spellings_and_the_beginnings_of_words_come_late():
    order = ranked(["investig", "THE", "The", "London", *sorted(wordfreq.top_n_list("en", 200))])
    assert order[0] == "the" and order[-1] == "investig"
    assert 10 < order.index("The") < order.index("THE") and "London" in order


def test_names_that_no_list_knows_stay_as_they_are():
    genes = [f"BRCA{n}" for n in range(300, 0, -1)]
    space = handed_over(Embedding(genes, np.ones((300, 2))), "genes")
    assert space.embedding.commonest(2).tolist() == [0, 1] and space.the_first(2) == "first 2"


def test_a_column_of_counts_outranks_the_list_and_orders_completions():
    embedding = Embedding(["the", "theory", "thews", "zero"], [[1], [1], [1], [0]])
    embedding.metadata["count"] = [5, 7, 90, 99]
    handed_over(embedding, "counted")
    assert embedding.commonest().tolist() == [2, 1, 0]
    assert embedding.lexicon.completions("th") == ["thews", "theory", "the"]
