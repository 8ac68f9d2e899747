"""Counting the members of a family instead of naming them.

If the law, the announcements and the question treat all members alike, but for a few that they name, then swapping two
others changes no truth. So worlds that differ only by such swaps are merged, and the usual evaluator runs on what is
left: for n muddy children about 2n worlds, each of which says whether a is muddy and how many others are.

An agent in a seat confuses two merged worlds just when they confuse two real worlds behind them. The views behind one
merged view are copies of each other, so probabilities are kept too, with each world weighing as many as it stands for.
Only updates that keep every relation an equivalence are served.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache

from formulas import syntax as s
from kripke.errors import InputError
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column
from kripke.explicit.evaluation import Evaluation
from kripke.symbolic.description import Description, World
from kripke.symbolic.symmetry.families import Family, family_in
from kripke.symbolic.symmetry.patterns import NotSymmetric, Patterns
from kripke.symbolic.symmetry.quotient import Quotient
from kripke.symbolic.symmetry.translation import Translated, Translation

_MOST_SEATS = 8


class _Engine:
    def __init__(self, description: Description, family: Family) -> None:
        self._patterns = Patterns(description, family)
        self._translation = Translation(family, [agent for agent in description.agents if agent not in family.numbers])
        self.quotient = lru_cache(None)(lambda seats: Quotient(description, family, seats))
        self.index = lru_cache(64)(Quotient.index)

    def translated(self, node: s.Node, named: tuple[int, ...]) -> tuple[Translated, tuple[int, ...]]:
        """With the members that are named so far, and then those that the node adds."""
        with _silent_on_bad_input():
            pattern = self._patterns.of(node)
        named = tuple(dict.fromkeys([*named, *pattern.members]))
        if (translated := self._translation.of(pattern, named)).seats > _MOST_SEATS:
            raise NotSymmetric("the formula tells the agents apart")
        return translated, named


@dataclass(frozen=True, eq=False)
class Census:
    """A model whose agents can be counted, after some announcements. The law is the first of them."""

    _engine: _Engine
    _before: Census | None
    _told: s.Action  # about the quotient
    named: tuple[int, ...]
    _seats: int
    _places: dict[int, Evaluation] = field(default_factory=dict)  # by the number of seats

    @classmethod
    def of(cls, description: Description) -> Census:
        """Raises NotSymmetric, as every method here may."""
        if (family := family_in(description)) is None:
            raise NotSymmetric("no agents are interchangeable")
        engine = _Engine(description, family)
        engine.quotient(0)
        law, named = engine.translated(description.law, ())
        return cls(engine, None, s.Telling("!", None, law.result), named, law.seats)

    def after(self, action: s.Action) -> Census:
        told, named = self._engine.translated(action, self.named)
        return Census(self._engine, self, told.result, named, max(self._seats, told.seats))

    def tally(self, node: s.Node, seats: int = 0) -> Tally:
        """The value of a formula or a term everywhere, in a quotient with at least so many seats."""
        translated, named = self._engine.translated(node, self.named)
        seats = max(seats, self._seats, translated.seats)
        with _silent_on_bad_input():
            place = self._place(seats)
            is_formula = isinstance(node, s.Formula)
            column = Column.truth(place.truth(translated.result)) if is_formula else place.value(translated.result)
        return Tally(self._engine, self._engine.quotient(seats), named, place, column)

    def holds_at(self, formula: s.Formula, world: World) -> bool:
        """Unlike `tally`, this follows a program from that one world only."""
        translated, named = self._engine.translated(formula, self.named)
        seats = max(self._seats, translated.seats)
        index = self._engine.index(self._engine.quotient(seats), world, named)
        with _silent_on_bad_input():
            return self._place(seats).holds_at(translated.result, index)

    def _place(self, seats: int) -> Evaluation:
        waiting: list[Census] = []
        census: Census | None = self
        while census is not None and seats not in census._places:
            waiting.append(census)
            census = census._before
        place = Evaluation(self._engine.quotient(seats).structure) if census is None else census._places[seats]
        for census in reversed(waiting):
            place = census._places[seats] = place.updated(census._told)
        return place


@dataclass(frozen=True, eq=False)
class Tally:
    """The value of one formula or term at each world of a quotient."""

    _engine: _Engine
    quotient: Quotient
    named: Sequence[int]  # the members in the first seats
    place: Evaluation
    column: Column

    @property
    def true(self) -> Bits:
        return self.column.true & self.place.worlds

    def index(self, world: World) -> int:
        return self._engine.index(self.quotient, world, self.named)

    def count(self) -> int:
        return self.place.structure.count(self.true)


@contextmanager
def _silent_on_bad_input() -> Iterator[None]:
    """Its errors would name made-up variables. The next engine finds the same fault, in the user's words."""
    try:
        yield
    except InputError as error:
        raise NotSymmetric(str(error)) from None
