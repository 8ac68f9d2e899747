"""Propositional reasoning, in which whatever starts with a modal operator is a letter."""

from collections.abc import Sequence

from formulas import syntax as s
from formulas.recursion import Recursive, unwind
from kripke.runtime.limits import Deadline
from kripke.symbolic.gates import FALSE, TRUE, Gates

_FEW = 40  # assumptions, which are worth trying to drop one by one


class Propositions(Gates):
    """A SAT solver that reads formulas."""

    def __init__(self, deadline: Deadline) -> None:
        super().__init__()
        self.deadline = deadline
        self.letters: list[s.Formula] = []
        self._literals: dict[s.Formula, int] = {s.TRUE: TRUE, s.FALSE: FALSE}

    def literal(self, formula: s.Formula) -> int:
        return self._literals.get(formula) or unwind(self._encoded(formula))

    def holds(self, formula: s.Formula, assignment: frozenset[int]) -> bool:
        """A letter that is in no clause may be missing from the assignment, and is then false."""
        literal = self.literal(formula)
        return (abs(literal) in assignment) == (literal > 0)

    def needed(self, fixed: Sequence[int], optional: Sequence[int]) -> list[int]:
        """Given that these cannot all hold, a minimal part of `optional` for which that is so. Earlier is better."""
        kept = list(optional)
        if len(kept) > _FEW and not self.solve([*fixed, *kept]):
            core = self.core()
            kept = [literal for literal in kept if literal in core]
        for place in reversed(range(len(kept))):
            if not self.solve([*fixed, *kept[:place], *kept[place + 1 :]]):
                del kept[place]
        return kept

    def _encoded(self, formula: s.Formula) -> Recursive[int]:
        if formula in self._literals:
            return self._literals[formula]
        parts = []
        for part in formula.children if isinstance(formula, s.Not | s.And | s.Or | s.Implies | s.Iff) else ():
            assert isinstance(part, s.Formula)
            parts.append((yield self._encoded(part)))
        match formula:
            case s.Not():
                literal: int = -parts[0]
            case s.And():
                literal = self.all(parts)
            case s.Or():
                literal = self.any(parts)
            case s.Implies():
                literal = self.any([-parts[0], parts[1]])
            case s.Iff():
                literal = self.any([self.all(parts), self.all([-part for part in parts])])
            case _:
                literal = self.fresh()
                self.letters.append(formula)
        self._literals[formula] = literal
        return literal


def refuting_row(given: Sequence[s.Formula], formula: s.Formula, deadline: Deadline) -> dict[s.Formula, bool] | None:
    """A row of the truth table in which the given formulas are true and this one is false."""
    solver = Propositions(deadline)
    if not solver.solve([*map(solver.literal, given), -solver.literal(formula)]):
        return None
    assignment = solver.assignment()
    return {letter: solver.holds(letter, assignment) for letter in solver.letters}
