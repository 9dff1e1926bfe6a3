"""What a page's script draws from: each view's picture and text, and the vectors, packed small."""

import base64
import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF
from scipy.fft import dct

from wvexplorer.gui.features.exports.printout import in_view, my_words, tight_camera
from wvexplorer.gui.map import marks
from wvexplorer.gui.map.cameras import camera_for
from wvexplorer.gui.map.compose import picture_of
from wvexplorer.gui.map.crowd import code_colours, crowd_codes
from wvexplorer.gui.map.legend import legend_entries, named_regions
from wvexplorer.gui.map.picture import PREDICTED, Picture
from wvexplorer.gui.plotting.viewport import Viewport
from wvexplorer.gui.theme import Theme
from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.progress import Progress
from wvexplorer.model.text.content_words import is_unsuitable
from wvexplorer.model.text.lexicon import loose_form
from wvexplorer.model.threads import blocks
from wvexplorer.model.transformer import TABLE
from wvexplorer.model.vectors.texts import TextEmbedding
from wvexplorer.model.wording import clipped, counted
from wvexplorer.spaces.resolver import resolve
from wvexplorer.spaces.steps.in_context import ByLayer
from wvexplorer.workspace.lessons import question
from wvexplorer.workspace.lessons.lesson import LessonStep
from wvexplorer.workspace.lessons.text import Filled, as_html, as_plain, fill
from wvexplorer.workspace.scene.asking import joining_words
from wvexplorer.workspace.scene.caption import describe_plane
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import Camera, Colouring

Json = dict[str, Any]
Keep = Callable[[str], int]
"""Stores a long string once, however many views have it, and gives its number."""

_FEW_IN_VIEW = 2_000
_LAPTOP = QRectF(0, 0, 900, 560)
_LEVELS = 65_534
_TEXT_CHARACTERS, _LEAST_OF_A_TEXT = 8_000_000, 500
"""A table's texts share so many, and none is cut shorter than that."""
_MOST_FRAMES = 30
_FOR_THE_WINDOW = re.compile(r"<p>In the (app|window), .*?</p>\n?", re.DOTALL)
_FEW_NUMBERS = 50_000
_MOST_NUMBERS = {4: 1_000_000, 2: 8_000_000}
"""On a page that keeps each in so many bytes. Beyond that, one byte has to do."""
_FEW_DIMENSIONS = 32
"""With fewer, too few rounding errors cancel for one byte to hold a cosine to .01."""


@dataclass(frozen=True)
class PageScene:
    """The map, a bookmark or a lesson's step, before it is laid out."""

    title: str
    whole: Scene
    scene: Scene
    """Without the rows that it hides."""
    step: LessonStep | None = None
    lesson: str = ""
    """Its title, if the page has several."""
    learnt: tuple[str, ...] = ()
    """For a lesson's last step."""

    @property
    def hides_rows(self) -> bool:
        return self.scene is not self.whole or bool(self.whole.state.filters)


class Still(NamedTuple):
    title: str
    width: int
    png: bytes


class PageView:
    def __init__(self, shown: PageScene, look: Theme, progress: Progress) -> None:
        """This does all that is slow, and does not depend on how many words the page holds."""
        self.whole, state = shown.whole, shown.whole.state
        self.scene = scene = shown.scene.drawn
        self._picture = picture = picture_of(scene)
        self._look = marks.with_own_highlights(look, picture)
        self._camera, step = scene.state.camera, shown.step
        if step and step.frames_selection:
            self._camera = camera_for(scene, Viewport.showing(picture.home, _LAPTOP))
        self._text = fill(step.text, shown.scene, progress) if step else ()
        self._posed = step and step.question and question.pose(step.question, shown.scene, progress)
        self.in_use = self._words_in_use()
        self.wanted_stills: list[str] = []
        """What the page cannot draw itself, by the field of the state that chooses it."""
        self.stills: list[Still] = []
        self._frames: dict[str, Picture] = {}
        frame = 0
        # Another tab, epoch or layer is worked out from all rows, and could show a hidden one.
        if step and not shown.hides_rows:
            if state.view != "map":
                self.wanted_stills.append("view")
            else:
                self._frames, frame = _frames_of(self.whole, progress)
            if self._frames and state.comparing.training_chart == "fit":
                self.wanted_stills.append("comparing.training_chart")
            if step.needs_panel and (state.panel != "words" or state.is_in_context):
                self.wanted_stills.append("panel")
        self._fixed = {
            "title": shown.title,
            "lesson": shown.lesson,
            "learnt": shown.learnt,
            "text": _FOR_THE_WINDOW.sub("", as_html(self._text)),
            "isMap": state.view == "map",
            "frame": frame,
            "question": _saved_question(self._posed) if self._posed else None,
            **self._drawing(picture),
            **self._colouring(),
            **self._results(step),
        }

    def saved(self, rows: Ints, keep: Keep, with_texts: bool) -> Json:
        picture = self._picture
        codes, presence = crowd_codes(rows, picture, self._look), picture.layout.presence
        ranks = 1 + picture.labelled_first[rows].astype(int)  # 0 gets no label; the highest first
        if (foreground := picture.layout.foreground) is not None:
            ranks[np.isin(rows, foreground)] = 3
        ranks[[is_unsuitable(picture.words[row]) for row in rows.tolist()]] = 0
        faded = None if presence is None else 255 * np.nan_to_num(presence[rows])
        place_of = {row: place for place, row in enumerate(rows.tolist())}
        points = [
            point | {"parts": [place_of[row] for row in point["parts"] if row in place_of]}
            for point in self._fixed["points"]
        ]

        def places(each: Picture) -> list[Json]:
            return [_saved_axis(axis[rows], keep) for axis in each.layout.coordinates]

        levels = picture.regions[:1] + picture.regions[-1:]
        column = self.scene.space.metadata.get(self.colour_column)
        return self._fixed | {
            "places": places(picture),
            "frames": [
                self._drawing(each) | {"title": title, "places": places(each)}
                for title, each in self._frames.items()
            ],
            "stills": [
                each._asdict() | {"png": base64.b64encode(each.png).decode()}
                for each in self.stills
                if with_texts
            ],
            "groups": [keep(_encoded(level.groups[rows] + 1, "u2")) for level, _ in levels],
            "values": column and [column[row] for row in rows.tolist()],
            "codes": None if codes is None else keep(_encoded(codes, "u1")),
            "presence": None if faded is None else keep(_encoded(faded, "u1")),
            "ranks": keep(_encoded(ranks, "u1")),
            "points": points,
        }

    @property
    def colour_column(self) -> str:
        colouring = self.scene.colouring
        return colouring.column if colouring.by == "column" else ""

    def _words_in_use(self) -> Mask:
        scene, picture, posed = self.scene, self._picture, self._posed
        used = my_words(scene)
        if picture.layout.foreground is not None:
            used[picture.layout.foreground[:_FEW_IN_VIEW]] = True
        seen = in_view(picture.layout.coordinates, self._camera or picture.home)
        if seen.sum() <= _FEW_IN_VIEW:
            used |= seen
        words = [mark.name for mark in picture.marks] + [near.word for near in scene.neighbours]
        words += [answer.word for answer in scene.solution.ranking] if scene.solution else []
        words += [word for each in scene.state.relations for pair in each.pairs for word in pair]
        texts = (posed.ask, posed.answer, posed.hint, posed.why, *posed.choices) if posed else ()
        for text in (self._text, *texts):
            words += re.findall(r"\w+(?:['’-]\w+)*", as_plain(text))
        used |= scene.embedding.lexicon.mask_of(words)
        used[[row for term in scene.points.values() for row in term.parts]] = True
        return used

    def _colouring(self) -> Json:
        """An entry of the legend ends in the code of its colour, if it has one."""
        picture, colours = self._picture, self._picture.colours
        codes = {name: code for code, name in enumerate(colours.categories, 1)} if colours else {}
        return {
            "palette": code_colours(self._look, colours),
            "legend": [
                (symbol, colour, text, codes.get(text, 0) if symbol == "●" else None)
                for symbol, colour, text in legend_entries(colours, picture.relations, self._look)
                if symbol
            ],
            "colourTitle": colours and colours.title,
            "ends": colours and colours.ends,
            "caption": describe_plane(self.scene),
        }

    def _drawing(self, picture: Picture) -> Json:
        look, fit, spots = self._look, picture.layout.fit, picture.spots
        is_roomy = fit.spokes or not fit.focus or (fit.radius and not fit.rings)
        margin = 25 if is_roomy else 110  # pixels, for the outer words' labels
        home = tight_camera(picture, None) or picture.home
        if fit.rings:
            home = Camera(0, 0, 2.1 * fit.radius, 2.1 * fit.radius)
        return {
            "home": asdict(home) | {"margin": margin},
            "camera": self._camera and asdict(self._camera),
            "accent": look.accent,
            "near": look.near,
            "marks": [
                {
                    "name": "predicted" if mark.name == PREDICTED else mark.name,
                    "at": spots[mark.name],
                    "role": mark.role,
                    "colour": marks.mark_colour(mark, look),
                }
                for mark in picture.marks
            ],
            "lines": [
                {
                    "from": spots[line.start],
                    "to": spots[line.end],
                    "kind": line.kind,
                    "colour": marks.line_colour(line, look),
                    "text": line.text,
                }
                for line in picture.lines
            ],
            "regions": [
                [
                    {"name": n.name, "at": n.spot, "colour": n.colour, "number": n.number}
                    for n in named
                ]
                for named in (named_regions(picture, closely, look) for closely in (False, True))
            ],
            "hasBackdrop": picture.layout.foreground is not None,
            "isWordy": picture.space.holds_items,
            "angle": picture.angle,
            "rings": fit.rings or None,
            "spokes": fit.spokes,
            "axes": [asdict(title) for title in fit.titles] or None,
            "headline": picture.headline,
            "kept": picture.footer,
        }

    def _results(self, step: LessonStep | None) -> Json:
        """A step that hides the window's panel hides the page's lists too: they could tell."""
        is_listed = not step or step.needs_panel or (step.controls is None and not step.question)
        scene, asked = self.scene, self.scene.question
        analogy = [*asked.example, asked.start] if asked and asked.example else None
        points = [term for term in scene.points.values() if term.vector.any()]
        return {
            "selection": [term.name for term in scene.selected[-2:]] if is_listed else [],
            "analogy": analogy if is_listed and scene.solution else None,
            "method": scene.state.analogy_method.replace("mean", "3cosadd"),
            "metric": scene.state.metric,
            "isUnit": scene.state.unit,
            "points": [
                {
                    "name": term.name,
                    "unit": _evened_out(term.vector).round(9).tolist(),
                    "length": float(np.linalg.norm(term.vector)),
                    "noise": 1e-8,  # it was added up in 32 bits
                    "parts": term.parts,
                }
                for term in points
            ],
        }


def _frames_of(scene: Scene, progress: Progress) -> tuple[dict[str, Picture], int]:
    """The map at each epoch of training or layer of a model, and which of them the scene shows."""
    state, origin = replace(scene.state, colouring=Colouring("none")), scene.space.origin
    if isinstance(layers := scene.drawn.space.detail, ByLayer):
        own, numbers = layers.layer, list(range(TABLE, layers.last + 1))
        states = {n: replace(state, context=replace(state.context, layer=n)) for n in numbers}
        titles = ["Input table" if n == TABLE else f"Layer {n}" for n in numbers]
    elif len(origin.epochs) > 1 and not (state.other_rows or scene.wants_neighbour_map):
        own = origin.epochs_done if (earlier := scene.space.earlier_epoch) is None else earlier
        kept = [epoch.number for epoch in origin.epochs]
        numbers = sorted({*kept[:: -(-len(kept) // _MOST_FRAMES)], own, kept[-1]})
        states = {n: replace(state, epoch=n) for n in numbers}
        titles = [f"Epoch {n}" for n in numbers]
    else:
        return {}, 0
    pictures: list[Picture] = []
    for each in reversed(states.values()):  # the end has a shape that the others can be turned to
        progress("Saving the frames", len(pictures) / len(states))
        space = resolve(origin.key.then(*each.steps_to_words), {origin.key: origin}, progress)
        frame = Scene(each, space).drawn
        if pictures and not state.other_rows:
            frame.hold_still(pictures[0].layout)
        pictures.insert(0, picture_of(frame))
    return dict(zip(titles, pictures, strict=True)), numbers.index(own)


class PageVectors:
    """The vectors that some of a page's views share."""

    def __init__(self, scene: Scene) -> None:
        self.embedding, self._space = scene.embedding, scene.space
        self.in_use = np.zeros(len(self.embedding), bool)
        self._texts: dict[int, str] = {}

    def rows(self, count: int) -> Ints:
        """All that are in use, and then the commonest, up to `count` in all."""
        chosen = self.in_use & self.embedding.usable
        others = self.embedding.ranking.among(self.embedding.usable & ~chosen)
        chosen[others[: max(count - int(chosen.sum()), 0)]] = True
        return self.embedding.ranking.among(chosen)

    @property
    def noun(self) -> str:
        return self._space.noun

    @property
    def text_column(self) -> str:
        """The one in which a row can be read, if its label is not all of its text."""
        space = self._space
        if isinstance(space.detail, TextEmbedding):
            return "text"
        return next((name for name, cells in space.metadata.items() if cells is space.texts), "")

    def _text_of(self, row: int) -> str:
        """Documents keep their texts by name, also once hidden rows have been taken out."""
        if row not in self._texts:
            if isinstance(whole := self._space.detail, TextEmbedding):
                text = whole.texts[whole.index(self.embedding.words[row])]
            else:
                text = self._space.texts[row]
            self._texts[row] = text
        return self._texts[row]

    def bytes_each(self, on_page: int) -> int:
        """`on_page` is how many numbers all the page's tables have together."""
        dim = self.embedding.dim
        if len(self.embedding) * dim <= _FEW_NUMBERS:
            return 4
        fitting = (size for size, most in _MOST_NUMBERS.items() if on_page <= most)
        return next(fitting, 2 if dim < _FEW_DIMENSIONS else 1)

    def encoded_size(self, rows: Ints, on_page: int) -> int:
        return 4 * -(-len(rows) * self.embedding.dim * self.bytes_each(on_page) // 3)

    def saved(self, rows: Ints, on_page: int, with_numbers: bool, with_texts: bool) -> Json:
        """Without numbers it is quick, and shorter by exactly `encoded_size`."""
        embedding, size = self.embedding, self.bytes_each(on_page)
        numbers = np.zeros((len(rows) if with_numbers else 0, embedding.dim), f"i{size}")
        for part in blocks(len(numbers), 5_000):
            unit = _evened_out(embedding.vectors[rows[part]])
            top = np.iinfo(numbers.dtype).max
            numbers[part] = np.rint(unit / abs(unit).max(1, keepdims=True) * top)
        space, texts = self._space, []
        most = max(_TEXT_CHARACTERS // max(len(rows), 1), _LEAST_OF_A_TEXT)
        if with_texts and self.text_column:
            texts = [self._text_of(row) for row in rows.tolist()]
        return {
            "words": [embedding.words[row] for row in rows.tolist()],
            "leftOut": self._other_spellings(rows),
            "total": int(embedding.usable.sum()),
            "noun": space.noun,
            "texts": [clipped(text, most) for text in texts],
            "cutAt": most if any(len(text) > most for text in texts) else None,
            "joiningWords": sorted(joining_words(space)),
            "dim": embedding.dim,
            "bytes": size,
            "numbers": _encoded(numbers, f"i{size}"),
            "lengths": _encoded(embedding.norms[rows], "f4"),
            "meanCosine": float(embedding.mean_cosine or 0),
            "about": self._about(len(rows)),
        }

    def _other_spellings(self, rows: Ints) -> list[str]:
        """Words that are left out, and would else be taken for one that is not: walk for Walk."""
        if len(rows) == len(self.embedding):
            return []
        alike = np.isin(self._forms, self._forms[rows])
        alike[rows] = False
        return [self.embedding.words[row] for row in np.flatnonzero(alike).tolist()]

    @cached_property
    def _forms(self) -> Ints:
        """For each word, a number that its other spellings share."""
        return np.fromiter((hash(loose_form(word)) for word in self.embedding.words), np.int64)

    def _about(self, count: int) -> str:
        embedding = self.embedding
        about = f"{counted(len(embedding), self.noun)} in {embedding.dim:,} dimensions"
        if steps := self._space.listed_steps:
            about += f". Steps: {', '.join(map(str, steps))}"
        if count < embedding.usable.sum():
            about += f". This page holds {count:,} of them, and finds its answers among those"
        return ". ".join(filter(None, (about, self._space.unfinished, "Made with wvexplorer.")))


def _encoded(values: ArrayLike, kind: str) -> str:
    return base64.b64encode(np.asarray(values).astype(f"<{kind}").tobytes()).decode()


def _evened_out(vectors: Floats) -> Floats:
    """As unit vectors in 64 bits, after a rotation, which changes no cosine.

    It spreads the few large components that most vectors have, which would make rounding coarse.
    """
    signs = np.random.default_rng(0).choice(np.array([-1, 1], np.float32), vectors.shape[-1])
    turned: Floats = dct(unit_length(vectors.astype(np.float64)) * signs, norm="ortho")
    return turned


def _saved_axis(values: Floats, keep: Keep) -> Json:
    """In 16 bits, where 0 is a word that is not on the map."""
    finite = values[np.isfinite(values)].astype(float)
    low, step = (finite.min(), np.ptp(finite) / _LEVELS or 1) if len(finite) else (0, 1)
    levels = np.nan_to_num(1 + np.rint((values.astype(float) - low) / step))
    return {"low": float(low), "step": float(step), "levels": keep(_encoded(levels, "u2"))}


def _saved_question(posed: question.StepQuestion[Filled]) -> Json:
    return {
        "kind": posed.kind,
        **{name: as_html(getattr(posed, name)) for name in ("ask", "answer", "hint", "why")},
        "choices": [
            {"text": as_html(choice), "isRight": question.is_right(posed, as_plain(choice))}
            for choice in posed.choices
        ],
        "words": sorted(question.right_words(posed)),
        "number": question.right_number(posed),
        "within": posed.within,
    }
