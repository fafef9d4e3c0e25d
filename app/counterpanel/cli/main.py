"""Picks the command, and turns how it ended into an exit code."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from counterpanel.cli import exits
from counterpanel.cli.parser import RUN_COMMANDS, build_parser
from counterpanel.cli.remedies import WORDING
from counterpanel_engine.text.display import printable
from counterpanel_models.errors import Cancelled, CounterpanelError, InputError

_MODULES = dict.fromkeys(RUN_COMMANDS, "protocols")
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def main(arguments: Sequence[str] | None = None) -> int:
    collect_garbage_seldom()
    _prepare_streams()
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        code = _dispatch(build_parser(arguments).parse_args(arguments))
        sys.stdout.flush()
    except (KeyboardInterrupt, Cancelled):
        print("Cancelled.", file=sys.stderr)
        return exits.INTERRUPTED
    except CounterpanelError as error:
        print(printable(error.advice.worded(WORDING)), file=sys.stderr)
        return exits.WRONG_INPUT if isinstance(error, InputError) else exits.COULD_NOT_FINISH
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return exits.COULD_NOT_FINISH
    except Exception as error:
        if os.environ.get("PYTHONDEVMODE"):
            raise
        print(f"Something unexpected went wrong ({error!r}). Set PYTHONDEVMODE=1 for details.", file=sys.stderr)
        return exits.COULD_NOT_FINISH
    return code


def collect_garbage_seldom() -> None:
    """A workbook is a million lasting objects. By default, a fifth of a check's time goes on looking them over."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def _prepare_streams() -> None:
    if sys.platform == "win32":
        # A pipe or a file would get the ANSI code page, which holds few of the world's letters.
        for stream in (sys.stdin, sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
                stream.reconfigure(encoding="utf-8", errors=stream.errors)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _dispatch(arguments: argparse.Namespace) -> int:
    if arguments.version:
        from importlib.metadata import version

        print(f"counterpanel {version('counterpanel')}")
        return exits.PASSED
    if arguments.command is None:
        from counterpanel.gui.launch import open_window

        return open_window()
    module = import_module(f"counterpanel.cli.{_MODULES.get(arguments.command, arguments.command)}")
    return int(module.handle(arguments))
