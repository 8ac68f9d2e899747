"""Limits on memory and time.

Memory is guarded twice. Each step says what it is about to need, and is refused before it takes that. And a *meter*
reads what the process has really taken since the question began, since the steps' needs add up.
"""

import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from decimal import Decimal
from functools import cache
from math import inf
from pathlib import Path

from kripke.errors import InputError, Refusal
from kripke.runtime.checkpoints import checkpoint, watched_by

_UNITS = {"": 1, "K": 10**3, "M": 10**6, "G": 10**9, "T": 10**12}
_ADVICE = "Raise it with --max-memory, or kripke.memory_limit() in Python"
# What libraries take as they load is start-up, not work.
_LIBRARIES, _NUMBA = 40_000_000, 150_000_000
_GRACE = 1.0  # seconds
_WORTH_READING = 10_000_000  # bytes; the meter is read before any step that needs as much
_FIRST_READING, _BETWEEN_READINGS = 0.3, 0.02  # seconds; so a small check never loads psutil


class OutOfTime(Refusal):
    """The budget of one search ran out, which may leave its result unknown."""


class TimeLimit(Refusal):
    """The time limit on all the work was reached, so no other method is worth trying."""


class MemoryFull(Refusal):
    """A step would fit by itself, but not beside what is in use. Another time it may."""


class Deadline:
    """So many seconds from now. It goes by the wall clock, which other processes share."""

    def __init__(self, seconds: float) -> None:
        if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not seconds >= 0:
            raise InputError(f"a time budget is a number of seconds, not {seconds!r}")
        self.seconds, self.end = seconds, time.time() + seconds

    def remaining(self) -> float:
        return max(self.end - time.time(), 0)

    def with_grace(self) -> "Deadline":
        """Once it has passed, a moment for one more piece of work, so that a hard one does not cost the easy ones."""
        later = Deadline(self.seconds)
        later.end = max(self.end, min(self.end + _GRACE, time.time() + _GRACE / 4))
        return later

    def check(self) -> None:
        """A checkpoint for a search with a budget of its own. Raises OutOfTime."""
        checkpoint()
        if time.time() >= self.end:
            raise OutOfTime(f"no answer within {self.seconds:g} s; allow more with --seconds, or seconds= in Python")

    @contextmanager
    def enforced(self) -> Iterator[None]:
        """Within the block, any checkpoint past the deadline raises TimeLimit."""
        token = _deadline.set(min(self, _deadline.get() or self, key=lambda deadline: deadline.end))
        try:
            with watched_by(self._stop_if_passed):
                yield
        finally:
            _deadline.reset(token)

    def _stop_if_passed(self) -> None:
        if time.time() >= self.end:
            raise TimeLimit(
                f"no answer within {self.seconds:g} s. Allow more with --seconds, or kripke.time_limit() in Python"
            )


class _Meter:
    """How far the process has grown since its first reading."""

    def __init__(self) -> None:
        self._start: int | None = None
        self._due = time.monotonic() + _FIRST_READING

    def watch(self) -> None:
        if time.monotonic() >= self._due:
            self.require(0, "the work")

    def require(self, size: int, work: str) -> None:
        import psutil

        now = psutil.Process().memory_info().rss - (_NUMBA if "numba" in sys.modules else 0)
        self._start = now if self._start is None else self._start
        self._due, limit = time.monotonic() + _BETWEEN_READINGS, _limit.get() or _default_limit()
        if (used := now - self._start) + size > limit + _LIBRARIES:
            need = f"needs about {_readable(size)} beside the {_readable(used)} in use," if size else "has grown"
            raise MemoryFull(f"{work} {need} over the limit of {_readable(limit)}. {_ADVICE}")


_limit: ContextVar[int | None] = ContextVar("memory limit", default=None)
_attempt: ContextVar[float] = ContextVar("memory for an attempt", default=inf)
_meter: ContextVar[_Meter | None] = ContextVar("memory meter", default=None)
_deadline: ContextVar[Deadline | None] = ContextVar("deadline", default=None)


@contextmanager
def memory_limit(size: int | str | None) -> Iterator[None]:
    """Within the block, refuse any question that needs more than `size`: bytes, or text such as "16GB".

    >>> import games, kripke
    >>> with kripke.memory_limit("100MB"):
    ...     games.load("ezelen-deals").holds("K_1 has(1, AS) | K_1 ~has(1, AS)")
    True
    """
    token = _limit.set(_limit.get() if size is None else _bytes(size))
    try:
        yield
    finally:
        _limit.reset(token)


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Raise Refusal from any work that is still going so many seconds after the block began. None is no limit.

    >>> import games, kripke
    >>> with kripke.time_limit(60):
    ...     games.load("cheryl").count("Kv_bernard month")
    2
    """
    with Deadline(inf if seconds is None else seconds).enforced():
        yield


@contextmanager
def metered() -> Iterator[None]:
    """Hold all that the block takes to the memory limit. Inside another such block, the outer meter runs on."""
    if _meter.get() is not None:
        yield
        return
    token = _meter.set(meter := _Meter())
    try:
        with watched_by(meter.watch):
            yield
    finally:
        _meter.reset(token)


@contextmanager
def if_it_fits(size: float = inf) -> Iterator[None]:
    """Leave the block quietly if its work is refused within so many bytes, or within the limit if that is less."""
    token = _attempt.set(min(size, _attempt.get()))
    try:
        yield
    except TimeLimit:
        raise
    except Refusal:
        pass
    finally:
        _attempt.reset(token)


def memory_allowed() -> int:
    return int(min(_limit.get() or _default_limit(), _attempt.get()))


def deadline_in_force() -> Deadline:
    return _deadline.get() or Deadline(inf)


def require_memory(size: int, work: str) -> None:
    """Refuse a step that is about to take so many bytes, unless they fit. This is a checkpoint."""
    require_total(size, work)
    if size >= _WORTH_READING and (meter := _meter.get()):
        meter.require(size, work)


def require_total(size: int, work: str) -> None:
    """The same for work that grows bit by bit, and has mostly taken these bytes already."""
    if size > memory_allowed():
        needed, limit = _readable(size), _readable(memory_allowed())
        excess = "more than" if needed == limit else f"about {needed}, over"
        raise Refusal(f"{work} needs {excess} the limit of {limit}. {_ADVICE}")
    checkpoint()


def require_effort(size: int) -> None:
    """For work that takes little memory but as long as filling so many bytes would. Only `if_it_fits` refuses it."""
    if size > _attempt.get():
        raise Refusal("this would take too long for a quick attempt")
    checkpoint()


def rough(count: int) -> str:
    """A count short enough for a sentence."""
    return f"{count:,}" if count < 10**15 else f"{Decimal(count):.1e}".replace("e+", "e")


@cache
def _default_limit() -> int:
    """4 GB, or three quarters of the machine's or container's memory if that is less."""
    sizes = []
    with suppress(AttributeError, OSError, ValueError):
        sizes.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    with suppress(OSError, ValueError):
        sizes.append(int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return min([4 * 10**9, *(size * 3 // 4 for size in sizes if size > 0)])


def _bytes(size: int | str) -> int:
    match = re.fullmatch(r"\s*([0-9]+(?:\.[0-9]+)?)\s*(?:([KMGT])I?)?B?\s*", str(size).upper())
    amount = int(Decimal(match[1]) * _UNITS[match[2] or ""]) if match else 0
    if amount <= 0:
        raise InputError(f"cannot read {size!r} as an amount of memory; write it like 500MB or 16GB")
    return amount


def _readable(size: int) -> str:
    if size >= 10**15:
        return f"{rough(size // 10**9)} GB"
    prefix = max((prefix for prefix in _UNITS if _UNITS[prefix] <= max(size, 1)), key=_UNITS.__getitem__)
    return f"{size / _UNITS[prefix]:.1f}".removesuffix(".0") + f" {prefix}B"
