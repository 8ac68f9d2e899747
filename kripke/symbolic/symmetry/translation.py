"""From a shape to a formula about the quotient.

At any point of a formula the first so many seats are *taken*: by the members whom the question names, and by one for
each "each" around that point. Nothing there tells the others apart, not even the updates in force. So "each of the
others has f" is "whoever of them takes the next seat has f", which is a box of the made-up agent who swaps them.
"""

from collections.abc import Sequence
from functools import reduce
from operator import add
from typing import Any, NamedTuple

from formulas import all_of, any_of
from formulas import syntax as s
from formulas.recursion import Recursive, unwind
from kripke.symbolic.symmetry.families import Family
from kripke.symbolic.symmetry.patterns import BOUND, NotSymmetric, Pattern, Shape
from kripke.symbolic.symmetry.quotient import own, rest, seat, shared, swap, total

_LONGEST_RUN = 10_000  # steps of E^n


class Group(NamedTuple):
    agents: tuple[str, ...]  # outsiders, and those in the seats that are taken
    with_rest: bool  # whether all the other members are in it too
    is_all: bool = False


class Translated(NamedTuple):
    result: Any  # a node, an agent or a group
    seats: int  # how many it needs


class Translation:
    def __init__(self, family: Family, outsiders: Sequence[str]) -> None:
        self._size, self._outsiders = len(family.members), tuple(outsiders)
        self._done: dict[tuple[Shape, tuple[int, ...], int], Translated] = {}

    def of(self, pattern: Pattern, named: Sequence[int]) -> Translated:
        """The named members take the first seats, in order."""
        return unwind(self._translated(pattern.shape, tuple(map(named.index, pattern.members)), len(named)))

    def _translated(self, shape: Shape, seats: tuple[int, ...], taken: int) -> Recursive[Translated]:
        if (key := (shape, seats, taken)) not in self._done:
            if shape.kind == "each":
                self._done[key] = yield from self._each(shape, seats, taken)
            else:
                parts: list[Translated] = []
                for part, places in shape.parts:
                    parts.append((yield self._translated(part, tuple(seats[place] for place in places), taken)))
                results = [part.result for part in parts]
                needs_one_more = isinstance(first := next(iter(results), None), Group) and first.with_rest
                needed = max([taken + 1 if needs_one_more else taken, *(part.seats for part in parts)])
                self._done[key] = Translated(self._built(shape, seats, taken, results), needed)
        return self._done[key]

    def _each(self, shape: Shape, seats: tuple[int, ...], taken: int) -> Recursive[Translated]:
        (body, places), *_ = shape.parts  # all its own members are among those left out

        def for_the_one_in(number: int) -> Recursive[Translated]:
            filled = tuple(number if place == BOUND else seats[place] for place in places)
            return self._translated(body, filled, max(taken, number + 1))

        cases: list[Translated] = []
        for number in range(taken):
            if number not in seats:
                cases.append((yield for_the_one_in(number)))
        known = [case.result for case in cases]
        if shape.detail is s.Arithmetic:
            if body.kind != "own" or body.detail[2]:
                raise NotSymmetric("counting agents sums only their own variables")
            others = total(taken, body.detail[1])
            return Translated(reduce(add, known, s.Variable(others.name, others.args)), taken)
        cases.append((yield for_the_one_in(taken)))
        if shape.detail is s.And:
            joined = all_of([*known, s.Knows(swap(taken), cases[-1].result)])
        else:
            joined = any_of([*known, s.Possible(swap(taken), cases[-1].result)])
        return Translated(joined, max(case.seats for case in cases))

    def _built(self, shape: Shape, seats: tuple[int, ...], taken: int, parts: list[Any]) -> Any:
        everyone = (*self._outsiders, *map(seat, range(taken)))
        match shape.kind, shape.detail:
            case "member", _:
                return seat(seats[0])
            case "outsider", name:
                return name
            case "own" | "shared", (kind, number, value):
                variable = own(seats[0], number) if shape.kind == "own" else shared(number)
                return kind(variable.name, (*variable.args, *value))
            case "all", _:
                return Group(everyone, with_rest=True, is_all=True)
            case "group", False:
                return Group(tuple(parts), with_rest=False)
            case "group", True:  # the outsiders among the parts are in, and the members out
                return Group(tuple(each for each in everyone if (each in parts) == (each in self._outsiders)), True)
        kind, *fields = shape.detail
        if kind is s.Telling or issubclass(kind, s.GroupOperator):
            return self._of_group(kind, fields, parts[0], parts[1], taken)
        if issubclass(kind, s.Program):
            return kind(tuple(parts)) if kind is s.Sequence or kind is s.Choice else kind(*parts, *fields)
        if kind is s.And or kind is s.Or:
            return all_of(parts) if kind is s.And else any_of(parts)
        return reduce(add, parts) if fields == ["+"] else kind(*fields, *parts)

    def _of_group(self, kind: type, fields: list[Any], group: Group, f: s.Formula, taken: int) -> Any:
        if kind is s.Telling:
            if group.with_rest and not group.is_all:
                raise NotSymmetric("counting agents tells a few of them, or everyone")
            # Telling those who swap does no harm: wherever they are asked from here on, they cannot change f.
            return s.Telling(fields[0], None if group.is_all else group.agents, f)
        if not group.with_rest:
            return kind(group.agents, f, *fields)
        if kind is s.Distributed:
            return s.Distributed((*group.agents, rest(taken)), f)
        if kind is not s.Everyone:
            # A swap is no real step, but it leaves f as it is, and every agent may stay put.
            return kind((*group.agents, seat(taken), swap(taken)), f)
        if fields[0] > _LONGEST_RUN:
            raise NotSymmetric("counting agents spells out each step of E")
        for _ in range(fields[0]):
            f = all_of([*(s.Knows(agent, f) for agent in group.agents), s.Knows(swap(taken), s.Knows(seat(taken), f))])
        return f
