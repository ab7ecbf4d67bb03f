"""The command's streams and exit statuses. Status 1 means a finding of `check`, so nothing else may end with it."""

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

from rama_obo.errors import RamaError

FINDING = 1
FAILED = 2
CRASHED = 3
INTERRUPTED = 130  # as a shell reports SIGINT
UNREAD = 141  # and SIGPIPE

# In the words of torch on each device, of C++, of Python with no room for a thread, and of the loader of libraries.
_NO_MEMORY = re.compile("(allocate|not enough|out of) memory|bad_alloc|can't start new thread|failed to map segment")


class Failure(click.ClickException):
    exit_code = FAILED


@contextmanager
def exit_statuses() -> Iterator[None]:
    """Turn every expected failure into one line and its status, before click makes that 1."""
    try:
        yield
    except KeyboardInterrupt:
        click.echo("\nInterrupted.", err=True)
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        sys.exit(UNREAD)
    except RamaError as error:
        raise Failure(str(error)) from error
    except OSError as error:
        raise Failure(f"{error.filename}: {error.strerror}" if error.filename else str(error)) from error
    except (MemoryError, RuntimeError, ImportError) as error:
        if isinstance(error, MemoryError) or _NO_MEMORY.search(str(error)):
            raise Failure("out of memory; close other programs, or on a GPU try --device cpu") from error
        raise


@contextmanager
def own_streams() -> Iterator[None]:
    """Both streams are UTF-8, as our files are. Windows would redirect them in a code page that lacks most letters."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")  # a file's name may be in no encoding
    messages = sys.stderr.buffer if sys.stderr else io.BytesIO()
    sys.stderr = _Messages(messages, "utf-8", "backslashreplace", line_buffering=True)
    try:
        yield
    finally:
        _drop_unwritten_output()


class _Messages(io.TextIOWrapper):
    """Progress and warnings that nobody reads are lost, and the work goes on."""

    def write(self, text: str) -> int:
        with suppress(OSError):
            super().write(text)
        return len(text)

    def flush(self) -> None:
        with suppress(OSError):
            super().flush()


def _drop_unwritten_output() -> None:
    """Python would try it again as it ends, complain, and change the status."""
    try:
        if sys.stdout and not sys.stdout.closed:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
