"""Where a figure came from: as a caption, and as a script that gets the same figures."""

import inspect
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations
from pathlib import Path
from pprint import pformat

from wvexplorer.analyses import analyses
from wvexplorer.analyses.evaluate import read_test
from wvexplorer.model.change.split import slice_columns
from wvexplorer.model.errors import InputError
from wvexplorer.model.recipe import chosen_settings
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces.key import MEMORY, Source, Step
from wvexplorer.spaces.space import Space
from wvexplorer.spaces.steps.transforms import Transform
from wvexplorer.spaces.steps.translate import RotateOnto
from wvexplorer.workspace.reports.scores import axis_words, bias_lists
from wvexplorer.workspace.scene.caption import describe_plane
from wvexplorer.workspace.scene.filters import describe_filters
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.storage.state_json import state_to_view
from wvexplorer.workspace.storage.wvx import read_state

_MOST_WORDS_MEASURED = 4
_LONGEST_LINE = 72


def figure_caption(scene: Scene, of_map: bool = True) -> str:
    space, embedding = scene.space, scene.embedding
    size = f"{len(embedding):,} {space.noun}s in {embedding.dim:,} dimensions"
    sentences = [f"{space.source.title}: {size}"]
    if space.origin.reading.is_corpus:
        chosen = {"method": space.recipe.method} | chosen_settings(space.recipe)
        settings = (
            f"{name} {f'({len(value)} words)' if isinstance(value, tuple) else value}"
            for name, value in chosen.items()
        )
        sentences.append(f"Recipe: {', '.join(settings)}, otherwise the defaults")
    if space.earlier_epoch is not None:
        sentences.append(f"After epoch {space.earlier_epoch}")
    if space.listed_steps:
        sentences.append(f"Steps: {', '.join(map(str, space.listed_steps))}")
    if space.unfinished:
        sentences.append(space.unfinished)
    if of_map:
        drawn, vectors = scene.drawn, scene.state.uses.vectors
        if drawn.senses:
            sentences.append(f"Uses of {scene.state.uses_word}")
            sentences += [f"Vectors from {vectors[0].title}"] if vectors else []
            sentences += [remark.removesuffix(".") for remark in drawn.senses.remarks]
        if (step := scene.state.step_to_other_rows) and step.model:
            sentences.append(f"Model: {Source((step.model,)).title}")
        if drawn.space.noun == "document":
            sentences.append(f"Each point is a {scene.state.mapped_unit}")
        if filters := describe_filters(drawn.space, drawn.state.filters):
            sentences.append(f"Only {filters}")
        sentences.append(describe_plane(drawn, "; "))
    return ". ".join(sentences) + "."


def python_script(
    scene: Scene, workspace: Path | None = None, size: tuple[int, int] = (1200, 800)
) -> str:
    """`workspace` is a file that holds these very vectors, if there is one. `size` is the map's."""
    state = scene.state
    figure = f"'wvexplorer-map.svg', view=view, width={size[0]}, height={size[1]}"
    if state.uses_word or state.mapped_unit:  # these need the text
        loading, calls = (
            _corpus(scene.space, state.steps),
            [_uses(scene)] if state.uses_word else [],
        )
        if state.mapped_unit:
            model = state.sentence_model or None
            loading.append("d = " + _call("documents", unit=state.mapped_unit, model=model))
            calls = [f"d.search({text!r})" for text in state.queries]
        drawing = f"wv.plot(corpus, {figure}, **settings)"
    else:
        calls = [*_about_words(scene), *_on_tabs(scene)]
        loading = _vectors(scene.space, workspace)
        if workspace and scene.space.build and any("**settings" in call for call in calls):
            loading += _corpus(scene.space)
        drawing = f"wv.plot(e, {figure})"
    view = pformat(state_to_view(state), width=92, compact=True, sort_dicts=False)
    parts = (
        ["import wvexplorer as wv"],
        loading,
        [f"print({call})" for call in calls],
        ["view = " + view.replace("\n", "\n" + " " * 7), drawing],
    )
    return "\n\n".join("\n".join(lines) for lines in parts if lines) + "\n"


def _call(name: str, *arguments: object, **options: object) -> str:
    """An analysis of the script's `e` or `corpus`, without the options that have their default."""
    analysis = analyses()[name]
    parameters = inspect.signature(analysis.function).parameters
    written = [pformat(each, width=92, compact=True) for each in arguments]
    written += [
        f"{key}={value!r}" for key, value in options.items() if value != parameters[key].default
    ]
    if hasattr(Embedding, name):
        start = f"e.{name}("
    elif "corpus" in parameters:
        start, written = f"wv.{name}(", ["corpus", *written, "**settings"]
    else:
        start, written = f"wv.{name}(", ["e", *written]
    if len(", ".join(written)) < _LONGEST_LINE:
        return start + ", ".join(written) + ")"
    return start + "\n" + textwrap.indent(",\n".join(written), "    ") + ",\n)"


def _about_words(scene: Scene) -> Iterator[str]:
    state, words = scene.state, _selected_words(scene)
    for pair in combinations(words, 2):
        yield _call("distance", *pair)
    if words and scene.neighbours:
        yield _call("neighbors", words[-1], metric=state.metric)
    if (asked := scene.question) and asked.example:
        yield _call("analogy", *asked.example, asked.start, method=asked.method)
    for relation in state.relations:
        if relation.visible and len(pairs := scene.drawable(relation.pairs)) > 1:
            yield _call("relation", pairs)


def _on_tabs(scene: Scene) -> Iterator[str]:
    """The analyses of the tabs in view. One that takes only words gets those selected last."""
    state, words = scene.state, _selected_words(scene)
    if state.view == "scores":
        yield _scoring(scene)
    for name, analysis in analyses().items():
        count = len(analysis.words)
        if analysis.tab in (state.view, state.panel) and count <= len(words):
            yield _call(name, *words[len(words) - count :])
    if (state.view, state.comparing.page) == ("compare", "change") and _has_slices(scene):
        asked = {name: getattr(state.comparing, name) or None for name in ("by", "cuts", "only")}
        group = state.comparing.group or "none"
        yield _call("change", **asked, group=None if group == "auto" else group)


def _has_slices(scene: Scene) -> bool:
    wanted = scene.state.comparing
    if not scene.space.tokens or (wanted.others and not wanted.by):
        return False
    return bool(wanted.by or slice_columns(scene.space.tokens))


def _selected_words(scene: Scene) -> list[str]:
    words = [scene.embedding.words[term.row] for term in scene.selected if term.row is not None]
    return words[-_MOST_WORDS_MEASURED:]


def _scoring(scene: Scene) -> str:
    scoring = scene.state.scoring
    if scoring.page == "bias":
        return _call("weat", *(list(each.words) for each in bias_lists(scoring)))
    if scoring.page == "axis":
        axis = axis_words(scene)
        ranked = [list(axis.words)] if axis.words else []
        return _call("project", list(axis.negative.words), list(axis.positive.words), *ranked)
    files: dict[str, object] = {}
    if scoring.path and read_test(scoring.path, scoring.columns).ratings:
        files = {"similarity": scoring.path, "similarity_columns": scoring.columns}
    elif scoring.path:
        files = {"analogies": scoring.path, "analogy_columns": scoring.columns}
    return _call(
        "evaluate", **files, top=scoring.top, method=scoring.method, match_case=scoring.match_case
    )


def _uses(scene: Scene) -> str:
    settings, vectors = scene.state.uses, None
    if settings.model:
        options = {"k": settings.groups, "model": settings.model, "layer": settings.layer}
        return _call("senses", scene.state.uses_word, **options)
    if settings.vectors:
        vectors = _Code(_loading(settings.vectors.source, {}))
    return _call("senses", scene.state.uses_word, vectors=vectors, k=settings.groups)


class _Code(str):
    """An argument that goes into the script without quotation marks."""

    __repr__ = str.__str__


def _vectors(space: Space, workspace: Path | None) -> list[str]:
    """The lines that define `e`."""
    steps = space.listed_steps
    saved = read_state(workspace)[0].steps if workspace else ()
    if workspace and steps[: len(saved)] == saved:  # it opens with the steps that it was saved with
        steps = steps[len(saved) :]
        lines = [f"e = wv.load({str(workspace)!r}{_keywords(_transforms(steps))})"]
    elif space.origin.reading.is_corpus or space.source.text or chosen_settings(space.recipe):
        built = f"e = wv.build(corpus, **settings{_keywords(_transforms(steps))})"
        lines = [*_corpus(space), built]
    else:
        lines = [f"e = {_loading(space.source, _transforms(steps))}"]
    for step in steps:
        if isinstance(step, RotateOnto):
            target = _loading(step.target.source, chosen_settings(step.target.recipe))
            pairs = pformat(step.pairs and list(step.pairs), width=92, compact=True)
            lines += [f"pairs = {pairs}", f"a = wv.align(e, {target}, pairs)", "e = a.both"]
    return lines


def _loading(source: Source, settings: Mapping[str, object]) -> str:
    paths = source.locations[0] if len(source.locations) == 1 else list(source.locations)
    return f"wv.load({paths!r}{_keywords({**_options(source), **settings})})"


def _transforms(steps: Iterable[Step]) -> dict[str, object]:
    written = [step.written for step in steps if isinstance(step, Transform)]
    return {"steps": written} if written else {}


def _corpus(space: Space, steps: Iterable[Step] = ()) -> list[str]:
    """The lines that define `corpus` and `settings`."""
    source, recipe = space.source, space.recipe
    settings = _options(source) | chosen_settings(recipe) | _transforms(steps)
    if source.usual_recipe(**chosen_settings(recipe)) != recipe:
        settings["preset"] = recipe.preset  # sets an example's own recipe aside
    if source.locations:
        paths = source.locations[0] if len(source.locations) == 1 else list(source.locations)
        lines = [f"corpus = {paths!r}"]
    else:
        lines = [
            "import pathlib, tempfile",
            "folder = tempfile.TemporaryDirectory()",
            "corpus = pathlib.Path(folder.name, 'text.txt')",
            f"corpus.write_text({source.text!r}, encoding='utf-8')",
        ]
    if recipe.method != "svd" and recipe.threads != 1:
        lines.append("# Training on several threads does not repeat exactly.")
    return [*lines, f"settings = {settings!r}"]


def _options(source: Source) -> dict[str, object]:
    """How it is read, where that is not the default."""
    if source.named(MEMORY) is not None:
        raise InputError(
            "These vectors came from a program: save a workspace for the script first."
        )
    usual = vars(Source(source.locations, source.text))
    return {name: value for name, value in vars(source).items() if value != usual[name]}


def _keywords(options: dict[str, object]) -> str:
    return "".join(f", {name}={value!r}" for name, value in options.items())
