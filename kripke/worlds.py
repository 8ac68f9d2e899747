"""Sets of worlds, as users hold them."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Set
from fractions import Fraction
from typing import Any

from formulas import Formula
from formulas.names import normal
from kripke.display import Displayed
from kripke.errors import InputError, commas, plural
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Value
from kripke.explicit.structure import Structure
from kripke.runtime.limits import require_memory, rough


class WorldSet(Set[str], Displayed):
    """An immutable set of world names. `~worlds` is the rest of the model.

    In a reduced model each member stands for many real worlds: `len` counts members and `count` real worlds,
    iterating gives one example for each member, and `in` accepts any of them.

    >>> from kripke import Model
    >>> coin = Model.from_observations({"heads": ["h"], "tails": []}, {"a": ["h"], "b": []}, actual="heads")
    >>> known = coin.where("K_a h")
    >>> known, ~known, known.probability
    ({'heads'}, {'tails'}, Fraction(1, 2))
    >>> print((~known).condition())
    ~h
    """

    def __init__(self, structure: Structure, bits: Bits) -> None:
        self._structure, self._bits = structure, bits

    @property
    def count(self) -> int:
        """The exact number of real worlds."""
        return self._structure.count(self._bits)

    @property
    def probability(self) -> Fraction:
        """The exact share of the model's probability."""
        return Fraction(self._structure.weight(self._bits), self._structure.weight(self._structure.worlds))

    def values(self) -> list[dict[str, Value]]:
        """Each world's atoms and variables, in the order of iteration."""
        valuation = self._structure.valuation
        require_memory(len(self) * (200 + 50 * len(valuation.symbols)), f"listing {rough(len(self))} worlds")
        worlds = self._bits.indices()
        columns = {symbol.key: valuation.column(symbol).at(worlds).listed() for symbol in valuation.symbols}
        return [{key: column[place] for key, column in columns.items()} for place in range(len(worlds))]

    def condition(self) -> Formula:
        """A short formula without modal operators that holds at exactly these worlds of the model."""
        from kripke.explaining.conditions import condition

        return condition(self._structure, self._bits)

    def _members(self) -> int:
        return len(self._bits)

    def _drawn(self, limit: int) -> tuple[Structure, Bits | None]:
        return self._structure, self._bits

    def __len__(self) -> int:
        return self._members()

    def __iter__(self) -> Iterator[str]:
        return map(self._structure.naming.name, self._bits)

    def __contains__(self, name: object) -> bool:
        try:
            return self._structure.naming.find(normal(name)) in self._bits
        except InputError:
            return False

    def __invert__(self) -> WorldSet:
        return WorldSet(self._structure, self._structure.worlds - self._bits)

    def __and__(self, other: Set[Any]) -> Set[str]:
        return self._combine(operator.and_, other)

    def __or__(self, other: Set[Any]) -> Set[Any]:
        return self._combine(operator.or_, other)

    def __sub__(self, other: Set[Any]) -> Set[str]:
        return self._combine(operator.sub, other)

    def __xor__(self, other: Set[Any]) -> Set[Any]:
        return self._combine(operator.xor, other)

    def __le__(self, other: Set[Any]) -> bool:
        return not self - other

    def __ge__(self, other: Set[Any]) -> bool:
        return other <= self if isinstance(other, WorldSet) else super().__ge__(other)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Set) and self <= other and self >= other

    def __hash__(self) -> int:
        return hash(frozenset(self))

    def _combine(self, operation: Callable[[Any, Any], Any], other: Set[Any]) -> Set[str]:
        if isinstance(other, WorldSet):
            mine, theirs = self._structure, other._structure
            if mine.naming is theirs.naming:
                return WorldSet(theirs if mine.worlds <= theirs.worlds else mine, operation(self._bits, other._bits))
            if mine.counts is not None or theirs.counts is not None:
                raise InputError(
                    "these sets come from differently reduced models; join the formulas instead, "
                    "or ask both of one model: situation.model(f, g)"
                )
        by_name: Set[str] = operation(frozenset(self), frozenset(other))
        return by_name

    @classmethod
    def _from_iterable(cls, names: Iterable[Any]) -> frozenset[Any]:
        return frozenset(names)

    def __repr__(self) -> str:
        more = f" ({plural(len(self), 'world')})" if len(self) > 12 else ""
        return "{" + commas(map(repr, self)) + "}" + more


def members_of(worlds: WorldSet | None) -> int:
    """As `len`, which Python limits to a machine word."""
    return 0 if worlds is None else worlds._members()


def structure_and_bits(worlds: WorldSet, limit: int) -> tuple[Structure, Bits | None]:
    """What a diagram of about `limit` worlds shows, and which of those are in the set."""
    return worlds._drawn(limit)
