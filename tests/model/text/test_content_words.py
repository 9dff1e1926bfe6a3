from itertools import compress

import pytest

from wvexplorer.model.text.content_words import content_words


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        ("The of whale and 1851 said ship ロ", "whale ship"),
        ("les dans baleine pour avec été navire", "baleine navire"),
        ("的 鲸 和 船", "鲸 船"),
    ],
)
def test_function_words_are_those_of_the_tables_own_language(words, kept):
    assert list(compress(words.split(), content_words(words.split()))) == kept.split()
