"""Where a figure came from: as a caption, and as a script that gets the same figures."""

from collections.abc import Callable, Sequence
from pathlib import Path
from pprint import pformat

from wvexplorer.formats.lists.questions import read_questions
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_LIST_WORDS
from wvexplorer.model.recipe import chosen_settings
from wvexplorer.spaces.key import MEMORY, Source
from wvexplorer.workspace.reports.scores import bias_lists, ranking
from wvexplorer.workspace.scene.caption import describe_plane
from wvexplorer.workspace.scene.filters import describe_filters
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.storage.state_json import state_to_view

_MOST_WORDS_MEASURED = 4


def figure_caption(scene: Scene, of_map: bool = True) -> str:
    space, embedding = scene.space, scene.embedding
    size = f"{len(embedding):,} {space.noun}s in {embedding.dim:,} dimensions"
    sentences = [f"{space.source.title}: {size}"]
    if space.reading.is_corpus:
        chosen = {"method": space.recipe.method} | chosen_settings(space.recipe)
        settings = (
            f"{name} {f'({len(value)} words)' if isinstance(value, tuple) else value}"
            for name, value in chosen.items()
        )
        sentences.append(f"Recipe: {', '.join(settings)}, otherwise the defaults")
    if embedding is not space.embedding:
        sentences.append(f"After epoch {scene.state.epoch}")
    if space.unfinished:
        sentences.append(space.unfinished)
    if of_map:
        drawn, vectors = scene.drawn, scene.state.uses.vectors
        if drawn.senses:
            sentences.append(f"Uses of {scene.state.uses_word}")
            sentences += [f"Vectors from {vectors[0].title}"] if vectors else []
            sentences += [remark.removesuffix(".") for remark in drawn.senses.remarks]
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
    if scene.state.uses_word:
        return "\n".join(_uses_script(scene, size)) + "\n"
    if unit := scene.state.mapped_unit:
        figure = f"path='wvexplorer-map.svg', view=view, width={size[0]}, height={size[1]}"
        calls = (f"d = wv.documents({{}}, unit={unit!r})".format, f"wv.plot({{}}, {figure})".format)
        script = ["import wvexplorer as wv", "", _view(scene), *_loading(scene, None, calls)]
        return "\n".join(script) + "\n"
    lines = ["import wvexplorer as wv", "", *_loading(scene, workspace), ""]
    words = [scene.embedding.words[term.row] for term in scene.selected if term.row is not None]
    words = words[-_MOST_WORDS_MEASURED:]
    lines.append('print(len(e.words), "words in", e.vectors.shape[1], "dimensions")')
    for number, first in enumerate(words):
        lines += [f"print(e.distance({first!r}, {other!r}))" for other in words[number + 1 :]]
    if words and scene.neighbours:
        metric = "" if scene.state.metric == "cosine" else f", metric={scene.state.metric!r}"
        lines.append(f"print(*e.neighbors({words[-1]!r}, k=10{metric}), sep='\\n')")
    if (asked := scene.question) and asked.example:
        given = ", ".join(map(repr, (*asked.example, asked.start)))
        lines.append(f"print(*e.analogy({given}, k=10, method={asked.method!r}), sep='\\n')")
    for relation in scene.state.relations:
        if relation.visible and len(pairs := scene.drawable(relation.pairs)) > 1:
            lines += ["", "r = e.relation([", *(f"    {pair!r}," for pair in pairs), "])"]
            figures = "r.consistency, r.interval, r.p_value, r.pairing, r.accuracy"
            lines.append(f"print({relation.name!r}, {figures})")
    if scene.state.view == "scores":
        lines += ["", _scoring(scene)]
    lines += ["", _view(scene)]
    lines.append(f"wv.plot(e, 'wvexplorer-map.svg', view=view, width={size[0]}, height={size[1]})")
    return "\n".join(lines) + "\n"


def _scoring(scene: Scene) -> str:
    """The line for the page of Scores that is in view."""
    scoring = scene.state.scoring
    if scoring.page == "bias":
        lists = "".join(f"    {list(each.words)!r},\n" for each in bias_lists(scoring))
        return f"print(e.weat(\n{lists}))"
    if scoring.page == "axis":
        axis = ranking(scene)
        words = list(axis.words) or f"e.words[:{MAX_LIST_WORDS}]"
        ends = f"{list(axis.negative.words)}, {list(axis.positive.words)}"
        return f"print(*e.project({ends}, {words}), sep='\\n')"
    options: dict[str, object] = {}
    if scoring.path:
        is_rated = read_questions(scoring.path, columns=scoring.columns).ratings
        options["similarity" if is_rated else "analogies"] = scoring.path
        if scoring.columns:
            options["similarity_columns" if is_rated else "analogy_columns"] = scoring.columns
    options |= {"top": scoring.top, "method": scoring.method, "match_case": scoring.match_case}
    return f"print(*wv.evaluate(e{_keywords(options)}), sep='\\n')"


def _uses_script(scene: Scene, size: tuple[int, int]) -> list[str]:
    """Uses need the text, so both calls start from the corpus."""
    word, settings = scene.state.uses_word, scene.state.uses
    vectors = settings.vectors and settings.vectors[0]
    other = vectors and f"wv.load({vectors.locations[0]!r}, member={vectors.member!r})"
    figure = f"path='wvexplorer-map.svg', view=view, width={size[0]}, height={size[1]}"
    calls = (
        lambda corpus: (
            f"s = wv.senses({corpus}, word={word!r}, vectors={other}, k={settings.groups})"
        ),
        lambda corpus: f"wv.plot({corpus}, {figure})",
    )
    shown = "print(s.separation, s.chance, *s.senses, sep='\\n')"
    return ["import wvexplorer as wv", "", _view(scene), *_loading(scene, None, calls), shown]


def _view(scene: Scene) -> str:
    view = pformat(state_to_view(scene.state), width=92, compact=True, sort_dicts=False)
    return "view = " + view.replace("\n", "\n" + " " * 7)


def _loading(
    scene: Scene,
    workspace: Path | None,
    calls: Sequence[Callable[[str], str]] = ("e = wv.build({})".format,),
) -> list[str]:
    """For a corpus, each of `calls` makes a line from the arguments that name and build it."""
    space, source = scene.space, scene.state.source
    if workspace:
        return [f"e = wv.load({str(workspace)!r})"]
    if source.named(MEMORY) is not None:
        raise InputError(
            "These vectors came from a program: save a workspace for the script first."
        )
    usual = vars(Source(source.locations, source.text))
    options = {name: value for name, value in vars(source).items() if value != usual[name]}
    if not space.reading.is_corpus:
        return [f"e = wv.load({source.locations[0]!r}{_keywords(options)})"]
    options.pop("kind", None)
    options |= chosen_settings(space.recipe)
    if source.usual_recipe(**chosen_settings(space.recipe)) != space.recipe:
        options["preset"] = space.recipe.preset  # sets an example's own recipe aside
    lines = []
    if space.recipe.method != "svd" and space.recipe.threads != 1:
        lines.append("# Training on several threads does not repeat exactly.")
    if source.locations:
        corpus = source.locations[0] if len(source.locations) == 1 else list(source.locations)
        return [*lines, *(call(f"{corpus!r}{_keywords(options)}") for call in calls)]
    return [
        "import pathlib, tempfile",
        *lines,
        "with tempfile.TemporaryDirectory() as folder:",
        "    text = pathlib.Path(folder, 'text.txt')",
        f"    text.write_text({source.text!r}, encoding='utf-8')",
        *("    " + call(f"text{_keywords(options)}") for call in calls),
    ]


def _keywords(options: dict[str, object]) -> str:
    return "".join(f", {name}={value!r}" for name, value in options.items())
