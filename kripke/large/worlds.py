"""Sets of worlds that are not listed."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable, Iterator, Set
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import Any

from formulas import Formula, all_of
from formulas import syntax as s
from formulas.names import normal
from kripke.errors import InputError, Refusal, commas, figure, plural
from kripke.explicit.bits import Bits
from kripke.explicit.structure import Structure
from kripke.large.stages import Region, Stage
from kripke.symbolic.description import World
from kripke.worlds import WorldSet

_ONE_BY_ONE = 16  # worlds; after these, iterating lists the whole set
_SHOWN, _SHOWN_IF_LONG = 12, 3


def as_length(count: int, instead: str) -> int:
    if count > sys.maxsize:
        raise Refusal(f"Python's len cannot give {figure(count)}; use {instead}")
    return count


def containing(worlds: list[World]) -> Region:
    from kripke.symbolic.diagrams.points import point

    return lambda place: place.nodes.any(point(place, world) for world in worlds)


class LargeSet(WorldSet):
    """If it is known by a formula, then counting the agents may serve it."""

    def __init__(self, stage: Stage, worlds: Formula | Region, actual: tuple[World, ...] = ()) -> None:
        self._stage, self._actual = stage, actual
        self._formula = worlds if isinstance(worlds, Formula) else None
        self._region = stage.region(worlds) if isinstance(worlds, Formula) else worlds

    @cached_property
    def _structure(self) -> Structure:  # type: ignore[override]
        return self._stage.listed(self._region)

    @property
    def _bits(self) -> Bits:  # type: ignore[override]
        return self._structure.worlds

    @cached_property
    def count(self) -> int:
        if self._formula is not None:
            return self._stage.count(self._formula)
        return self._stage.run(lambda place: place.count(self._region(place)))

    @property
    def probability(self) -> Fraction:
        return Fraction(self.count, self._stage.total)

    def condition(self) -> Formula:
        from kripke.large.conditions import condition

        return condition(self._stage, self._region, self._formula)

    def _members(self) -> int:
        return self.count

    def _drawn(self, limit: int) -> tuple[Structure, Bits | None]:
        from kripke.large.parts import part_of

        return part_of(self._stage, self._actual, self._region if self._formula is None else self._formula, limit)

    def __len__(self) -> int:
        return as_length(self.count, ".count")

    def __bool__(self) -> bool:
        return self.count > 0

    def __iter__(self) -> Iterator[str]:
        first = list(map(self._stage.names.of, self._stage.some(self._region, _ONE_BY_ONE)))
        yield from first
        if len(first) == _ONE_BY_ONE:
            yield from (name for name in super().__iter__() if name not in first)

    def __contains__(self, name: object) -> bool:
        return bool(self & {name})

    def __invert__(self) -> WorldSet:
        rest = (lambda place: ~self._region(place)) if self._formula is None else ~self._formula
        return LargeSet(self._stage, rest, self._actual)

    def _combine(self, operation: Callable[[Any, Any], Any], other: Set[Any]) -> Set[str]:
        if isinstance(other, LargeSet) and other._stage is self._stage:
            theirs = other
        elif operation in (operator.and_, operator.sub):
            theirs = LargeSet(self._stage, containing(list(self._read(other))))
        else:
            return super()._combine(operation, other)
        both = _JOINED[operation]
        if self._formula is not None and theirs._formula is not None:
            formulas = all_of([self._formula]), all_of([theirs._formula])
            joined = ~s.Iff(*formulas) if operation is operator.xor else both(*formulas)
            return LargeSet(self._stage, joined, self._actual)
        return LargeSet(self._stage, lambda place: both(self._region(place), theirs._region(place)), self._actual)

    def _read(self, names: Set[Any]) -> Iterator[World]:
        for name in names:
            with suppress(InputError):
                yield self._stage.names.read(normal(name))

    __hash__ = WorldSet.__hash__

    def __repr__(self) -> str:
        names, short = list(islice(self, _SHOWN + 1)), self._stage.names.short
        shown = _SHOWN if all(short(name) == name for name in names) else _SHOWN_IF_LONG
        more = f" ({plural(self.count, 'world')})" if len(names) > shown else ""
        return "{" + commas((repr(short(name)) for name in names), shown) + "}" + more


_JOINED: dict[object, Callable[[Any, Any], Any]] = {
    operator.and_: operator.and_, operator.or_: operator.or_, operator.xor: operator.xor,
    operator.sub: lambda these, those: these & ~those,
}  # fmt: skip
