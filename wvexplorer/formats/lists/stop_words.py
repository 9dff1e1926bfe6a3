"""Stop word lists as they are passed around: plain, JSON, source code, Snowball and tables."""

import json
import re
from contextlib import suppress

from wvexplorer.formats.lists.rows import SPACE, split_rows
from wvexplorer.formats.lists.words import parse_words
from wvexplorer.model.errors import InputError

_TITLE = re.compile(r"(?i)(?:stop[_ ]?)?words?|tokens?|terms?")
_CODE = re.compile(
    r"\s*+(?:[\w.]++\s*+(?::[^=\n]{1,40})?(?:=|<-)\s*+)?"  # A name,
    r"(?:\w*+[\[({]\s*+)++"  # brackets,
    r"""u?(["'])(?:\1\1|[^\n]{1,99}?\1)"""  # and a string.
)
_COMMENT_OR_STRING = re.compile(
    "|".join([r"#[^\n]*+", '"""(.*?)"""', *(rf"{q}((?:[^{q}\\\n]|\\.)*+){q}" for q in "\"'")]), re.S
)


def parse_stop_words(text: str, origin: str) -> tuple[str, ...]:
    lines = [
        line for line in text.splitlines() if not re.match(r'\s*(#|$|// |```|"?sep=.?"?$)', line)
    ]
    text = "\n".join(lines)
    words = _from_json(text, origin)
    if words is None and _CODE.match(text) and re.search(r"[\])}];?\s*\Z", text[-99:]):
        found = _COMMENT_OR_STRING.findall(text)
        words = [_unescaped("".join(groups)) for groups in found]
    if words is not None:
        return tuple(dict.fromkeys(part for word in words for part in word.split()))
    if len(lines) == 1 and text.count("|") > 1 and " " not in text.strip():
        return parse_words(text.replace("|", " "))
    is_table = len(lines) > 1 and _TITLE.fullmatch(lines[0].partition("|")[0])
    # Snowball's comments start with a bar.
    text = re.sub(r"(?m)(?:\||(?<=\s)# ).*$", "", text.replace("|", ",") if is_table else text)
    listed = _from_table(text) or parse_words(_without_title(text))
    quoted = (re.fullmatch(r"'(.+)'", word) or word for word in listed)
    return tuple(dict.fromkeys(word if isinstance(word, str) else word[1] for word in quoted))


def _without_title(text: str) -> str:
    """A title ends in a colon, or is a phrase with a capital or "stop" above a word a line."""
    first, *rest = [line.strip() for line in text.splitlines() if line.strip()] or [""]
    single = sum(len(line.split()) == 1 for line in rest)
    is_phrase = len(first.split()) > 1 and single >= max(2, 0.9 * len(rest))
    is_heading = first[:1].isupper() and first[:2] != "I "
    ends_in_colon = len(first) > 1 and first.endswith(":") and rest
    if ends_in_colon or (is_phrase and (is_heading or "stop" in first.lower())):
        return "\n".join(rest)
    return text


def _from_json(text: str, origin: str) -> list[str] | None:
    try:
        found = json.loads(text)
    except (ValueError, RecursionError):
        return None
    if isinstance(found, dict):
        lists = {key: part for key, part in found.items() if isinstance(part, list)}
        if len(lists) > 1:
            raise InputError(
                f"{origin} holds several lists ({', '.join([*lists][:8])}): save the one you want "
                "in a file of its own."
            )
        found = next(iter(lists.values()), list(found))
    if not isinstance(found, list):
        return None
    words = [
        next((cell for key, cell in item.items() if _TITLE.fullmatch(key)), None)
        if isinstance(item, dict)
        else item
        for item in found
    ]
    if not all(isinstance(word, str | int) for word in words):
        raise InputError(f"{origin} is JSON, but not a list of words.")
    return [str(word).encode(errors="replace").decode() for word in words]


def _unescaped(literal: str) -> str:
    literal = literal.replace("\\'", "'")
    with suppress(ValueError):
        literal = json.loads(f'"{literal}"')
    return literal.encode(errors="replace").decode()


def _from_table(text: str) -> tuple[str, ...]:
    """The column of words, if the other columns are titled, numbers, or values that recur."""
    rows = split_rows(text)
    for place, row in enumerate(rows[:6]):
        is_header = row.separator != SPACE and any(map(_TITLE.fullmatch, row.cells))
        if is_header and all(re.search("[A-Z]", title.text) for title in rows[:place]):
            rows = rows[place:]
            break
    if len(rows) < 2:
        return ()
    top, body = rows[0].cells, [row.cells for row in rows[1:]]
    width = len(body[0])
    if any(len(row) != width for row in body) or len(top) not in (width, width - 1):
        return ()
    top = [""] * (width - len(top)) + top
    columns = list(zip(*body, strict=True))
    titled = [i for i, title in enumerate(top) if _TITLE.fullmatch(title)]
    if width == 1:
        is_title = top[0].lower().startswith("stop") or rows[0].text[0] == '"'
        return parse_words("\n".join(columns[0])) if is_title and (titled or top == ["x"]) else ()
    numbers = [i for i in range(width) if all(re.fullmatch(r"[\d.]+", c) for c in columns[i])]
    recurring = [i for i in range(width) if 2 * len(set(columns[i])) <= len(body)]
    others = [i for i in range(width) if i not in numbers + recurring]
    if titled and (rows[0].separator != SPACE or len(others) == 1):
        return parse_words("\n".join(columns[titled[0]]))
    if len(others) != 1:
        return ()
    has_header = not all(
        re.fullmatch(r"[\d.]+", top[i]) if i in numbers else top[i] in columns[i]
        for i in numbers + recurring
    )
    first = [] if has_header else [top[others[0]]]
    return parse_words("\n".join([*first, *columns[others[0]]]))
