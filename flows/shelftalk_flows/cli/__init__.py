"""The `shelftalk` command. Only argparse is imported until a command is chosen, so that `--help` is instant."""

import atexit
import gc
import os
import re
import sys
import traceback
import warnings
from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from shelftalk.common.errors import InputError, OutageError
from shelftalk.common.terminal import escaped_output
from shelftalk_flows.cli.arguments import make_parser

_FULL_DISK = re.compile("No space left on device|Disk quota exceeded|database or disk is full")
_STANDARD_OUTPUT = 1


def main(argv: Sequence[str] | None = None) -> int:
    # On its way out, Python would spend seconds searching Prefect's and MLflow's objects for garbage.
    atexit.register(gc.freeze)
    with escaped_output():
        return _exit_code(make_parser().parse_args(argv))


def _exit_code(arguments: Namespace) -> int:
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            return _run(arguments)
    except InputError as error:
        return _fail(str(error), 2)
    except KeyboardInterrupt:
        return _fail("interrupted", 1)
    except Exception as error:
        if os.environ.get("SHELFTALK_DEBUG"):
            traceback.print_exc()  # here, where it is escaped
            return 1
        if isinstance(error, BrokenPipeError):  # the reader has had enough, as `head` does
            os.dup2(os.open(os.devnull, os.O_WRONLY), _STANDARD_OUTPUT)  # or Python would fail to flush it at exit
            return 1
        if isinstance(error, OutageError):
            return _fail(f"{error}. Nothing stored is damaged: run the command again when it is back", 1)
        if full := _full_disk(error):
            return _fail(f"the disk is full ({full}): make room, and run the command again", 1)
        return _fail(f"{type(error).__name__}: {error} (SHELFTALK_DEBUG=1 shows where)", 1)


def _run(arguments: Namespace) -> int:
    from shelftalk_flows.cli.dispatch import run_command  # it imports the library, which `--help` does without

    code = run_command(arguments)
    sys.stdout.flush()  # here, where a closed pipe is handled
    return code


def _full_disk(error: Exception) -> str:
    """By its words, as SQLite, Arrow and safetensors each wrap the system's error in one of their own."""
    found = _FULL_DISK.search("".join(traceback.format_exception(error)))
    return found[0] if found else ""


def _fail(message: str, code: int) -> int:
    print(f"shelftalk: {message}", file=sys.stderr)
    return code


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    print(f"warning: {message}", file=sys.stderr)
