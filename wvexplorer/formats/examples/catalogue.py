"""The corpora that ship with the app, opened as `example:NAME`."""

from collections.abc import Mapping
from dataclasses import dataclass

from wvexplorer.formats.examples.atlas import atlas_documents, chronicle_documents
from wvexplorer.formats.files.folders import RESOURCES
from wvexplorer.model.errors import InputError
from wvexplorer.model.text.document import Document

FOLDER = RESOURCES / "examples"


@dataclass(frozen=True)
class Example:
    """A shipped corpus."""

    name: str
    title: str
    description: str
    recipe: Mapping[str, object]
    """The settings it opens with, where they differ from the defaults."""


EXAMPLES: dict[str, Example] = {
    example.name: example
    for example in (
        Example(
            "atlas",
            "World atlas",
            "Countries, families, animals, food, jobs and grammar: model-written teaching text, "
            "far more regular than real prose, so that analogies work in a small corpus.",
            {},
        ),
        Example(
            "pets",
            "Pets",
            "Three sentences of model-written teaching text, few enough to count by hand.",
            {"preset": "textbook", "window": 1},
        ),
        Example(
            "weather",
            "Weather",
            "Six sentences of model-written teaching text to count by hand. Rain and snow never "
            "meet, yet they keep the same company.",
            {"preset": "textbook", "window": 2},
        ),
        Example(
            "library",
            "Small library",
            "Twelve documents of model-written teaching text, in four categories and of very "
            "different lengths. Plot them on the counts of 'water' and 'light': a short and a "
            "long text on one subject are far apart by Euclidean distance and close by angle.",
            {},
        ),
        Example(
            "mouse",
            "Mouse",
            "Sixty sentences of model-written teaching text, set in four different years. Look at "
            "the uses of 'mouse', and colour them by year.",
            {"stopwords": "english", "min_count": 2, "window": 10, "dim": 8},
        ),
        Example(
            "gazette",
            "Village gazette",
            "Notices from three decades of an invented newspaper: model-written teaching text in "
            "which two words change their meaning. Choose Analyse > Change over time.",
            {"stopwords": "english", "min_count": 2, "dim": 20},
        ),
        Example(
            "chronicle",
            "Village chronicle",
            "The same three decades at length: model-written teaching text, filled in from "
            "templates, and long enough for the test of change to be trusted.",
            {"stopwords": "english", "dim": 30},
        ),
    )
}


def example_documents(name: str) -> list[Document]:
    """The text of the example with this name."""
    if name not in EXAMPLES:
        raise InputError(f"There is no example '{name}'; the examples are {', '.join(EXAMPLES)}.")
    if name == "atlas":
        return atlas_documents()
    if name == "chronicle":
        return chronicle_documents(FOLDER / "chronicle.toml")
    # The first start shows the atlas, and need not wait for the readers' libraries.
    from wvexplorer.formats.corpus.reader import read_corpus

    return read_corpus([next(path for path in FOLDER.iterdir() if path.stem == name)]).documents
