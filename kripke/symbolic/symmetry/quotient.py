"""The explicit model in which a family's members are counted.

A few members sit in *seats* 0, 1, ..., and keep their variables. The others are the *crowd*, of which a world only says
how many are in each *state*: a choice of values for the traits. So a world stands for all the ways to share those out.

Besides the outsiders and those in the seats, it has two made-up agents for each seat:
- `swap(k)` relates the worlds that differ in who is who, among those in seats from k on and the crowd;
- `rest(k)` sees what all of those see together.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, combinations, product
from math import comb, prod
from operator import mul

import numpy as np

from formulas.syntax import Atom
from kripke.explicit.arrays import Array, exact
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column
from kripke.explicit.labels import Labels
from kripke.explicit.naming import Computed
from kripke.explicit.relations import Clusters, Relation
from kripke.explicit.structure import AnyPool, Structure
from kripke.explicit.valuation import Stored
from kripke.runtime.checkpoints import checkpoint
from kripke.runtime.limits import require_memory, rough
from kripke.symbolic.description import Description, World
from kripke.symbolic.symmetry.families import Family
from kripke.symbolic.symmetry.patterns import NotSymmetric

MOST_WORLDS = 300_000
_MOST_STATES = 64


# No user's agent starts with a space.
def seat(number: int) -> str:
    return f" seat {number}"


def swap(first: int) -> str:
    return f" swap {first}"


def rest(first: int) -> str:
    return f" rest {first}"


def own(number: int, trait: int) -> Atom:
    return Atom("own", (str(number), str(trait)))


def shared(place: int) -> Atom:
    return Atom("shared", (str(place),))


def total(first: int, trait: int) -> Atom:
    """The sum of a trait over the seats from `first` on and the crowd."""
    return Atom("total", (str(first), str(trait)))


class Quotient:
    """World w has `shared[v][w]` as a variable's code, `seated[k][w]` as a seat's state, and `crowds[crowd[w]]`."""

    def __init__(self, description: Description, family: Family, seats: int) -> None:
        self.description, self.family, self.seats = description, family, seats
        self.domains = [description.domains[variable] for variable in family.owned[0]]
        states, crowd = prod(map(len, self.domains)), len(family.members) - seats
        self._sizes = [*(len(description.domains[variable]) for variable in family.shared), *[states] * seats]
        if crowd < 0 or states > _MOST_STATES or prod(self._sizes) * comb(crowd + states - 1, crowd) > MOST_WORLDS:
            raise NotSymmetric("counting the agents leaves too many worlds")
        self.states = list(product(*(range(len(domain)) for domain in self.domains)))
        self.crowds = list(_shares(crowd, states))
        self._sizes.append(len(self.crowds))
        self.size = prod(self._sizes)
        require_memory(self.size * (200 + 8 * states + crowd), f"counting agents in {rough(self.size)} worlds")
        # NumPy's own functions for this take only so many digits, and any number of variables may have just one value.
        self._steps = [*accumulate(reversed(self._sizes[1:]), mul, initial=1)][::-1]
        worlds, zeros = np.arange(self.size), np.zeros(self.size, np.int64)
        digits = zip(self._steps, self._sizes, strict=True)
        *codes, self.crowd = (worlds // step % size if size > 1 else zeros for step, size in digits)
        self.shared, self.seated = codes[: len(family.shared)], codes[len(family.shared) :]
        self._places = {variable: place for place, variable in enumerate(description.domains)}

    @cached_property
    def structure(self) -> Structure:
        """Before the law is applied."""
        family, seats = self.family, range(self.seats)
        outsiders = [agent for agent in self.description.agents if agent not in family.numbers]
        relations = {agent: self._seeing([agent]) for agent in [*outsiders, *map(seat, seats), *map(rest, seats)]}
        relations |= {swap(first): self._swapping(first) for first in seats}
        counts = exact([_ways(crowd) for crowd in self.crowds] * (self.size // len(self.crowds)))
        # For D, intersecting would be wrong: it forgets which traits go together.
        return Structure(
            Computed(str, self.size), Stored(self._columns()), tuple(relations), relations, Bits.all(self.size), {},
            counts=counts, weights=counts, pooled=AnyPool(self._seeing),
        )  # fmt: skip

    def _columns(self) -> dict[Atom, Column]:
        columns = {
            shared(place): Column(Labels(codes, len(domain)), domain)
            for place, codes in enumerate(self.shared)
            for domain in [self.description.domains[self.family.shared[place]]]
        }
        for trait, domain in enumerate(self.domains):
            values = [domain[state[trait]] for state in self.states]
            for number, codes in enumerate(self.seated):
                columns[own(number, trait)] = Column(Labels(codes, len(values)), values)
            if not isinstance(domain[0], str):
                sums = (np.array(self.crowds, object) @ np.array(values, object)).tolist()
                column = columns[total(self.seats, trait)] = Column(Labels(self.crowd, len(sums)), sums)
                for first in reversed(range(self.seats)):
                    column = columns[total(first, trait)] = column.combine(int.__add__, columns[own(first, trait)])
        return columns

    def numbers(self, first: int) -> Array:
        """For each world and state, how many are in it among the seats from `first` on and the crowd."""
        numbers: Array = np.array(self.crowds, np.int64)[self.crowd]
        for codes in self.seated[first:]:
            numbers[np.arange(self.size), codes] += 1
        return numbers

    def _swapping(self, first: int) -> Relation:
        return self._agreeing_on([*self.shared, *self.seated[:first], *self.numbers(first).T])

    def _seeing(self, agents: Iterable[str]) -> Relation:
        """What these agents see together. Members stand in for the seats, and the last one for the crowd."""
        members, owned = self.family.members, self.family.owned
        behind = {seat(number): [members[number]] for number in range(self.seats)}
        # Two of the rest see all that the rest sees of anybody.
        behind |= {rest(first): [*members[first : self.seats + 2], members[-1]] for first in range(self.seats)}
        observed = [self.description.seen[each] for agent in agents for each in behind.get(agent, [agent])]

        def as_seen(member: int) -> Labels:
            traits = [trait for trait, each in enumerate(owned[member]) if any(each in seen for seen in observed)]
            return Labels.of(tuple(state[trait] for trait in traits) for state in self.states)

        variables = zip(self.shared, self.family.shared, strict=True)
        columns = [codes for codes, variable in variables if any(variable in seen for seen in observed)]
        columns += [as_seen(number).codes[codes] for number, codes in enumerate(self.seated)]
        looks, numbers = as_seen(-1), self.numbers(self.seats)
        return self._agreeing_on(columns + [numbers[:, looks.codes == look].sum(1) for look in range(looks.count)])

    def _agreeing_on(self, columns: Sequence[Array]) -> Relation:
        return Clusters.partition(Labels.meet((Labels(codes, int(codes.max()) + 1) for codes in columns), self.size))

    def in_order(self, named: Sequence[int]) -> list[int]:
        """The members: those in the seats, who start with the named ones, and then the crowd."""
        return list(dict.fromkeys([*named, *range(len(self.family.members))]))

    def index(self, world: World, named: Sequence[int]) -> int:
        """The world that stands for a real one."""
        codes = np.array(world.codes, np.int64)
        states = (codes[self._owned_places] @ self._worth)[self.in_order(named)]
        crowd = tuple(np.bincount(states[self.seats :], minlength=len(self.states)).tolist())
        digits = [world.codes[self._places[variable]] for variable in self.family.shared]
        return int(sum(map(mul, self._steps, [*digits, *states[: self.seats], self._crowd_numbers[crowd]])))

    def example(self, index: int, named: Sequence[int]) -> World:
        """A real world that this one stands for. In the crowd, the first members get the last states."""
        crowd = self.crowds[self.crowd[index]]
        states = [int(codes[index]) for codes in self.seated]
        states += [state for state in reversed(range(len(crowd))) for _ in range(crowd[state])]
        codes = {variable: int(each[index]) for variable, each in zip(self.family.shared, self.shared, strict=True)}
        for member, state in zip(self.in_order(named), states, strict=True):
            codes.update(zip(self.family.owned[member], self.states[state], strict=True))
        return World(tuple(codes[variable] for variable in self.description.domains))

    @cached_property
    def _owned_places(self) -> Array:
        return np.array([[self._places[variable] for variable in each] for each in self.family.owned], np.int64)

    @cached_property
    def _worth(self) -> Array:
        """What a step in each trait adds to the number of a state."""
        return np.array([prod(map(len, self.domains[trait + 1 :])) for trait in range(len(self.domains))], np.int64)

    @cached_property
    def _crowd_numbers(self) -> dict[tuple[int, ...], int]:
        return {crowd: number for number, crowd in enumerate(self.crowds)}


def _shares(members: int, states: int) -> Iterator[tuple[int, ...]]:
    """Each way to say how many are in each state, from all in the first to all in the last."""
    for bars in reversed(list(combinations(range(members + states - 1), states - 1))):
        yield tuple(
            after - before - 1 for before, after in zip((-1, *bars), (*bars, members + states - 1), strict=True)
        )


def _ways(crowd: Sequence[int]) -> int:
    checkpoint()
    return prod(comb(sum(crowd[state:]), number) for state, number in enumerate(crowd))
