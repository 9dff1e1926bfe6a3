"""The command line, described in docs/cli.md."""

import io
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext

from wvexplorer.cli.output import note
from wvexplorer.cli.parser import parse
from wvexplorer.jobs.spawn import started_early
from wvexplorer.model.errors import InputError
from wvexplorer.workspace.loading import FIRST_SOURCE, WORKER


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        _run(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more on exit, which would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        note("Interrupted.")
        return 130
    except MemoryError:
        note("There is not enough memory: try --limit, --max-words or a lower --dim.")
        return 1
    except (InputError, OSError) as error:
        note(str(error))
        return 1
    return 0


def _run(arguments: list[str]) -> None:
    command, args = parse(arguments)
    if command:
        from wvexplorer.cli import commands

        getattr(commands, command)(args)
    else:
        settings = vars(args)
        source = settings.pop("source")
        with started_early(WORKER, *source) if source == [FIRST_SOURCE] else nullcontext():
            from wvexplorer.api import show

            show(source, **settings)
