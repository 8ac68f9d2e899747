"""Long work says how far it is, to whoever listens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float], None]

_listener: ContextVar[Listener | None] = ContextVar("progress listener", default=None)


@contextmanager
def on_progress(listener: Listener) -> Iterator[None]:
    """Within the block, call `listener(task, share done)` as work advances."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(task: str, done: float, total: float) -> None:
    if listener := _listener.get():
        listener(task, done / total if total else 1.0)
