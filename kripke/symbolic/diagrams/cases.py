"""The value of a term at every world: for each value, the set of worlds that have it."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate
from operator import or_
from typing import Any

from kripke.errors import Refusal
from kripke.explicit.columns import Value
from kripke.runtime.limits import require_effort
from kripke.symbolic.diagrams.nodes import Bdd, Nodes

Cases = dict[Value, Bdd]  # the sets are disjoint, and between them have every world

MOST_PAIRS = 2_000_000
_EFFORT_PER_PAIR = 500  # bytes


def gathered(cases: Iterable[tuple[Value, Bdd]]) -> Cases:
    """With one set for each value, and none empty."""
    found: Cases = {}
    for value, worlds in cases:
        if worlds.satisfiable():
            found[value] = found[value] | worlds if value in found else worlds
    return found


def combined(nodes: Nodes, function: Callable[[Any, Any], Value], left: Cases, right: Cases) -> Cases:
    """Apply a function of two values at every world. It is undefined where either value is."""
    if (pairs := len(left) * len(right)) > MOST_PAIRS:
        raise Refusal(f"arithmetic in a decision diagram goes value by value, and this has {pairs:,} pairs of values")
    require_effort(_EFFORT_PER_PAIR * pairs)

    def results() -> Iterable[tuple[Value, Bdd]]:
        for a, these in left.items():
            nodes.tidy()
            for b, those in right.items():
                if (both := these & those).satisfiable():
                    yield None if a is None or b is None else function(a, b), both

    return gathered(results())


def compared(nodes: Nodes, sign: str, left: Cases, right: Cases) -> Bdd:
    """The worlds where both have a value and the comparison holds."""
    values: list[Any] = sorted(value for value in right if value is not None)
    below = list(accumulate((right[value] for value in values), or_, initial=nodes.false))

    def fitting(value: Any) -> Bdd:
        less, at_most, defined = below[bisect_left(values, value)], below[bisect_right(values, value)], below[-1]
        found = nodes.false
        if sign in (">", ">=", "!="):
            found |= less
        if sign in ("=", ">=", "<="):
            found |= at_most & ~less
        if sign in ("<", "<=", "!="):
            found |= defined & ~at_most
        return found

    return nodes.any(worlds & fitting(value) for value, worlds in left.items() if value is not None)
