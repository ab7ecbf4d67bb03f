"""Progress of long steps, on standard error. The library is silent unless asked; the command asks."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
_shown = ContextVar("progress shown", default=False)


@contextmanager
def shown() -> Iterator[None]:
    token = _shown.set(True)
    try:
        yield
    finally:
        _shown.reset(token)


def say(message: str) -> None:
    if _shown.get():
        print(message, file=sys.stderr)


def track(steps: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    """Show a bar once the steps have taken a second; in a log, redraw it seldom."""
    if not _shown.get():
        return steps
    from tqdm import tqdm

    return tqdm(steps, description, total, delay=1, mininterval=0.2 if sys.stderr.isatty() else 10)
