"""What is common knowledge about a game besides its rules: the strategies, and clues.

A *clue* is a formula about one moment that weighs the histories: an announcement, or what a move means by convention.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from formulas import Formula
from formulas.vocabulary import LOCAL

if TYPE_CHECKING:
    from games.rules.minds import Profile


@dataclass(frozen=True)
class Clue:
    """A history weighs `odds` if the formula was true after so many moves, and otherwise 1 - `odds`.

    If the next move is what says so, the clue has a `convention`, and counts once that move is made.
    """

    moves: int
    formula: Formula
    odds: Fraction = Fraction(1)
    convention: str = ""

    @property
    def counts_from(self) -> int:
        return self.moves + 1 if self.convention else self.moves

    @property
    def is_certain(self) -> bool:
        return self.odds == 1

    @property
    def weights(self) -> tuple[int, int]:
        """Where the formula is false, and where it is true."""
        return self.odds.denominator - self.odds.numerator, self.odds.numerator

    @cached_property
    def is_factual(self) -> bool:
        """Whether each history settles it alone, without regard to others."""
        return all(isinstance(node, LOCAL) for node in self.formula.walk())


@dataclass(frozen=True)
class Premises:
    profile: Profile | None = None
    clues: tuple[Clue, ...] = ()  # in the order in which they count
    notes: tuple[str, ...] = ()  # what to say beside an answer

    def __bool__(self) -> bool:
        return self.profile is not None or bool(self.clues)

    def without_odds(self) -> Premises:
        """Those that rule some history out."""
        ruling = self.profile is not None and not self.profile.noise
        clues = tuple(clue for clue in self.clues if clue.is_certain)
        return replace(self, profile=self.profile if ruling else None, clues=clues)
