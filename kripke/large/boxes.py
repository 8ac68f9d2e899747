"""Sorting worlds into boxes, where interchangeable agents each have one trait with two values, such as being muddy.

The agents whom a formula or an announcement names are kept *apart*, and the others are the *crowd*. A *box* stands for
the worlds that differ only in who is who in the crowd. Its *number* is how many of the crowd have the trait, and its
*case* is all else: the traits of those apart, and the variables that nobody owns.
"""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from formulas.syntax import Atom
from kripke.errors import commas
from kripke.explicit.labels import Labels
from kripke.large.neighbourhoods import MOST_AGENTS
from kripke.symbolic.names import literal
from kripke.symbolic.symmetry.quotient import Quotient, seat


class Boxes:
    """A *point* is a world of the quotient. The arrays give the number, the case and the box of each."""

    def __init__(self, quotient: Quotient, named: Sequence[int]) -> None:
        """The quotient has a seat to spare. It holds any member of the crowd, whose doubts are those of them all."""
        self._family, self._description = family, description = quotient.family, quotient.description
        # Those who see only their own trait would join nearly all boxes. Then one is kept apart as an example.
        self._draws_crowd = family.owned[0][0] not in description.seen[family.members[0]]
        self._apart = named if named or self._draws_crowd else [0]
        self._outsiders = [agent for agent in description.agents if agent not in family.numbers]
        counted = 0 if quotient.domains[0][0] is True else 1
        self._value = quotient.domains[0][counted]
        variables = [*family.shared, *(family.owned[member][0] for member in self._apart)]
        self._codes = dict(zip(variables, [*quotient.shared, *quotient.seated], strict=False))
        columns = (Labels(codes, len(description.domains[variable])) for variable, codes in self._codes.items())
        self.numbers = quotient.numbers(len(self._apart))[:, counted]
        self.cases = Labels.meet(columns, quotient.size).codes
        self.boxes = self.cases.astype(np.int64) * (len(family.members) + 1) + self.numbers

    @property
    def crowd(self) -> str | None:
        """The made-up agent whose lines are those of all the crowd, if they are drawn."""
        if not self._draws_crowd:
            return None
        return "another agent" if self._apart or self._outsiders else "some agent"

    @property
    def viewers(self) -> dict[str, str]:
        """The agents who are drawn, each with its name in the quotient."""
        viewers = {self._family.members[member]: seat(number) for number, member in enumerate(self._apart)}
        viewers |= {agent: agent for agent in self._outsiders[:MOST_AGENTS]}
        return viewers | ({self.crowd: seat(len(self._apart))} if self.crowd else {})

    @property
    def absent(self) -> list[str]:
        """The agents who are not."""
        drawn = {*self.viewers, *(self._family.members if self.crowd else ())}
        return [agent for agent in self._description.agents if agent not in drawn]

    def caption(self, point: int) -> str:
        domains = self._description.domains
        case = [literal(variable, domains[variable][codes[point]], "¬") for variable, codes in self._codes.items()]
        return "\n".join([*case, f"{'+ ' if self._apart else ''}{self.numbers[point]:,} × {self._trait()}"])

    def key(self) -> str:
        counted = [own[0].key for member, own in enumerate(self._family.owned) if member not in self._apart]
        which = f"{commas(counted, 2)} ({len(counted):,} in all)"
        return f"A box says how many of {which} are {self._value_in_words()}, but not which."

    def _trait(self) -> str:
        """By what the names of its variables start with, if that is a word."""
        letters = zip(*(own[0].key for own in self._family.owned), strict=False)
        stem = "".join(each[0] for each in takewhile(lambda each: len(set(each)) == 1, letters)).rstrip("_(, ")
        return literal(Atom(stem), self._value) if len(stem) > 1 and stem.isidentifier() else self._value_in_words()

    def _value_in_words(self) -> str:
        return "true" if self._value is True else str(self._value)
