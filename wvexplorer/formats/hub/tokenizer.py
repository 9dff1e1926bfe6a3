"""A tokenizer's vocabulary as readable words, commonest first."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
import regex

from wvexplorer.formats.files.packing import file_member
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress

TOKENIZER_FILES = ("tokenizer.json", "vocab.txt", "vocab.json")

_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}'’_\-\u200c\u200d]*")
# These scripts put no space before a word, so their words carry no mark either.
_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]+"
)
_INITIAL = regex.compile("[Ġ▁][b-zB-HJ-Z]")
_PIECE_MARK = "##"
_END_MARK = "</w>"

# Byte-level tokenizers spell each unprintable byte as a letter from U+0100 on.
_BYTES = dict(enumerate([*range(33), *range(127, 161), 173], 256))


class Token(NamedTuple):
    row: int
    spelling: str
    """The tokenizer's own."""
    text: str
    kind: str
    """word, piece, symbol or special."""


class TokenVocabulary(NamedTuple):
    rows: dict[str, int]
    """Commonest first, as far as the tokenizer tells."""
    special: set[str]
    added: set[str]
    """Tokens that are matched in the text as they are, and so carry no marks."""
    size: int
    """Without tokens that were added later, which need not have a vector."""


_Row = Annotated[int, msgspec.Meta(ge=0)]


class _Added(msgspec.Struct):
    id: _Row
    content: str
    special: bool = False


class _Model(msgspec.Struct):
    vocab: dict[str, _Row] | list[tuple[str, float]]
    """Each token with its row, or in order with its log probability."""


class _Tokenizer(msgspec.Struct):
    model: _Model
    added_tokens: list[_Added] | None = None


@lru_cache(1)
def load_tokenizer(path: Path, version: object, lowercase: bool = True) -> Any:
    """One that neither pads nor cuts a text, whatever its file asks for.

    It is kept for as long as `version` stays the same. `lowercase` is for a vocab.txt.
    """
    import tokenizers

    made: Any
    try:
        if path.name == "vocab.txt":
            made = tokenizers.BertWordPieceTokenizer(str(path), lowercase=lowercase)
        else:
            made = tokenizers.Tokenizer.from_file(str(path))
    except Exception as error:  # the library raises nothing narrower
        raise InputError(f"{path} is damaged: delete it and download it again.") from error
    made.no_padding()
    made.no_truncation()
    return made


def read_vocabulary(path: Path, added_tokens: Path | None) -> TokenVocabulary:
    data, added, log_probabilities = file_member(path).read(), list[_Added](), list[float]()
    try:
        text = data.decode("utf-8-sig")
        if path.name == "vocab.txt":
            tokens = dict(enumerate(regex.split(r"\r?\n", text.removesuffix("\n").rstrip("\r"))))
        else:
            wrapped = f'{{"model": {{"vocab": {text}}}}}' if path.name == "vocab.json" else text
            found = msgspec.json.decode(wrapped, type=_Tokenizer)
            entries, added = found.model.vocab, found.added_tokens or []
            if isinstance(entries, list):
                tokens = dict(enumerate(token for token, _ in entries))
                log_probabilities = [score for _, score in entries]
            else:
                tokens = {row: token for token, row in entries.items()}
        if added_tokens:
            more = msgspec.json.decode(file_member(added_tokens).read(), type=dict[str, _Row])
            added = [_Added(row, content) for content, row in more.items()]
        size = max(tokens) + 1
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is damaged or is not a tokenizer's vocabulary.") from error
    tokens.update((token.id, token.content) for token in added)
    special = {token.content for token in added if token.special}

    def rarity(row: int) -> tuple[bool, float, int]:
        if row < len(log_probabilities):
            # Symbols that the tokenizer did not learn have a placeholder of 0.
            return log_probabilities[row] == 0, -log_probabilities[row], row
        # Tokens are numbered as they were learnt, after an alphabet in no telling order.
        is_alphabet = len(tokens[row]) == 1 and 1 in (
            len(tokens.get(row - 1, "")),
            len(tokens.get(row + 1, "")),
        )
        # A first letter is learnt early for the words that it starts, not as a word of its own.
        is_initial = bool(_INITIAL.fullmatch(tokens[row]))
        return is_alphabet or is_initial or row >= size, 0, row

    rows: dict[str, int] = {}
    for row in sorted(tokens, key=rarity):
        rows.setdefault(tokens[row], row)
    return TokenVocabulary(rows, special, {token.content for token in added}, size)


def classify(vocabulary: TokenVocabulary, progress: Progress) -> Iterator[Token]:
    """Tokenizers mark the start of a word, its end, or a continuation: see which this one does."""
    marks = Counter(
        mark
        for token in vocabulary.rows
        for mark in (token[:1], token[:2], token[-4:])
        if mark in ("Ġ", "▁", _PIECE_MARK, _END_MARK) and token != mark
    )
    mark = max(marks, key=marks.__getitem__, default="")
    in_bytes = mark == "Ġ" or (mark == _END_MARK and "Ā" in vocabulary.rows)
    for number, (spelling, row) in enumerate(vocabulary.rows.items()):
        if number % 20_000 == 0:
            progress("Reading tokens", number / len(vocabulary.rows))
        text = spelling.removesuffix(mark) if mark == _END_MARK else spelling.removeprefix(mark)
        is_whole = (text == spelling) == (mark in (_PIECE_MARK, ""))
        if in_bytes and not text.isascii():
            text = text.translate(_BYTES).encode("latin-1", "replace").decode("utf-8", "replace")
        if spelling in vocabulary.special:
            yield Token(row, spelling, spelling, "special")
        elif spelling in vocabulary.added and _is_plain(spelling, mark):
            yield Token(row, spelling, spelling.strip(), "word")
        elif not _WORD.fullmatch(text):
            yield Token(row, spelling, spelling, "symbol")
        elif is_whole or (mark != _PIECE_MARK and _UNSPACED.fullmatch(text)):
            yield Token(row, spelling, text, "word")
        else:
            yield Token(row, spelling, _PIECE_MARK + text, "piece")


def _is_plain(added: str, mark: str) -> bool:
    is_marked = bool(mark) and (added.startswith(mark) or added.endswith(mark))
    return not is_marked and all(map(_WORD.fullmatch, added.strip(" ").split(" ")))


def name_tokens(tokens: list[Token], all_tokens: bool) -> dict[str, Token]:
    """Tokens by distinct names. Words take the same names and order with or without the rest."""
    words: dict[str, Token] = {}
    for token in tokens:
        if token.kind == "word":
            words.setdefault(token.text, token)
    if not all_tokens:
        return words
    named: dict[str, Token] = {}
    for token in sorted(
        tokens, key=lambda t: t.kind == "special" or t.spelling.startswith("[unused")
    ):
        name = token.text
        while name in named or words.get(name, token) != token:
            name = f"{name}#{token.row}"
        named[name] = token
    return named
