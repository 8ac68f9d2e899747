"""Finding the agents whose observations are interchangeable."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from formulas.syntax import Atom
from kripke.symbolic.description import Description

_FEWEST = 3  # members; with two, "all but one see it" and "one sees it" are the same


@dataclass(frozen=True)
class Family:
    """Agents who each own one variable for each *trait*, such as being muddy.

    Swapping two members along with their variables leaves what everyone observes as it is.
    The law may still tell them apart.
    """

    members: Sequence[str]
    owned: Sequence[Sequence[Atom]]  # by member and trait
    shared: Sequence[Atom]  # the other variables

    @cached_property
    def numbers(self) -> Mapping[str, int]:
        return {member: number for number, member in enumerate(self.members)}

    @cached_property
    def owners(self) -> Mapping[Atom, tuple[int, int]]:
        """The member and the trait of each variable that is owned."""
        return {each: (member, trait) for member, own in enumerate(self.owned) for trait, each in enumerate(own)}


def family_in(description: Description) -> Family | None:
    """The most agents who observe equally many variables, if they are a family.

    A member owns the variables that, of all members, only they see or only they do not.
    """
    seen, by_size = description.seen, dict[int, list[str]]()
    for agent in description.agents:
        by_size.setdefault(len(seen[agent]), []).append(agent)
    members = max(by_size.values(), key=len, default=[])
    if len(members) < _FEWEST or description.derived:
        return None
    observers = Counter(chain.from_iterable(seen[member] for member in members))
    if not {1, len(members) - 1, len(members)}.issuperset(observers.values()):
        return None
    private = {variable for variable in description.domains if observers[variable] == 1}
    blind_spots = {variable for variable in description.domains if observers[variable] == len(members) - 1}
    places = {variable: place for place, variable in enumerate(description.domains)}
    outsiders = [seen[agent] for agent in seen.keys() - members]

    def kind(variable: Atom) -> object:
        domain = description.domains[variable]
        return variable in private, type(domain[0]), domain, [variable in observed for observed in outsiders]

    owned = [
        sorted(private.intersection(seen[member]) | (blind_spots - seen[member]), key=places.__getitem__)
        for member in members
    ]
    if any(list(map(kind, own)) != list(map(kind, owned[0])) for own in owned):
        return None
    shared = [variable for variable in description.domains if variable not in private and variable not in blind_spots]
    return Family(members, owned, shared)
