"""The memory limit, which work is checked against before it starts, and time budgets."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from decimal import Decimal
from functools import cache
from pathlib import Path

from kripke.errors import InputError, Refusal

_UNITS = {"": 1, "K": 10**3, "M": 10**6, "G": 10**9, "T": 10**12}
_limit: ContextVar[int | None] = ContextVar("memory limit", default=None)


@contextmanager
def memory_limit(size: int | str | None) -> Iterator[None]:
    """Within the block, refuse work that needs more than `size`: bytes, or text such as "16GB"."""
    token = _limit.set(_limit.get() if size is None else _bytes(size))
    try:
        yield
    finally:
        _limit.reset(token)


@contextmanager
def if_it_fits(size: int) -> Iterator[None]:
    """Leave the block quietly if its work is refused within so many bytes, or within the limit if that is less."""
    with suppress(Refusal), memory_limit(min(size, memory_allowed())):
        yield


def memory_allowed() -> int:
    return _limit.get() or _default_limit()


def require_memory(size: int, work: str) -> None:
    if size > memory_allowed():
        needed, limit = _readable(size), _readable(memory_allowed())
        excess = "more than" if needed == limit else f"about {needed}, over"
        raise Refusal(
            f"{work} needs {excess} the limit of {limit}. "
            "Raise it with --max-memory, or kripke.memory_limit() in Python"
        )


class OutOfTime(Refusal):
    """A time budget ran out."""


class Deadline:
    def __init__(self, seconds: float) -> None:
        if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not seconds >= 0:
            raise InputError(f"a time budget is a number of seconds, not {seconds!r}")
        self._seconds, self._end = seconds, time.monotonic() + seconds

    def remaining(self) -> float:
        return max(self._end - time.monotonic(), 0)

    def check(self) -> None:
        if time.monotonic() >= self._end:
            raise OutOfTime(f"no answer within {self._seconds:g} s; allow more with --seconds, or seconds= in Python")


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
