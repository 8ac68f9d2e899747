"""Stopping work whose result nobody wants any more."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock

from kripke.runtime.checkpoints import checkpoint, watched_by

_BETWEEN_LOOKS = 0.02  # seconds


class Cancelled(Exception):
    """It is no Refusal, so that nothing tries another method or remembers the question as too hard."""


@contextmanager
def cancelled_when(abandoned: Callable[[], bool]) -> Iterator[None]:
    """Within the block, a checkpoint raises Cancelled soon after `abandoned` turns true."""
    due = 0.0

    def look() -> None:
        nonlocal due
        if time.monotonic() >= due:
            if abandoned():
                raise Cancelled
            due = time.monotonic() + _BETWEEN_LOOKS

    with watched_by(look):
        yield


@contextmanager
def holding(lock: Lock) -> Iterator[None]:
    """Waiting for the lock passes checkpoints, so it can be cancelled, and counts against a time limit."""
    while not lock.acquire(timeout=_BETWEEN_LOOKS):
        checkpoint()
    try:
        yield
    finally:
        lock.release()
