"""From the table of commands to their parsers. Nothing here imports numpy, so --help is quick."""

import argparse
import inspect
from collections.abc import Container
from pathlib import Path
from typing import Any, NoReturn

from wvexplorer.analyses import ANY_SOURCE, Argument, Command
from wvexplorer.model.errors import InputError
from wvexplorer.model.recipe import OF_THE_MACHINE, SETTINGS, Recipe
from wvexplorer.spaces import FIRST_SOURCE
from wvexplorer.version import __version__

_READING = (
    Argument("--kind auto|corpus|vectors", "overrule what the file seems to be"),
    Argument("--limit N", "take the first N words of a vector file"),
    Argument("--member NAME", "the vector file to take from an archive, folder or workbook"),
    Argument("--all-tokens", "keep a model's word pieces too"),
    Argument("--text-column NAME", "the column of a table that holds the text"),
    Argument("--label-column NAME", "the column that holds each row's category, or label"),
    Argument(
        "--column NAME=ROLE",
        "a vector table's column as label, dimension, metadata or ignored; may be repeated",
        dest="columns",
        action="append",
    ),
    Argument("--encoding NAME", "the encoding of the file, such as cp1252"),
    Argument("--keep-markup", "count tags, links and licences as words"),
    Argument(
        "--step STEP",
        "change the vectors: centre, drop-top:N, whiten or remove:PAIRS; may be repeated",
        dest="steps",
        action="append",
    ),
    Argument(
        "--trust", "let a workspace or lesson read files outside its own folder, and download"
    ),
)


class _CommandParser(argparse.ArgumentParser):
    """What is not given is left out, so that the function's own default holds."""

    def __init__(self, name: str, **more: Any) -> None:
        super().__init__(name, allow_abbrev=False, argument_default=argparse.SUPPRESS, **more)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"wvexplorer: {message} (see {self.prog} --help)\n")


class _WindowParser(_CommandParser):
    def format_help(self) -> str:
        listing = "".join(f"\n  {name:<11}{each.purpose}" for name, each in _commands().items())
        self.description = (
            f"See word vectors. With no command, open the window.\n\ncommands:{listing}"
        )
        return super().format_help()


def parse(arguments: list[str]) -> tuple[Command | None, dict[str, Any]]:
    """The command, or None for the window, and the arguments that were given, by name."""
    first = arguments[0] if arguments else ""
    if first.isidentifier():
        if first in (commands := _commands()):
            return commands[first], _parse_command(first, commands[first], arguments[1:])
        if first.isalpha() and not Path(first).exists():
            import difflib

            near = difflib.get_close_matches(first.lower(), commands, 1)
            advice = f"Did you mean {near[0]}?" if near else "See wvexplorer --help."
            raise InputError(f"'{first}' is neither a command nor a file. {advice}")
    parser = _WindowParser(
        "wvexplorer",
        usage="wvexplorer [SOURCE ...] [options]\n       wvexplorer COMMAND ...",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "vectors", metavar="SOURCE", nargs="*", default=[FIRST_SOURCE], help=ANY_SOURCE
    )
    parser.add_argument("--version", action="version", version=f"wvexplorer {__version__}")
    _add_source_flags(parser)
    return None, vars(parser.parse_args(arguments))


def _commands() -> dict[str, Command]:
    from wvexplorer.cli.commands import all_commands

    return all_commands()


def _parse_command(name: str, command: Command, arguments: list[str]) -> dict[str, Any]:
    parser = _CommandParser(f"wvexplorer {name}", description=command.purpose)
    defaults = {
        each.name: each.default for each in inspect.signature(command.function).parameters.values()
    }
    for argument in command.arguments:
        _add(parser, argument, defaults.get(argument.dest))
    if command.output:
        _add(parser, Argument("--json", "print JSON instead of a table"))
    if command.function.__code__.co_flags & inspect.CO_VARKEYWORDS:  # it takes `**settings`
        _add_source_flags(parser, taken=[each.dest for each in command.arguments])
    given = vars(parser.parse_intermixed_args(arguments))
    for argument in command.arguments:
        if argument.dest in given:
            if argument.needs and not given.get(argument.needs):
                raise InputError(f"{argument.usage.split()[0]} needs --{argument.needs} too.")
            if argument.bare and len(given[argument.dest]) == 1:
                given[argument.dest] = given[argument.dest][0]
    return given


def _add(parser: Any, argument: Argument, default: object = None) -> None:
    words = argument.usage.removesuffix("...").split()
    flags = [word for word in words if word.startswith("-")]
    value = words[-1]
    how: dict[str, Any] = {"dest": argument.dest, "help": argument.help}
    if value in flags:
        how["action"] = "store_true"
    elif "|" in value:
        how |= {"choices": value.split("|"), "type": str.lower}
    else:
        how |= {"metavar": value, "type": {"N": _positive, "NAME=ROLE": _role}.get(value)}
    if argument.usage.endswith("..."):
        how["nargs"] = "+"
    if default and type(default) in (str, int, float):
        how["help"] += f" ({default})"
    if flags == ["--method"]:
        how["help"] += ", or how to build from a corpus; may be given twice"
        how |= {"action": _Method, "choices": [*how["choices"], *SETTINGS["method"].choices]}
    parser.add_argument(*flags, **(how | argument.more))


class _Method(argparse.Action):
    """A command's own --method also stands for the setting of that name."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        builds = values in SETTINGS["method"].choices
        setattr(namespace, "build_method" if builds else "method", values)


def _add_source_flags(parser: _CommandParser, taken: Container[str] = ()) -> None:
    reading = parser.add_argument_group("reading")
    for argument in _READING:
        _add(reading, argument)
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
        if name not in taken:
            add("--" + name.replace("_", "-"), help=setting.help.replace("%", "%%"), **how)


def _role(text: str) -> tuple[str, str]:
    name, _, role = text.rpartition("=")
    if not name:
        raise argparse.ArgumentTypeError(f"must be NAME=ROLE, such as year=metadata, not '{text}'")
    return name, role


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number of at least 1, not '{text}'")
    return int(text)
