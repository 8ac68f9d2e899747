"""Checkpoints: the places where long work can be stopped, or can say that it is still going.

Time limits, the memory meter, progress reports and cancelling each put a watcher here. Every loop that may run for more
than a moment passes a checkpoint, either directly or through `require_memory` or `report`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[], None]

_watchers: ContextVar[tuple[Watcher, ...]] = ContextVar("watchers", default=())


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Within the block, call the watcher at every checkpoint. It may raise an exception to stop the work."""
    token = _watchers.set((*_watchers.get(), watcher))
    try:
        yield
    finally:
        _watchers.reset(token)


@contextmanager
def watched_only_by(watcher: Watcher) -> Iterator[None]:
    """For a thread that works for another, which passes the usual checkpoints itself while it waits."""
    token = _watchers.set((watcher,))
    try:
        yield
    finally:
        _watchers.reset(token)


def checkpoint() -> None:
    for watcher in _watchers.get():
        watcher()
