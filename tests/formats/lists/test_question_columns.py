import pytest

from tests.formats.vectors.samples import workbook
from wvexplorer.formats.lists.pairs import parse_pairs
from wvexplorer.formats.lists.questions import parse_questions, read_questions
from wvexplorer.model.analysis.evaluation import Analogy, Rating
from wvexplorer.model.errors import InputError

RATED = [Rating("cat", "dog", 9), Rating("king", "queen", 8.5), Rating("man", "rome", 1)]
ASKED = [Analogy("he", "she", "boy", ("girl",)), Analogy("man", "woman", "king", ("queen",))]


def rated(header, row):
    return header + "".join(row.format(*each, i=i) + "\n" for i, each in enumerate(RATED, 1))


def asked(header, row):
    return header + "".join(row.format(*q[:3], *q[3], i=i) + "\n" for i, q in enumerate(ASKED))


RATINGS = [
    rated("word1,word2,pair_id,similarity\n", "{},{},{i},{}"),
    rated("", "{}\t{}\t10{i}\t{}"),
    rated(",similarity,word1,word2,relation\n", "{i},{2},{0},{1},NONE"),
    rated("first;second;raters;sd;Mean\n", "{};{};12;0.5;{}"),
    rated("word1\tword2\tconc\tSimLex999\n", "{}\t{}\t2.5\t{}"),
    rated("word1\tword2\tnote\tscore\tsd\n", "{}\t{}\t\t{}\t0.3"),
    rated('"w1" "w2" "score"\n', '"{i}" "{}" "{}" {}'),
    rated("", "{i}\t{0}\tn\t{1}\tn\tsome <b> {0} </b> here\tand <b> {1} </b> too\t{2}\t3\t4"),
]
ANALOGIES = [
    asked(",type,word1,word2,word3,target\n", "{i},family,{},{},{},{}"),
    asked("category;a;b;c;d;id\n", "family;{};{};{};{};{i}"),
    asked("", "{} {} {} NN_NN {}"),
    asked("", "family\t{}\t{}\t{}\t{}"),
    asked("", "{},{},{},{},{i}"),
]


@pytest.mark.parametrize("text", RATINGS)
def test_the_ratings_are_found_and_named(text):
    file = parse_questions(text, "x")
    assert file.ratings == RATED
    assert "the ratings from" in file.notes[0]


@pytest.mark.parametrize("text", ANALOGIES)
def test_the_four_words_are_found_and_named(text):
    file = parse_questions(text, "x")
    assert list(file.sections.values()) == [ASKED]
    assert "the answers from" in file.notes[0]
    assert parse_pairs(text, "x").pairs[:2] == (("he", "she"), ("boy", "girl"))


def test_the_user_can_choose_the_columns():
    file = parse_questions(RATINGS[0], "x", columns=["WORD2", "1", "pair_id"])
    assert file.ratings[1] == Rating("queen", "king", 2)
    assert [column.role for column in file.columns] == ["word 2", "word 1", "rating", "ignored"]
    with pytest.raises(InputError, match="no column 'mean', only word1, word2"):
        parse_questions(RATINGS[0], "x", columns=["1", "2", "mean"])


def test_an_id_is_never_scored():
    with pytest.raises(InputError, match="holds no ratings"):
        parse_questions(rated("word1,word2,id\n", "{},{},{i}"), "x", "similarity")


def test_answers_may_be_parted_by_commas():
    file = parse_questions("cat\tkitten\nbear\tcub,baby\n", "young")
    assert file.sections["young"][0].expected == ("cub", "baby")


def test_ratings_in_a_workbook(tmp_path):
    (tmp_path / "r.xlsx").write_bytes(
        workbook(Class=[["Word 1", "Word 2", "Mean"], *map(list, RATED)])
    )
    assert read_questions(tmp_path / "r.xlsx").ratings == RATED
