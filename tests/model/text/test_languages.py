import textwrap
from collections import Counter

import pytest
import stopwordsiso

import wvexplorer as wv
from wvexplorer.model.build.pipeline import build_from_documents
from wvexplorer.model.errors import InputError
from wvexplorer.model.recipe import CODES, recipe_from
from wvexplorer.model.text.document import Document
from wvexplorer.model.text.passages import passage, position_spans, written_text
from wvexplorer.model.text.tokenize import tokenize
from wvexplorer.model.text.tokens import TokenOptions

FRENCH = "L’eau est froide et il boit de l'eau aujourd’hui, jusqu'à ce qu'il pleuve sur la ville."


def tokens_of(text, **options):
    return tokenize([Document("", text)], TokenOptions(**options))


def words(text, **options):
    tokens = tokens_of(text, **options)
    return " ".join(tokens.types[number] for number in tokens.ids)


def built(text, **settings):
    return build_from_documents([Document("", text)], recipe_from(settings))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The ﬁrst ofﬁce of Ｔｈｅ Congreſs, x² 𝐛𝐨𝐥𝐝", "the first office of the congress x² bold"),
        ("ﺳﻼﻡ", "سلام"),
        ('צה"ל צה״ל ג׳ירפה סנדוויץ׳ "שלום"', "צה\"ל צה\"ל ג'ירפה סנדוויץ' שלום"),
        ("col·lecció coŀlecció a·b", "col·lecció col·lecció a b"),
        (FRENCH, "l' eau est froide et il boit de l' eau aujourd'hui jusqu' à ce qu' il pleuve sur la ville"),  # noqa: E501
        ("C'è un po' dell'acqua che non è mia", "c' è un po dell' acqua che non è mia"),
        ("D'ye see it at one o'clock? I don't", "d'ye see it at one o'clock i don't"),
        ("Işık ve IŞIK bir ışık için İyi", "ışık ve ışık bir ışık için iyi"),
        ("我们喜欢小猫。他们喜欢iPhone手机", "我们 喜欢 小猫 他们 喜欢 iphone 手机"),
        ("联合国 大会 通过 并 颁布", "联合国 大会 通过 并 颁布"),
        ("私は東京の大学でコンピューターを勉強", "私 は 東京 の 大学 で コンピューター を 勉強"),
        ("แมวชอบกินปลา", "แมว ชอบ กิน ปลา"),
    ],
)  # fmt: skip
def test_one_word_is_one_token_and_leads_back_to_its_place(text, expected):
    assert words(text) == expected
    tokens = tokens_of(text)
    found = [tokens.rules.normalise(text[a:b]) for a, b in position_spans(text, tokens)]
    assert found == expected.split()
    for position, word in enumerate(found):
        marked = {piece for piece, role in passage(tokens, position).pieces if role}
        assert set(map(tokens.rules.normalise, marked)) == {word}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("govern-\nment, a government", "government a government"),
        ("the infor-  \r\n  mation came", "the information came"),
        ("the HAR-\nBOUR", "the harbour"),
        ("to\u00ad\nday in¬\ndeed", "today indeed"),
        ("a well-\nknown man", "a well known man"),
        ("a sperm-\nwhale, a sperm-whale", "a sperm whale a sperm whale"),
        ("the Anglo-\nSaxon", "the anglo saxon"),
        ("a \ufe70-\nb", "a b"),
        ("pre-\nand postwar", "pre and postwar"),
        ("dash--\nthen 10-\nfold cut-\n\noff", "dash then 10 fold cut off"),
    ],
)
def test_hyphens_at_line_ends(text, expected):
    assert words(text) == expected


def test_a_joined_word_keeps_its_sentence_and_its_rank():
    tokens = tokens_of(text := "An infor-\nmation\nbureau opened. Yes")
    assert position_spans(text, tokens)[1:3] == [(3, 16), (17, 23)]
    assert tokens.types == ["an", "information", "bureau", "opened", "yes"]
    assert tokens.starts("sentence").tolist() == [0, 4]
    assert written_text(tokens) == "An information\nbureau opened. Yes"


def test_wrapping_at_the_hyphens_of_compounds_changes_nothing():
    text = (
        "Pea-soup. "
        + "The sperm-whale and a daisy-chain of well-known sperm-whale men are twenty-five. " * 9
    )
    for width in range(12, 40):
        assert words(textwrap.fill(text, width)) == words(text)


def test_the_setting_overrules_the_guess():
    assert words("L'eau", language="french") == "l' eau"
    assert words("IRMAK", language="turkish") == "ırmak"
    assert words("L'Eau", language="french", keep_case=True) == "L' Eau"
    assert words(FRENCH, language="english").startswith("l'eau")
    assert words("ﬁr-\nst 我们喜欢小猫", language="none") == "ﬁr st 我们喜欢小猫"
    assert words("ﬁr-\nst l'eau", tokenizer="spaces", language="french") == "ﬁr- st l'eau"
    assert recipe_from({"language": "FR-ca"}) == recipe_from({"language": "French"})
    with pytest.raises(InputError, match=r"language must be .*french.*klingon"):
        recipe_from({"language": "Klingon"})


def test_the_language_picks_the_stop_words(tmp_path):
    assert set(CODES.values()) == stopwordsiso.langs()
    result = built(FRENCH, stopwords="auto")
    assert set(result.embedding.words) == {"eau", "froide", "boit", "pleuve", "ville"}
    assert "taken for French" in result.notes[0]
    assert not built(FRENCH, language="french").notes
    (tmp_path / "a.txt").write_text("der Hund und die Katze")
    assert wv.count(tmp_path / "a.txt", stopwords="German").rows == ["hund", "katze"]
    with pytest.raises(InputError, match="set the language"):
        built("xq zzv qqw", stopwords="auto")


@pytest.mark.parametrize(
    ("text", "settings", "cause"),
    [
        ("\n".join("abcdefghijklmnopqrst") + "-u", {}, "Each line holds one word"),
        ("我们喜欢小猫。他们喜欢小狗。" * 9, {"language": "none"}, "no spaces between"),
    ],
)
def test_text_without_neighbours_says_why(text, settings, cause):
    with pytest.raises(InputError, match=cause):
        built(text, **settings)


def test_one_word_in_each_row_is_named(tmp_path):
    rows = (f"1,{start}{end}\n" for start in "bcd" for end in ("at", "og", "en", "ow"))
    (tmp_path / "a.csv").write_text("kind,word\n" + "".join(rows), "utf-8")
    with pytest.raises(InputError, match="Each row holds one word"):
        wv.build(tmp_path / "a.csv")


def test_the_keys_of_dicts_are_not_a_corpus():
    with pytest.raises(InputError, match="has no text in the column"):
        wv.build([Counter("ab")])
