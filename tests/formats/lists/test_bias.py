import pytest

from wvexplorer.formats.lists.words import as_typed, parse_list, parse_lists, shipped_tests
from wvexplorer.model.errors import InputError

LISTS = [
    ("pets", ("cat",)),
    ("wild ones", ("fox", "owl")),
    ("good", ("joy",)),
    ("bad", ("woe", "ill")),
]
ROWS = "".join(f"{word},{name}\n" for name, words in LISTS for word in words)


@pytest.mark.parametrize(
    "text",
    [
        "pets: cat\nwild ones: fox owl\ngood: joy\nbad: woe, ill",
        'My test\r\n\r\npets:cat\r\n"wild ones: fox, owl"\r\ngood: joy\r\n\r\nbad: woe; ill\r\n',
        "pets: cat\nwild ones: fox,\n owl\ngood:\njoy\nbad:\nwoe\nill",
        "pets,wild ones,good,bad\ncat,fox,joy,woe\n,owl,,ill\n",
        "Study: one;;;\r\n;;;\r\npets;wild ones;good;bad\r\ncat;fox;joy;woe\r\n;;;\r\n;owl;;ill",
        "pets\twild ones\tgood\tbad\ncat\tfox\tjoy\twoe\n\towl\t\till\n",
        '```\npets,wild ones,good,bad\ncat,"fox, owl",joy,woe\n,,,ill\n```',
        ROWS,
        "Word;List\n" + ROWS.replace(",", ";"),
    ],
)
def test_lists_as_people_save_them(text):
    assert parse_lists(text, "f") == LISTS


def test_lists_named_by_their_letters_take_their_places():
    found = parse_lists("A: a\nB: b\nx: x\ny: y", "f")
    assert [each.words[0] for each in found] == list("xyab")


@pytest.mark.parametrize(
    "text", ["a: b\nc: d\ne: f", "a,x\nb,y", "a,b,c,d,e\n1,2,3,4,5", "a b c", ""]
)
def test_any_other_number_of_lists_is_explained(text):
    with pytest.raises(InputError, match=r"f\.txt must hold four lists"):
        parse_lists(text, "f.txt")


def test_the_ready_made_tests_do_not_overlap_and_survive_typing():
    for lists in shipped_tests().values():
        words = [word for each in lists for word in each.words]
        assert len(set(words)) == len(words) >= 32
        assert list(map(parse_list, as_typed(lists))) == lists
