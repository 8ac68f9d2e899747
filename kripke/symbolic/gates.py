"""A SAT solver with gates: literals that stand for "all of these", "any of these" and "at least so many of these"."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import inf

from kripke.runtime.limits import Deadline
from kripke.symbolic.sat import Solver

TRUE, FALSE = 1, -1


class Gates(Solver):
    """Equal gates are made once, and those whose value is plain are not made at all."""

    def __init__(self) -> None:
        super().__init__(Deadline(inf))
        assert self.true == TRUE
        self._gates: dict[tuple[int, frozenset[int]], int] = {}

    def all(self, literals: Iterable[int]) -> int:
        parts = frozenset(literals) - {TRUE}
        if FALSE in parts:
            return FALSE
        if len(parts) < 2:
            return next(iter(parts), TRUE)
        if (gate := self._gates.get((0, parts))) is None:
            gate = self._gates[0, parts] = self.fresh()
            for part in parts:
                self.add([-gate, part])
            self.add([gate, *(-part for part in parts)])
        return gate

    def any(self, literals: Iterable[int]) -> int:
        return -self.all([-literal for literal in literals])

    def at_least(self, literals: Sequence[int], least: int) -> int:
        """Apart from TRUE and FALSE, no literal may come twice."""
        parts, least = _undecided(literals), least - literals.count(TRUE)
        if least <= 0 or least > len(parts):
            return TRUE if least <= 0 else FALSE
        if least in (1, len(parts)):
            return self.any(parts) if least == 1 else self.all(parts)
        if (key := (least, frozenset(parts))) not in self._gates:
            self._gates[key] = self.total(parts, least)[-1]
        return self._gates[key]

    def require_exactly(self, literals: Sequence[int], number: int) -> None:
        parts, number = _undecided(literals), number - literals.count(TRUE)
        if number == 1:
            self.add(parts)
            for one, other in combinations(parts, 2):
                self.add([-one, -other])
        elif parts:
            total = [TRUE, *self.total(parts, number + 1), FALSE]
            self.add([total[number]])
            self.add([-total[number + 1]])

    def total(self, literals: Sequence[int], most: int) -> list[int]:
        """Literals for "at least 1 of these is true", "at least 2" and so on, up to `most`."""
        if len(literals) == 1:
            return list(literals)
        half = len(literals) // 2
        left, right = ([TRUE, *self.total(part, most), FALSE] for part in (literals[:half], literals[half:]))
        total = [self.fresh() for _ in range(min(most, len(literals)))]
        for i in range(len(left) - 1):
            for j in range(min(len(right) - 1, len(total) - i + 1)):
                if i + j:
                    self.add([-left[i], -right[j], total[i + j - 1]])
                if i + j < len(total):
                    self.add([left[i + 1], right[j + 1], -total[i + j]])
        return total


def _undecided(literals: Iterable[int]) -> list[int]:
    return [literal for literal in literals if literal not in (TRUE, FALSE)]
