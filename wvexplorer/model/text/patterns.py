"""What a token is, and what closes a sentence."""

import unicodedata
from functools import cache
from typing import Literal, TypeAlias

import regex

Tokenizer: TypeAlias = Literal["words", "spaces", "characters"]

_INVISIBLE = "\u00ad\u2060\ufeff"  # soft hyphen, word joiner, byte-order mark
_WORD_PART = rf"[\p{{L}}\p{{N}}][\p{{L}}\p{{N}}\p{{M}}\u200c\u200d{_INVISIBLE}]*+"
_TOKEN: dict[Tokenizer, str] = {
    "words": rf"{_WORD_PART}(?:(?:['’]|_+){_WORD_PART})*+",
    "spaces": r"\S+",
    "characters": r"(?=[\p{L}\p{N}])\X",
}
_CLOSING_MARKS = "!?…。！？｡।॥؟۔։።"
# The full stops in 3.14 and example.org close nothing.
_CLOSER = rf"[{_CLOSING_MARKS}]|\.(?![\p{{L}}\p{{N}}])"
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]+"


@cache
def token_pattern(tokenizer: Tokenizer) -> "regex.Pattern[str]":
    """Matches each token, each closing mark and each newline."""
    return regex.compile(rf"\n|{_TOKEN[tokenizer]}|{_CLOSER}")


def closes_sentence(match: str) -> bool:
    return not match.strip("." + _CLOSING_MARKS)


def normalise(text: str, keep_case: bool) -> str:
    if not text.isascii():
        for mark in _INVISIBLE:
            text = text.replace(mark, "")
        text = unicodedata.normalize("NFC", text).replace("’", "'")
    # Python would lower the Turkish İ to an i with a second, combining dot.
    return text if keep_case else text.replace("İ", "i").lower()


def token_spans(text: str, tokenizer: Tokenizer = "words") -> list[tuple[int, int]]:
    """Where each token stands in `text`, in the order in which `tokenize` numbers them."""
    return [
        match.span()
        for match in token_pattern(tokenizer).finditer(text)
        if match[0].strip("\n" + _INVISIBLE)
        and (tokenizer == "spaces" or not closes_sentence(match[0]))
    ]


def is_unspaced(sample: str) -> bool:
    """Whether this is mostly Chinese, Japanese, Thai or the like, not yet cut into words."""
    runs = regex.findall(_UNSPACED, sample)
    characters = sum(map(len, runs))
    return characters > 0.4 * len(sample) and characters > 4 * len(runs)
