"""Counting the ways to share out a set of cards, for every set at once.

A set of cards is a bit mask. For one place, let within(X) be the total weight of its possible hands that lie within X.
The product of those over some places counts the ways to give each a hand within X, overlapping or not. Inclusion and
exclusion leaves the ways that cover X exactly, and if X has as many cards as the hands together, those cannot overlap.

Both steps are one pass over an array per card. Machine words may wrap around on the way, which does no harm as long as
the result fits.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import reduce
from math import prod
from operator import or_
from typing import NamedTuple

import numpy as np

from games.cards.dealing import multinomial
from kripke.explicit.arrays import Array
from kripke.runtime.checkpoints import checkpoint
from kripke.runtime.limits import require_memory


class Options(NamedTuple):
    """The hands that a place may have, each with a weight."""

    hands: Array
    weights: Array

    def where(self, fits: Array) -> Options:
        return Options(self.hands[fits], self.weights[fits])

    @property
    def always(self) -> int:
        """The cards that are in every hand."""
        return int(np.bitwise_and.reduce(self.hands))

    @property
    def ever(self) -> int:
        """The cards that are in some hand."""
        return int(np.bitwise_or.reduce(self.hands))


def narrowed(options: Mapping[str, Options], cards: int) -> dict[str, Options] | None:
    """Without the hands that plainly fail to share out these cards. None if some place has no hand left."""
    found, before = dict(options), None
    while before != (sizes := [len(each.hands) for each in found.values()]):
        if not all(before := sizes):
            return None
        always, ever = ({place: getattr(each, what) for place, each in found.items()} for what in ("always", "ever"))
        if cards & ~union(ever.values()):
            return None
        for place, each in found.items():
            others = [other for other in found if other != place]
            barred, needed = union(always[o] for o in others) | ~cards, cards & ~union(ever[o] for o in others)
            if ever[place] & barred or needed & ~always[place]:
                found[place] = each.where((each.hands & barred == 0) & (each.hands & needed == needed))
    return found


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


class Covers:
    """Arrays with an entry for each set of the *open* cards: those that these places may get, but need not."""

    def __init__(self, options: Iterable[Options], times: int = 1) -> None:
        """The options must be `narrowed`. There is room for their weights to be multiplied so many `times`."""
        options = list(options)
        self.open = union(each.ever for each in options) & ~union(each.always for each in options)
        self.size = 1 << self.open.bit_count()
        sizes = [int(each.hands[0] & self.open).bit_count() for each in options]
        ways = min(multinomial(sizes), prod(len(each.hands) for each in options))
        most = times * ways * prod(int(each.weights.max()) for each in options)
        self._type = np.dtype(np.uint32 if most < 1 << 32 else np.uint64 if most < 1 << 63 else object)
        self._rows = 1 << self.open.bit_count() // 2

    def require_room(self, arrays: int) -> None:
        each = 50 if self._type.hasobject else self._type.itemsize
        require_memory(self.size * arrays * each, f"summing over the sets of {self.open.bit_count()} cards")

    def ones(self) -> Array:
        return np.ones(self.size, self._type)

    def within(self, options: Options) -> Array:
        """For each set, the weight of the hands whose open cards lie within it."""
        sums = np.zeros(self.size, self._type)
        sums[self._numbers(options.hands)] = options.weights
        return _passes(np.add, sums, self._rows)

    def exactly(self, product: Array, sets: Array) -> Array:
        """From a product of `within` arrays, which is spoilt: the weight of the ways to cover each of these sets."""
        found = _passes(np.subtract, product, self.size // self._rows)[self._numbers(sets)]
        return found if self._type.hasobject else found.astype(np.int64)

    def _numbers(self, sets: Array) -> Array:
        """The sets with the gaps between the open cards closed."""
        numbers, done, left = np.zeros(len(sets), np.int64), 0, self.open
        while left:
            run = left & ~(left + (left & -left))  # the lowest run of ones
            numbers |= (sets & run) >> ((run & -run).bit_length() - 1 - done)
            done, left = done + run.bit_count(), left ^ run
        return numbers


def _passes(operation: np.ufunc, sums: Array, rows: int) -> Array:
    """One pass for each card. NumPy is slow on short strides, so the array is turned halfway, and comes out turned."""
    table = sums.reshape(rows, -1)
    for turned in False, True:
        table = np.ascontiguousarray(table.T) if turned else table
        for bit in range(len(table).bit_length() - 1):
            checkpoint()
            halves = table.reshape(-1, 2, table.shape[1] << bit)
            operation(halves[:, 1], halves[:, 0], out=halves[:, 1])
    return table.ravel()
