"""What an engine has found out about one formula.

Verdicts, counts and witnesses are all read from a Truth, so an engine need not list its worlds to give them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice

from formulas import Formula
from kripke.errors import Refusal
from kripke.explicit.bits import Bits
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.properties import departures
from kripke.explicit.structure import Structure


class Truth:
    """An engine overrides what it can answer. The rest is refused."""

    holds: bool  # at the actual worlds, or in all worlds if none is actual
    method: str
    noun: str = "world"  # what a real world is called
    notes: Sequence[str] = ()

    def size(self) -> tuple[int, int]:
        """How many worlds were listed, and how many real ones they stand for."""
        return 1, 1

    def count(self) -> int:
        """The real worlds where the formula holds."""
        raise self._beyond("count worlds")

    def total(self) -> int:
        """All real worlds."""
        raise self._beyond("count worlds")

    def probability(self) -> Fraction:
        raise self._beyond("weigh worlds")

    def witness(self) -> str | None:
        """The name of a real world where the formula holds, or None if there is none."""
        raise self._beyond("name a world")

    def _beyond(self, work: str) -> Refusal:
        return Refusal(f"the method ({self.method}) cannot {work}")


@dataclass
class Decided(Truth):
    """A verdict that an argument gave, with no model behind it."""

    holds: bool
    method: str
    noun: str = "world"
    notes: Sequence[str] = ()


class Listed(Truth):
    """The formula, evaluated at every world of an explicit structure."""

    def __init__(self, structure: Structure, formula: Formula | Bits) -> None:
        """In place of a formula, the worlds where it is known to hold will do."""
        self._structure, self._formula, self._evaluation = structure, formula, Evaluation(structure)
        self.holds = (asked := structure.asked()) <= self._true_among(asked)
        self.method, self.noun = structure.method, structure.naming.noun

    def _true_among(self, worlds: Bits) -> Bits:
        if isinstance(self._formula, Bits):
            return self._formula & worlds
        return self._evaluation.among(self._formula, worlds)

    @cached_property
    def _true(self) -> Bits:
        return self._true_among(self._structure.worlds)

    @property
    def notes(self) -> Sequence[str]:  # type: ignore[override]
        return list(dict.fromkeys([*self._structure.notes, *islice(departures(self._evaluation), 3)]))

    def size(self) -> tuple[int, int]:
        return len(self._structure.worlds), self._structure.stood_for(self._structure.worlds)

    def count(self) -> int:
        return self._structure.count(self._true)

    def total(self) -> int:
        return self._structure.count(self._structure.worlds)

    def probability(self) -> Fraction:
        return Fraction(self._structure.weight(self._true), self._structure.weight(self._structure.worlds))

    def witness(self) -> str | None:
        for world, name in self._structure.actual.items():
            if world in self._true:
                return name
        return self._structure.naming.name(self._true.first()) if self._true else None
