"""A propositional law as a binary decision diagram, which counts its solutions before any is listed."""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from formulas.recursion import Recursive, unwind
from kripke.explicit.arrays import Array
from kripke.symbolic.circuit import TRUE, All, Circuit

MOST_STEPS = 500_000


class TooTangled(Exception):
    """The diagram would be too large in this order of variables."""


class DecisionDiagram:
    """A node is a number, and a negative number is its negation. Each tests the variable at its level."""

    def __init__(self, circuit: Circuit, root: int, variables: Sequence[int]) -> None:
        self._depth = len(variables)
        self._nodes = {TRUE: (self._depth, TRUE, TRUE)}  # the level, and where false and true lead
        self._counts = {TRUE: 1 << self._depth, -TRUE: 0}  # over all the variables
        self._numbers: dict[tuple[int, int, int], int] = {}
        self._conjunctions: dict[tuple[int, int], int] = {}
        nodes = {variable: self._node(level, -TRUE, TRUE) for level, variable in enumerate(variables)}

        def node(literal: int) -> int:
            return nodes[literal] if literal > 0 else -nodes[-literal]

        for number, gate in circuit.gates.items():
            if isinstance(gate, All):
                # From the bottom up, so that a long row of operands takes one step each.
                operands = sorted(map(node, gate.operands), key=self._level, reverse=True)
                nodes[number] = reduce(lambda f, g: unwind(self._both(f, g)), operands, TRUE)
        self._root = node(root)
        self.count = self._counts[self._root]

    def columns(self) -> Iterator[Array]:
        """Each variable's value in every solution. Solution number k finds its own way down, by the counts."""
        ranks, places, nodes = np.arange(self.count), np.zeros(self.count, np.int32), [self._root]
        for level in range(self._depth):
            children = [child for node in nodes for child in self._branches(node, level)]
            if_false = np.array([self._counts[child] >> (level + 1) for child in children[::2]])[places]
            true = ranks >= if_false
            np.subtract(ranks, if_false, out=ranks, where=true)
            distinct, renumbered = np.unique(children, return_inverse=True)
            places, nodes = renumbered.astype(np.int32)[2 * places + true], distinct.tolist()
            yield true

    def _level(self, node: int) -> int:
        return self._nodes[abs(node)][0]

    def _branches(self, node: int, level: int) -> tuple[int, int]:
        own, low, high = self._nodes[abs(node)]
        if own != level:
            return node, node
        return (low, high) if node > 0 else (-low, -high)

    def _node(self, level: int, low: int, high: int) -> int:
        if low == high:
            return low
        if high < 0:  # one form for each function
            return -self._node(level, -low, -high)
        if (level, low, high) not in self._numbers:
            number = self._numbers[level, low, high] = len(self._nodes) + 1
            self._nodes[number] = level, low, high
            self._counts[number] = (self._counts[low] + self._counts[high]) // 2
            self._counts[-number] = self._counts[TRUE] - self._counts[number]
        return self._numbers[level, low, high]

    def _both(self, f: int, g: int) -> Recursive[int]:
        if -TRUE in (f, g) or f == -g:
            return -TRUE
        if f in (TRUE, g) or g == TRUE:
            return f if g == TRUE else g
        if (f, g) not in self._conjunctions:
            if len(self._conjunctions) > MOST_STEPS:
                raise TooTangled
            level = min(self._level(f), self._level(g))
            (f_low, f_high), (g_low, g_high) = self._branches(f, level), self._branches(g, level)
            low, high = (yield self._both(f_low, g_low)), (yield self._both(f_high, g_high))
            self._conjunctions[f, g] = self._node(level, low, high)
        return self._conjunctions[f, g]
