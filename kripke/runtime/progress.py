"""Long work says how far it is, to whoever listens."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from kripke.runtime.checkpoints import checkpoint, watched_by

Listener = Callable[[str, float], None]

_REPEAT_SECONDS = 0.25


class _Reporter:
    def __init__(self, listener: Listener) -> None:
        self._listener, self._latest, self._when = listener, ("working", 0.0), time.monotonic()

    def tell(self, task: str, share: float) -> None:
        self._latest, self._when = (task, share), time.monotonic()
        self._listener(task, share)

    def repeat(self) -> None:
        if time.monotonic() - self._when > _REPEAT_SECONDS:
            self.tell(*self._latest)


_reporter: ContextVar[_Reporter | None] = ContextVar("progress reporter", default=None)


@contextmanager
def on_progress(listener: Listener) -> Iterator[None]:
    """Within the block, call `listener(task, share done)` as work advances, and at least every two seconds.

    The share runs from 0 to 1 for each task. A step that takes long repeats the latest report.

    >>> import games, kripke
    >>> tasks = set()
    >>> with kripke.on_progress(lambda task, share: tasks.add(task)):
    ...     simulation = games.simulate("ezelen", 10)
    >>> "playing ezelen" in tasks
    True
    """
    token = _reporter.set(reporter := _Reporter(listener))
    try:
        with watched_by(reporter.repeat):
            yield
    finally:
        _reporter.reset(token)


def report(task: str, done: float, total: float) -> None:
    """Say how far a task is. This is a checkpoint."""
    if reporter := _reporter.get():
        reporter.tell(task, done / total if total else 1.0)
    checkpoint()
