"""How a turn may end, for a player who considers a move."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import TYPE_CHECKING

from formulas.operators import FormulaLike
from games.views.branches import Branches, Own
from games.views.memory import Memory
from kripke import Refusal, Table
from kripke.runtime.limits import if_it_fits, metered

if TYPE_CHECKING:
    from games import View

_Path = tuple[tuple[Branches, Hashable], ...]  # for each move of the turn, what could be seen of it and what was
_MOST_MOVES = 100  # in one turn


@dataclass(frozen=True, repr=False, eq=False)
class Prospect:
    """One way in which a turn may end, with the `view` that the player would then have."""

    view: View
    _path: _Path

    @property
    @metered()
    def probability(self) -> Fraction:
        """Exact, for the player before the move. Raises Refusal if it is out of reach, or depends on a strategy."""
        return prod((branches.probability(sight) for branches, sight in self._path), start=Fraction(1))

    def __repr__(self) -> str:
        return f"<Prospect: {self.view.story[-1]}>"


class Prospects(tuple[Prospect, ...]):
    """What `View.after` gives: a tuple with every outcome that the player considers possible."""

    def holds(self, formula: FormulaLike) -> bool:
        """Whether the player will know that the formula is true, whatever the outcome."""
        return all(each.view.holds(formula) for each in self)

    def probability(self, formula: FormulaLike) -> Fraction:
        """The player's exact probability, before the move, that the formula will be true after it."""
        chances = [each.view.probability(formula) for each in self]
        if len(set(chances)) == 1:
            return chances[0]
        return sum((chance * each.probability for chance, each in zip(chances, self, strict=True)), Fraction(0))

    def __repr__(self) -> str:
        rows: list[Sequence[object]] = [[each.view.story[-1], "refused"] for each in self]
        with if_it_fits():
            rows = [[row[0], each.probability] for row, each in zip(rows, self, strict=True)]
        return repr(Table(["outcome", "probability"], rows))


def prospects(memory: Memory, move: object, view_of: Callable[[Memory], View]) -> Prospects:
    """The turn is followed to its end, or until the player has to choose again."""
    return Prospects(Prospect(view_of(end), path) for end, path in _ends(memory, (move,), ()))


def _ends(memory: Memory, own: Own, path: _Path) -> Iterator[tuple[Memory, _Path]]:
    if len(path) > _MOST_MOVES:
        raise Refusal(f"the turn may go on for over {_MOST_MOVES} moves")
    branches = Branches(memory, own)
    for sight, (later, goes_on) in branches.by_sight.items():
        longer = (*path, (branches, sight))
        yield from _ends(later, (), longer) if goes_on else [(later, longer)]
