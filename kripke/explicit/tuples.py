"""Telling rows of small numbers apart, many at once."""

from collections.abc import Iterable

import numpy as np

from kripke.explicit.arrays import Array
from kripke.explicit.labels import Labels
from kripke.runtime.checkpoints import checkpoint

_ODD = np.uint64(0x9E3779B97F4A7C15)


def packed(digits: Iterable[Array]) -> Array:
    """One number for each combination of digits."""
    keys: Array | None = None
    span = 1
    for digit in digits:
        checkpoint()
        radix = int(digit.max(initial=0)) + 1
        if keys is None:
            keys, span = digit, radix
            continue
        if span * radix >= 1 << 63:
            keys, span = _renumbered(keys)
            digit, radix = _renumbered(digit)
        span *= radix
        keys = keys.astype(np.uint16 if span < 1 << 16 else np.uint32 if span < 1 << 32 else np.int64)
        keys *= radix
        np.add(keys, digit, out=keys, casting="unsafe")
    assert keys is not None
    return keys


def _renumbered(keys: Array) -> tuple[Array, int]:
    values, codes = np.unique(keys, return_inverse=True)
    return codes.reshape(keys.shape), len(values)


def label_rows(columns: list[Array]) -> Labels:
    """Sorting one hash per row is fastest. Its result is checked, so a collision costs time and nothing else."""
    hashes = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        hashes *= _ODD
        np.add(hashes, column, out=hashes, dtype=np.uint64, casting="unsafe")
    checkpoint()
    _, first, codes = np.unique(hashes, return_index=True, return_inverse=True)
    checkpoint()
    alike = first[codes]
    if all(np.array_equal(column, column[alike]) for column in columns):
        return Labels(codes, len(first))
    return Labels(*_renumbered(packed(columns)))


def scrambled(numbers: Array) -> Array:
    mixed: Array = np.add(numbers, _ODD, dtype=np.uint64, casting="unsafe")
    mixed *= _ODD
    mixed ^= mixed >> np.uint64(29)
    mixed *= _ODD
    return mixed
