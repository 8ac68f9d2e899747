"""Array helpers that stay exact and frugal at any size."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kripke.runtime.checkpoints import checkpoint

Array = NDArray[Any]

# From this many worlds up, loading Numba (most of a second) repays itself over NumPy.
COMPILE_FROM = 1 << 24
# The same, for loops that NumPy cannot express and that would otherwise be interpreted.
INTERPRET_BELOW = 1 << 20
_ADDS_UP_FROM = 1 << 19
_CHUNK = 1 << 20
_passed = 0


def worth_compiling(size: int) -> bool:
    """Whether a pass over so many worlds should be compiled: it is large, or enough such passes have added up."""
    global _passed
    if size >= _ADDS_UP_FROM:
        _passed += size
    return size >= COMPILE_FROM or (size >= _ADDS_UP_FROM and _passed >= 4 * COMPILE_FROM)


def chunks(size: int) -> Iterator[slice]:
    """Slices that keep temporary arrays small, with a checkpoint before each."""
    for start in range(0, size, _CHUNK):
        checkpoint()
        yield slice(start, min(start + _CHUNK, size))


def taken(array: Array, rows: Array) -> Array:
    """`array[rows]`, with checkpoints. `take` copies short rows several times faster than indexing does."""
    if len(rows) <= _CHUNK:
        checkpoint()
        return array.take(rows, 0)
    found = np.empty((len(rows), *array.shape[1:]), array.dtype)
    for chunk in chunks(len(rows)):
        found[chunk] = array.take(rows[chunk], 0)
    return found


def index_type(count: int) -> np.dtype[Any]:
    """The smallest type that holds 0 to count."""
    return np.min_scalar_type(count) if count < 1 << 32 else np.dtype(np.int64)


def exact_type(total: int) -> np.dtype[Any]:
    """A type for whole numbers whose sum is at most `total`: machine words if they suffice, else Python's."""
    return np.dtype(np.int64 if total < 1 << 63 else object)


def exact(numbers: Sequence[int]) -> Array:
    return np.array(numbers, dtype=exact_type(sum(numbers)))


def distinct(values: Array) -> Array:
    """The sorted distinct values. For integers this is several times faster than np.unique."""
    checkpoint()
    ordered = np.sort(values)
    checkpoint()
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def ranges(starts: Array, lengths: Array) -> Array:
    """The ranges start, start + 1, ... of the given lengths, end to end."""
    ends = np.cumsum(lengths)
    joined: Array = np.arange(lengths.sum()) + np.repeat(starts - ends + lengths, lengths)
    return joined


def offsets(sources: Array, count: int) -> Array:
    """Where each source's run starts in a list sorted by source, and where the last ends."""
    return np.concatenate([[0], np.cumsum(np.bincount(sources, minlength=count))])
