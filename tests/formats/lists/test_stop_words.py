import pytest

from wvexplorer.formats.lists.rows import read_text
from wvexplorer.formats.lists.stop_words import parse_stop_words
from wvexplorer.model.errors import InputError

LISTS = [
    "# mine\r\nthe, a;to\n\ndon't",
    "the a\nto don't",
    '["the", "a", "to", "don\\u0027t"]',
    '{"language": "en", "stopwords": ["the", "a", "to", "don\'t"]}',
    '[{"word": "the"}, {"word": "a"}, {"word": "to"}, {"word": "don\'t"}]',
    "STOP = {'the', 'a',  # or 'an'\n 'to', \"don't\"}\n",
    "['the', 'a', 'to', 'don\\'t']",
    'STOP_WORDS = set("""\nthe a\nto don\'t\n""".split())',
    'mine <- c("the", "a", "to", "don\'t")',
    "'the', 'a', 'to', \"don't\"",
    " | A list, for the shop\nthe   | article\na|article\nto don't\n",
    "the  # article\na\nto\ndon't",
    "the|a|to|don't",
    '"word","lexicon"\n"the","SMART"\n"a","onix"\n"to","own"\n"don\'t","mine"',
    '"","x"\n"1","the"\n"2","a"\n"3","to"\n"4","don\'t"',
    ",0\n0,the\n1,a\n2,to\n3,don't",
    "the\t900\na\t800\nto\t70\ndon't\t6",
    "My list,\nword,lexicon\nthe,a\na,b\nto,c\ndon't,d",
    "en;the\nen;a\nen;to\nen;don't",
    "stopwords\nthe\na\nto\ndon't",
    "Liste des mots vides du roman\r\n\r\nthe\r\na\r\nto\r\ndon't",
    "my stop words\nthe\na\nto\ndon't",
    "Words to leave out:\nthe, a, to, don't",
    "the a\nto\ndon't",
]


@pytest.mark.parametrize("text", LISTS)
def test_every_layout_gives_the_same_words(text):
    assert parse_stop_words(text, "x") == ("the", "a", "to", "don't")


def test_punctuation_is_not_taken_for_code():
    assert parse_stop_words("[\n'\nthe\n]", "x") == ("[", "'", "the", "]")


def test_what_cannot_be_told_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"several lists .en, de"):
        parse_stop_words('{"en": ["the"], "de": ["der"]}', "x")
    (tmp_path / "s.txt").write_text("{\\rtf1\\ansi the}")
    with pytest.raises(InputError, match="office document"):
        read_text(tmp_path / "s.txt")
