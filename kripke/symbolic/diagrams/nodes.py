"""Sets of rows of bits, as decision diagrams. Bit 0 is at the top of each."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice, product
from operator import and_, or_

import numpy as np
from oxidd.bcdd import BCDDFunction, BCDDManager

from kripke.explicit.arrays import Array
from kripke.runtime.checkpoints import checkpoint

Bdd = BCDDFunction

_LARGEST_CACHE = 1 << 22
_CASES_AT_A_TIME = 10_000


class Nodes:
    """A store with room for so many nodes. An operation that needs more raises MemoryError."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._manager = BCDDManager(capacity, min(capacity // 4, _LARGEST_CACHE), 1)
        self._collect_at = capacity // 2
        self.true, self.false = self._manager.true(), self._manager.false()
        self.bit = self._manager.var

    def reserve(self, bits: int) -> None:
        if bits > self._manager.num_vars():
            self._manager.add_vars(bits - self._manager.num_vars())

    def tidy(self) -> None:
        """A checkpoint, at which the nodes that nothing uses are freed if room is short."""
        checkpoint()
        if self._manager.approx_num_inner_nodes() > self._collect_at:
            self._manager.gc()
            used = self._manager.num_inner_nodes()
            if used > self.capacity * 3 // 4:
                raise MemoryError
            self._collect_at = (used + self.capacity) // 2

    def all(self, sets: Iterable[Bdd]) -> Bdd:
        return self.joined(and_, self.true, sets)

    def any(self, sets: Iterable[Bdd]) -> Bdd:
        return self.joined(or_, self.false, sets)

    def joined(self, operation: Callable[[Bdd, Bdd], Bdd], result: Bdd, sets: Iterable[Bdd]) -> Bdd:
        """From the bottom up, so that a long row of literals takes one step each."""
        for each in sorted(sets, key=_top, reverse=True):
            result = operation(each, result)
            self.tidy()
        return result

    def ones(self, bits: Iterable[int]) -> Bdd:
        """The rows in which all these bits are set. That is also how a quantifier is given its bits."""
        result = self.true
        for bit in sorted(bits, reverse=True):
            result = self.bit(bit) & result
        return result

    def only(self, row: Iterable[tuple[int, bool]]) -> Bdd:
        """The rows in which these bits have these values."""
        result = self.true
        for bit, value in sorted(row, reverse=True):
            result = (self.bit(bit) if value else ~self.bit(bit)) & result
        return result

    def numbered(self, bits: Sequence[int], count: int) -> list[Bdd]:
        """For each number below `count`, the rows in which these bits spell it."""
        cases = [self.true]
        for bit in reversed(bits):
            pairs, cases = islice(product((~self.bit(bit), self.bit(bit)), cases), count), []
            while some := [half & case for half, case in islice(pairs, _CASES_AT_A_TIME)]:
                cases += some
                checkpoint()
            self.tidy()
        return cases

    def count(self, rows: Bdd, width: int) -> int:
        """The set must say nothing of bits from `width` on."""
        bits = self._manager.num_vars()
        return rows.sat_count(bits) >> (bits - width)


def _top(rows: Bdd) -> int:
    return rows.node_var() or 0


def width_for(count: int) -> int:
    """The bits that tell so many things apart."""
    return (count - 1).bit_length()


def digits(bits: Sequence[int], number: int) -> list[tuple[int, bool]]:
    """The values with which these bits spell the number, highest first."""
    return [(bit, bool(number >> place & 1)) for place, bit in enumerate(reversed(bits))]


def nearest(rows: Bdd, wanted: Sequence[bool]) -> list[bool]:
    """A row of the set, in which each bit from the top down is as wanted if that is still possible."""
    row = list(wanted)
    while (bit := rows.node_var()) is not None:
        branches = rows.cofactors()
        assert branches is not None
        if not branches[not row[bit]].satisfiable():
            row[bit] = not row[bit]
        rows = branches[not row[bit]]
    assert rows.satisfiable()
    return row


def listed(rows: Bdd, width: int, most: int) -> Array:
    """The first rows of the set, in rising order: entry [b, r] is bit b of row r."""
    nodes, places, choices = [rows], np.zeros(int(rows.satisfiable()), np.int64), []
    for bit in range(width):
        checkpoint()
        numbers: dict[Bdd, int] = {}
        below = [
            numbers.setdefault(branch, len(numbers)) if branch.satisfiable() else -1
            for node in nodes
            for branch in reversed(node.cofactors() or () if node.node_var() == bit else (node, node))
        ]
        following = np.array(below, np.int64).reshape(-1, 2)[places].ravel()
        choices.append(np.flatnonzero(following >= 0)[:most].astype(np.uint32))  # twice the row above, plus the bit
        used, places = np.unique(following[choices[-1]], return_inverse=True)
        every = list(numbers)
        nodes = [every[number] for number in used.tolist()]
    table, above = np.zeros((width, len(places)), bool), np.arange(len(places))
    for bit in reversed(range(width)):
        above, table[bit] = np.divmod(choices[bit][above], 2)
    return table
