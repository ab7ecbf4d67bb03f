"""Warnings for the agent, which never sees standard error. `catch_warnings` would mix up those of two threads."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from rama_obo.errors import RamaWarning

_gathered: ContextVar[list[str]] = ContextVar("gathered warnings")


@contextmanager
def routed() -> Iterator[None]:
    """Meanwhile, `gathered` gets our warnings. All are still shown as they were."""
    show = warnings.showwarning

    def route(message: Warning | str, category: type[Warning], *arguments: Any, **options: Any) -> None:
        if issubclass(category, RamaWarning):
            _gathered.get([]).append(str(message))
        show(message, category, *arguments, **options)

    with warnings.catch_warnings():
        warnings.simplefilter("always", RamaWarning)
        warnings.showwarning = route
        yield


@contextmanager
def gathered() -> Iterator[list[str]]:
    """The warnings that this thread gives meanwhile."""
    token = _gathered.set([])
    try:
        yield _gathered.get()
    finally:
        _gathered.reset(token)
