from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wvexplorer.formats.lists.pairs import parse_pairs, read_pairs, shipped_relations, write_pairs
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_PAIRS

CAPITALS = (("france", "paris"), ("italy", "rome"))


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"france{between}paris\nitaly{between}rome"
            for between in (",", ", ", ";", "\t", "\t\t", " ", "   ", "->", " -> ", " → ", " | ")
        ),
        "\ufefffrance,paris\r\n\r\n,\r\nitaly,rome,,\r\n",
        'sep=;\r"france";"paris"\r"italy";"rome"',
        "# capitals\nfrance paris\nitaly -> rome",
        "france paris\nitaly,rome",
        "```csv\nfrance\xa0paris\nitaly\xa0rome\n```",
        "Capitals of Europe\n\nCountry;Capital\nfrance;paris\nitaly;rome",
        "My capitals,\nfrance,paris\nitaly,rome",
        ",source,target\n0,france,paris\n1,italy,rome",
        "target,length,source\nparis,1.1,france\nrome,1.2,italy",
        "category,country,capital\neurope,france,paris\nsouth,italy,rome",
        "cap,france,paris\ncap,italy,rome\ncap,italy,rome\ncap,france,paris",
        "type,country,capital,note\neurope,france,paris,ok\nsouth,italy,rome,new",
        ",france,paris\n,italy,rome",
        "france paris italy rome\nitaly rome france paris",
    ],
)
def test_lists_as_people_write_them(text):
    assert parse_pairs(text, "typed").pairs == CAPITALS


def test_names_may_hold_spaces():
    pairs = parse_pairs("New Zealand, Wellington\nArgentina, Buenos Aires", "typed").pairs
    assert pairs == (("New Zealand", "Wellington"), ("Argentina", "Buenos Aires"))


def test_the_header_assumption_is_stated_and_can_be_flipped():
    text = "country,capital\nfrance,paris\nitaly,rome"
    assumed = parse_pairs(text, "typed")
    assert assumed.assumption == "The first row (country, capital) was read as a header."
    assert parse_pairs(text, "typed", header=False).pairs == (("country", "capital"), *CAPITALS)
    plain = "france,paris\nitaly,rome"
    assert "as a pair" in parse_pairs(plain, "typed").assumption
    assert parse_pairs(plain, "typed", header=True).pairs == CAPITALS[1:]


def test_what_is_left_out_is_noted():
    notes = parse_pairs("Capitals\nfrance,paris,68\nitaly,rome,59", "typed").notes
    assert notes == ("Line 1 (Capitals) was skipped as a title.", "Only columns 1 and 2 were read.")


def test_google_sections_become_lists():
    found = parse_pairs(": capital\nfrance paris italy rome\n: family\nhe she boy girl", "x")
    assert [(part.name, part.pairs) for part in found.lists] == [
        ("capital", CAPITALS),
        ("family", (("he", "she"), ("boy", "girl"))),
    ]
    assert found.assumption == ""


def test_a_bats_folder(tmp_path):
    (tmp_path / "E").mkdir()
    (tmp_path / "E" / "E06 [animal - young].txt").write_text("cat\tkitten\nbear\tcub/baby\n")
    (tmp_path / "README.txt").write_text("About this set of relations")
    (found,) = read_pairs(tmp_path).lists
    assert found.name == "E06 [animal - young]"
    assert found.pairs == (("cat", "kitten"), ("bear", "cub"))
    assert found.alternatives == {"bear": ("baby",)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    (tmp_path / "p.csv").write_text("colombia;bogotá\nperú;lima", encoding)
    assert read_pairs(tmp_path / "p.csv").pairs == (("colombia", "bogotá"), ("perú", "lima"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n", "no pairs"),
        ("source,target", "only a header"),
        ("a,x\nb\nc,y", "Line 2 of typed should hold two words"),
        ("usa washington\nnew zealand wellington\nitaly rome", "Line 2"),
        (": s\na b c d\na b c\ne f g h", "Line 3 of typed should hold four words"),
        ("\n".join(f"s{i},t{i}" for i in range(MAX_PAIRS + 1)), "5,000"),
    ],
    ids=range(6),
)
def test_mistakes_are_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_pairs(text, "typed")


def test_unreadable_files(tmp_path):
    with pytest.raises(InputError, match="Cannot read"):
        read_pairs(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="holds no"):
        read_pairs(tmp_path)


WORD = st.sampled_from(
    [
        *("country", "capital", "=1+1", "-", "@x", "a,b", "a;b", "a->b", "and/or", '"', "'s"),
        *("#", "#x", ":", ":d", ",", ";", "new york", "2010", "é", "中国", "|", "sep="),
    ]
)


@settings(max_examples=100)
@given(st.lists(st.tuples(WORD, WORD), min_size=1, unique=True), st.sampled_from(["csv", "tsv"]))
def test_an_export_imports_the_same(tmp_path, pairs, suffix):
    write_pairs(tmp_path / f"out.{suffix}", pairs)
    assert read_pairs(tmp_path / f"out.{suffix}").pairs == tuple(pairs)


@settings(max_examples=500)
@given(st.text() | st.text('ab1 ,;\t\n\n"#:/->'), st.sampled_from([None, True, False]))
def test_no_text_fails_with_another_error(text, header):
    with suppress(InputError):
        pairs = parse_pairs(text, "typed", header).pairs
        assert pairs
        assert all(source and target for source, target in pairs)


@given(st.binary())
def test_no_file_fails_with_another_error(tmp_path, data):
    (tmp_path / "p").write_bytes(data)
    with suppress(InputError):
        assert read_pairs(tmp_path / "p").pairs


def test_a_dozen_relations_are_shipped():
    relations = shipped_relations()
    assert len(relations) >= 12
    assert ("France", "Paris") in relations["capital"]
