"""The commands and their flags. Nothing here imports numpy, so that --help is quick."""

import argparse
import difflib
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from wvexplorer.model.errors import InputError
from wvexplorer.model.recipe import OF_THE_MACHINE, SETTINGS, Recipe
from wvexplorer.spaces import FIRST_SOURCE
from wvexplorer.version import __version__

_SOURCE = "a corpus (file or folder), a vector file, a .wvx file, example:NAME or hf:ORG/MODEL"
_PAIRS = "a file of word pairs, or the name of a shipped relation"
_OUT = "the file to write; its suffix picks the format"
_ANSWERING = ("analogy", "evaluate")
COMMANDS = {
    "build": "make vectors from text and save them",
    "counts": "print the word-by-context matrix as CSV",
    "distance": "measure how two words lie to each other",
    "neighbors": "list the words nearest to a word, or to arithmetic",
    "analogy": "A is to B as C is to what?",
    "relation": "measure how parallel the arrows of word pairs are",
    "evaluate": "score vectors on analogies and similarity ratings",
    "layout": "print each word's place on a map, and how much the map keeps",
    "regions": "list the named groups of words",
    "stability": "rebuild from resampled text, and see which neighbours stay",
    "senses": "group the uses of a word by the words around them",
    "weat": "test four word lists for a biased association",
    "project": "rank words along the axis from one meaning to another",
    "metadata": "print what is known about each word besides its vector",
    "documents": "list the documents of a corpus with their metadata",
    "plot": "save the map as SVG, PNG or PDF, or as a web page to explore",
    "convert": "save vectors in another format",
    "compare": "compare two sets of vectors",
    "change": "find the words that differ between periods, categories or files of vectors",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"wvexplorer: {message} (see {self.prog} --help)\n")


def parse(arguments: list[str]) -> tuple[str, argparse.Namespace]:
    """The command, which is empty for the window, and its arguments."""
    first = arguments[0] if arguments else ""
    if first in COMMANDS:
        return first, _command_parser(first).parse_intermixed_args(arguments[1:])
    if first.isalpha() and not Path(first).exists():
        near = difflib.get_close_matches(first.lower(), COMMANDS, 1)
        advice = f"Did you mean {near[0]}?" if near else "See wvexplorer --help."
        raise InputError(f"'{first}' is neither a command nor a file. {advice}")
    listing = "\n".join(f"  {name:<11}{purpose}" for name, purpose in COMMANDS.items())
    parser = _Parser(
        "wvexplorer",
        usage="wvexplorer [SOURCE ...] [options]\n       wvexplorer COMMAND ...",
        description=f"See word vectors. With no command, open the window.\n\ncommands:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("source", metavar="SOURCE", nargs="*", default=[FIRST_SOURCE], help=_SOURCE)
    parser.add_argument("--version", action="version", version=f"wvexplorer {__version__}")
    _add_source_flags(parser)
    return "", parser.parse_args(arguments)


def _command_parser(command: str) -> _Parser:
    parser = _Parser(f"wvexplorer {command}", description=COMMANDS[command], allow_abbrev=False)
    add = parser.add_argument
    if command in ("build", "counts", "documents"):
        add("source", metavar="CORPUS", nargs="+", help="text files, folders or example:NAME")
    elif command == "change":
        add("source", metavar="SOURCE", nargs="+", help="a corpus, or several files of vectors")
    else:
        add("source", metavar="SOURCE", nargs=2 if command == "compare" else 1, help=_SOURCE)
    words = {
        "distance": ["A", "B"],
        "neighbors": ["WORD"],
        "stability": ["WORD"],
        "senses": ["WORD"],
        "analogy": ["A", "B", "C"],
    }
    for name in words.get(command, []):
        add(name.lower(), metavar=name)
    if command in ("build", "plot"):
        add("-o", "--output", metavar="OUT", required=True, help=_OUT)
    elif command == "convert":
        add("output", metavar="OUT", help=_OUT)
    elif command != "counts":
        add("--json", action="store_true", help="print JSON instead of a table")
    if command in ("neighbors", "analogy"):
        add("-k", type=_positive, default=10, help="how many words to list (10)")
    if command == "neighbors":
        add("--metric", choices=("cosine", "euclidean"), default="cosine", help="what to rank by")
    if command in _ANSWERING:
        add(
            "--method",
            action=_Method,
            type=str.lower,
            choices=("3cosadd", "3cosmul", "euclidean", *SETTINGS["method"].choices),
            help="how to answer (3cosadd), or how to build from a corpus; may be given twice",
        )
        parser.set_defaults(answer_by="3cosadd")
    if command == "relation":
        add("pairs", metavar="PAIRS", help=_PAIRS)
    if command in ("plot", "compare"):
        add("--pairs", help=_PAIRS)
    if command in ("evaluate", "compare"):
        add("--analogies", metavar="FILE", help="questions in Google's or BATS's format")
        add("--similarity", metavar="FILE", help="word pairs with ratings")
        for flag, names in (("analogy", "A,B,C,ANSWER"), ("similarity", "A,B,RATING")):
            tip = f"the columns of the {flag} file, by name or number"
            add(f"--{flag}-columns", metavar=names, default=(), help=tip)
        add("--top", metavar="N", type=_positive, help="use only the first N words")
        add("--match-case", action="store_true", help="take words as written, not in any case")
    if command == "compare":
        add("--per-word", action="store_true", help="list the words, most changed first")
        add("--no-baseline", action="store_true", help="do not rebuild a text to measure chance")
    if command == "change":
        add("--by", metavar="COLUMN", help="what to split by, such as year, or 'random halves'")
        add("--cuts", metavar="CUT", nargs="+", help="where each period but the first begins")
        add("--only", metavar="VALUE", nargs="+", help="the categories to compare")
        add("-k", type=_positive, help="how many words to list (30; in JSON, all)")
        add("--word", help="follow this word from slice to slice")
        add("--near", metavar="WORD", help="give its cosine to this second word")
        add("--sentences", action="store_true", help="list its sentences, or those with both")
    if command == "weat":
        lists = "a file of four lists, a ready-made test's name, or X Y A B as files or a,b,c"
        add("lists", metavar="LISTS", nargs="+", help=lists)
    if command == "project":
        for end, name in (("low", "NEGATIVE"), ("high", "POSITIVE")):  # --negative is a setting
            add(end, metavar=name, help="a word, several as a,b,c, or a file of them")
        add("--words", metavar="WORD", nargs="+", help="rank just these, or those in a file")
        add("-k", type=_positive, help="list only this many at each end")
    if command in ("plot", "layout"):
        layouts = ("pca", "tsne", "3d") if command == "plot" else ("pca", "tsne")
        add("--layout", type=str.lower, choices=layouts, help="tsne keeps neighbours near (pca)")
        add("--separation", type=_separation, help="1 to 4: pulls tsne's groups apart (1)")
    if command in ("plot", "metadata"):
        where = "keep the rows with COLUMN=VALUE, COLUMN=LOW..HIGH, or this text; may be repeated"
        add("--where", metavar="CONDITION", action="append", help=where)
    if command == "plot":
        add("--documents", action="store_true", help="map a corpus's documents (see --document)")
        add("--uses", metavar="WORD", help="map the uses of this word in a corpus")
    if command in ("plot", "senses"):
        add("-k", type=_positive, help="how many groups of uses (the clearest number)")
        flag = "--vectors" if command == "senses" else "--uses-vectors"
        add(flag, metavar="SOURCE", help="for the words around each use (the corpus's own)")
    if command == "senses":
        add("--most", metavar="N", type=_positive, help="draw this many uses at most (2,000)")
    if command == "regions":
        add("--fine", action="store_true", help="list the regions' parts")
    if command == "plot":
        add("--words", metavar="WORD", nargs="+", default=[], help="show just these words")
        add("--about", metavar="TEXT", help="a word or an analogy, as typed in the search box")
        axes = "all, arrows or relation; or across and up, such as pc1 pc3, or he:she capital"
        add("--axes", metavar="AXIS", nargs="+", help=axes)
        colours = "none, regions, frequency, similarity, a metadata column, or a file of groups"
        add("--colour", "--color", metavar="BY", help=colours)
        add("--title", default="", help="written above the map")
        add("--font-size", metavar="POINTS", type=float, help="of the labels (9.75)")
        add("--only-my-words", action="store_true", help="label no word that you did not name")
        add("--page-words", metavar="N", type=_positive, help="how many go into a web page")
        add("--width", type=_positive, default=1200, help="in pixels (1200)")
        add("--height", type=_positive, default=800, help="in pixels (800)")
        add("--scale", type=_positive, default=1, help="multiplies a PNG's resolution")
        add("--dark", action="store_true", help="draw on a dark background")
        add("--caption", action="store_true", help="state the source, the recipe and the axes")
    _add_source_flags(parser, without="method" if command in _ANSWERING else "")
    return parser


class _Method(argparse.Action):
    """For `analogy` and `evaluate`, --method names both a way to answer and a way to build."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(
            namespace, "method" if values in SETTINGS["method"].choices else "answer_by", values
        )


def _add_source_flags(parser: _Parser, without: str = "") -> None:
    add = parser.add_argument_group("reading").add_argument
    add("--kind", choices=("auto", "corpus", "vectors"), help="overrule what the file seems to be")
    add("--limit", metavar="N", type=_positive, help="take the first N words of a vector file")
    add(
        "--member",
        metavar="NAME",
        help="the vector file to take from an archive, folder or workbook",
    )
    add("--all-tokens", action="store_true", help="keep a model's word pieces too")
    add("--text-column", metavar="NAME", help="the column of a table that holds the text")
    add(
        "--label-column", metavar="NAME", help="the column that holds each row's category, or label"
    )
    add(
        "--column",
        dest="columns",
        metavar="NAME=ROLE",
        action="append",
        type=_role,
        help="a vector table's column as label, dimension, metadata or ignored; may be repeated",
    )
    add("--encoding", metavar="NAME", help="the encoding of the file, such as cp1252")
    add(
        "--trust",
        action="store_true",
        help="let a workspace or lesson read files outside its own folder, and download",
    )
    add("--keep-markup", action="store_true", help="count tags, links and licences as words")
    add("--old-readers", action="store_true", help="read text as for a workspace of version 1")
    add = parser.add_argument_group("recipe, for a corpus").add_argument
    for name, setting in SETTINGS.items():
        how: dict[str, Any] = {}
        if isinstance(getattr(Recipe, name), bool):
            how = {"action": argparse.BooleanOptionalAction}
        elif name == "language":  # too many to list, and their codes will do too
            how = {"metavar": "NAME"}
        elif name in OF_THE_MACHINE:
            how = {"metavar": "SIZE" if name == "memory" else "ADDRESS"}
        elif setting.choices:
            how = {"choices": setting.choices, "type": str.lower}
        elif setting.bounds:
            how = {"type": int if setting.whole else float, "metavar": "N"}
        if name != without:
            add("--" + name.replace("_", "-"), help=setting.help.replace("%", "%%"), **how)


def _separation(text: str) -> float:
    with suppress(ValueError):
        if 1 <= float(text) <= 4:
            return float(text)
    raise argparse.ArgumentTypeError(f"must be a number from 1 to 4, not '{text}'")


def _role(text: str) -> tuple[str, str]:
    name, _, role = text.rpartition("=")
    if not name:
        raise argparse.ArgumentTypeError(f"must be NAME=ROLE, such as year=metadata, not '{text}'")
    return name, role


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number of at least 1, not '{text}'")
    return int(text)
