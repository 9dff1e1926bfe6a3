"""The command line, described in docs/cli.md."""

import errno
import inspect
import io
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from typing import Any

from wvexplorer.analyses import Command
from wvexplorer.cli.output import emit, note, progress_bar
from wvexplorer.cli.parser import parse
from wvexplorer.formats.files.inputs import in_use
from wvexplorer.model.errors import InputError
from wvexplorer.model.interrupts import remembering_interrupts
from wvexplorer.spaces import FIRST_SOURCE, WORKER


def main(arguments: Sequence[str] | None = None) -> int:
    _open_closed_streams()
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        _run(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
    except KeyboardInterrupt as error:
        note(_with_notes("Interrupted.", error))
        return 130
    except MemoryError:
        note("There is not enough memory: try --limit, --max-words or a lower --dim.")
        return 1
    except InputError as error:
        note(_with_notes(str(error), error))
        return 1
    except OSError as error:
        return _explain(error)
    return 0


def _with_notes(text: str, error: BaseException) -> str:
    return " ".join(
        [text, *getattr(error, "__notes__", getattr(error.__context__, "__notes__", ()))]
    )


def _open_closed_streams() -> None:
    """Or the next file to be opened would get their numbers, and what was meant for them."""
    for name, flags in (("stdin", os.O_RDONLY), ("stdout", os.O_RDONLY), ("stderr", os.O_WRONLY)):
        if getattr(sys, name) is None:  # printing a result then fails, and a note is dropped
            setattr(
                sys, name, os.fdopen(os.open(os.devnull, flags), "r" if name == "stdin" else "w")
            )


def _explain(error: OSError) -> int:
    if error.filename:
        note(f"Cannot use {str(error.filename)[:200]}: {error.strerror}.")
        return 1
    with suppress(OSError):
        sys.stdout.flush()
    with suppress(OSError):  # Python flushes once more on exit, which would complain again
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if isinstance(error, BrokenPipeError) or (os.name, error.errno) == ("nt", errno.EINVAL):
        return 141  # the reader has had enough
    reason = "standard output is closed" if error.errno == errno.EBADF else error.strerror or error
    note(f"Cannot finish: {reason}.")
    return 1


def _run(arguments: list[str]) -> None:
    command, given = parse(arguments)
    if command:
        _run_command(command, given)
        return
    from wvexplorer.jobs.spawn import started_early

    source = given.pop("vectors")
    with started_early(WORKER, *source) if source == [FIRST_SOURCE] else nullcontext():
        from wvexplorer import show

        show(source, **given)


def _run_command(command: Command, given: dict[str, Any]) -> None:
    """Of the arguments, those that its `output` names go there, and the rest to its function."""
    from wvexplorer.api.sources import Caller

    as_json = given.pop("json", False)
    wanted = list(inspect.signature(command.output).parameters)[1:] if command.output else []
    for_output = {name: given.pop(name) for name in wanted if name in given}
    with remembering_interrupts(), progress_bar() as progress:
        run = Caller(progress)
        try:
            found = command.function(run, **given)
        finally:
            in_use.pop(id(run), None)
        if command.output:
            for_output |= {"run": run, "json": as_json}
            found = command.output(found, **{n: v for n, v in for_output.items() if n in wanted})
    note(*run.notes)
    if command.output:
        emit(found, as_json)
