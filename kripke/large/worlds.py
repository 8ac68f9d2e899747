"""Sets of worlds that are not listed."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from formulas import Formula
from formulas import syntax as s
from formulas.names import normal
from formulas.recursion import Recursive, unwind
from kripke.errors import InputError, Refusal, commas, figure, plural
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Value
from kripke.explicit.structure import Structure
from kripke.large.stages import Region, Stage
from kripke.runtime.limits import if_it_fits
from kripke.symbolic.description import World
from kripke.worlds import WorldSet, members_of

if TYPE_CHECKING:
    from kripke.symbolic.diagrams.evaluation import Place
    from kripke.symbolic.diagrams.nodes import Bdd

Operation = Callable[[Any, Any], Any]

_ONE_BY_ONE = 16  # worlds; after these, iterating lists the whole set
_MANY_NAMES = 1000  # reading more than these into a diagram may take longer than listing
_SHOWN, _SHOWN_IF_LONG = 12, 3


def as_length(count: int, instead: str) -> int:
    if count > sys.maxsize:
        raise Refusal(f"Python's len cannot give {figure(count)}; use {instead}")
    return count


def _size(worlds: Set[Any]) -> int:
    return worlds.count if isinstance(worlds, WorldSet) else len(worlds)


def containing(worlds: list[World]) -> Region:
    return partial(_points, worlds)


def possible_from(agent: str, worlds: list[World]) -> Region:
    return partial(_image, agent, worlds)


def _points(worlds: list[World], place: Place) -> Bdd:
    from kripke.symbolic.diagrams.points import point

    found = place.nodes.false
    for world in worlds:
        place.nodes.tidy()
        found |= point(place, world)
    return found


def _image(agent: str, worlds: list[World], place: Place) -> Bdd:
    return place.image((agent,), _points(worlds, place))


def _joined(operation: Operation, these: Any, those: Any) -> Any:
    """Of two formulas or two diagrams."""
    if operation is operator.xor and isinstance(these, Formula):
        return ~s.Iff(these, those)
    return these & ~those if operation is operator.sub else operation(these, those)


@dataclass(frozen=True, eq=False)
class _Joined:
    """A region from two others. A loop may nest thousands of these, and use each more than once."""

    operation: Operation
    left: Region
    right: Region

    def __call__(self, place: Place) -> Bdd:
        found: dict[Region, Bdd] = {}

        def made(region: Region) -> Recursive[Bdd]:
            if region not in found and isinstance(region, _Joined):
                found[region] = _joined(region.operation, (yield made(region.left)), (yield made(region.right)))
                place.nodes.tidy()
            elif region not in found:
                found[region] = region(place)
            return found[region]

        return unwind(made(self))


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

    @cached_property
    def _first(self) -> list[str]:
        """They are kept, as they follow the order of the variables in the diagram, which may change."""
        return list(map(self._stage.names.of, self._stage.some(self._region, _ONE_BY_ONE)))

    def __iter__(self) -> Iterator[str]:
        yield from self._first
        if len(self._first) == _ONE_BY_ONE:
            yield from (name for name in super().__iter__() if name not in self._first)

    def values(self) -> list[dict[str, Value]]:
        rows, first = super().values(), dict.fromkeys(self._first)
        listed = super().__iter__()
        places = dict(islice(((name, place) for place, name in enumerate(listed) if name in first), len(first)))
        return [rows[place] for place in dict.fromkeys([*map(places.__getitem__, first), *range(len(rows))])]

    def __contains__(self, name: object) -> bool:
        return bool(self & {name})

    def __invert__(self) -> WorldSet:
        rest = _Joined(operator.sub, self._stage.region(s.TRUE), self._region)
        return LargeSet(self._stage, rest if self._formula is None else ~self._formula, self._actual)

    def __ge__(self, other: Set[Any]) -> bool:
        # Python also comes here for `listed <= self`, so this must not hand the question back.
        if isinstance(other, LargeSet):
            return not other - self
        return len(other) <= self.count and len(self & other) == len(other)

    def __lt__(self, other: Set[Any]) -> bool:
        return self.count < _size(other) and self <= other

    def __gt__(self, other: Set[Any]) -> bool:
        return self.count > _size(other) and self >= other

    def isdisjoint(self, other: Iterable[Any]) -> bool:
        return not self & (other if isinstance(other, Set) else set(other))

    def _combine(self, operation: Operation, other: Set[Any]) -> Set[str]:
        if isinstance(other, LargeSet) and other._stage.names is self._stage.names:
            return self._with_kin(operation, other)
        # The names in a reduced model are only examples of its worlds.
        is_reduced = isinstance(other, WorldSet) and other.count != members_of(other)
        if is_reduced or operation not in (operator.and_, operator.sub):
            return super()._combine(operation, other)
        if _size(other) > _MANY_NAMES and self.count <= 10 * _size(other):
            with if_it_fits():
                return super()._combine(operation, other)
        return self._with_kin(operation, LargeSet(self._stage, containing(list(self._read(other)))))

    def _with_kin(self, operation: Operation, other: LargeSet) -> LargeSet:
        """The other is of this model, or of one that differs from it by announcements."""
        mine, theirs = self._stage, other._stage
        if mine is theirs and self._formula is not None and other._formula is not None:
            return LargeSet(mine, _joined(operation, self._formula, other._formula), self._actual)
        if mine is theirs:
            return LargeSet(mine, _Joined(operation, self._region, other._region), self._actual)
        # As with listed sets, `~` and the probability of the result speak of the model that has more worlds.
        if mine.is_within(theirs):
            home, actual = theirs, other._actual
        elif operation in (operator.and_, operator.sub) or theirs.is_within(mine):
            home, actual = mine, self._actual
        else:
            home, actual = mine.last_in_common(theirs), self._actual
        return LargeSet(home, _Joined(operation, mine.lent(self._region), theirs.lent(other._region)), actual)

    def _read(self, names: Set[Any]) -> Iterator[World]:
        for name in names:
            with suppress(InputError):
                yield self._stage.names.read(normal(name))

    __hash__ = WorldSet.__hash__

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_structure"}

    def __repr__(self) -> str:
        names, short = list(islice(self, _SHOWN + 1)), self._stage.names.short
        shown = _SHOWN if all(short(name) == name for name in names) else _SHOWN_IF_LONG
        more = f" ({plural(self.count, 'world')})" if len(names) > shown else ""
        return "{" + commas((repr(short(name)) for name in names), shown) + "}" + more
