"""What a token is, and what closes a sentence."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from itertools import groupby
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
# Catalan's l·l, and Hebrew's geresh and gershayim, which are mostly typed as quotation marks.
_INNER_MARK = r"""['’׳]|_+|·(?<=[lL]·)(?=[lL])|["״](?<=\p{Hebrew}.)(?=[א-ת])"""
_MARKED_WORD = rf"{_WORD_PART}(?:(?:{_INNER_MARK}){_WORD_PART})*+(?:['’׳](?<=[גזץצ].))?"
_ELIDED = {
    "french": "[cdjlmnst]|(?:jus|lors|puis|quoi)?qu",
    "italian": r"\p{L}*[cdlmnrstvz]|\p{L}*ch",
    "catalan": "[dlmnst]",
}
# Letters that only typesetting sets apart: ligatures, the long s, Arabic's joined shapes, wide and
# narrow forms, and the bold and italic alphabets. NFKC on everything would also turn x² into x2.
_TYPESET = re.compile(
    "[ĲĳĿŀſ\ufb00-\ufb28\ufb2a-\ufd3d\ufe70-\ufefc０-９Ａ-Ｚａ-ｚ\uff66-\uff9f\U0001d400-\U0001d7ff]+"
)
_CLOSING_MARKS = "!?…。！？｡।॥؟۔։።"
# The full stops in 3.14 and example.org close nothing.
_CLOSER = rf"[{_CLOSING_MARKS}]|\.(?![\p{{L}}\p{{N}}])"
# What the pattern for words comes to in ASCII. `re` finds it four times as fast as `regex`.
_ASCII = re.compile(r"\n|[^\W_]++(?:(?:'|_+)[^\W_]++)*+|[!?]|\.(?![^\W_])", re.ASCII)
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰﾞﾟ\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"


@dataclass(frozen=True)
class Rules:
    """How text becomes tokens, with nothing left to guess."""

    tokenizer: Tokenizer = "words"
    keep_case: bool = False
    language: str = "none"
    """With "none", only the bare pattern holds; "unknown" adds what holds in all languages."""
    segment: bool = False
    """Whether scripts without spaces are cut into words."""

    @property
    def refined(self) -> bool:
        return self.language != "none" and self.tokenizer != "spaces"

    @property
    def elides(self) -> bool:
        return self.language in _ELIDED and self.tokenizer == "words"

    def normalise(self, text: str) -> str:
        if not text.isascii():
            for mark in _INVISIBLE:
                text = text.replace(mark, "")
            if self.refined:
                text = _TYPESET.sub(_plain_letters, text).replace("׳", "'").replace("״", '"')
            text = unicodedata.normalize("NFC", text).replace("’", "'")
        if self.keep_case:
            return text
        if self.language == "turkish":
            text = text.replace("I", "ı")
        # Python would lower the Turkish İ to an i with a second, combining dot.
        return text.replace("İ", "i").lower()

    def matches(self, text: str) -> list[str]:
        """Each token, each closing mark and each newline, normalised."""
        text = self.normalise(text)
        if self.segment:
            text = _unspaced_run().sub(lambda run: f" {' '.join(_segments(run[0]))} ", text)
        if self.tokenizer != "words" or self.elides:
            return _pattern(self).findall(text)
        found: list[str] = []
        for is_ascii, lines in groupby(text.splitlines(keepends=True), str.isascii):
            found += (_ASCII if is_ascii else _pattern(self)).findall("".join(lines))
        return found

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where each token stands in `text`, in the order in which `tokenize` numbers them."""
        cuts = [0]
        for run in _unspaced_run().finditer(text) if self.segment else ():
            cuts.append(run.start())
            for word in _segments(run[0]):
                cuts.append(cuts[-1] + len(word))
        return [
            match.span()
            for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)
            for match in _pattern(self).finditer(text, start, end)
            if match[0].strip("\n" + _INVISIBLE)
            and (self.tokenizer == "spaces" or not closes_sentence(match[0]))
        ]


def closes_sentence(match: str) -> bool:
    return not match.strip("." + _CLOSING_MARKS)


@cache
def _pattern(rules: Rules) -> "regex.Pattern[str]":
    token = (
        _MARKED_WORD if rules.refined and rules.tokenizer == "words" else _TOKEN[rules.tokenizer]
    )
    if rules.elides:
        token = rf"(?i:{_ELIDED[rules.language]})['’](?=[\p{{L}}\p{{N}}])|{token}"
    return regex.compile(rf"\n|{token}|{_CLOSER}")


@cache
def _unspaced_run() -> "regex.Pattern[str]":
    return regex.compile(rf"[{UNSPACED}][{UNSPACED}\p{{M}}]*+")


def _segments(run: str) -> list[str]:
    from icu4py.breakers import WordBreaker

    # ICU picks its dictionary by the script, whatever the locale.
    return list(WordBreaker(run, "en"))


def _plain_letters(typeset: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", typeset[0]).replace(" ", "")
