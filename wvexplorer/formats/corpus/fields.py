"""Records in one text file, whose fields are marked by tags, by keys or by fastText's labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from statistics import multimode

from wvexplorer.formats.corpus.cleaning import HTML_TAG
from wvexplorer.formats.corpus.frames import DATE

Record = dict[str, str]
_LABEL = re.compile(r"__label__(\S+?),?(?: ,)?(?:\s+|$)")
_INSIDE_TAG = r"""(?:\s(?:"[^"\n]*+"|[^>\n])*+)?"""
_FIRST_TAG = re.compile(rf"\s*+(?:<![^>]*+>\s*+)?<([A-Za-z][\w.-]*+){_INSIDE_TAG}>")
_ELEMENT = re.compile(rf"<([A-Za-z][\w.-]*+){_INSIDE_TAG}>(.*?)</\1>", re.S)
_ANY_TAG = re.compile(r"</?[A-Za-z][^<>\n]{0,200}>")
ATTRIBUTE = re.compile(r'(?<![\w:-])([\w:-]++)="([^"]*+)"')
# As in "Byline: Ada", or in the "AU  - Ada" and "AU Ada" of bibliographies.
_KEYED = re.compile(
    r"\s*+(?:([^\W\d_][\w/ -]{0,30}?) ?:\s|([A-Z][A-Z\d]{1,3})(?: {0,2}-)? )\s*+(?=\S)"
)
_DATE_LINE = re.compile(rf"(?:\w+, )?({DATE})(?:,? [\w:, ]{{0,25}})?")
_SENTENCE_ENDS = tuple('.!?…。！？"”')


def has_labels(start: str) -> bool:
    lines = [line for line in start[:20_000].split("\n") if line.strip()]
    return 2 * sum("__label__" in line for line in lines) >= len(lines) > 0


def labelled_records(lines: Iterable[str]) -> Iterator[Record]:
    for line in lines:
        yield {"label": " ".join(_LABEL.findall(line)), "text": _LABEL.sub("", line)}


def record_tag(start: str) -> str | None:
    """As in TREC's files and WikiExtractor's, which look like XML but leave & and < as they are."""
    first = _FIRST_TAG.match(start)
    # To those who write <s> round their sentences, it is a word.
    if not first or first[1] == "s" or HTML_TAG.fullmatch(f"<{first[1]}>"):
        return None
    return first[1] if re.search(rf"(?m)</{re.escape(first[1])}>[ \t]*$", start) else None


def tagged_records(pieces: Iterable[str], tag: str) -> Iterator[Record]:
    opening = re.compile(rf"(<{re.escape(tag)}{_INSIDE_TAG}>)")
    head, body = "", list[str]()
    for piece in chain(pieces, [f"\n<{tag}>"]):
        first, *parts = opening.split(piece)
        body.append(first)
        for next_head, text in zip(parts[::2], parts[1::2], strict=True):
            if head:
                inside = "".join(body).replace(f"</{tag}>", "").strip()
                yield dict(ATTRIBUTE.findall(head)) | _elements(inside)
            head, body = next_head, [text]


def _elements(body: str) -> Record:
    is_unclosed = body.count("<") - 2 * body.count("</") > 100  # Each would cost a search.
    if is_unclosed or not body.startswith("<") or _ELEMENT.sub("", body).strip():
        return {"text": body}
    record: Record = defaultdict(str)
    for name, text in _ELEMENT.findall(body):
        record[name] = f"{record[name]}\n\n{_ANY_TAG.sub(' ', text)}".strip()
    return record


@dataclass
class Keys:
    """Lines such as `BYLINE: Ada Quill` that come once in each record, as in news and mail."""

    fields: set[str]
    """Their values are short, and become columns."""
    leads: set[str]
    """Keys before running text."""
    fixed: set[str]
    """The shapes of lines that are the same in most records."""
    edge: str
    is_edge_last: bool
    """Whether the `edge` closes a record instead of opening it."""

    @classmethod
    def of_text(cls, sample: Sequence[str]) -> "Keys | None":
        lines = [_keyed(line) for line in sample if line.strip()]
        values = defaultdict(list)
        for key, value in lines:
            values[key].append(value)
        short = {
            key: len(found)
            for key, found in values.items()
            if key.endswith(":") and len(found) > 1 and not _are_sentences(found)
        }
        records = max(multimode(short.values()), default=0)
        once = {
            key for key in values if key and abs(len(values[key]) - records) <= 1 + records / 10
        }
        regular = len(once & short.keys())
        # Unlike speakers, fields stand together, and most of the text is elsewhere.
        together = sum(a != b and {a, b} <= short.keys() for (a, _), (b, _) in pairwise(lines))
        if regular < 2 or regular + records < 5 or together < 0.8 * records:
            return None
        fields = {key for key, count in short.items() if count >= records / 4}
        common = {key for key in values if key and len(values[key]) >= max(2, records / 2)} - fields
        leads = {key for key in common if key.endswith(":")}
        fixed = {key for key in common - leads if len(values[key]) <= records + 1}
        texts = [0 if key in fields or key in fixed else len(value) for key, value in lines]
        if sum(texts) < 2 * max(sum(map(len, values[key])) for key in fields):
            return None
        once &= fields | leads | fixed
        places = [place for place, (key, _) in enumerate(lines) if key in once]
        first = lines[places[0]][0]
        again = next(place for place in places[1:] if lines[place][0] == first)
        last = max(place for place in places if place < again)
        is_edge_last = places[0] > 0 and sum(texts[places[0] : last]) > sum(texts[last:again])
        return cls(fields, leads, fixed, lines[last][0] if is_edge_last else first, is_edge_last)

    def records(self, lines: Iterable[str]) -> Iterator[Record]:
        record: Record = {}
        text, title = list[str](), ""
        for line in lines:
            key, value = _keyed(line)
            if key == self.edge and not self.is_edge_last:
                yield record | {"text": "\n".join(text).strip()}
                record, text = {}, []
            if key in self.fields:
                title = key.removesuffix(":").lower()
                title = "text field" if title == "text" else title
                record[title] = f"{record[title]}; {value}" if title in record else value
            elif title and line[:1].isspace() and line.strip() and key not in self.fixed:
                record[title] += " " + line.strip()  # A field goes on in an indented line.
            else:
                title = ""
                if key not in self.fixed:
                    text.append(f"\n{value}" if key in self.leads else line)
            if key == self.edge and self.is_edge_last:
                yield record | {"text": "\n".join(text).strip()}
                record, text = {}, []
        yield record | {"text": "\n".join(text).strip()}


def _keyed(line: str) -> tuple[str, str]:
    """A key ends in a colon. A short line without one has its own shape for a key."""
    if found := _KEYED.match(line):
        return f"{found[1] or found[2]}:", line[found.end() :].strip()
    line = line.strip()
    if len(line) > 80 or line.endswith((*_SENTENCE_ENDS, ":")):
        return "", line
    if date := _DATE_LINE.fullmatch(line):
        return "date:", date[1]
    return re.sub(r"\d+", "0", line), line


def _are_sentences(values: Sequence[str]) -> bool:
    ends = Counter(value.endswith(_SENTENCE_ENDS) for value in values)
    return ends[True] >= ends[False] or sum(map(len, values)) > 60 * len(values)
