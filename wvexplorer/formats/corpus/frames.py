"""Transcripts, chats and plays. The times and speakers that frame their lines are not text."""

import html
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby, islice, pairwise
from typing import NamedTuple

from wvexplorer.formats.files.packing import FileError
from wvexplorer.formats.files.text import TextFile

MAX_SUBTITLE_BYTES = 20 * 2**20
_LONGEST_TURN = 10_000  # lines

_HALF = r"(?:\s?[AaPp]\.? ?[Mm]\.?(?!\w))?"
_TIME = rf"\d{{1,3}}:\d{{1,3}}(?::\d\d?)?(?:[.,]\d{{1,3}})?{_HALF}"
DATE = (
    r"\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}\.?|\d{4}年\d\d?月\d\d?日"
    r"|[A-Z][a-z]{2,8}\.? \d\d?,? \d{4}|\d\d?\.? [^\W\d]{3,10}\.?,? \d{4}"
)
_HOUR = rf",?[\sT]++(?:[^\W\d]{{1,4}}\.? ?)?(?P<hour>\d\d?[:.]\d\d(?:[:.][\d.]++)?{_HALF})Z?"
_UNTIL = r"(?: ?(?:-*>|[-–,]) ?[\d:.,]++s?)?"
_STAMP = (
    rf"(?:(?P<date>{DATE})(?:{_HOUR})?"
    rf"|(?:Today at |Yesterday at )?(?P<time>{_TIME}|\d+\.\d+s?(?= ?-+>)){_UNTIL})"
)
_STAMPS = (
    re.compile(rf"[\s\u200e*]*+[\[(]?{_STAMP}(?:[\])]\**|(?=[\s:]|$))\s*+(?:[-–—:|]\s++)?"),
    re.compile(
        rf"[\s\[*]*+(?P<name>[^\W\d][^:\[\]()]{{0,40}}?)[\]*]*+[\s,—–•-]++[\[(]?{_STAMP}"
        r"(?:[\])]\**:?|:(?=\s)|\s*$)\s*+"
    ),
)
_INNER_STAMP = re.compile(rf"[\[(#](?:[^\W\d]{{2}} )?{_TIME}(?:-\d)?[\])#]")
_VERSE = re.compile(r"\s*\d+:\d\s")
_ASIDE = r"(?: ?[(\[][^()\[\]]{0,60}[)\]]){0,2}"
_COLON = re.compile(
    rf"[\s*_>#\[-]*+(?:\d{{1,4}}\.?\s++(?=[^\W\d]))?(?P<name>[^:：]{{1,40}}?)[*_\]]*+{_ASIDE}"
    r" ?(?:：|:[*_]*+(?!\S))\s*+"
)
_QUOTE = re.compile("[“「«„]")
_BRACKETS = re.compile(r"\s*+[<\[(][@+ ]?(?P<name>[^<>\[\]()]{1,40})[>\])]:?\s++(?=\S)")
# Before a full stop or a wide gap, or alone on its line.
_BARE = re.compile(
    r"[\s_*]*+(?P<name>(?:(?i:mrs?|ms|dr|st|mme|m)\. )?+[^\W\d][\w'’ -]{0,30}?)[_*]*+"
    rf"{_ASIDE}(?:\.[_*]*+\s*+[-—–]++\s*|\.[_*]*+\s++|\.?[_*\s]*+$|\t|  +)"
)
_PARTICLE = re.compile("d[aeiu]|del|der|v[ao]n|la|al|bin|to|and|of|for")
_NO_NAME = re.compile(
    r"(?:.* )?[IVXL]+|(?i:(?:act|scene|chapter|part|book|step|figure|table|example) .*"
    r"|note|tip|warning|caution|example|see also|yes|no|oh|well)"
)
# What a chat's export puts in place of a picture or a deleted message.
_PLACEHOLDER = re.compile(
    r"<[^<>]{5,50}>$|\u200e.*|^\S+\.\w{3,4} \(.{5,30}\)$|^(?:This message was|You) deleted.{0,14}$"
)


class TranscriptLine(NamedTuple):
    text: str
    opens: bool
    """Whether a speaker is to be expected: it is the first of a cue, a message or a paragraph."""
    speaker: str | None = None
    date: str = ""
    time: str = ""


@dataclass
class Frame:
    """Decided from the first lines, and then applied to all."""

    stamp: re.Pattern[str] | None = None
    speaker: re.Pattern[str] | None = None
    names: set[str] = field(default_factory=set)
    is_everywhere: bool = False
    """Whether so many lines have a speaker that a name needs no second use to be one."""
    has_columns: bool = False
    is_name_above: bool = False
    """Whether the speaker stands on the line above the time."""

    @classmethod
    def of_text(cls, sample: Sequence[str]) -> "Frame | None":
        sample = [line[:300] for line in sample]
        filled = [line for line in sample if line.strip()]
        if len(filled) < 3:
            return None
        frame, paragraphs = cls(), sum(line.opens for line in _paragraphs(sample))
        has_verses = any(map(_VERSE.match, filled))
        for stamp in () if has_verses else _STAMPS:
            count = sum(map(_is_stamp, filter(None, map(stamp.match, filled))))
            # A message may have many lines, if the file starts with one.
            is_first = bool(stamp.match(filled[0]))
            least = min(len(filled) / (8 if is_first else 3), paragraphs / 2)
            if count >= max(2 if is_first else 3, least):
                frame.stamp = stamp
                break
        above = [a for a, b in pairwise(filled) if frame.stamp and _STAMPS[0].fullmatch(b)]
        if len(set(above)) < len(above) > len(filled) / 8 and all(map(_is_name, above)):
            frame.stamp, frame.is_name_above = _STAMPS[1], True
        frame.find_speakers(list(frame.lines(sample)), bool(frame.stamp))
        return frame if frame.stamp or frame.speaker else None

    def lines(self, texts: Iterable[str]) -> Iterator[TranscriptLine]:
        """Without their stamps."""
        if not self.stamp:
            yield from _paragraphs(texts)
            return
        head, is_dated = TranscriptLine("", False), ""
        for text in _with_names_joined(texts) if self.is_name_above else texts:
            found = self.stamp.match(text) or _STAMPS[0].fullmatch(text)
            if found and _is_stamp(found):
                name, text = found.groupdict().get("name"), text[found.end() :]
                time = found["hour"] or found["time"] or ""
                head, is_dated = (
                    TranscriptLine("", True, name, found["date"] or "", time),
                    found["date"],
                )
            if text.strip() and (is_dated or not text.strip().isdecimal()):  # Not a cue's number.
                yield TranscriptLine(text, *head[1:])
                head = TranscriptLine("", False)

    def find_speakers(self, lines: Sequence[TranscriptLine], is_stamped: bool) -> None:
        """They are names that recur, at the start of many of the cues, paragraphs or lines."""
        is_dated, openings = any(line.date for line in lines), sum(line.opens for line in lines)
        has_voices, best = any(line.speaker for line in lines), 0
        for pattern in () if has_voices else (_COLON, _BRACKETS, _BARE):
            found = (pattern.match(line.text) for line in lines if line.opens or pattern is _COLON)
            # Prose has a quotation after its colon.
            said = [
                m["name"]
                for m in found
                if m and (is_stamped or not _QUOTE.match(m.string, m.end()))
            ]
            # Those in a chat may call themselves anything.
            if pattern is _BARE or len(said) < (0.6 if is_stamped else 0.9) * openings:
                said = list(filter(_is_name, said))
            elif not is_dated:
                handles = is_stamped or 3 * len(set(said)) <= len(said)
                said = [name for name in said if _is_name(name) or (handles and " " not in name)]
            # A speech may take several lines or paragraphs, if there are many speeches to tell by.
            share = 0.5 if len(said) < 12 or (pattern is _BARE and not said[0].isupper()) else 0.2
            # Unlike a dictionary's headwords, speakers come back after another has spoken.
            turns = len(list(groupby(said)))
            is_talk = turns > 3 and 3 * len(set(said)) <= 2 * turns
            is_talk |= is_stamped and len(said) > 0.8 * openings and len(set(said)) < len(said)
            if is_talk and len(said) >= max(share * openings, best + 1):
                self.speaker, best = pattern, len(said)
                self.names = {name for name, times in Counter(said).items() if times > 1}
                self.is_everywhere = pattern is not _BARE and len(said) >= 0.7 * openings
        self.has_columns = is_dated or has_voices or bool(self.speaker)

    def turns(self, lines: Iterable[TranscriptLine]) -> Iterator[dict[str, str]]:
        """A record for each dated message, or for all that one speaker says at a stretch."""
        head, said = TranscriptLine("", True, ""), list[str]()
        for line in map(self._without_speaker, lines):
            is_new = line.date or (line.speaker is not None and line.speaker != head.speaker)
            if is_new or len(said) == _LONGEST_TURN:
                yield from self._record(head, said)
                head, said = line if is_new else head, []
            is_paragraph = line.opens and said and not (line.time or self.stamp)
            said.append("\n" + line.text if is_paragraph else line.text)
        yield from self._record(head, said)

    def _without_speaker(self, line: TranscriptLine) -> TranscriptLine:
        found = self.speaker and self.speaker.match(line.text)
        if not found:
            return line
        name = found["name"]
        if name in self.names:
            is_speaker = line.opens or name.isupper() or (self.speaker is _COLON and not self.stamp)
        else:
            is_likely = self.is_everywhere or all(map(str.isupper, (name, *self.names)))
            is_speaker = line.opens and (bool(line.date) or (is_likely and _is_name(name)))
        return line._replace(text=line.text[found.end() :], speaker=name) if is_speaker else line

    def _record(self, head: TranscriptLine, said: list[str]) -> Iterator[dict[str, str]]:
        if head.date and self.is_everywhere:
            # A line without a sender is the app's own.
            is_notice = not head.speaker and len(said) == 1 and ":" not in said[0]
            said = [] if is_notice else [_PLACEHOLDER.sub("", text.strip()) for text in said]
        if text := _INNER_STAMP.sub("", "\n".join(said)).strip():
            cells = {
                "speaker": (head.speaker or "").strip(" \u200e\u202a\u202c~\u202f"),
                "date": head.date,
                "time": head.time,
            }
            yield {title: cell for title, cell in cells.items() if cell} | {"text": text}


def _paragraphs(texts: Iterable[str]) -> Iterator[TranscriptLine]:
    """Where hardly a line is empty, each is a paragraph."""
    rest = iter(texts)
    start = list(islice(rest, 200))
    inside = "\n".join(start).strip().split("\n")
    has_gaps, opens = sum(not text.strip() for text in inside) > max(1, len(inside) / 15), True
    for text in chain(start, rest):
        if text.strip():
            yield TranscriptLine(text, opens or not has_gaps)
        opens = not text.strip()


def _with_names_joined(texts: Iterable[str]) -> Iterator[str]:
    held = ""
    for text in filter(str.strip, texts):
        if _STAMPS[0].fullmatch(text) and _is_name(held):
            held = f"{held} {text}"
        else:
            yield held
            held = text
    yield held


def _is_stamp(found: re.Match[str]) -> bool:
    return "name" not in found.re.groupindex or _is_name(found["name"])


def _is_name(name: str) -> bool:
    words = name.replace(",", " ").split()
    if not 0 < len(words) <= 5 or re.search(r'[!?;"“”，。]', name) or _NO_NAME.fullmatch(name):
        return False
    if name.upper() == name.lower():  # A script without capitals, or a telephone number.
        return len(name) <= 20 and len(words) <= 4 and not name.isdecimal()
    return not words[0].islower() and all(not w.islower() or _PARTICLE.fullmatch(w) for w in words)


_CUE_TIME = r"\d{1,2}:\d\d?(?::\d\d?)?[.,]\d{1,3}"
_SUBTITLES = {
    "vtt": re.compile(r"\s*WEBVTT"),
    "srt": re.compile(rf"\s*(?:\d+\s+)?{_CUE_TIME}(?: *--> *|,){_CUE_TIME}"),
    "ass": re.compile(r"\s*\[Script Info\]"),
    "microdvd": re.compile(r"\s*\{\d+\}\{\d+\}"),
}
# The library would take the times of single words for those of a cue, and is slow on a tag or a
# style that is left open.
_NOT_FOR_LIBRARY = re.compile(rf"<{_CUE_TIME}>|<(?![^<>\n]+>)|\{{(?![^{{}}\n]*\}})")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)? ([^<>\n]+)>")


def subtitle_format(file: TextFile) -> str | None:
    return next((name for name, mark in _SUBTITLES.items() if mark.match(file.start[:200])), None)


def subtitle_lines(file: TextFile, text: str) -> Iterator[TranscriptLine]:
    import pysubs2

    kind = subtitle_format(file) or file.member.suffix[1:]
    text = re.sub(r"\n{3,}", "\n\n", _NOT_FOR_LIBRARY.sub("", _VOICE.sub("\\1\x1e", text)))
    text = re.sub(rf"{_CUE_TIME}(?= *-->)|(?<=--> ){_CUE_TIME}", _padded, text)
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about margins and colours.
            cues = pysubs2.SSAFile.from_string(text, kind, fps=25).get_text_events()
    except (pysubs2.Pysubs2Error, ValueError, LookupError, TypeError, OverflowError) as error:
        raise FileError(file.name, f"has subtitles that cannot be read ({error})") from error
    if not cues:
        raise FileError(file.name, "has no subtitles: keep the markup to read it as text")
    last = ""
    for cue in cues:
        # After WebVTT's empty line come notes and the next cue's name.
        words = cue.plaintext.partition("\n\n")[0] if kind == "vtt" else cue.plaintext
        new = [line.strip() for line in html.unescape(words).split("\n") if line.strip()]
        # Automatic captions scroll, and so repeat the line before.
        if kind == "vtt" and (len(new) > 1 or cue.duration < 100) and new[:1] == [last]:
            del new[0]
        for place, last in enumerate(new):
            voice, _, said = last.rpartition("\x1e")
            time = pysubs2.time.ms_to_str(cue.start)
            yield TranscriptLine(said, not place, voice or cue.name or None, "", time)


def _padded(time: re.Match[str]) -> str:
    """Teams once wrote 0:0:2.0."""
    *parts, fraction = re.split("[:.,]", time[0])
    return f"{':'.join(part.zfill(2) for part in parts)}.{fraction.ljust(3, '0')}"
