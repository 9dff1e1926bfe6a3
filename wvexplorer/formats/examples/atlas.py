"""Writes the world atlas, a model-written teaching corpus, from fact tables and templates.

Each TOML file in `resources/atlas` is a topic and becomes one document. It holds `[[facts]]`:

- `table`: a header and rows, with cells separated by `|`. A cell `x/y` takes turns.
- `sentences`: one template a line. `{name}` is the row's cell in that column, `{a_name}` puts
  "a" or "an" before it, and `[x|y]` is a random choice of wording.
- `repeat`: how often each template is filled in for each row.

Every row meets every template equally often. Words of one column therefore share their company,
and so do words of one row, which is the structure that makes analogies work.

`parts-of-speech.csv` in the same folder is a model-labelled sample of the words.
"""

import itertools
import math
import random
import re
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path

from wvexplorer.formats.files.folders import RESOURCES
from wvexplorer.model.text.document import Document

FOLDER = RESOURCES / "atlas"

_CHOICE = re.compile(r"\[(.*?)\]")
# A vowel letter that is also a vowel sound (not "a uniform", "a Ugandan"), or a silent h.
_TAKES_AN = re.compile(r"[aeio]|u(?!ni|s[eu]|ga|kr|ru)|hour|honest|heir", re.IGNORECASE)
_SENTENCES_PER_PARAGRAPH = 6
# Dealing wordings afresh for every row would be slow; rows pick among this many deals.
_DEALS = 3
_SEASONS = "spring", "summer", "autumn", "winter"


def atlas_documents(seed: int = 0) -> list[Document]:
    """One document for each topic, the same for a seed on every machine."""
    # Only `random()` is promised to stay the same between Python versions, so only it is used.
    chance = random.Random(seed)
    return [_write_topic(path, chance) for path in sorted(FOLDER.glob("*.toml"))]


def chronicle_documents(path: Path) -> list[Document]:
    """Issues of a newspaper, from templates that each belong to some decades."""
    chance, topics = random.Random(0), tomllib.loads(path.read_text(encoding="utf-8"))["topic"]
    documents = []
    for decade in sorted({decade for topic in topics for decade in topic["decades"]}):
        sentences = [
            sentence
            for topic in topics
            if decade in topic["decades"]
            for sentence in fill_templates("no\nfacts", topic["sentences"], topic["repeat"], chance)
        ]
        sentences = _shuffled(sentences, chance)
        issues = list(itertools.product(range(decade, decade + 10), _SEASONS))
        for number, (year, season) in enumerate(issues):
            name, text = f"{year}-{season}.txt", " ".join(sentences[number :: len(issues)])
            documents.append(Document(name, text + "\n", file=name))
    return documents


def _write_topic(path: Path, chance: random.Random) -> Document:
    sentences = [
        sentence
        for facts in tomllib.loads(path.read_text(encoding="utf-8"))["facts"]
        for sentence in fill_templates(facts["table"], facts["sentences"], facts["repeat"], chance)
    ]
    # Mixed, so that methods which learn as they read do not meet one row at a time.
    sentences = _shuffled(sentences, chance)
    paragraphs = (
        " ".join(sentences[start : start + _SENTENCES_PER_PARAGRAPH])
        for start in range(0, len(sentences), _SENTENCES_PER_PARAGRAPH)
    )
    topic = path.stem.replace("-", " ")
    return Document(topic, "\n\n".join(paragraphs) + "\n", file=topic, category=topic)


def fill_templates(table: str, templates: str, repeat: int, chance: random.Random) -> Iterator[str]:
    """Every template filled in `repeat` times for every row of the table."""
    header, *rows = ([cell.strip() for cell in line.split("|")] for line in _lines(table))
    deals = [
        [_deal_wordings(template, repeat, chance) for _ in range(_DEALS)]
        for template in _lines(templates)
    ]
    with_article = [column for column in header if f"{{a_{column}}}" in templates]
    for row in rows:
        turns = itertools.cycle(_readings(header, row, with_article))
        for deal in deals:
            for wording in deal[int(chance.random() * _DEALS)]:
                sentence = wording.format_map(next(turns))
                yield sentence[0].upper() + sentence[1:]


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line]


def _deal_wordings(template: str, repeat: int, chance: random.Random) -> list[str]:
    """`repeat` wordings that use a choice's options equally often, in random combinations.

    Drawn independently, chance differences between rows would drown the facts.
    """
    # The pattern's group splits the template into fixed text and choices, turn about.
    hands = [
        _shuffled(itertools.islice(itertools.cycle(part.split("|")), repeat), chance)
        for part in _CHOICE.split(template)
    ]
    return ["".join(wording) for wording in zip(*hands, strict=True)]


def _shuffled(texts: Iterable[str], chance: random.Random) -> list[str]:
    return sorted(texts, key=lambda _: chance.random())


def _readings(header: list[str], row: list[str], with_article: list[str]) -> list[dict[str, str]]:
    """The row once for each turn of its `x/y` cells."""
    cells = {column: cell.split("/") for column, cell in zip(header, row, strict=True)}
    readings = []
    for turn in range(math.lcm(*map(len, cells.values()))):
        reading = {column: values[turn % len(values)] for column, values in cells.items()}
        for column in with_article:
            article = "an" if _TAKES_AN.match(reading[column]) else "a"
            reading[f"a_{column}"] = f"{article} {reading[column]}"
        readings.append(reading)
    return readings
