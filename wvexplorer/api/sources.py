"""From the source and the settings that a program or a command names, to a space."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from wvexplorer.analyses import Corpus, Run, Settings, Text, abridged
from wvexplorer.analyses.relation import read_relation, usable_pairs
from wvexplorer.api import texts
from wvexplorer.formats.files.columns import ROLES
from wvexplorer.formats.files.inputs import Location, Probe, local_path
from wvexplorer.formats.files.remote import is_address
from wvexplorer.formats.lists.rows import read_text
from wvexplorer.formats.lists.stop_words import parse_stop_words
from wvexplorer.model.arguments import positive
from wvexplorer.model.arrays import Floats
from wvexplorer.model.errors import InputError
from wvexplorer.model.recipe import CODES, Recipe, chosen_settings, language_named
from wvexplorer.model.text.stopwords import stop_words
from wvexplorer.model.text.tokenize import token_notes
from wvexplorer.model.text.tokens import Tokens
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.vectors.relation import two_words
from wvexplorer.model.work.work import Work
from wvexplorer.spaces import gate
from wvexplorer.spaces import load as loading
from wvexplorer.spaces.encoding import in_pieces
from wvexplorer.spaces.key import EXAMPLE, HUB, MEMORY, Key, Source, Step, source_at
from wvexplorer.spaces.memo import Memo
from wvexplorer.spaces.resolver import resolve
from wvexplorer.spaces.space import Reading, Space, handed_over
from wvexplorer.spaces.steps.transforms import Centre, DropTop, RemoveDirection, Whiten
from wvexplorer.workspace.state.state import State

_VECTOR_OPTIONS = ("limit", "member", "all_tokens", "columns")
_NAMES = ("text_column", "label_column", "encoding")
_TEXT_OPTIONS = (*_NAMES, "keep_markup")
READING_OPTIONS = ("kind", *_VECTOR_OPTIONS, *_TEXT_OPTIONS)
_LONGEST_NAME = 255
_NAMELESS = "Your vectors"

origins: WeakKeyDictionary[Embedding, tuple[Source, Recipe, Reading]] = WeakKeyDictionary()
"""So that a figure of loaded vectors is labelled and captioned as the window's is."""


class Caller(Run):
    """A run for a program or a command, which opens whatever they give it."""

    def open(self, given: Any, settings: Settings) -> Space:
        return self.open_with_state(given, settings)[1]

    def open_with_state(self, given: Any, settings: Settings) -> tuple[State, Space]:
        """A workspace has its own state; any other source gets the plain one."""
        if not is_in_memory(given):
            return self.load(*interpret(given, settings))
        space = handed_over(as_embedding(given), _NAMELESS)
        if space.embedding in origins:
            source, recipe, reading = origins[space.embedding]
            space = replace(space, source=source, recipe=recipe, reading=reading)
        self.note(*unused_in_memory(settings))
        return State(*space.key), space

    def open_corpus(self, given: Any, settings: Settings) -> Space:
        return self.load(*self.corpus_key(given, settings))[1]

    def read(self, given: Any, settings: Settings) -> Text:
        key = self.corpus_key(given, settings)
        if key.steps:
            self.note("This is measured on the text, so the steps had no effect.")
        return Text(key, self.read_tokens(key), Memo())

    def corpus_key(self, given: Corpus, settings: Settings) -> Key:
        key = interpret(given, settings)
        title = key.source.title
        if self._look_at(key.source) is None:
            raise InputError(f"{title} is a saved workspace, not text.")
        if not self._is_text(key.source):
            raise InputError(
                f"{title} is taken for vectors, not text; if it is text, set kind to corpus."
            )
        return key

    def read_tokens(self, key: Key, work: Work | None = None) -> Tokens:
        source, recipe = key.source, key.recipe
        request = loading.Request(source, recipe, self._look_at(source))
        stages, reading = loading.read_tokens(request, self.progress, work=work)
        self.note(*reading.notes, *token_notes(recipe, stages.tokens))
        self._note_on_text(source, reading)
        return stages.tokens

    def read_or_open_each(self, given: Any, settings: Settings) -> Text | list[Space]:
        is_one = isinstance(given, str) or texts.is_table(given) or is_in_memory(given)
        if isinstance(given, Iterable) and not is_one:
            given = list(given)
        parts = given if isinstance(given, list) else [given]
        if not (parts and self._are_vectors(parts, settings)):
            return self.read(given, settings)
        spaces = []
        for number, part in enumerate(parts, 1):
            space = self.open(part, settings)
            if space.source.title == _NAMELESS:
                space = replace(space, source=Source((f"{MEMORY}vectors {number}",)))
            spaces.append(space)
        return spaces

    def load(
        self, source: Source, recipe: Recipe, steps: tuple[Step, ...] = ()
    ) -> tuple[State, Space]:
        state, space = self._load(source, recipe)
        for step in steps:
            if isinstance(step, RemoveDirection):
                usable_pairs(self, space.embedding, step.name or "the step", step.pairs)
        key = state.key.then(*steps)
        known = {space.origin.key: space.origin}
        space = resolve(key, known, self.progress) if steps else space
        if space.reading.is_token_table:
            space.embedding.compose = partial(self._compose, space)
        return state.with_key(key), space

    def _compose(self, space: Space, word: str) -> Floats:
        found = in_pieces(space, word)
        self.note(f"'{word}' is the mean of its pieces: {' + '.join(found.pieces[0])}.")
        vector: Floats = found.vectors[0]
        return vector

    def _load(self, source: Source, recipe: Recipe) -> tuple[State, Space]:
        found = self._look_at(source)
        if found is None:
            from wvexplorer.workspace.storage.wvx import open_workspace

            if len(source.locations) > 1:
                raise InputError("A .wvx file opens as it was saved: give it alone.")
            state, space = open_workspace(source.paths[0], self.progress)
            self.note(*space.notes)
            self._note_unused(source, recipe, "opens as it was saved", READING_OPTIONS)
            return state, space
        space = loading.load(loading.Request(source, recipe, found), self.progress)
        self.note(*space.notes)
        if space.reading.is_corpus:
            self._note_on_text(source, space.reading)
        else:
            others = ["all_tokens", "text_column", "keep_markup"]
            if space.reading.is_token_table:
                others = ["member", "columns", *_TEXT_OPTIONS]
            self._note_unused(source, recipe, "holds finished vectors", others)
        return State(source, recipe), space

    def _look_at(self, source: Source) -> Probe | None:
        """Once for each source. None for a workspace."""
        if source not in self._probes:
            self._probes[source] = None if holds_workspace(source) else loading.look_at(source)
        return self._probes[source]

    @cached_property
    def _probes(self) -> dict[Source, Probe | None]:
        return {}

    def _is_text(self, source: Source) -> bool:
        found = self._look_at(source)
        return found is not None and found.kind == "corpus"

    def _are_vectors(self, parts: list[Any], settings: Settings) -> bool:
        if any(map(is_in_memory, parts)):
            return True
        is_named = isinstance(parts[0], str | os.PathLike) and not texts.as_json(parts, parts[:20])
        return is_named and not self._is_text(interpret(parts[0], settings).source)

    def _note_on_text(self, source: Source, reading: Reading) -> None:
        if reading.skipped:
            self.note(f"Skipped {abridged(reading.skipped, '; ')}.")
        if source.files or reading.columns:
            self._note_unused(source, Recipe(), "was read as text", _VECTOR_OPTIONS)
        else:
            self._note_unused(source, Recipe(), "is not a file", _VECTOR_OPTIONS + _TEXT_OPTIONS)

    def _note_unused(
        self, source: Source, recipe: Recipe, reason: str, options: Iterable[str]
    ) -> None:
        """If any of `options`, or any setting of `recipe`, was given."""
        names = [name for name in options if getattr(source, name) != getattr(Source, name)]
        names += chosen_settings(recipe)
        if names:
            self.note(f"{source.title} {reason}, so {', '.join(names)} had no effect.")


def interpret(given: Corpus, keywords: Settings) -> Key:
    settings = {name: value for name, value in keywords.items() if value is not None}
    is_trusted = settings.pop("trust", False)
    steps = _steps(settings.pop("steps", ()))
    if "build_method" in settings:  # for a function whose own `method` means another thing
        settings["method"] = settings.pop("build_method")
    options = {name: settings.pop(name) for name in READING_OPTIONS if name in settings}
    if options.get("kind", "auto") not in ("auto", "corpus", "vectors"):
        raise InputError("kind must be one of auto, corpus, vectors.")
    if "limit" in options:
        options["limit"] = positive("limit", options["limit"])
    options |= {name: str(options[name]) for name in ("member", *_NAMES) if name in options}
    if "columns" in options:
        options["columns"] = _roles(options["columns"])
    if "stopwords" in settings:
        settings["stopwords"] = _stopwords(settings["stopwords"])
    if isinstance(given, Embedding):
        raise InputError("This needs the text, which vectors do not hold: give the corpus.")
    is_table = texts.is_table(given)
    items: list[Any] = [given]
    if isinstance(given, Iterable) and not (is_table or isinstance(given, str)):
        items = list(given)
    if not isinstance(given, str) and (table := texts.as_json(given, items)):
        source = Source(text=table, **options)
    elif items and all(isinstance(item, str | os.PathLike) for item in items):
        source = source_at(_locations(items), **options)
        if is_trusted and source.paths:
            gate.trust(source.paths[0])
    else:
        source = Source(text="\n\n".join(map(_line, items)))
        settings = {"tokenizer": "spaces", "boundary": "line", "document": "line", **settings}
    return Key(source, source.usual_recipe(**settings), steps)


def _steps(given: Any) -> tuple[Step, ...]:
    """Each is written as after --step, or is a list of pairs whose direction is to go."""
    steps: list[Step] = []
    for written in given if isinstance(given, list | tuple) else [given]:
        if isinstance(written, list | tuple):
            steps.append(RemoveDirection(tuple(map(two_words, written))))
            continue
        kind, _, argument = str(written).strip().partition(":")
        kind = kind.lower().replace("_", "-").replace("center", "centre")
        if kind in ("centre", "whiten", "drop-top") and not argument:
            steps.append({"centre": Centre, "whiten": Whiten, "drop-top": DropTop}[kind]())
        elif kind == "drop-top" and argument.isdecimal() and len(argument) < 9:
            steps.append(DropTop(positive("The number of components", int(argument))))
        elif kind == "remove" and argument:
            name, pairs = read_relation(Run(), argument)
            steps.append(RemoveDirection(pairs, name))
        else:
            raise InputError(
                f"A step is centre, drop-top:N, whiten or remove:PAIRS, not '{written}'."
            )
    return tuple(steps)


def holds_workspace(source: Source) -> bool:
    from wvexplorer.workspace.storage.wvx import is_workspace

    return any(map(is_workspace, source.paths))


def is_in_memory(given: Any) -> bool:
    return isinstance(given, Embedding) or hasattr(given, "index_to_key")


def unused_in_memory(settings: Settings) -> list[str]:
    names = ", ".join(name for name, value in settings.items() if value is not None)
    return [f"These vectors are already made, so {names} had no effect."] if names else []


def as_embedding(vectors: Any) -> Embedding:
    """An Embedding as it is, or one made from gensim's KeyedVectors."""
    if isinstance(vectors, Embedding):
        return vectors
    if not hasattr(vectors, "index_to_key"):
        raise InputError(f"Expected an Embedding or KeyedVectors, not {type(vectors).__name__}.")
    return Embedding(map(str, vectors.index_to_key), vectors.vectors)


def _locations(given: list[Location]) -> list[Location]:
    named = [item for item in given if isinstance(item, str) and item.startswith((EXAMPLE, HUB))]
    if named and len(given) > 1:
        raise InputError(f"{named[0]} cannot be combined with other sources: give it alone.")
    for text in (item for item in given if isinstance(item, str) and _is_prose(item)):
        raise InputError(
            f"{text[:40]!r}… is not the name of a file. To use the text itself, put it in a list."
        )
    return [*named] or [item if is_address(item) else local_path(item).absolute() for item in given]


def _is_prose(name: str) -> bool:
    is_odd = (
        "\n" in name
        or any(len(os.fsencode(part)) > _LONGEST_NAME for part in Path(name).parts)
        or len(name) > 4_000
        or (Path(name).name == name and texts.as_json([name], [name]) is not None)
    )
    return is_odd and not (is_address(name) or os.path.lexists(name))


def _roles(given: Any) -> tuple[tuple[str, str], ...]:
    try:
        roles = tuple((str(name), str(role).lower()) for name, role in dict(given).items())
    except (TypeError, ValueError):
        raise InputError(
            f"columns must map a column's name to its role, unlike {given!r}."
        ) from None
    for name, role in roles:
        if role not in ROLES:
            raise InputError(
                f"The role of '{name}' must be one of {', '.join(ROLES)}, not '{role}'."
            )
    return roles


def _stopwords(given: Any) -> str | tuple[str, ...]:
    if isinstance(given, str) and given.lower() == "english":
        return "english"
    if isinstance(given, str) and not os.path.isfile(given):  # noqa: PTH113 (never raises)
        if given.lower() == "auto":
            return "auto"
        if given.lower() in (*CODES, *CODES.values()):
            return tuple(sorted(stop_words(language_named(given))))
    if isinstance(given, str | os.PathLike):
        if words := parse_stop_words(read_text(local_path(given)), os.fspath(given)):
            return words
        raise InputError(f"There are no stop words in {given}.")
    if not isinstance(given, Iterable):
        raise InputError(f"stopwords must be auto, a language, a file or a list, not {given!r}.")
    return tuple(sorted(map(str, given)))


def _line(tokens: object) -> str:
    if isinstance(tokens, Iterable) and not isinstance(tokens, str):
        words = list(tokens)
        if all(isinstance(word, str) for word in words):
            return " ".join("_".join(word.split()) for word in words)
    raise InputError("A corpus is a path, a data frame, or a list of paths, texts or token lists.")
