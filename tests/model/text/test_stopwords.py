from wvexplorer.model.text.stopwords import ENGLISH


def test_function_words_are_listed_and_content_words_are_not():
    assert {"the", "of", "and", "is", "she", "don't"} <= ENGLISH
    assert not {"king", "water", "one", "said", "good"} & ENGLISH


def test_words_are_spelt_as_tokens_are():
    assert all(word.islower() and word.replace("'", "").isalpha() for word in ENGLISH)
