"""What a page's script draws from: each view's picture and text, and the vectors, packed small."""

import base64
import re
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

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
from wvexplorer.gui.map.picture import PREDICTED
from wvexplorer.gui.plotting.viewport import Viewport
from wvexplorer.gui.theme import Theme
from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.progress import Progress
from wvexplorer.model.text.content_words import is_unsuitable
from wvexplorer.model.threads import blocks
from wvexplorer.workspace.lessons import question
from wvexplorer.workspace.lessons.lesson import LessonStep
from wvexplorer.workspace.lessons.text import Filled, as_html, as_plain, fill
from wvexplorer.workspace.scene.caption import describe_plane
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import Camera

Json = dict[str, Any]
Keep = Callable[[str], int]
"""Stores a long string once, however many views have it, and gives its number."""

_FEW_IN_VIEW = 2_000
_LAPTOP = QRectF(0, 0, 900, 560)
_LEVELS = 65_534
_MOST_PRECISE_NUMBERS = 1_000_000
_FEW_DIMENSIONS = 32
"""With fewer, too few rounding errors cancel for one byte to hold a cosine to .01."""


@dataclass(frozen=True)
class PageScene:
    """The map, a bookmark or a lesson's step, before it is laid out."""

    title: str
    scene: Scene
    """Without the rows that it hides."""
    step: LessonStep | None = None


class PageView:
    def __init__(self, shown: PageScene, look: Theme, progress: Progress) -> None:
        """This does all that is slow, and does not depend on how many words the page holds."""
        self.scene = scene = shown.scene.drawn
        self._picture = picture = picture_of(scene)
        self._look = marks.with_own_highlights(look, picture)
        self._camera, step = scene.state.camera, shown.step
        if step and step.frames_selection:
            self._camera = camera_for(scene, Viewport.showing(picture.home, _LAPTOP))
        self._text = fill(step.text, shown.scene, progress) if step else ()
        self._posed = step and step.question and question.pose(step.question, shown.scene, progress)
        self.in_use = self._words_in_use()
        self._fixed = {
            "title": shown.title,
            "text": as_html(self._text),
            "question": _saved_question(self._posed) if self._posed else None,
            **self._drawing(),
            **self._results(is_listed=not (step and step.question) or step.needs_panel),
        }

    def saved(self, rows: Ints, keep: Keep) -> Json:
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
        return self._fixed | {
            "places": [_saved_axis(axis[rows], keep) for axis in picture.layout.coordinates],
            "codes": None if codes is None else keep(_encoded(codes, "u1")),
            "presence": None if faded is None else keep(_encoded(faded, "u1")),
            "ranks": keep(_encoded(ranks, "u1")),
            "points": points,
        }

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

    def _drawing(self) -> Json:
        picture, look, fit = self._picture, self._look, self._picture.layout.fit
        spots, colours = picture.spots, picture.colours
        margin = 25 if fit.spokes or not fit.focus else 110  # pixels, for the outer words' labels
        home = tight_camera(picture, None) or picture.home
        if fit.rings:
            home = Camera(0, 0, 2.1 * fit.radius, 2.1 * fit.radius)
        return {
            "home": asdict(home) | {"margin": margin},
            "camera": self._camera and asdict(self._camera),
            "palette": code_colours(look, colours),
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
                [{"name": each.name, "at": each.spot, "colour": each.colour} for each in named]
                for named in (named_regions(picture, closely, look) for closely in (False, True))
            ],
            "hasBackdrop": picture.layout.foreground is not None,
            "isWordy": picture.space.holds_items,
            "angle": picture.angle,
            "rings": fit.rings or None,
            "spokes": fit.spokes,
            "axes": [asdict(title) for title in fit.titles] or None,
            "legend": legend_entries(colours, picture.relations, look),
            "ends": colours and colours.ends,
            "headline": picture.headline,
            "kept": picture.footer,
            "caption": describe_plane(self.scene),
        }

    def _results(self, is_listed: bool) -> Json:
        """A question that hides the window's panel hides the page's lists too: they would tell."""
        scene, asked = self.scene, self.scene.question
        analogy = [*asked.example, asked.start] if asked and asked.example else None
        points = [term for term in scene.points.values() if term.vector.any()]
        return {
            "selection": [term.name for term in scene.selected[-2:]] if is_listed else [],
            "analogy": analogy if is_listed and scene.solution else None,
            "method": scene.state.analogy_method.replace("mean", "3cosadd"),
            "metric": scene.state.metric,
            "points": [
                {
                    "name": term.name,
                    "unit": _evened_out(unit_length(term.vector)).astype(float).round(5).tolist(),
                    "length": float(np.linalg.norm(term.vector)),
                    "parts": term.parts,
                }
                for term in points
            ],
        }


class PageVectors:
    """The vectors that some of a page's views share."""

    def __init__(self, scene: Scene) -> None:
        self.embedding, self._space = scene.embedding, scene.space
        self.in_use = np.zeros(len(self.embedding), bool)

    def rows(self, count: int) -> Ints:
        """All that are in use, and then the commonest, up to `count` in all."""
        chosen = self.in_use & self.embedding.usable
        others = self.embedding.ranking.among(self.embedding.usable & ~chosen)
        chosen[others[: max(count - int(chosen.sum()), 0)]] = True
        return self.embedding.ranking.among(chosen)

    def bytes_each(self, rows: Ints) -> int:
        dim = self.embedding.dim
        return 2 if len(rows) * dim <= _MOST_PRECISE_NUMBERS or dim < _FEW_DIMENSIONS else 1

    def encoded_size(self, rows: Ints) -> int:
        return 4 * -(-len(rows) * self.embedding.dim * self.bytes_each(rows) // 3)

    def saved(self, rows: Ints, with_numbers: bool) -> Json:
        """Without numbers it is quick, and shorter by exactly `encoded_size`."""
        embedding, size = self.embedding, self.bytes_each(rows)
        numbers = np.zeros((len(rows) if with_numbers else 0, embedding.dim), f"i{size}")
        steps = np.zeros(len(rows))
        for part in blocks(len(numbers), 5_000):
            unit = _evened_out(embedding.unit_rows(rows[part]))
            whole = np.rint(unit * np.iinfo(numbers.dtype).max / abs(unit).max(1, keepdims=True))
            numbers[part], steps[part] = whole, 1 / np.linalg.norm(whole, axis=1)
        return {
            "words": [embedding.words[row] for row in rows.tolist()],
            "dim": embedding.dim,
            "bytes": size,
            "numbers": _encoded(numbers, f"i{size}"),
            "steps": _encoded(steps, "f4"),
            "lengths": _encoded(embedding.norms[rows], "f4"),
            "meanCosine": round(embedding.mean_cosine or 0, 4),
            "about": self._about(len(rows)),
        }

    def _about(self, count: int) -> str:
        embedding = self.embedding
        about = f"{len(embedding):,} {self._space.noun}s in {embedding.dim:,} dimensions"
        if steps := self._space.listed_steps:
            about += f". Steps: {', '.join(map(str, steps))}"
        if count < embedding.usable.sum():
            about += f". This page holds {count:,} of them, and finds its answers among those"
        return ". ".join(filter(None, (about, self._space.unfinished, "Made with wvexplorer.")))


def _encoded(values: ArrayLike, kind: str) -> str:
    return base64.b64encode(np.asarray(values).astype(f"<{kind}").tobytes()).decode()


def _evened_out(vectors: Floats) -> Floats:
    """A rotation, so it changes no cosine or distance.

    It spreads the few large components that most vectors have, which would make rounding coarse.
    """
    signs = np.random.default_rng(0).choice(np.array([-1, 1], np.float32), vectors.shape[-1])
    turned: Floats = dct(vectors * signs, norm="ortho")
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
