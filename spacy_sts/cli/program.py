"""Running a command, and ending well whatever happens."""

import argparse
import io
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import version
from typing import NoReturn

from spacy_sts.cli import comparing, deduplicating, diffing, learning, linking, searching, verifying
from spacy_sts.cli.output import PROGRAM, say
from spacy_sts.errors import StsError, StsWarning
from spacy_sts.tables import RowError

_FAILED, _MISUSED = 1, 2
# A shell reports a death by signal as 128 and the signal's number. SIGPIPE's is 13.
_BY_SIGNAL, _PIPE_CLOSED = 128, 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        say(f"error: {message}. See: {self.prog} --help")
        raise SystemExit(_MISUSED)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog=PROGRAM, description="How alike in meaning are two texts, from 0 to 5, and why?"
    )
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {version('spacy_sts')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary, declare in (
        ("score", "score two texts, or each row of a table", comparing.declare_score),
        ("explain", "show why two texts get their score", comparing.declare_explain),
        ("verify", "check a text against its source, claim by claim", verifying.declare_verify),
        ("diff", "show what changed in meaning between two files", diffing.declare_diff),
        ("train", "train or adapt a model on scored pairs", learning.declare_train),
        ("evaluate", "compare a model's scores with gold scores", learning.declare_evaluate),
        ("search", "find the texts that are most like a query", searching.declare_search),
        ("link", "join each row of a table to its match in another", linking.declare_link),
        ("dedup", "group the texts that say the same", deduplicating.declare_dedup),
    ):
        # An abbreviation would stop working as soon as a later option began the same way.
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.set_defaults(misuse=command.error)
        declare(command)
    return parser


@contextmanager
def _signals_unwind(received: list[int]) -> Iterator[None]:
    """Makes SIGTERM clean up as Ctrl-C does. A second signal does not cut the clean-up short."""

    def interrupt(number: int, _frame: object) -> None:
        received.append(number)
        if len(received) == 1 or sys.exc_info()[0] is None:
            raise KeyboardInterrupt

    before = {}
    if threading.current_thread() is threading.main_thread():
        for number in (signal.SIGINT, signal.SIGTERM):
            if signal.getsignal(number) not in (signal.SIG_IGN, None):
                before[number] = signal.signal(number, interrupt)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def _warnings_in_one_line() -> Iterator[None]:
    shown = set()

    def show(message: Warning | str, *_where: object, **_more: object) -> None:
        if str(message) not in shown:
            shown.add(str(message))
            say(f"warning: {message}")

    with warnings.catch_warnings():
        warnings.simplefilter("always", StsWarning)
        warnings.showwarning = show
        yield


def _describe(error: BaseException) -> str:
    if isinstance(error, StsError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "Out of memory."
    if sys.flags.dev_mode:
        raise error
    return f"{type(error).__name__}: {error} (For the traceback, set PYTHONDEVMODE=1.)"


def _flush_or_discard_output() -> None:
    """Otherwise Python would try again at exit, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    received: list[int] = []
    options = argparse.Namespace()
    try:
        with _signals_unwind(received), _warnings_in_one_line():
            options = _parser().parse_args(arguments)
            options.run(options)
            sys.stdout.flush()
    except SystemExit as ending:
        return ending.code if isinstance(ending.code, int) else _FAILED
    except BrokenPipeError:
        return _PIPE_CLOSED
    except (Exception, KeyboardInterrupt) as error:
        # A library may have turned the interruption into an error of its own.
        if received or isinstance(error, KeyboardInterrupt):
            return _BY_SIGNAL + (received[0] if received else signal.SIGINT)
        can_go_on = isinstance(error, RowError) and "keep_going" in options
        say(f"error: {_describe(error)}{' To go past such rows: --keep-going.' * can_go_on}")
        return _FAILED
    finally:
        _flush_or_discard_output()
    return 0
