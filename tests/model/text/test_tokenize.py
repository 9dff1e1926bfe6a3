import unicodedata
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wvexplorer.model.text import chunks, patterns, spelling
from wvexplorer.model.text import tokenize as module
from wvexplorer.model.text.document import Document, EncodedText
from wvexplorer.model.text.tokenize import tokenize
from wvexplorer.model.text.tokens import TokenOptions
from wvexplorer.model.work.work import IN_MEMORY


def tokens_of(*texts, **options):
    return tokenize(
        [Document(str(n), text) for n, text in enumerate(texts)], TokenOptions(**options)
    )


def words(tokens):
    return [tokens.types[number] for number in tokens.ids]


def segments(tokens, boundary):
    edges, all_words = [*tokens.starts(boundary), len(tokens)], words(tokens)
    return [" ".join(all_words[a:b]) for a, b in pairwise(edges)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don’t say 'don't' to new_york, _ever_!", "don't say don't to new_york ever"),
        ("well-known—or not: 1,000 ₹", "well known or not 1 000"),
        ("मानव अधिकारों की घोषणा।", "मानव अधिकारों की घोषणा"),
        ("தமிழ் மொழி", "தமிழ் மொழி"),
        ("می\u200cخواهم بروم", "می\u200cخواهم بروم"),
        ("İNSAN Hakları", "insan hakları"),
        (unicodedata.normalize("NFD", "Café Việt"), "café việt"),
        ("co\u00adoperate\u00a0now \ufeffok", "cooperate now ok"),
        ("👩\u200d🎨 ✅\ufe0f art", "art"),
    ],
)
def test_what_a_token_is(text, expected):
    assert words(tokens_of(text)) == expected.split()


def test_options():
    assert words(tokens_of("Turkey turkey", keep_case=True)) == ["Turkey", "turkey"]
    assert words(tokens_of("世界，人权 a", tokenizer="characters")) == list("世界人权a")
    assert words(tokens_of("ที่นี่", tokenizer="characters")) == ["ที่", "นี่"]
    given_as_tokens = tokens_of("C++ is n't <unk> . U.S. #", tokenizer="spaces")
    assert segments(given_as_tokens, "sentence") == ["c++ is n't <unk> .", "u.s. #"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_boundaries(end):
    tokens = tokens_of("Pi is\n3.14 or so. Is it?\n \nA title\n\nyes\n".replace("\n", end), "", "b")
    assert segments(tokens, "sentence") == ["pi is 3 14 or so", "is it", "a title", "yes", "b"]
    assert segments(tokens, "line") == ["pi is", "3 14 or so is it", "a title", "yes", "b"]
    assert tokens.document_starts.tolist() == [0, 11, 11]
    assert tokens.starts("document").tolist() == [0, 11]


def test_the_natural_boundary():
    assert tokens_of("a b c\nc b a").natural_boundary == "line"
    assert tokens_of("A b\nc. C b a.").natural_boundary == "sentence"


TEXTS = st.lists(st.text("abÉß'’_ .!,-\n\r\t\0\u00ad\u0301\u00a0世", max_size=40), max_size=3)


@given(TEXTS, st.integers(1, 30))
def test_shards_and_the_compiled_table_give_what_the_plain_pattern_finds(monkeypatch, texts, size):
    whole = tokens_of(*texts)
    with monkeypatch.context() as patch:
        patch.setattr(module, "_STREAM_BLOCK", size)
        patch.setattr(spelling, "_CHUNKS_AT_ONCE", size)
        patch.setattr(spelling, "_CHUNKS_IN_TASK", size + 2)
        patch.setattr("wvexplorer.model.text.words._BRANCHES", 2)
        patch.setattr(IN_MEMORY, "text_bytes", 8 * size)
        patch.setattr(chunks, "_PIECE_CHARACTERS", size)
        patch.setattr(chunks, "_COMPILED_CHARACTERS", size % 2 * 1000)
        sharded = tokens_of(*texts)
    clean = map(whole.rules.normalise, texts)
    plain = [text[start:stop] for text in clean for start, stop in whole.rules.spans(text)]
    assert words(sharded) == words(whole)
    plain = words(whole) if whole.rejoined else plain
    assert words(whole) == plain
    assert sharded.breaks.tolist() == whole.breaks.tolist()
    assert list(zip(whole.types, whole.frequencies, strict=True)) == Counter(plain).most_common()


@given(TEXTS, st.integers(1, 30), st.sampled_from(["utf-8", "utf-16"]))
def test_text_left_as_bytes_gives_the_same_tokens(monkeypatch, texts, size, encoding):
    whole = tokens_of(*texts)
    with monkeypatch.context() as patch:
        patch.setattr(chunks, "_PIECE_CHARACTERS", size)
        encoded = tokens_of(*(EncodedText(text.encode(encoding), encoding) for text in texts))
    assert words(encoded) == words(whole)
    assert encoded.breaks.tolist() == whole.breaks.tolist()


def test_the_compiled_table_parts_text_at_every_kind_of_space(monkeypatch):
    spaces = [character for character in map(chr, range(0x4000)) if character.isspace()]
    text = "".join(f"w{number % 700}{spaces[number % len(spaces)]}" for number in range(5000))
    plain = tokens_of(text)
    monkeypatch.setattr(chunks, "_COMPILED_CHARACTERS", 0)
    monkeypatch.setattr(chunks, "_PIECE_CHARACTERS", 100)
    compiled = tokens_of(text)
    assert list(compiled.written.chunks) == list(plain.written.chunks)
    assert compiled.written.stream.tolist() == plain.written.stream.tolist()


def test_phrases_are_joined_and_lead_back_to_both_written_words():
    lines = [f"{verb} New York and {verb} the sea of w{n}." for n, verb in enumerate("abcdefgh")]
    tokens = tokens_of(" ".join(lines), "New. York is new", phrases=True)
    assert segments(tokens, "sentence")[0] == "a new_york and a the sea of w0"
    assert segments(tokens, "document")[1] == "new york is new"
    assert tokens.document_starts.tolist() == tokens.starts("document").tolist()
    written = tokens.written
    assert [written.chunk(place) for place in written.chunks_of(9)] == ["New", "York"]
    assert [written.chunk(place) for place in written.chunks_of(15)] == ["w1."]


@given(st.text("aZ09_'’.!?,\"- \né·ש", max_size=40), st.sampled_from(["none", "english"]))
def test_the_quick_pattern_for_ascii_finds_what_the_full_one_does(text, language):
    rules = patterns.Rules(keep_case=True, language=language)
    assert rules.matches(text) == patterns._pattern(rules).findall(rules.normalise(text))
